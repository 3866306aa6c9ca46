// Solutions, and distance tables. docs/solving.md describes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "tilecensus/enumerate.hpp"

namespace tilecensus {

/// enumerate(), which also saves the distance table if the search completes. With work folders, a stopped run
/// leaves the folder TABLE.partial, and the same call resumes both. `on_census` is given the complete census
/// before the table is finished, so that a failure or a StoppedError from then on need not lose the counts.
///
/// Throws InputError, before it searches, if this search cannot give a whole table.
Census enumerate_with_table(const Puzzle& puzzle, const SearchOptions& options,
                            const std::filesystem::path& table,
                            const std::function<void(const Census&)>& on_census = {});

/// Moves that take a position to the goal.
using Solution = std::vector<Move>;

/// What a solver found for one position.
struct Answer {
  bool solvable = false;
  /// A shortest one, unless the position is unsolvable or the solver was stopped first.
  std::optional<Solution> solution = {};
  /// No solution is shorter.
  std::size_t lower_bound = 0;
};

struct SolverProgress {
  enum class Stage { table, database, search };

  Stage stage = Stage::search;
  std::size_t done = 0;  ///< pattern databases built, or positions answered
  std::size_t total = 0;
  std::size_t depth = 0;  ///< that a build has reached, or the length that a search starts to try
};

struct SolverOptions {
  /// Where tables and pattern databases are kept for later calls. Without it, they last as long as the
  /// solver.
  std::optional<std::filesystem::path> cache_dir = {};
  /// The defaults are those of SearchOptions. With less memory, the pattern databases are smaller.
  std::optional<std::size_t> threads = {};
  std::optional<std::uint64_t> memory_bytes = {};
  /// Called with one line when something large is built, is waited for, or cannot be cached.
  std::function<void(const std::string&)> on_note = {};
  /// Called often: from any thread, but one call at a time.
  std::function<void(const SolverProgress&)> on_progress = {};
  std::stop_token stop = {};
  /// The size of the cache. It also leaves its disk the reserve that a search does.
  std::uint64_t cache_bytes = 2'000'000'000;
};

/// Throws InputError past max_cells, or past max_solved_cells on a flat board in the single-tile metric, or
/// if too many tiles are alike.
void require_within_solver_limits(const Puzzle& puzzle);

/// Finds shortest solutions for positions of any puzzles, and replays each. It works on a few thousand at a
/// time, so its memory does not grow with their number. One thread at a time may use it.
///
/// A small puzzle is solved from its distance table, and any other by a search with pattern databases. They
/// are built when a position first needs them, and again if they turn out to be damaged.
class SolverQueue {
 public:
  using OnAnswer = std::function<void(Answer)>;

  virtual ~SolverQueue() = default;

  /// With a saved table, the only puzzle that add() takes.
  [[nodiscard]] virtual const std::optional<Puzzle>& table_puzzle() const = 0;

  /// `on_answer` is called during this or a later call, as soon as this position and all earlier ones are
  /// answered: from any thread, but one call at a time. After a stop request it gets what is known.
  virtual void add(const Puzzle& puzzle, const Position& position, OnAnswer on_answer) = 0;
  /// Answers the positions that still wait.
  virtual void finish() = 0;
};

/// Throws InputError if `table` names a file that is no saved table, and DamageError if it is damaged.
std::unique_ptr<SolverQueue> make_solver_queue(SolverOptions options = {},
                                               const std::optional<std::filesystem::path>& table = {});

/// A SolverQueue for one puzzle, which returns its answers.
class Solver {
 public:
  /// Throws as require_within_solver_limits() does.
  explicit Solver(Puzzle puzzle, SolverOptions options = {});
  /// For the puzzle of a saved table.
  explicit Solver(const std::filesystem::path& table, SolverOptions options = {});

  [[nodiscard]] const Puzzle& puzzle() const { return puzzle_; }

  /// Nothing if the position cannot reach the goal. Throws StoppedError after a stop request.
  std::optional<Solution> solve(const Position& position);
  /// An answer for each position, with all threads at work. After a stop request it returns what it has.
  std::vector<Answer> solve_all(std::span<const Position> positions);

 private:
  std::unique_ptr<SolverQueue> queue_;
  Puzzle puzzle_;
};

inline constexpr std::size_t max_quick_side = 100;

/// Some solution on a flat board, found at once and replayed; nothing if there is none. It is seldom a
/// shortest one. Throws InputError if a side is longer than max_quick_side.
std::optional<Solution> quick_solution(const Position& position, Shape shape, const Position& goal,
                                       Metric metric = Metric::single_tile);

}  // namespace tilecensus
