#include "enumerator/search/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "enumerator/puzzle/component.hpp"
#include "enumerator/search/growth_model.hpp"
#include "storage/disk_store.hpp"
#include "storage/pacing.hpp"

namespace tilecensus {
namespace {

// docs/planning.md says what these were fitted on.

/// Stored bits for each bit of entropy under `small`, at half fill, and how that falls with the probit.
constexpr double small_bits_at_half = 0.3;
constexpr double small_bits_decay = 0.04;
/// The bytes of `fast` over those of `small`: from half fill on, and the rise for each unit of probit below.
constexpr double fast_ratio_at_half = 1.5;
constexpr double fast_ratio_rise = 0.1;

/// CPU time for each byte of `small`. A sparse ball's bytes cost more, by a power of the entropy.
struct StageLaw {
  double seconds_at_half;
  double exponent;

  [[nodiscard]] double seconds(double bytes, double entropy) const {
    return bytes * seconds_at_half * std::pow(entropy, -exponent);
  }
};
constexpr StageLaw kernel_law{1.2e-9, 0.26};
constexpr StageLaw small_codec_law{3.8e-9, 0.12};
constexpr StageLaw fast_codec_law{0.7e-9, 0.22};

/// The share of the input that is still needed when as much output has been made.
constexpr double lingering_share = 0.03;

/// What the disk store holds beyond its live records.
double slack_bytes(double live_bytes) {
  static const std::uint64_t least_step = DiskStoreOptions().least_commit_bytes;
  const auto live = static_cast<std::uint64_t>(live_bytes);
  return static_cast<double>(pacing_for(live, 0, least_step).shed_above - live);
}

double binary_entropy(double fill) {
  return -(fill * std::log(fill) + (1 - fill) * std::log1p(-fill)) / std::numbers::ln2;
}

}  // namespace

StateSpace::StateSpace(const Layout& layout, const Schedule& schedule)
    : states(Component(layout.puzzle()).size()), colour_states(schedule.period()) {
  const std::size_t cells = layout.puzzle().cells();
  const std::uint64_t states_per_cell = states / cells;
  for (Cell cell = 0; cell < cells; ++cell) {
    colour_states[schedule.period() == 2 && layout.is_odd(cell) ? 1 : 0] +=
        static_cast<double>(states_per_cell);
  }
  std::size_t stored_slices = 0;
  for (std::size_t depth = 0; depth < schedule.period(); ++depth) {
    stored_slices += schedule.outputs(depth).size();
  }
  stored_share = static_cast<double>(stored_slices) / static_cast<double>(layout.slices());
  slices = stored_slices / schedule.period();
  // A single cell has no second colour.
  std::erase(colour_states, 0.0);
}

BallCost nominal_cost(double stored_places, double fill) {
  if (fill <= 0 || fill >= 1) {
    return {};
  }
  const double entropy = binary_entropy(fill);
  const double z = probit(fill);
  const double small = stored_places * entropy * small_bits_at_half * std::exp(-small_bits_decay * z) / 8;
  return {
      .bytes = {.fast = small * (fast_ratio_at_half + fast_ratio_rise * std::max(0.0, -z)), .small = small},
      .kernel_seconds = kernel_law.seconds(small, entropy),
      .codec_seconds = {.fast = fast_codec_law.seconds(small, entropy),
                        .small = small_codec_law.seconds(small, entropy)}};
}

double overhead_bytes(double slices, double stored_states) {
  constexpr double most_for_a_slice = 400;
  constexpr double most_for_a_state = 8;
  return std::min(slices * most_for_a_slice, stored_states * most_for_a_state);
}

double bytes_held(double input_bytes, double output_bytes) {
  const auto [smaller, larger] = std::minmax(input_bytes, output_bytes);
  const double live = larger + lingering_share * smaller;
  return live + std::min(slack_bytes(live), 2 * smaller);
}

double live_bytes_within(double held_bytes) {
  constexpr double beyond_any_disk = 1e18;
  return std::max(0.0, held_bytes - slack_bytes(std::min(held_bytes, beyond_any_disk)));
}

double ball_bytes_within(double held_bytes) {
  return live_bytes_within(held_bytes) / (1 + lingering_share);
}

}  // namespace tilecensus
