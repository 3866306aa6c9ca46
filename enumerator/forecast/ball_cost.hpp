// What one ball costs on a nominal machine. Its bytes and CPU time follow the binary entropy of its fill.
#pragma once

#include <cstddef>

#include "enumerator/codec/coding.hpp"
#include "enumerator/forecast/state_space.hpp"

namespace tilecensus {

/// So few slices are soon all in use, and counting them all from the start leaves a margin on a tiny disk.
inline constexpr std::size_t few_slices = 1 << 14;

/// Of a ball's time, this much falls in the depth that makes it, and the rest in the one that reads it.
inline constexpr double making_fraction = 0.5;

/// The times are for making the ball and for reading it once, which fall in two depths.
struct BallCost {
  ByCoding<double> bytes;
  double kernel_seconds = 0;
  ByCoding<double> codec_seconds;
};

/// For a ball that holds the fraction `fill` of so many stored places.
BallCost nominal_cost(const StateSpace& space, double stored_places, double fill);

}  // namespace tilecensus
