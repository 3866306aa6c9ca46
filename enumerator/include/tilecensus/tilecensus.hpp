// The whole public API.
#pragma once

#include "tilecensus/enumerate.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/graph.hpp"
#include "tilecensus/position.hpp"
#include "tilecensus/puzzle.hpp"
#include "tilecensus/rank.hpp"
