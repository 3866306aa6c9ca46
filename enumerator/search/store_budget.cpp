#include "enumerator/search/store_budget.hpp"

#include <algorithm>
#include <set>

#include "enumerator/cluster/rank_folders.hpp"
#include "enumerator/forecast/ball_budget.hpp"
#include "storage/records/run_files.hpp"
#include "storage/system/disks.hpp"

namespace tilecensus {
namespace {

/// No ball outgrows the one before by this much.
constexpr double ample_growth = 64;

/// Near the end, up to two more balls than the period are held at once.
double budget_while_keeping(const SearchState& state, std::size_t period, double capacity) {
  const std::size_t depth = state.next_depth();
  const std::size_t most_before = period + 1;
  const std::size_t balls_before = std::min(depth - state.kept_from.value_or(depth), most_before);
  double free_bytes = capacity;
  for (const DepthReport& report : std::span(state.depths).last(balls_before)) {
    free_bytes -= static_cast<double>(report.ball_bytes);
  }
  const double packed = next_packed_bytes(state.depths);
  const double growth = packed > 0 ? packed / static_cast<double>(state.depths.back().packed_bytes) : 1;
  return budget_among_kept(free_bytes, growth, most_before - balls_before);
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
    disks_.push_back({folder, limit_bytes ? 0 : reserve_bytes(free, held + setup.options.other_disk_bytes)});
    held_bytes_ += held;
  }
  ranks_ = std::max(least_ranks, ranks_here.size());
}

DiskLimits StoreBudget::limits(std::span<const std::filesystem::path> folders) const {
  DiskLimits limits{.bytes = limit_bytes_, .other_bytes = setup_->options.other_disk_bytes};
  for (const std::filesystem::path& folder : folders) {
    const auto disk =
        std::ranges::find_if(disks_, [&](const Disk& one) { return on_same_disk(one.folder, folder); });
    limits.reserves.push_back((disk == disks_.end() ? disks_.front() : *disk).reserve_bytes);
  }
  return limits;
}

std::uint64_t StoreBudget::limit_bytes() const {
  return limit_bytes_ - std::min(limit_bytes_, setup_->options.other_disk_bytes);
}

std::uint64_t StoreBudget::usable_bytes() const {
  std::uint64_t bytes = 0;
  for (const auto& [folder, reserve] : disks_) {
    const std::uint64_t free = setup_->settings.disk.file_system->free_bytes(folder);
    bytes += free == unlimited_bytes ? free : (free - std::min(free, reserve)) / ranks_;
  }
  return bytes;
}

std::uint64_t StoreBudget::reserved_bytes() const {
  std::uint64_t bytes = 0;
  for (const Disk& disk : disks_) {
    bytes += disk.reserve_bytes;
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

MixPlan plan_mix(const SearchSetup& setup, const RankPart& part, const SearchState& state,
                 const CodingPolicy& policy) {
  const auto& [codings, capacity] = policy;
  const double own_capacity = capacity * part.load().held;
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
  const std::size_t depth = state.next_depth();
  const BallProfile profile(setup.layout, setup.schedule, state.slice_counts);
  const bool keeps_inputs = state.kept_from && *state.kept_from < depth;
  const double budget = keeps_inputs
                            ? budget_while_keeping(state, setup.schedule.period(), steady_budget(capacity, 0))
                            : steady_budget(capacity, profile.lingering_fraction());
  const double own_fraction = profile.fraction_of([&](SliceId slice) { return part.owns(slice); }, depth);
  plan.budget_bytes = own_fraction * budget;
  plan.packed_bytes = own_fraction * next_packed_bytes(state.depths);
  return plan;
}

}  // namespace tilecensus
