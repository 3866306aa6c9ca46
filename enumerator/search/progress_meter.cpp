#include "enumerator/search/progress_meter.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "storage/system/machine.hpp"

namespace tilecensus {

ProgressMeter::ProgressMeter(const SearchSetup& setup, const RecordStore& store, RankPart& part,
                             SearchState& state)
    : setup_(setup), store_(store), part_(part), state_(state), cpu_at_booking_(process_cpu_seconds()) {}

void ProgressMeter::book() {
  const double wall_seconds = since_booking_.lap();
  state_.unfinished.wall_seconds += wall_seconds;
  Usage& usage = state_.usage;
  usage.wall_seconds += wall_seconds;
  const double cpu_before = std::exchange(cpu_at_booking_, process_cpu_seconds());
  usage.cpu_seconds += cpu_at_booking_ - cpu_before;
  usage.peak_memory_bytes = std::max(usage.peak_memory_bytes, process_peak_memory_bytes());
  usage.peak_disk_bytes = std::max(usage.peak_disk_bytes, disk_usage().peak_bytes);
}

void ProgressMeter::pool_costs(const MixReport& own_mix) {
  MixReport mix;
  for (const std::vector<MixReport>& part : part_.communicator().gather<MixReport>({own_mix})) {
    mix += part.at(0);
  }
  // The headers of tiny slices say nothing of large ones.
  constexpr double least_telling_bytes = 1e9;
  const auto packed_bytes = static_cast<double>(state_.unfinished.packed_bytes);
  state_.ratios = refit_ratios(state_.ratios, mix.bytes, std::max(packed_bytes, least_telling_bytes));

  book();
  const SharingCosts sharing = part_.pool_costs(state_.unfinished, state_.usage);
  details_.clear();
  if (part_.communicator().size() > 1) {
    details_ = {{"sent_bytes", static_cast<double>(sharing.sent_bytes)},
                {"mean_cpu_s", sharing.mean_cpu_seconds},
                {"most_cpu_s", sharing.most_cpu_seconds}};
  }
  for (const CodingTraits& traits : all_codings) {
    if (traits.coding != Coding::packed) {
      const CodedBytes bytes = mix.bytes[traits.coding];
      details_.push_back({std::string(traits.name) + "_stored", static_cast<double>(bytes.stored)});
      details_.push_back({std::string(traits.name) + "_packed", static_cast<double>(bytes.packed)});
    }
  }
  details_.push_back({"peak_live_bytes", static_cast<double>(mix.peak_live_bytes)});
}

void ProgressMeter::refit_estimate(const CodingPolicy& policy) {
  if (!setup_.component_size || state_.complete) {
    return;
  }
  if (!space_) {
    space_.emplace(setup_.layout, setup_.schedule);
  }
  const Forecast forecast(*space_, state_.depths, setup_.options.max_depth);
  const Pace pace{.threads = state_.usage.threads};
  const double slowness = forecast.slowness(policy, pace);
  const std::size_t next = state_.next_depth();
  next_depth_seconds_ = next < forecast.depths() ? slowness * forecast.seconds(next, policy, pace) : 0;
  later_seconds_ = slowness * forecast.total_seconds(policy, pace, next + 1);
  update_seconds_left();
}

void ProgressMeter::update_seconds_left() {
  if (space_) {
    state_.seconds_left = (1 - state_.fraction_done) * next_depth_seconds_ + later_seconds_;
  }
}

void ProgressMeter::set_fraction_done(double fraction) {
  constexpr double seconds_between_reports = 0.2;
  state_.fraction_done = fraction;
  update_seconds_left();
  if (since_report_.seconds() >= seconds_between_reports) {
    report(std::nullopt);
  }
}

void ProgressMeter::report_finished_depth() {
  report(state_.depths.back());
}

void ProgressMeter::report(const std::optional<DepthReport>& finished) {
  since_report_.lap();
  if (setup_.options.on_progress) {
    Progress progress = progress_of(state_);
    progress.disk_bytes = disk_usage().bytes;
    progress.finished = finished;
    if (finished) {
      progress.details = details_;
    }
    setup_.options.on_progress(progress);
  }
}

StoreUsage ProgressMeter::disk_usage() const {
  if (setup_.resources.medium == Medium::memory) {
    return {};
  }
  const StoreUsage own = store_.usage();
  const StoreUsage others = part_.others_usage();
  return {.bytes = own.bytes + others.bytes, .peak_bytes = own.peak_bytes + others.peak_bytes};
}

}  // namespace tilecensus
