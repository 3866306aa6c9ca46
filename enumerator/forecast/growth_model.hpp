// Foretells the layers of a search from its first ones.
//
// A ball's fill is the fraction of its colour's states that it holds. A histogram is nearly a bell curve, so
// the fill's probit climbs by nearly equal steps. The law keeps the latest step and its slow drift. The fills
// then end at 1, so the layers add up to the component's size by construction.
#pragma once

#include <span>
#include <vector>

#include "tilecensus/census.hpp"

namespace tilecensus {

/// The z below which a standard normal variable lies with this probability. It stays within -9 and 9.
double probit(double probability);

/// By depth, the ball's fill: exact for the known depths, and estimated from there until all are full.
/// `colour_states` has the states of each colour of ball: two if the depths alternate, or else one.
std::vector<double> foretell_fills(std::span<const DepthReport> known, std::span<const double> colour_states);

/// The packed size of the ball after these, or 0 if they do not tell.
double next_packed_bytes(std::span<const DepthReport> finished, std::size_t depths_ahead = 1);

}  // namespace tilecensus
