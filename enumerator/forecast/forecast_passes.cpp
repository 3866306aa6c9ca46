// The memory, disk and time that a pass takes, and the quickest way to divide a search into passes.
#include <algorithm>
#include <cmath>

#include "enumerator/forecast/forecast.hpp"
#include "enumerator/puzzle/lists.hpp"
#include "storage/records/disk_store.hpp"
#include "storage/records/pacing.hpp"

namespace tilecensus {
namespace {

/// The part of the lingering fraction that shows in the peak of a real run.
constexpr double lingering_at_peak = 0.6;

/// Writing a byte to the file cache and reading it back, on the nominal machine.
constexpr double copy_seconds_per_byte = 0.4e-9;
constexpr double busy_fraction_of_threads = 0.95;

/// Gaps between the slices leave this much of the cache for them.
constexpr double usable_cache_fraction = 0.8;
/// These were fitted to passes that were played through with slices of one size. With no cache to speak of,
/// this part of the middle slices is spilled, and more the more of a ball the cache would like to hold.
constexpr double least_spilled_fraction = 0.45;
constexpr double spilled_per_cached_fraction = 0.25;
/// A spill makes others be read again too.
constexpr double codings_per_spill = 1.5;
/// The store holds this part of what the cache lacks.
constexpr double spilled_at_once = 0.3;

/// The most that the store holds while it makes one ball from another. The sum moves along a line from one
/// ball's size to the other's, with a bulge that is highest midway.
double bytes_held(double input_bytes, double output_bytes, double lingering_fraction) {
  const auto [smaller, larger] = std::minmax(input_bytes, output_bytes);
  const double bulge_slope = 4 * lingering_at_peak * lingering_fraction * smaller;
  const double net_slope = bulge_slope - (larger - smaller);
  const double live = larger + (net_slope > 0 ? net_slope * net_slope / (4 * bulge_slope) : 0);
  return live + std::min(slack_bytes(live), 2 * smaller);
}

/// The mean of a figure over the codings of a ball with these sizes, which may take so many bytes.
double mean_over_mix(const ByCoding<double>& figure, const ByCoding<double>& bytes,
                     const CodingPolicy& policy, double allowed) {
  if (bytes[policy.codings.front()] <= allowed) {
    return figure[policy.codings.front()];
  }
  const std::vector<Coding> ladder = worthwhile_codings(policy.codings, bytes);
  for (std::size_t rung = 1; rung < ladder.size(); ++rung) {
    const Coding looser = ladder[rung - 1];
    const Coding tighter = ladder[rung];
    if (bytes[tighter] <= allowed) {
      const double tighter_fraction = (bytes[looser] - allowed) / (bytes[looser] - bytes[tighter]);
      return std::lerp(figure[looser], figure[tighter], tighter_fraction);
    }
  }
  return figure[ladder.back()];
}

}  // namespace

double slack_bytes(double live_bytes) {
  constexpr double beyond_any_disk = 1e18;
  static const std::uint64_t least_step = DiskStoreOptions().least_commit_bytes;
  const auto live = static_cast<std::uint64_t>(std::min(live_bytes, beyond_any_disk));
  return static_cast<double>(pacing_for(live, 0, least_step).shed_above - live);
}

double Forecast::ball_bytes(Pass pass, const CodingPolicy& policy) const {
  const BallCost& cost = costs_[pass.last];
  return mean_over_mix(cost.bytes, cost.bytes, policy, ball_budget(pass, policy));
}

double Forecast::cached_bytes(Pass pass) const {
  double sum = 0;
  for (std::size_t depth = pass.first; depth <= pass.last; ++depth) {
    sum += depth == 0 ? 0 : costs_[depth - 1].bytes[Coding::packed];
  }
  const double mean_ball = sum / static_cast<double>(pass.length());
  return space_.overlap(pass.length()).cached_fraction * mean_ball / usable_cache_fraction;
}

double Forecast::cache_shortage(Pass pass, const CodingPolicy& policy) const {
  return pass.length() == 1 ? 0 : std::max(0.0, 1 - policy.cache_bytes / (cached_bytes(pass) + 1));
}

/// With much spilling, the store holds a little of each depth, so a middle ball that is the largest shows.
double Forecast::spilled_bytes(Pass pass, const CodingPolicy& policy) const {
  const double shortage = cache_shortage(pass, policy);
  if (shortage == 0) {
    return 0;
  }
  const auto size_of_ball = [&](const BallCost& cost) { return cost.bytes[policy.codings.front()]; };
  const double middle =
      std::ranges::max(transformed(std::span(costs_).subspan(pass.first, pass.length() - 1), size_of_ball));
  const double ends = std::max(size_of_ball(costs_[pass.first - 1]), size_of_ball(costs_[pass.last]));
  const auto [lingering, cached] = space_.overlap(pass.length());
  return shortage * (spilled_at_once * cached * middle + (1 + lingering) * std::max(0.0, middle - ends));
}

double Forecast::ball_budget(Pass pass, const CodingPolicy& policy) const {
  const Overlap overlap = space_.overlap(pass.length());
  return policy.ball_budget(overlap) - spilled_bytes(pass, policy) / (1 + overlap.lingering_fraction);
}

double Forecast::held_bytes(Pass pass, const CodingPolicy& policy, double least_input_bytes) const {
  const std::size_t depth = pass.last;
  // A record's header, and its entries in the checkpoint and in that file's next draft.
  constexpr double bookkeeping_per_slice = 240;
  // The search state, in both of those files.
  const double state_bytes = 32'000 + 1'200 * static_cast<double>(depth);
  const ByCoding<double> before = pass.first == 0 ? ByCoding<double>() : costs_[pass.first - 1].bytes;
  const double input =
      std::max(least_input_bytes, mean_over_mix(before, before, policy, ball_budget(pass, policy)));
  const double output = ball_bytes(pass, policy);
  double bytes = bytes_held(input, output, space_.overlap(pass.length()).lingering_fraction) +
                 spilled_bytes(pass, policy);
  if (kept_from_ && *kept_from_ < depth) {
    double kept = input + output;
    const std::size_t first = std::max(*kept_from_, depth - std::min(depth, space_.colour_states.size() + 1));
    for (std::size_t ball = first; ball + 1 < depth; ++ball) {
      kept += ball_bytes({ball}, policy);
    }
    bytes = std::max(bytes, kept);
  }
  return bytes + state_bytes +
         bookkeeping_per_slice * static_cast<double>(pass.length() * slices_in_use(depth));
}

double Forecast::seconds(Pass pass, const CodingPolicy& policy, const MachineSpeed& pace) const {
  const double budget = ball_budget(pass, policy);
  const auto cpu_seconds_of = [&](const BallCost& cost, double codec, double bytes) {
    return pace.kernel_factor * work_factor_ * cost.kernel_seconds +
           pace.codec_factor * (work_factor_ * codec + bytes * copy_seconds_per_byte);
  };
  const auto cpu_seconds_of_stored = [&](const BallCost& cost) {
    return cpu_seconds_of(cost, mean_over_mix(cost.codec_seconds, cost.bytes, policy, budget),
                          mean_over_mix(cost.bytes, cost.bytes, policy, budget));
  };
  double cpu_seconds = std::lerp(pass.first == 0 ? 0 : cpu_seconds_of_stored(costs_[pass.first - 1]),
                                 cpu_seconds_of_stored(costs_[pass.last]), making_fraction);
  double bytes = ball_bytes(pass, policy);
  const double cached_fraction = space_.overlap(pass.length()).cached_fraction;
  const double spilled =
      std::min(1.0, least_spilled_fraction + spilled_per_cached_fraction * cached_fraction) *
      (1 - std::sqrt(1 - cache_shortage(pass, policy)));
  for (const BallCost& middle : std::span(costs_).subspan(pass.first, pass.length() - 1)) {
    const Coding quickest = policy.codings.front();
    const double copying = making_fraction * middle.codec_seconds[Coding::packed];
    cpu_seconds +=
        cpu_seconds_of(middle, copying + codings_per_spill * spilled * middle.codec_seconds[quickest],
                       codings_per_spill * spilled * middle.bytes[quickest]);
    bytes += spilled * middle.bytes[quickest];
  }
  const double compute_seconds = cpu_seconds / (busy_fraction_of_threads * static_cast<double>(pace.threads));
  const double serial_seconds = pace.serial_seconds * static_cast<double>(pass.length());
  if (!pace.disk) {
    return serial_seconds + compute_seconds;
  }
  // Refilling runs beside the compute, but the threads wait while files grow.
  const double held_before = pass.first == 0 ? 0 : held_bytes({pass.first - 1}, policy);
  const double growth = std::clamp(held_bytes({pass.last}, policy) - held_before, 0.0, bytes);
  return serial_seconds + growth / pace.disk->growing +
         std::max(compute_seconds, (bytes - growth) / pace.disk->refilling);
}

bool Forecast::allows(Pass pass, const CodingPolicy& policy) const {
  // Smaller balls gain nothing, and the forecast of a much larger one is too rough.
  constexpr double least_bytes = 16e6;
  constexpr double most_growth_in_a_pass = 8;
  if (pass.length() == 1) {
    return true;
  }
  if (pass.first == 0 || pass.last > kept_from_.value_or(pass.last)) {
    return false;
  }
  const double input = costs_[pass.first - 1].bytes[Coding::packed];
  const ByCoding<double>& output = costs_[pass.last].bytes;
  const double stored_input = pass.first == known_.size() ? static_cast<double>(known_.back().ball_bytes) : 0;
  return policy.forces_longest_pass ||
         (output[Coding::packed] >= least_bytes && output[Coding::packed] <= most_growth_in_a_pass * input &&
          (1 + margin(pass.last)) * output[policy.codings.back()] <= ball_budget(pass, policy) &&
          held_bytes(pass, policy, stored_input) <= policy.live_capacity);
}

std::vector<Pass> Forecast::passes(const CodingPolicy& policy, std::size_t first) const {
  // Whoever asks for a tight coding wants a low peak, so then a long pass must not raise it.
  CodingPolicy bounded = policy;
  if (policy.codings.front() > Coding::fast && policy.longest_pass > 1) {
    const auto held =
        transformed(indices_below(depths_), [&](std::size_t depth) { return held_bytes({depth}, policy); });
    bounded.live_capacity = std::min(policy.live_capacity, std::ranges::max(held));
  }
  // By depth, the best pass that begins there, and the seconds from there to the end.
  std::vector<Pass> best(depths_);
  std::vector<double> seconds_left(depths_ + 1);
  for (std::size_t depth = depths_; depth-- > first;) {
    for (Pass pass{depth}; pass.length() <= policy.longest_pass && pass.last < depths_; ++pass.last) {
      if (!allows(pass, bounded)) {
        continue;
      }
      const double total =
          policy.longest_pass == 1 ? 0 : seconds(pass, policy, {}) + seconds_left[pass.last + 1];
      if (pass.length() == 1 || policy.forces_longest_pass || total < seconds_left[depth]) {
        best[depth] = pass;
        seconds_left[depth] = total;
      }
    }
  }
  std::vector<Pass> chosen;
  for (std::size_t depth = first; depth < depths_; depth = best[depth].last + 1) {
    chosen.push_back(best[depth]);
  }
  return chosen;
}

double Forecast::peak_bytes(const CodingPolicy& policy, std::size_t first) const {
  double peak = 0;
  for (const Pass pass : passes(policy, first)) {
    // The search may well make a shorter pass.
    peak = std::max({peak, held_bytes(pass, policy), held_bytes({pass.last}, policy)});
  }
  return peak;
}

double Forecast::total_seconds(const CodingPolicy& policy, const MachineSpeed& pace,
                               std::size_t first) const {
  double total = 0;
  for (const Pass pass : passes(policy, first)) {
    total += seconds(pass, policy, pace);
  }
  return total;
}

}  // namespace tilecensus
