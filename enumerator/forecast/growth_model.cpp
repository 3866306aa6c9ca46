#include "enumerator/forecast/growth_model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "enumerator/puzzle/lists.hpp"

namespace tilecensus {
namespace {

constexpr double usual_step = 0.15;
constexpr double most_drift = 0.2;
/// It bounds the number of depths that are foretold.
constexpr double least_step = 0.01;
/// Nearer to 1, a double is too coarse to show the least step, and the fill would stand still.
constexpr double least_missing_fraction = 1e-14;
/// Even, as are all distances between depths that are compared, so that the odd/even zigzag cancels.
constexpr std::size_t drift_window = 4;

double normal_fraction_below(double z) {
  return std::erfc(-z / std::numbers::sqrt2) / 2;
}

/// The probit's step for each depth: `step` at `anchor`, and growing by the rate `drift` with the probit.
struct Trend {
  double anchor = 0;
  double step = usual_step;
  double drift = 0;

  [[nodiscard]] double step_at(double z) const { return step * std::exp(drift * (z - anchor)); }
};

Trend trend_ending_at(std::span<const double> fills, std::size_t depth) {
  const double earlier = probit(fills[depth - 2]);
  const double later = probit(fills[depth]);
  return {.anchor = (earlier + later) / 2, .step = std::max(least_step, (later - earlier) / 2)};
}

Trend fit_trend(std::span<const double> fills) {
  const std::size_t last = fills.size() - 1;
  if (last < 2) {
    return {};
  }
  Trend trend = trend_ending_at(fills, last);
  const std::size_t window = std::min(drift_window, (last - 2) / 4 * 2);
  const Trend before = trend_ending_at(fills, last - window);
  if (trend.anchor > before.anchor) {
    const double measured = std::log(trend.step / before.step) / (trend.anchor - before.anchor);
    trend.drift = std::clamp(measured, 0.0, most_drift);
  }
  return trend;
}

}  // namespace

double probit(double probability) {
  constexpr double widest = 9;
  constexpr int halvings = 32;
  double z = 0;
  for (int halving = 1; halving <= halvings; ++halving) {
    z += std::ldexp(normal_fraction_below(z) < probability ? widest : -widest, -halving);
  }
  return z;
}

std::vector<double> foretell_fills(std::span<const DepthReport> known,
                                   std::span<const double> colour_states) {
  const std::size_t period = colour_states.size();
  std::vector<double> fills;
  std::vector<double> balls(period);
  for (std::size_t depth = 0; depth < std::max<std::size_t>(known.size(), 1); ++depth) {
    balls[depth % period] += known.empty() ? 1 : static_cast<double>(known[depth].states);
    fills.push_back(std::min(1.0, balls[depth % period] / colour_states[depth % period]));
  }

  const Trend trend = fit_trend(fills);
  while (fills.size() < period || fills.back() < 1 || fills[fills.size() - period] < 1) {
    const double earlier = probit(fills[fills.size() - std::min(period, fills.size())]);
    const auto depths = static_cast<double>(period);
    const double midway = earlier + depths * trend.step_at(earlier) / 2;
    const double fill = normal_fraction_below(earlier + depths * trend.step_at(midway));
    const double missing_states = (1 - fill) * colour_states[fills.size() % period];
    fills.push_back(missing_states < 1 || 1 - fill < least_missing_fraction ? 1 : fill);
  }
  return fills;
}

double next_packed_bytes(std::span<const DepthReport> finished, std::size_t depths_ahead) {
  constexpr std::size_t depths_needed = 4;
  const auto is_unknown = [](const DepthReport& report) { return report.packed_bytes == 0; };
  if (finished.size() < depths_needed || std::ranges::any_of(finished.last(depths_needed), is_unknown)) {
    return 0;
  }
  std::vector<double> sizes = transformed(finished.last(depths_needed), [](const DepthReport& report) {
    return static_cast<double>(report.packed_bytes);
  });
  const auto before = [&](std::size_t depths) { return sizes[sizes.size() - depths]; };
  for (; depths_ahead > 0; --depths_ahead) {
    // Growth is taken over two depths, so that the odd/even zigzag cancels. It slows down at a steady rate.
    const double latest_growth = before(1) / before(3);
    const double earlier_growth = before(2) / before(4);
    sizes.push_back(before(2) * latest_growth * std::min(1.0, latest_growth / earlier_growth));
  }
  return sizes.back();
}

}  // namespace tilecensus
