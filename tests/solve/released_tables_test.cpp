#include <gtest/gtest.h>

#include "enumerator/solve/tables/distance_table.hpp"
#include "tests/support/all_distances.hpp"

namespace tilecensus {
namespace {

// Tables that a release wrote, which every later one must read. See tests/released/README.md.

enum class TableBody { mapped, listed };

/// The solutions pass through nearly all positions.
void expect_table(const std::string& name, const Puzzle& puzzle, TableBody body, std::uint64_t body_bytes) {
  SCOPED_TRACE(name);
  const std::filesystem::path path = TILECENSUS_SOURCE_DIR "/tests/released/tables/" + name + ".table";
  DistanceTable table(path, body_bytes);
  EXPECT_EQ(table.header().layout ? TableBody::mapped : TableBody::listed, body);
  EXPECT_EQ(table.header().body_bytes, body_bytes);
  ASSERT_TRUE(table.header().puzzle == puzzle);

  const auto distances = all_distances(puzzle);
  std::size_t radius = 0;
  std::size_t index = 0;
  for (const auto& [position, distance] : distances) {
    radius = std::max(radius, distance);
    if (index++ % (distances.size() / 10'000 + 1) == 0) {
      ASSERT_EQ(table.solve(position).size(), distance) << puzzle.format(position);
    }
  }
  EXPECT_EQ(table.header().radius, radius);
}

TEST(ReleasedTables, MappedWithOneDigitAndAMirror) {
  expect_table("3x3", Puzzle({3, 3}), TableBody::mapped, 11880);
}

TEST(ReleasedTables, MappedWithTwoDigits) {
  const Puzzle slides({2, 4}, Topology::plane, Metric::multi_tile);
  expect_table("2x4-mtm", slides.with_goal(Position::ordered(8, 0)), TableBody::mapped, 5040);
  const Graph theta(7, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 6}, {6, 0}, {0, 3}});
  expect_table("theta", Puzzle(theta), TableBody::mapped, 1260);
}

TEST(ReleasedTables, MappedOnAMobiusStrip) {
  expect_table("2x3-mobius", Puzzle({2, 3}, Topology::mobius), TableBody::mapped, 60);
}

TEST(ReleasedTables, Listed) {
  expect_table("1x7-cylinder", Puzzle({1, 7}, Topology::cylinder), TableBody::listed, 336);
}

}  // namespace

}  // namespace tilecensus
