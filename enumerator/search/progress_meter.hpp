#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "enumerator/forecast/forecast.hpp"
#include "enumerator/search/pass_plan.hpp"
#include "enumerator/search/search_context.hpp"
#include "storage/system/machine.hpp"
#include "storage/system/stopwatch.hpp"

namespace tilecensus {

/// Keeps a search's times, sizes and estimate up to date in its state, and reports them.
class ProgressMeter {
 public:
  ProgressMeter(const SearchContext& context, SearchState& state) : context_(context), state_(state) {}

  /// Books the time and space used since the last call.
  void book() {
    const double wall_seconds = since_booking_.lap();
    state_.unfinished.wall_seconds += wall_seconds;
    Usage& usage = state_.usage;
    usage.wall_seconds += wall_seconds;
    const double cpu_before = std::exchange(cpu_at_booking_, process_cpu_seconds());
    usage.cpu_seconds += cpu_at_booking_ - cpu_before;
    usage.peak_memory_bytes = std::max(usage.peak_memory_bytes, process_peak_memory_bytes());
    usage.peak_disk_bytes = std::max(usage.peak_disk_bytes, disk_bytes(&StoreUsage::peak_bytes));
  }

  /// Books what all ranks spent on the unfinished pass, as it ends with a ball of these packed bytes, and
  /// refits the codings' ratios. Returns the pass's details. All ranks must call it.
  std::vector<Measurement> pool_costs(const MixReport& own_mix, std::uint64_t packed_bytes) {
    const std::vector<RankCosts> costs = gather_costs(own_mix);
    MixReport mix;
    double peak_live_bytes = 0;
    double sent_bytes = 0;
    double cpu_seconds = 0;
    others_usage_ = {};
    for (const RankCosts& cost : costs) {
      mix += cost.mix;
      peak_live_bytes += static_cast<double>(cost.mix.peak_live_bytes);
      sent_bytes += static_cast<double>(cost.sent_bytes);
      cpu_seconds += cost.cpu_seconds;
      if (&cost != &costs[context_.communicator.rank()]) {
        book_other_rank(cost);
      }
    }
    // The headers of tiny slices say nothing of large ones.
    constexpr double least_telling_bytes = 1e9;
    state_.ratios = refit_ratios(state_.ratios, mix.bytes,
                                 std::max(static_cast<double>(packed_bytes), least_telling_bytes));

    std::vector<Measurement> details;
    if (costs.size() > 1) {
      details = {{"sent_bytes", sent_bytes},
                 {"mean_cpu_s", cpu_seconds / static_cast<double>(costs.size())},
                 {"most_cpu_s", std::ranges::max(costs, {}, &RankCosts::cpu_seconds).cpu_seconds}};
    }
    for (const CodingTraits& traits : all_codings) {
      if (traits.coding != Coding::packed) {
        const CodedBytes bytes = mix.bytes[traits.coding];
        details.push_back({std::string(traits.name) + "_stored", static_cast<double>(bytes.stored)});
        details.push_back({std::string(traits.name) + "_packed", static_cast<double>(bytes.packed)});
      }
    }
    details.push_back({"spilled_bytes", static_cast<double>(mix.spilled_bytes)});
    details.push_back({"peak_live_bytes", peak_live_bytes});
    return details;
  }

  /// Estimates the remaining depths anew. The forecast knows only a search from the goal.
  void refit_estimate(const CodingPolicy& policy) {
    if (!setup_.component_size || state_.complete) {
      return;
    }
    if (!space_) {
      space_.emplace(setup_.layout, setup_.schedule, setup_.budget.longest_pass);
    }
    Forecast& forecast = forecast_.emplace(*space_, state_.depths, setup_.options.max_depth);
    foresee_kept_balls(forecast, setup_);
    slowness_ = forecast.slowness(policy, pace());
    const std::vector<Pass> passes = forecast.passes(policy, state_.next_depth());
    expect(passes.empty() ? Pass{state_.next_depth()} : passes.front(), policy);
  }

  /// Sets the estimate for a search that goes on with this pass.
  void expect(Pass pass, const CodingPolicy& policy) {
    if (forecast_) {
      next_pass_seconds_ =
          pass.last < forecast_->depths() ? slowness_ * forecast_->seconds(pass, policy, pace()) : 0;
      state_.seconds_left = (1 - state_.fraction_done) * next_pass_seconds_ +
                            slowness_ * forecast_->total_seconds(policy, pace(), pass.last + 1);
    }
  }

  [[nodiscard]] const std::optional<Forecast>& forecast() const { return forecast_; }

  /// Reports it too, a few times a second.
  void set_fraction_done(double fraction) {
    constexpr double seconds_between_reports = 0.2;
    const double gain = fraction - std::exchange(state_.fraction_done, fraction);
    if (state_.seconds_left) {
      state_.seconds_left = std::max(0.0, *state_.seconds_left - gain * next_pass_seconds_);
    }
    if (since_report_.seconds() >= seconds_between_reports) {
      report(std::nullopt, {});
    }
  }

  void report(const std::optional<DepthReport>& finished, std::vector<Measurement> details) {
    since_report_.lap();
    if (setup_.options.on_progress) {
      Progress progress = progress_of(state_);
      progress.disk_bytes = disk_bytes(&StoreUsage::bytes);
      progress.finished = finished;
      progress.details = std::move(details);
      setup_.options.on_progress(progress);
    }
  }

 private:
  /// What one rank spent on a pass.
  struct RankCosts {
    DepthReport report;
    MixReport mix;
    StoreUsage store;
    std::uint64_t peak_memory_bytes = 0;
    std::uint64_t sent_bytes = 0;
    double cpu_seconds = 0;
  };

  /// The nominal one. Even a depth with hardly a state takes a moment.
  [[nodiscard]] MachineSpeed pace() const {
    return {.serial_seconds = 0.002, .threads = state_.usage.threads};
  }

  std::vector<RankCosts> gather_costs(const MixReport& own_mix) {
    book();
    const double cpu_before = std::exchange(cpu_at_pooling_, cpu_at_booking_);
    const std::uint64_t posted_before =
        std::exchange(posted_at_pooling_, context_.communicator.posted_bytes());
    return context_.communicator.gather<RankCosts>({{.report = state_.unfinished,
                                                     .mix = own_mix,
                                                     .store = context_.store.usage(),
                                                     .peak_memory_bytes = state_.usage.peak_memory_bytes,
                                                     .sent_bytes = posted_at_pooling_ - posted_before,
                                                     .cpu_seconds = cpu_at_pooling_ - cpu_before}});
  }

  void book_other_rank(const RankCosts& cost) {
    add_work(state_.unfinished, cost.report);
    state_.usage.cpu_seconds += cost.cpu_seconds;
    state_.usage.peak_memory_bytes = std::max(state_.usage.peak_memory_bytes, cost.peak_memory_bytes);
    others_usage_.bytes += cost.store.bytes;
    others_usage_.peak_bytes += cost.store.peak_bytes;
  }

  /// Of all ranks.
  [[nodiscard]] std::uint64_t disk_bytes(std::uint64_t StoreUsage::*figure) const {
    return setup_.resources.medium == Medium::disk ? context_.store.usage().*figure + others_usage_.*figure
                                                   : 0;
  }

  const SearchContext& context_;
  const SearchSetup& setup_ = context_.setup;
  SearchState& state_;
  std::optional<StateSpace> space_;
  std::optional<Forecast> forecast_;
  double slowness_ = 1;
  double next_pass_seconds_ = 0;  ///< an estimate
  Stopwatch since_booking_;
  Stopwatch since_report_;
  double cpu_at_booking_ = process_cpu_seconds();
  double cpu_at_pooling_ = cpu_at_booking_;
  std::uint64_t posted_at_pooling_ = context_.communicator.posted_bytes();
  StoreUsage others_usage_;  ///< what the other ranks' stores held when the last depth ended
};

}  // namespace tilecensus
