#include "enumerator/forecast/ball_budget.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "enumerator/layout/routes.hpp"
#include "storage/records/disk_store.hpp"
#include "storage/records/pacing.hpp"

namespace tilecensus {
namespace {

constexpr std::size_t most_slices_looked_at = 1 << 15;

/// Every slice, or every so many. The stride shares no factor with any digit of a slice's number.
std::vector<SliceId> sample_of_slices(const Layout& layout) {
  std::size_t stride = 1 + layout.slices() / most_slices_looked_at;
  while (std::gcd(stride, layout.slices()) > 1) {
    ++stride;
  }
  std::vector<SliceId> sample;
  for (std::size_t index = 0; index < layout.slices(); index += stride) {
    sample.push_back(static_cast<SliceId>(index));
  }
  return sample;
}

}  // namespace

double next_packed_bytes(std::span<const DepthReport> finished) {
  constexpr std::size_t depths_needed = 4;
  const auto is_unknown = [](const DepthReport& report) { return report.packed_bytes == 0; };
  if (finished.size() < depths_needed || std::ranges::any_of(finished.last(depths_needed), is_unknown)) {
    return 0;
  }
  const auto before = [&](std::size_t depths) {
    return static_cast<double>(finished[finished.size() - depths].packed_bytes);
  };
  // Growth is taken over two depths, so that the odd/even zigzag cancels. It slows down at a steady rate.
  const double latest_growth = before(1) / before(3);
  const double earlier_growth = before(2) / before(4);
  return before(2) * latest_growth * std::min(1.0, latest_growth / earlier_growth);
}

BallProfile::BallProfile(const Layout& layout, const Schedule& schedule, const SliceCounts& counts)
    : layout_(layout), schedule_(schedule), by_phase_(schedule.period()) {
  // Close to the entropy of the fill. Full slices weigh a little, so that no sum is 0.
  constexpr double exponent = 0.75;
  constexpr double least_weight = 1e-12;
  for (const auto [slice, states] : counts.entries) {
    const double fill = static_cast<double>(states) / static_cast<double>(layout.states_per_slice());
    by_phase_[schedule.phase(slice)].push_back({slice, least_weight + std::pow(fill * (1 - fill), exponent)});
  }
}

BallProfile::BallProfile(const Layout& layout, const Schedule& schedule)
    : layout_(layout), schedule_(schedule), by_phase_(schedule.period()) {
  for (const SliceId slice : sample_of_slices(layout)) {
    if (stored_twin(layout, slice) == slice) {
      by_phase_[schedule.phase(slice)].push_back({slice, 1});
    }
  }
}

double BallProfile::fraction_of(const std::function<bool(SliceId)>& is_chosen, std::size_t depth) const {
  double chosen = 0;
  double all = 0;
  for (const auto [slice, weight] : by_phase_[depth % by_phase_.size()]) {
    chosen += is_chosen(slice) ? weight : 0;
    all += weight;
  }
  return all > 0 ? chosen / all : 1;
}

double BallProfile::lingering_fraction() const {
  return largest_sum(Entry::as_readers_are_made);
}

double BallProfile::cached_fraction() const {
  return largest_sum(Entry::at_first_reader);
}

double BallProfile::largest_sum(Entry entry) const {
  double most = 0;
  for (const std::vector<WeighedSlice>& inputs : by_phase_) {
    most = std::max(most, largest_sum(inputs, entry));
  }
  return most;
}

/// Plays through a depth, in which each output is as large as the mean of its inputs.
double BallProfile::largest_sum(std::span<const WeighedSlice> inputs, Entry entry) const {
  struct Stage {
    double made = 0;
    double erased = 0;
  };
  std::vector<Stage> stages(std::min(layout_.slices(), most_slices_looked_at));
  const auto stage_of = [&](SliceId output) -> Stage& {
    return stages[index_of(output) * stages.size() / layout_.slices()];
  };
  Stage whole;
  for (const auto [input, weight] : inputs) {
    const auto readers = schedule_.inputs(input);
    if (readers.empty()) {
      continue;
    }
    const auto [first_reader, last_reader] = std::ranges::minmax(readers);
    for (const SliceId reader : readers) {
      const double part = weight / static_cast<double>(schedule_.moves(layout_.blank_cell(reader)).size());
      stage_of(entry == Entry::at_first_reader ? first_reader : reader).made += part;
      whole.made += part;
    }
    stage_of(last_reader).erased += weight;
    whole.erased += weight;
  }
  if (whole.made == 0) {
    return 0;
  }
  double excess = 0;
  double most_excess = 0;
  for (const Stage& stage : stages) {
    excess += stage.made / whole.made;
    most_excess = std::max(most_excess, excess);
    excess -= stage.erased / whole.erased;
  }
  return most_excess;
}

double stored_fraction_of(const Layout& layout) {
  const std::vector<SliceId> sample = sample_of_slices(layout);
  const auto is_stored = [&](SliceId slice) { return stored_twin(layout, slice) == slice; };
  return static_cast<double>(std::ranges::count_if(sample, is_stored)) / static_cast<double>(sample.size());
}

double slack_bytes(double live_bytes) {
  constexpr double beyond_any_disk = 1e18;
  static const std::uint64_t least_step = DiskStoreOptions().least_commit_bytes;
  const auto live = static_cast<std::uint64_t>(std::min(live_bytes, beyond_any_disk));
  return static_cast<double>(pacing_for(live, 0, least_step).shed_above - live);
}

double live_capacity(double store_bytes, Medium medium) {
  // A store in memory cannot wait for space, and the balls of small puzzles are uneven.
  constexpr double live_fraction_of_memory = 0.85;
  if (medium == Medium::memory) {
    return live_fraction_of_memory * store_bytes;
  }
  // In a tiny store all slices of a ball share a file, so it holds two whole balls and gives up all else.
  return std::max(store_bytes - slack_bytes(store_bytes), store_bytes / 2);
}

double steady_budget(double live_capacity, double lingering_fraction) {
  // For the tasks under way, the swing of the balance, and the error of the lingering fraction.
  constexpr double margin_fraction = 0.01;
  return (1 - margin_fraction) * live_capacity / (1 + lingering_fraction);
}

double budget_among_kept(double free_bytes, double growth, std::size_t balls_after) {
  double balls = 0;
  for (std::size_t ball = 0; ball <= balls_after; ++ball) {
    balls += std::pow(growth, static_cast<double>(ball));
  }
  return free_bytes / balls;
}

}  // namespace tilecensus
