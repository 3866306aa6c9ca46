#include "enumerator/forecast/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "enumerator/forecast/growth_model.hpp"
#include "enumerator/puzzle/lists.hpp"
#include "storage/records/disk_store.hpp"
#include "storage/records/pacing.hpp"

namespace tilecensus {
namespace {

/// A fitted factor starts as if this much had been measured at the nominal rate, so tiny depths move it
/// little.
constexpr double prior_bytes = 1e6;
constexpr double prior_seconds = 0.005;

/// So few slices are soon all in use, and counting them all from the start leaves a margin on a tiny disk.
constexpr std::size_t few_slices = 1 << 14;

/// Stored bits for each bit of entropy under `small`, at half fill, and how that falls with the probit.
constexpr double small_bits_at_half = 0.336;
constexpr double small_bits_decay_before_half = 0.02;
constexpr double small_bits_decay_after_half = 0.06;
/// The codings' ratios were measured only this far from half fill.
constexpr double most_z = 5;
constexpr double curvature_exponent = 2.6;
constexpr double thinnest_fill = 3e-6;

/// The kernel's time for a plane at half fill, in nanoseconds, and the power of the entropy that scales it.
constexpr double kernel_cost = 23;
constexpr double kernel_exponent = 0.68;
/// Past half fill every time falls more slowly, since a full block takes work and an empty one does not.
constexpr double tail_exponent = 0.8;
/// The further times of small blocks.
constexpr double kernel_seconds_per_block = 22e-9;
constexpr double kernel_seconds_per_block_at_half = 100e-9;
constexpr double codec_seconds_per_block = 10e-9;
constexpr double power_for_full_slices = 100;

/// The part of the lingering fraction that shows in the peak of a real run.
constexpr double lingering_at_peak = 0.6;

/// Writing a byte to the file cache and reading it back, on the nominal machine.
constexpr double copy_seconds_per_byte = 0.4e-9;
/// Of a ball's time, this much falls in the depth that makes it, and the rest in the one that reads it.
constexpr double making_fraction = 0.5;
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

double binary_entropy(double fill) {
  return -(fill * std::log(fill) + (1 - fill) * std::log1p(-fill)) / std::numbers::ln2;
}

BallCost nominal_cost(const StateSpace& space, double stored_places, double fill) {
  if (fill <= 0 || fill >= 1) {
    return {};
  }
  const double entropy = binary_entropy(fill);
  const double z = probit(fill);
  // Among millions of slices, a state of a very thin ball takes no more bytes than one of a thin ball: the
  // further emptiness lies in slices that are not stored.
  const double thin_fill = space.slices > few_slices ? std::max(fill, thinnest_fill) : fill;
  const double stored_bits = stored_places * binary_entropy(thin_fill) * fill / thin_fill;
  const double decay = z < 0 ? small_bits_decay_before_half : small_bits_decay_after_half;
  const double small = stored_bits * small_bits_at_half * std::exp(-decay * z) / 8;
  const double remoteness = std::pow(std::min(std::abs(z), most_z), curvature_exponent);

  const double effort = z < 0 ? entropy : std::pow(entropy, tail_exponent);
  const auto plane_seconds = [&](double nanoseconds, double exponent) {
    return stored_places / plane_bits * nanoseconds * std::pow(effort, exponent) * 1e-9;
  };
  // Small blocks take their time one by one, from when they are not empty until their whole slice is full.
  const double blocks = stored_places * space.blocks_per_state;
  const double busy_blocks = blocks * fill * (1 - std::pow(fill, power_for_full_slices));

  BallCost cost;
  cost.kernel_seconds = plane_seconds(kernel_cost, kernel_exponent) + busy_blocks * kernel_seconds_per_block +
                        blocks * kernel_seconds_per_block_at_half * std::pow(entropy, kernel_exponent);
  for (const CodingTraits& traits : all_codings) {
    const auto [ratio, ratio_curvature, nanoseconds, entropy_exponent] = traits.costs;
    const double over_small = ratio / traits_of(Coding::small).costs.ratio;
    cost.bytes[traits.coding] = small * over_small * std::exp(ratio_curvature * remoteness);
    cost.codec_seconds[traits.coding] =
        plane_seconds(nanoseconds, entropy_exponent) + busy_blocks * codec_seconds_per_block;
  }
  return cost;
}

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

Forecast::Forecast(StateSpace space, std::span<const DepthReport> known, std::optional<std::size_t> max_depth)
    : space_(std::move(space)),
      known_(known.begin(), known.end()),
      fills_(foretell_fills(known, space_.colour_states)),
      depths_(std::min(fills_.size() - 1, max_depth.value_or(fills_.size())) + 1) {
  for (std::size_t depth = 0; depth < fills_.size(); ++depth) {
    nominal_.push_back(nominal_cost(space_, stored_places(depth), fills_[depth]));
  }
  fit_sizes(known, Coding::packed);
}

/// Until all are in use, the slices grow no faster than the square root of the states.
std::size_t Forecast::slices_in_use(std::size_t depth) const {
  if (space_.slices <= few_slices || known_.empty() || known_.back().tasks == 0) {
    return space_.slices;
  }
  const std::size_t nearest = std::min(depth, known_.size() - 1);
  const double growth = std::sqrt(fills_[depth] / fills_[nearest]);
  return std::min<std::size_t>(space_.slices,
                               std::llround(static_cast<double>(known_[nearest].tasks) * growth));
}

void Forecast::fit_sizes(std::span<const DepthReport> measured, Coding coding) {
  double real = prior_bytes;
  double nominal = prior_bytes;
  fitted_probit_ = probit(0);
  for (const DepthReport& report : measured) {
    if (const std::uint64_t bytes = coding == Coding::packed ? report.packed_bytes : report.ball_bytes;
        bytes > 0) {
      real += std::max(0.0, static_cast<double>(bytes) - overhead(report.depth, report.tasks, coding));
      nominal += nominal_.at(report.depth).bytes[coding];
      fitted_probit_ = probit(fills_[report.depth]);
    }
  }
  work_factor_ = real / nominal;
  // A ball that is k times its nominal packed size gains less from a coding: the ratio r becomes about
  // r^(1/k), and so the size grows about as k^(1 - ln r). A thin ball's packed size does not tell k.
  const auto exponent = [](Coding of) { return 1 - std::log(traits_of(of).costs.ratio); };
  const bool gains_less = work_factor_ > 1 && (coding != Coding::packed || is_fitted_near_peak());
  for (const CodingTraits& traits : all_codings) {
    if (traits.coding >= coding) {
      size_factors_[traits.coding] =
          std::pow(work_factor_, gains_less ? exponent(traits.coding) / exponent(coding) : 1);
    }
  }
  costs_ = transformed(indices_below(fills_.size()), [&](std::size_t depth) { return cost_of(depth); });
}

bool Forecast::is_fitted_near_peak() const {
  constexpr double least_probit = -1.25;
  return fitted_probit_ >= least_probit;
}

MachineSpeed Forecast::pace_of(std::span<const DepthReport> measured, std::size_t threads) const {
  double kernel = prior_seconds;
  double nominal_kernel = prior_seconds;
  double codec = prior_seconds;
  double nominal_codec = prior_seconds;
  for (const DepthReport& report : measured) {
    kernel += report.kernel_seconds;
    codec += report.codec_seconds;
    // The last ball has been made, but not read.
    const double fraction = work_factor_ * (&report == &measured.back() ? making_fraction : 1);
    nominal_kernel += fraction * nominal_[report.depth].kernel_seconds;
    nominal_codec += fraction * nominal_[report.depth].codec_seconds[Coding::small];
  }
  return {.kernel_factor = kernel / nominal_kernel,
          .codec_factor = codec / nominal_codec,
          .serial_seconds = measured.empty() ? 0 : measured.back().serial_seconds,
          .threads = threads};
}

double Forecast::slowness(const CodingPolicy& policy, const MachineSpeed& pace) const {
  constexpr double weight_of_depth_before = 0.8;
  // Depths that take less than this in all tell little about long ones.
  constexpr double telling_seconds = 0.5;
  double measured = 0;
  double modelled = 0;
  double of_pass = 0;
  for (const DepthReport& report : known_) {
    of_pass += report.wall_seconds;
    if (report.pass_length > 0) {
      const double weight = std::pow(weight_of_depth_before, report.pass_length);
      const Pass pass{report.depth - std::min(report.depth, report.pass_length - 1), report.depth};
      measured = weight * measured + std::exchange(of_pass, 0);
      modelled = weight * modelled + seconds(pass, policy, pace);
    }
  }
  return (measured + telling_seconds) / (modelled + telling_seconds);
}

double Forecast::states(std::size_t depth) const {
  const std::size_t period = space_.colour_states.size();
  return (fills_[depth] - (depth < period ? 0 : fills_[depth - period])) *
         space_.colour_states[depth % period];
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

/// The error grows with the way from the last measured ball, until the balls are at their largest.
double Forecast::margin(std::size_t depth) const {
  constexpr double least_margin = 0.1;
  constexpr double most_margin = 0.4;
  constexpr double margin_per_probit = 0.2;
  const double way = std::min(0.0, probit(fills_[depth])) - fitted_probit_;
  return std::clamp(least_margin + margin_per_probit * way, least_margin, most_margin);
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

double Forecast::stored_places(std::size_t depth) const {
  return space_.stored_fraction * space_.colour_states[depth % space_.colour_states.size()];
}

/// What slices take beyond what their content explains: the lengths of their streams, and Huffman tables.
double Forecast::overhead(std::size_t depth, std::size_t slices, Coding coding) const {
  constexpr double most_for_a_state = 8;
  const double most_for_a_slice = coding >= Coding::small ? 400 : 60;
  const double exceptions = std::min(fills_[depth], 1 - fills_[depth]) * stored_places(depth);
  return std::min(static_cast<double>(slices) * most_for_a_slice, exceptions * most_for_a_state);
}

BallCost Forecast::cost_of(std::size_t depth) const {
  BallCost cost = nominal_[depth];
  const std::size_t slices = slices_in_use(depth);
  // A slice has at least two inputs of about its own size.
  const auto least_costly_ball = static_cast<double>(slices * usual_least_costly_bytes) / 2;
  for (const CodingTraits& traits : all_codings) {
    const Coding coding = traits.coding;
    cost.bytes[coding] = size_factors_[coding] * cost.bytes[coding] + overhead(depth, slices, coding);
    if (is_costly(coding) &&
        (space_.blocks_per_state > 0 || cost.bytes[Coding::packed] < least_costly_ball)) {
      cost.bytes[coding] = cost.bytes[Coding::small];
      cost.codec_seconds[coding] = cost.codec_seconds[Coding::small];
    }
  }
  // Slices too tiny to gain from Huffman tables come out alike in both codings.
  cost.bytes[Coding::fast] = std::max(cost.bytes[Coding::fast], cost.bytes[Coding::small]);
  return cost;
}

}  // namespace tilecensus
