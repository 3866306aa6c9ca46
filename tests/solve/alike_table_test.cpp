#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "enumerator/solve/tables/distance_table.hpp"
#include "tests/support/alike_samples.hpp"
#include "tests/support/all_distances.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

TEST(AlikeTable, GivesTheDistancesOfASearch) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.path() / "table";
  std::set<bool> has_layout;
  for (const Puzzle& puzzle : small_alike_puzzles(6, 1)) {
    SCOPED_TRACE(to_string(puzzle));
    SearchOptions options;
    options.threads = 1;
    enumerate_with_table(puzzle, options, path);
    has_layout.insert(DistanceTable(path).header().layout.has_value());
    Solver table(path);
    std::filesystem::remove(path);
    EXPECT_EQ(table.puzzle(), puzzle);
    const auto distances = all_distances(puzzle);
    const std::uint64_t all = arrangements(puzzle.goal());
    for (std::uint64_t index = 0; index < all; index += 1 + all / 100) {
      const Position position = unrank(Rank{index}, puzzle.goal());
      const std::optional<Solution> solution = table.solve(position);
      ASSERT_EQ(solution.has_value(), distances.contains(position));
      EXPECT_EQ(solution.value_or(Solution()).size(), solution ? distances.at(position) : 0);
    }
  }
  EXPECT_EQ(has_layout.size(), 2) << "the samples must have both kinds of body";
}

}  // namespace
}  // namespace tilecensus
