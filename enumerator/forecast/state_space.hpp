// What a layout tells of a search's balls: how large they can be, and how two of them overlap in time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "enumerator/checkpoint/balls.hpp"
#include "enumerator/layout/schedule.hpp"

namespace tilecensus {

/// A slice's bytes relative to those of the others. It is judged by the count, which all ranks know.
double slice_weight(const Layout& layout, std::uint64_t states);

/// What a pass holds of its inputs at the worst instant, as fractions of a ball.
struct Overlap {
  /// An input stays until all that descends from it is stored. So while one ball replaces another of the same
  /// size, the two take more than one, by up to this much.
  double lingering_fraction = 0;
  /// What has been read or made and will be read again, which is what the cache would keep.
  double cached_fraction = 0;
};

/// For a pass of one depth.
Overlap overlap_of(const Layout& layout, const Schedule& schedule, const SliceCounts& counts);

/// All that is known of a search without searching.
struct StateSpace {
  StateSpace(const Layout& layout, const Schedule& schedule, std::size_t longest_pass = 1);

  /// If all slices are alike.
  [[nodiscard]] Overlap overlap(std::size_t pass_length = 1) const;

  std::uint64_t states = 0;           ///< in the goal's component
  std::vector<double> colour_states;  ///< by depth modulo the period, the states of a full ball
  double stored_fraction = 1;         ///< a little over 1/n with n symmetries
  std::size_t slices = 0;             ///< the stored ones of a ball
  Overlap overlap_of_first_depth;
  Overlap overlap_of_further_depth;
  double blocks_per_state = 0;  ///< 0 unless alike tiles make the blocks small
};

}  // namespace tilecensus
