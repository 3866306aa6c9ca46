// The solver as its users see it: the order of its answers, what it builds, and its cache.
#include "tilecensus/solver.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "enumerator/solve/draft.hpp"
#include "tests/support/all_distances.hpp"
#include "tests/support/random_position.hpp"
#include "tests/support/temporary_folder.hpp"

namespace tilecensus {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class SolverTest : public testing::Test {
 protected:
  /// Solves a position that needs the table of the 2x4 with its blank on that cell.
  void solve_far_from(Cell blank) {
    const Puzzle puzzle = Puzzle({2, 4}).with_goal(Position::ordered(8, blank));
    const Census census = enumerate(puzzle);
    EXPECT_EQ(Solver(puzzle, options).solve(census.antipodes.front()).value().size(), census.radius());
  }

  [[nodiscard]] std::vector<std::string> cached() const { return posix_file_system()->list(cache).value(); }

  TemporaryFolder folder;
  std::filesystem::path cache = folder.path() / "home" / "cache";
  std::vector<std::string> notes;
  SolverOptions options{.cache_dir = cache,
                        .on_note = [&](const std::string& note) { notes.push_back(note); }};
};

TEST_F(SolverTest, AnswersInOrderAndBeforeAllAreAdded) {
  std::mt19937 random(1);
  std::vector<Puzzle> puzzles;
  std::vector<std::map<Position, std::size_t>> distances;
  for (int goal = 0; goal < 40; ++goal) {
    puzzles.push_back(Puzzle({2, 3}).with_goal(shuffled_position(6, random)));
    distances.push_back(all_distances(puzzles.back()));
  }
  const auto queue = make_solver_queue(options);
  std::size_t answered = 0;
  constexpr std::size_t count = 5000;
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t choice = random() % puzzles.size();
    const Position position = shuffled_position(6, random);
    queue->add(puzzles[choice], position, [&, index, choice, position](const Answer& answer) {
      EXPECT_EQ(answered++, index);
      ASSERT_EQ(answer.solvable, distances[choice].contains(position));
      EXPECT_TRUE(!answer.solvable || answer.solution.value().size() == distances[choice].at(position));
    });
  }
  EXPECT_GT(answered, 0);
  queue->finish();
  EXPECT_EQ(answered, count);
  EXPECT_EQ(cached().size(), 6) << "one table for each cell of the blank";
}

TEST_F(SolverTest, AnswersAnEasyPositionBeforeAnotherPuzzleIsBuiltFor) {
  std::stop_source stop;
  const auto queue = make_solver_queue(
      {.on_note = [&](const std::string&) { stop.request_stop(); }, .stop = stop.get_token()});
  std::vector<bool> is_solved;
  const auto keep = [&](const Answer& answer) { is_solved.push_back(answer.solution.has_value()); };
  queue->add(Puzzle({3, 3}), Position({8, 6, 7, 2, 5, 4, 3, 0, 1}), keep);
  queue->add(Puzzle({4, 4}), Position::ordered(16, 14), keep);
  queue->finish();
  EXPECT_THAT(is_solved, ElementsAre(false, true));
}

TEST_F(SolverTest, PassesOnTheFailureOfACallback) {
  const Puzzle puzzle({4, 4});
  std::mt19937 random(2);
  const auto queue = make_solver_queue({.threads = 3});
  for (int count = 0; count < 50; ++count) {
    queue->add(puzzle, scrambled_position(puzzle, 40, random),
               [](const Answer&) { throw StorageError("full"); });
  }
  EXPECT_THROW(queue->finish(), StorageError);
}

TEST_F(SolverTest, BuildsNothingForAnEasyPositionOfAnyKind) {
  const Position rows({1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 0}, Tiles::alike);
  std::mt19937 random(3);
  for (const Puzzle& puzzle :
       {Puzzle({3, 4}), Puzzle({3, 4}, Topology::torus), Puzzle({3, 4}, Topology::plane, Metric::multi_tile),
        Puzzle({4, 4}).with_goal(rows), Puzzle(Graph::of_board({2, 6}, Topology::mobius)), Puzzle({4, 4})}) {
    SCOPED_TRACE(to_string(puzzle));
    const std::size_t depth =
        puzzle.graph().is_bipartite() && puzzle.metric() == Metric::single_tile ? 15 : 10;
    const auto distances = all_distances(puzzle, depth);
    Solver solver(puzzle, options);
    for (int trial = 0; trial < 10; ++trial) {
      const auto& [position, distance] =
          *std::next(distances.begin(), static_cast<int>(random() % distances.size()));
      EXPECT_EQ(solver.solve(position).value().size(), distance);
    }
  }
  EXPECT_THAT(notes, ElementsAre());
}

TEST_F(SolverTest, GivesTheSameSolutionWithAndWithoutTheTable) {
  const Puzzle puzzle({3, 3});
  enumerate_with_table(puzzle, {}, folder.path() / "table");
  Solver from_table(folder.path() / "table");
  std::mt19937 random(4);
  for (int trial = 0; trial < 100; ++trial) {
    const Position position = scrambled_position(puzzle, 15, random);
    EXPECT_EQ(Solver(puzzle, options).solve(position), from_table.solve(position));
  }
  EXPECT_THAT(notes, ElementsAre());
}

TEST_F(SolverTest, TheCacheIsPrivateAndEvictsWhatWasUnusedLongest) {
  solve_far_from(7);
  EXPECT_EQ(status(cache.parent_path()).permissions(), std::filesystem::perms::owner_all);
  options.cache_bytes = file_size(cache / "tilecensus-2x4.table") * 5 / 2;
  solve_far_from(0);
  solve_far_from(7);
  solve_far_from(1);
  EXPECT_THAT(cached(), UnorderedElementsAre("tilecensus-2x4.table", "tilecensus-2x4-blank-1-2.table"));
  options.cache_bytes = 100;
  solve_far_from(2);
  EXPECT_THAT(notes.back(), HasSubstr("cannot be cached"));
}

TEST_F(SolverTest, TheCacheKeepsWhatIsTheUsersAndClearsWhatOthersLeft) {
  create_directories(cache / "tilecensus-3x4.table.partial");
  std::ofstream(cache / "tilecensus-3x4.table.partial/tilecensus-draft").flush();
  std::ofstream(cache / "tilecensus-3x4.table.partial/table") << "unfinished";
  std::ofstream(cache / "tilecensus-4x4-ff.database.tmp") << "tilecensus pattern database 1; 4x4";
  const Puzzle renamed = Puzzle({2, 4}).with_goal(Position({2, 1, 3, 4, 5, 6, 7, 0}));
  enumerate_with_table(renamed, {}, cache / ("tilecensus-" + short_name(renamed) + ".table"));
  enumerate_with_table(renamed, {}, cache / "tilecensus-mine.table");
  std::ofstream(cache / "tilecensus-2x4.table") << "my words";
  std::ofstream(cache / "tilecensus-4x4-ff.database") << "a longer text, which is all my own";
  create_symlink("tilecensus-mine.table", cache / "tilecensus-2x4-blank-1-2.table");
  options.cache_bytes = file_size(cache / "tilecensus-mine.table");

  for (const Cell blank : {7, 1}) {
    solve_far_from(blank);
    EXPECT_THAT(notes.back(), HasSubstr("is in the way"));
  }
  solve_far_from(0);
  EXPECT_THAT(cached(), UnorderedElementsAre("tilecensus-2x4-blank-1-1.table",
                                             "tilecensus-2x4-blank-1-2.table", "tilecensus-2x4.table",
                                             "tilecensus-4x4-ff.database", "tilecensus-mine.table"));
  EXPECT_EQ(file_size(cache / "tilecensus-2x4.table"), 8);
}

TEST_F(SolverTest, WaitsOnlyForTheEntryThatItNeeds) {
  std::optional<Draft> held(std::in_place, posix_file_system(), cache / "tilecensus-2x4.table");
  solve_far_from(0);
  EXPECT_THAT(cached(),
              UnorderedElementsAre("tilecensus-2x4-blank-1-1.table", "tilecensus-2x4.table.partial"));
  options.on_note = [&](const std::string& note) {
    notes.push_back(note);
    held.reset();
  };
  solve_far_from(7);
  EXPECT_THAT(notes, ElementsAre(HasSubstr("building"), HasSubstr("waiting"), HasSubstr("building")));
}

TEST_F(SolverTest, BuildsATableAgainThatIsCutWhileInUse) {
  const Puzzle puzzle({3, 3});
  const Position hardest({8, 6, 7, 2, 5, 4, 3, 0, 1});
  Solver(puzzle, options).solve(hardest);
  Solver solver(puzzle, options);
  solver.solve(puzzle.goal());
  resize_file(cache / "tilecensus-3x3.table", 0);
  EXPECT_EQ(solver.solve(hardest).value().size(), 31);
  EXPECT_THAT(notes, ElementsAre(HasSubstr("building"), HasSubstr("building")));
}

}  // namespace
}  // namespace tilecensus
