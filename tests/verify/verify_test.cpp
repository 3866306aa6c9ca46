#include "tilecensus/verify.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "tilecensus/enumerate.hpp"
#include "tilecensus/solvability.hpp"

namespace tilecensus {
namespace {

Census plain_census_of(const Puzzle& puzzle) {
  SearchOptions options;
  options.engine = Engine::plain;
  options.threads = 1;
  return enumerate(puzzle, options);
}

/// Through its JSON, so that all figures follow from the counts.
std::map<std::string, CheckOutcome> check_outcomes(const Puzzle& puzzle, const Census& census,
                                                   const VerifyOptions& options = {
                                                       .solver = {.threads = 1}}) {
  std::map<std::string, CheckOutcome> outcomes;
  for (const ResultCheck& check : verify_result(read_results(to_json(puzzle, census)).at(0), options)) {
    outcomes[check.name] = check.outcome;
  }
  return outcomes;
}

std::vector<Puzzle> puzzles_of_each_kind() {
  const Graph theta(7, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 6}, {6, 0}, {0, 3}});
  const Graph theta_zero(7, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 0}, {0, 6}, {6, 3}});
  return {Puzzle(Shape{2, 3}),
          Puzzle(Shape{1, 4}, Topology::plane, Metric::multi_tile),
          Puzzle(Shape{1, 5}, Topology::cylinder),
          Puzzle(Shape{2, 3}).with_goal(Position({1, 1, 2, 0, 2, 3}, Tiles::alike)),
          Puzzle(theta_zero),
          Puzzle(theta_zero).with_goal(Position({1, 1, 0, 2, 2, 3, 3}, Tiles::alike)),
          Puzzle(theta).with_goal(Position({1, 1, 1, 1, 2, 3, 0}, Tiles::alike)),
          Puzzle(Graph(5, {{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 4}}))};
}

TEST(RandomPosition, IsUniformOverTheSolvableOnes) {
  for (const Puzzle& puzzle : puzzles_of_each_kind()) {
    constexpr std::uint64_t draws_each = 20;
    const std::uint64_t states = plain_census_of(puzzle).states();
    const Solvability solvability(puzzle);
    std::mt19937_64 random(states);
    std::map<Position, double> draws;
    for (std::uint64_t draw = 0; draw < draws_each * states; ++draw) {
      ++draws[solvability.random_position(random)];
    }
    EXPECT_EQ(draws.size(), states) << to_string(puzzle);
    double chi_squared = 0;
    for (const auto& [position, count] : draws) {
      ASSERT_TRUE(solvability.check(position).solvable) << to_string(puzzle);
      chi_squared += (count - draws_each) * (count - draws_each) / draws_each;
    }
    EXPECT_LT(chi_squared, states + 5 * std::sqrt(2 * states)) << to_string(puzzle);
  }
}

TEST(VerifyResult, PassesAGraphWithAlikeTiles) {
  const Puzzle puzzle = puzzles_of_each_kind().at(5);
  for (const auto& [name, outcome] : check_outcomes(puzzle, plain_census_of(puzzle))) {
    EXPECT_EQ(outcome, CheckOutcome::passed) << name;
  }
}

TEST(VerifyResult, TheSampleShowsAReshapedHistogram) {
  const Puzzle puzzle(Shape{2, 3});
  Census census = plain_census_of(puzzle);
  std::swap(census.histogram[14], census.histogram[20]);
  std::swap(census.by_blank[14], census.by_blank[20]);
  const auto outcomes = check_outcomes(puzzle, census);
  EXPECT_EQ(outcomes.at("figures"), CheckOutcome::passed);
  EXPECT_EQ(outcomes.at("total"), CheckOutcome::passed);
  EXPECT_EQ(outcomes.at("antipodes"), CheckOutcome::passed);
  EXPECT_EQ(outcomes.at("sample"), CheckOutcome::failed);
}

TEST(VerifyResult, TheSolverShowsAChangedRadiusAndAFalseAntipode) {
  const Puzzle puzzle(Shape{2, 2});
  const Census truth = plain_census_of(puzzle);
  Census longer = truth;
  longer.histogram.insert(longer.histogram.end() - 1, truth.histogram[1]);
  longer.by_blank.insert(longer.by_blank.end() - 1, truth.by_blank[1]);
  const auto outcomes = check_outcomes(puzzle, longer);
  for (const char* name : {"total", "first depths", "antipodes"}) {
    EXPECT_EQ(outcomes.at(name), CheckOutcome::failed) << name;
  }
  for (const Position& antipode : {Position({0, 1, 3, 2}), Position({0, 1, 2, 3})}) {
    Census census = truth;
    census.antipodes = {antipode};
    EXPECT_EQ(check_outcomes(puzzle, census).at("antipodes"), CheckOutcome::failed);
  }
}

TEST(VerifyResult, WhatIsStoppedNeitherPassesNorFails) {
  const Puzzle puzzle(Shape{2, 3});
  std::stop_source stop;
  stop.request_stop();
  const auto outcomes =
      check_outcomes(puzzle, plain_census_of(puzzle), {.solver = {.threads = 1, .stop = stop.get_token()}});
  for (const char* name : {"first depths", "sample", "antipodes"}) {
    EXPECT_EQ(outcomes.at(name), CheckOutcome::cut_short) << name;
  }
}

}  // namespace
}  // namespace tilecensus
