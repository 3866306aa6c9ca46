#include "enumerator/forecast/growth_model.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "tests/support/published.hpp"

namespace tilecensus {
namespace {

TEST(GrowthModel, ProbitInvertsTheNormalDistribution) {
  EXPECT_NEAR(probit(0.5), 0, 1e-6);
  EXPECT_NEAR(probit(0.975), 1.959964, 1e-5);
  EXPECT_NEAR(probit(1e-9), -5.997807, 1e-5);
  EXPECT_TRUE(std::isfinite(probit(0)) && std::isfinite(probit(1)));
}

TEST(GrowthModel, ForetellsTheBulkFromAThousandthOfTheStates) {
  const std::vector<std::uint64_t> layers = published_histogram("2x7");
  const std::vector<double> colours(2, static_cast<double>(std::reduce(layers.begin(), layers.end())) / 2);
  std::vector<DepthReport> known;
  for (const std::uint64_t states : std::span(layers).first(34)) {
    known.push_back({.states = states});
  }
  const std::vector<double> fills = foretell_fills(known, colours);
  for (std::size_t depth = 0; depth <= 70; ++depth) {
    const double states = (fills[depth] - (depth < 2 ? 0 : fills[depth - 2])) * colours[0];
    EXPECT_NEAR(states / static_cast<double>(layers[depth]), 1, 0.15) << depth;
  }
}

TEST(GrowthModel, ReachesTheEndOfTheLargestPuzzleAtTheSlowestGrowth) {
  const std::vector<DepthReport> layers(1000, {.states = 2});
  const std::vector<double> fills = foretell_fills(layers, std::vector{6.4e15});
  EXPECT_EQ(fills.back(), 1);
  EXPECT_LT(fills.size(), 3000U);
}

}  // namespace

}  // namespace tilecensus
