#include "enumerator/search/store_budget.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "enumerator/cluster/rank_folders.hpp"
#include "enumerator/forecast/growth_model.hpp"
#include "storage/records/run_files.hpp"
#include "storage/system/disks.hpp"

namespace tilecensus {
namespace {

/// No ball outgrows the one before by this much.
constexpr double ample_growth = 64;

/// The most that the live records should take in a store of this size.
double live_capacity(double store_bytes, Medium medium) {
  // A store in memory cannot wait for space, and the balls of small puzzles are uneven.
  constexpr double live_fraction_of_memory = 0.85;
  if (medium == Medium::memory) {
    return live_fraction_of_memory * store_bytes;
  }
  // In a tiny store all slices of a ball share a file, so it holds two whole balls and gives up all else.
  return std::max(store_bytes - slack_bytes(store_bytes), store_bytes / 2);
}

/// Near the end, up to two more balls than the period are held at once. The next shares what the kept ones
/// leave with those after it, which grow as it does.
double budget_while_keeping(const SearchState& state, std::size_t period, double free_bytes) {
  const std::size_t depth = state.next_depth();
  const std::size_t balls_before = std::min(depth - state.kept_from.value_or(depth), period + 1);
  for (const DepthReport& report : std::span(state.depths).last(balls_before)) {
    free_bytes -= static_cast<double>(report.ball_bytes);
  }
  const double packed = next_packed_bytes(state.depths);
  const double growth = packed > 0 ? packed / static_cast<double>(state.depths.back().packed_bytes) : 1;
  double balls = 0;
  for (std::size_t ball = 0; balls_before + ball < period + 2; ++ball) {
    balls += std::pow(growth, static_cast<double>(ball));
  }
  return free_bytes / balls;
}

/// The part of the next ball that this rank makes. All of it, if that colour has no ball yet.
double own_fraction(const SearchContext& context, const SearchState& state) {
  double own = 0;
  double all = 0;
  for (const auto [slice, states] : state.slice_counts.entries) {
    const bool counts = context.setup.schedule.is_output(slice, state.next_depth());
    const double weight = counts ? slice_weight(context.setup.layout, states) : 0;
    own += context.owns(slice) ? weight : 0;
    all += weight;
  }
  return all > 0 ? own / all : 1;
}

}  // namespace

StoreBudget::StoreBudget(const SearchSetup& setup, std::optional<std::uint64_t> limit_bytes,
                         std::size_t least_ranks)
    : setup_(&setup), limit_bytes_(std::min(limit_bytes.value_or(unlimited_bytes), unlimited_bytes)) {
  FileSystem& file_system = *setup.settings.disk.file_system;
  std::set<std::size_t> ranks_here;
  for (const std::filesystem::path& disk : one_folder_per_disk(setup.options.work_dirs)) {
    std::uint64_t held = 0;
    std::filesystem::path folder;
    for (const std::filesystem::path& work_dir : setup.options.work_dirs) {
      if (!on_same_disk(work_dir, disk)) {
        continue;
      }
      folder = file_system.resolve(work_dir);
      for (const std::size_t rank : ranks_with_folders(folder, file_system)) {
        const std::uint64_t bytes = run_file_bytes(file_system, rank_folder(folder, rank));
        held += bytes;
        if (bytes > 0 && rank < setup.options.cluster.size()) {
          ranks_here.insert(rank);
        }
      }
    }
    const std::uint64_t free = file_system.free_bytes(folder);
    reserves_[folder] = limit_bytes ? 0 : reserve_bytes(free, held + setup.options.other_disk_bytes);
    held_bytes_ += held;
    reserved_bytes_ += reserves_[folder];
  }
  ranks_ = std::max(least_ranks, ranks_here.size());
}

DiskLimits StoreBudget::limits(std::span<const std::filesystem::path> folders) const {
  DiskLimits limits{.bytes = limit_bytes_, .other_bytes = setup_->options.other_disk_bytes};
  for (std::size_t index = 0; index < folders.size(); ++index) {
    const auto disk = std::ranges::find_if(
        reserves_, [&](const auto& one) { return on_same_disk(one.first, folders[index]); });
    limits.reserves.at(index) = (disk == reserves_.end() ? reserves_.begin() : disk)->second;
  }
  return limits;
}

std::uint64_t StoreBudget::usable_bytes() const {
  std::uint64_t bytes = 0;
  for (const auto& [folder, reserve] : reserves_) {
    const std::uint64_t free = setup_->settings.disk.file_system->free_bytes(folder);
    bytes += free == unlimited_bytes ? free : (free - std::min(free, reserve)) / ranks_;
  }
  return bytes;
}

CodingPolicy StoreBudget::policy(Compression compression, StoreUsage usage, const RankLoad& load) const {
  const Medium medium = setup_->resources.medium;
  std::uint64_t capacity = setup_->resources.store_bytes;
  if (medium == Medium::disk) {
    // Others write to a disk too, so a run plans to stay a little short of what it may have.
    capacity = std::min((usage.bytes + usable_bytes()) / 32 * 31, limit_bytes());
    capacity -= std::min(capacity, usage.checkpoint_bytes);
  }
  return {.codings = codings_for(compression, medium, setup_->budget.allows_costly),
          .live_capacity = live_capacity(static_cast<double>(capacity), medium) / load.held};
}

MixPlan plan_mix(const SearchContext& context, const SearchState& state, const CodingPolicy& policy) {
  const SearchSetup& setup = context.setup;
  const auto& [codings, capacity] = policy;
  const double own_capacity = capacity * context.load.held;
  MixPlan plan{.codings = codings,
               .least_costly_bytes = setup.settings.least_costly_bytes,
               .ratios = state.ratios,
               .budget_bytes = own_capacity,
               .alarm_bytes = own_capacity};
  const double latest_bytes =
      state.depths.empty() ? 0 : static_cast<double>(state.depths.back().packed_bytes);
  if ((latest_bytes > 0 && capacity > ample_growth * latest_bytes) || codings.size() == 1) {
    return plan;
  }
  const double budget =
      state.keeps_latest_ball()
          ? budget_while_keeping(state, setup.schedule.period(), policy.ball_budget({}))
          : policy.ball_budget(overlap_of(setup.layout, setup.schedule, state.slice_counts));
  const double fraction = own_fraction(context, state);
  plan.budget_bytes = fraction * budget;
  plan.packed_bytes = fraction * next_packed_bytes(state.depths);
  return plan;
}

}  // namespace tilecensus
