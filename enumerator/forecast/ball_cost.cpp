#include "enumerator/forecast/ball_cost.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "enumerator/forecast/growth_model.hpp"

namespace tilecensus {
namespace {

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

double binary_entropy(double fill) {
  return -(fill * std::log(fill) + (1 - fill) * std::log1p(-fill)) / std::numbers::ln2;
}

}  // namespace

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

}  // namespace tilecensus
