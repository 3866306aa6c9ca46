#include "enumerator/forecast/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "enumerator/forecast/growth_model.hpp"
#include "enumerator/puzzle/lists.hpp"

namespace tilecensus {
namespace {

/// A fitted factor starts as if this much had been measured at the nominal rate, so tiny depths move it
/// little.
constexpr double prior_bytes = 1e6;
constexpr double prior_seconds = 0.005;

}  // namespace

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

/// The error grows with the way from the last measured ball, until the balls are at their largest.
double Forecast::margin(std::size_t depth) const {
  constexpr double least_margin = 0.1;
  constexpr double most_margin = 0.4;
  constexpr double margin_per_probit = 0.2;
  const double way = std::min(0.0, probit(fills_[depth])) - fitted_probit_;
  return std::clamp(least_margin + margin_per_probit * way, least_margin, most_margin);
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
