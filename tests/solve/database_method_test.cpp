#include <gtest/gtest.h>

#include <fstream>

#include "enumerator/solve/method.hpp"
#include "tests/support/all_distances.hpp"
#include "tests/support/random_position.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/temporary_folder.hpp"

namespace tilecensus {
namespace {

/// The small databases have one or two tiles and give up at once. The large ones have three or four.
constexpr DatabaseSizes tiny_databases{.small_placements = 100, .large_placements = 4000, .easy_nodes = 0};

std::vector<Position> scrambled_positions(const Puzzle& puzzle, std::size_t count, std::size_t moves = 300) {
  std::mt19937 random(3);
  std::vector<Position> positions;
  while (positions.size() < count) {
    positions.push_back(scrambled_position(puzzle, random() % moves, random));
  }
  return positions;
}

std::vector<Solution> solutions_of(const Puzzle& puzzle, const std::vector<Position>& positions,
                                   SolverOptions options = {}, DatabaseSizes sizes = tiny_databases) {
  options.on_note = options.on_note ? options.on_note : [](const std::string&) {};
  options.on_progress = [](const SolverProgress&) {};
  const auto method = make_database_method(puzzle, options, sizes);
  std::vector<Solution> solutions;
  for (const Position& position : positions) {
    PendingPosition task{position};
    for (const Effort effort : {Effort::little, Effort::any}) {
      if (!task.answer.solution) {
        method->solve(std::array{&task}, effort, [](PendingPosition&) {});
      }
    }
    solutions.push_back(task.answer.solution.value());
    replay(solutions.back(), position, puzzle.goal(), puzzle.graph(), puzzle.metric());
  }
  return solutions;
}

void expect_shortest(const Puzzle& puzzle, std::size_t count) {
  SCOPED_TRACE(to_string(puzzle));
  const auto distances = all_distances(puzzle);
  const std::vector<Position> positions = scrambled_positions(puzzle, count);
  const std::vector<Solution> solutions = solutions_of(puzzle, positions);
  for (std::size_t index = 0; index < count; ++index) {
    ASSERT_EQ(solutions[index].size(), distances.at(positions[index])) << puzzle.format(positions[index]);
  }
}

TEST(DatabaseMethod, FindsTheDistanceInBothMetricsAndEveryTopology) {
  expect_shortest(Puzzle({3, 3}), 100);
  expect_shortest(Puzzle({3, 3}, Topology::plane, Metric::multi_tile), 50);
  expect_shortest(Puzzle({2, 4}, Topology::plane, Metric::multi_tile), 50);
  expect_shortest(Puzzle({2, 4}, Topology::cylinder), 50);
  expect_shortest(Puzzle({2, 4}, Topology::mobius), 50);
  expect_shortest(Puzzle({3, 3}, Topology::torus), 50);
}

TEST(DatabaseMethod, FindsTheDistanceToAnyGoal) {
  std::mt19937 random(4);
  for (const Shape shape : {Shape{2, 2}, Shape{2, 3}, Shape{4, 2}, Shape{3, 3}, Shape{1, 5}}) {
    for (const Metric metric : {Metric::single_tile, Metric::multi_tile}) {
      for (int goal = 0; goal < 2; ++goal) {
        const Puzzle puzzle(shape, Topology::plane, metric);
        expect_shortest(puzzle.with_goal(shuffled_position(shape.cells(), random)), 20);
      }
    }
  }
}

TEST(DatabaseMethod, FindsTheDistanceWithAlikeTiles) {
  const Position goal({1, 2, 1, 3, 0, 2, 4, 1}, Tiles::alike);
  expect_shortest(Puzzle({2, 4}).with_goal(goal), 200);
  expect_shortest(Puzzle({2, 4}, Topology::plane, Metric::multi_tile).with_goal(goal), 200);
  expect_shortest(Puzzle({2, 4}, Topology::mobius).with_goal(goal), 200);
  expect_shortest(Puzzle({1, 8}, Topology::cylinder).with_goal(goal), 50);
}

TEST(DatabaseMethod, FindsTheDistanceOnRandomGraphs) {
  std::mt19937 random(5);
  for (std::size_t extra_edges = 0; extra_edges < 10; ++extra_edges) {
    constexpr std::size_t cells = 7;
    std::vector<Edge> edges;
    for (Cell cell = 1; cell < cells; ++cell) {
      edges.emplace_back(cell, random() % cell);
    }
    while (edges.size() < cells - 1 + extra_edges) {
      edges.emplace_back(random() % cells, random() % cells);
    }
    expect_shortest(Puzzle(Graph(cells, edges)).with_goal(shuffled_position(cells, random)), 100);
  }
}

// Weak databases make the tree wide enough for the threads to share it.
TEST(DatabaseMethod, GivesTheSameSolutionWithAnyThreads) {
  const Puzzle puzzle = Puzzle({4, 4}).with_goal(Position::ordered(16, 0));
  // Instance 42 of Richard Korf (1985), whose distance is 42 too.
  const std::vector positions{Position({4, 5, 7, 2, 9, 14, 12, 13, 0, 3, 6, 11, 8, 1, 15, 10})};
  const DatabaseSizes weak{.small_placements = 16, .large_placements = 16};
  const std::vector<Solution> alone = solutions_of(puzzle, positions, {.threads = 1}, weak);
  EXPECT_EQ(alone[0].size(), 42);
  EXPECT_EQ(solutions_of(puzzle, positions, {.threads = 3}, weak), alone);
}

TEST(DatabaseMethod, AStopLeavesATrueLowerBound) {
  const Puzzle puzzle({3, 3});
  // 31 moves from the goal (Alexander Reinefeld, 1993).
  const std::vector positions{Position({8, 6, 7, 2, 5, 4, 3, 0, 1})};
  std::stop_source stop;
  const auto stop_at_27 = [&](const SolverProgress& progress) {
    if (progress.stage == SolverProgress::Stage::search && progress.depth == 27) {
      stop.request_stop();
    }
  };
  const SolverOptions options{.on_note = [](auto&) {}, .on_progress = stop_at_27, .stop = stop.get_token()};
  PendingPosition task{positions[0]};
  make_database_method(puzzle, options, {.small_placements = 9, .large_placements = 9})
      ->solve(std::array{&task}, Effort::any, [](PendingPosition&) { FAIL(); });
  EXPECT_FALSE(task.answer.solution);
  EXPECT_EQ(task.answer.lower_bound, 27);
}

TEST(DatabaseMethod, RefusesTooLittleMemory) {
  EXPECT_TRUE(is_refused([] { make_database_method(Puzzle({4, 4}), {.memory_bytes = 1 << 20}); }, "memory"));
}

class DatabaseCache : public testing::Test {
 protected:
  /// Solves the positions, and returns how many databases that built.
  int builds(const std::vector<Position>& starts) {
    int count = 0;
    solutions =
        solutions_of(puzzle, starts, {.cache_dir = folder.path(), .on_note = [&](auto&) { ++count; }});
    return count;
  }

  Puzzle puzzle{{3, 3}};
  std::vector<Position> positions = scrambled_positions(puzzle, 30);
  TemporaryFolder folder;
  std::vector<Solution> solutions;
};

TEST_F(DatabaseCache, IsFilledOnlyWhenNeededAndServesOtherGoals) {
  EXPECT_EQ(builds({after(puzzle.goal(), {7})}), 0);
  EXPECT_EQ(builds(positions), 2);
  EXPECT_EQ(builds(positions), 0);
  puzzle = puzzle.with_goal(Position::ordered(9, 0));
  EXPECT_EQ(builds(scrambled_positions(puzzle, 30)), 0);
}

TEST_F(DatabaseCache, BuildsADamagedFileAgain) {
  builds(positions);
  const std::vector<Solution> sound = solutions;
  const std::filesystem::path path = std::filesystem::directory_iterator(folder.path())->path();
  const auto size = static_cast<std::streamoff>(std::filesystem::file_size(path));
  for (const std::streamoff offset : {std::streamoff{40}, size / 2, size - 1}) {
    {
      std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
      const int byte = file.seekg(offset).get();
      file.seekp(offset).put(static_cast<char>(byte ^ 1));
    }
    EXPECT_EQ(builds(positions), 1);
    EXPECT_EQ(solutions, sound);
  }
  for (const std::streamoff length : {std::streamoff{0}, size - 1, size + 1}) {
    std::filesystem::resize_file(path, length);
    EXPECT_EQ(builds(positions), 1);
  }
}

}  // namespace
}  // namespace tilecensus
