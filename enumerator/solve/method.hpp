// The two ways to a shortest solution: a distance table, and a search with pattern databases.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "tilecensus/errors.hpp"
#include "tilecensus/solver.hpp"

namespace tilecensus {

/// A position, and what is known of it so far.
struct PendingPosition {
  Position position;
  Answer answer = {};
  /// The depth at which a search is wide enough for the threads to part.
  std::optional<std::size_t> split_depth = {};
};

enum class Effort {
  little,  ///< build nothing large, and give up on a hard position
  any,
};

/// Solves the positions of one puzzle. The options that it is made with must outlive it.
class SolveMethod {
 public:
  SolveMethod(Puzzle puzzle, const SolverOptions& options) : puzzle_(std::move(puzzle)), options_(options) {}
  SolveMethod(const SolveMethod&) = delete;
  SolveMethod& operator=(const SolveMethod&) = delete;
  virtual ~SolveMethod() = default;

  [[nodiscard]] const Puzzle& puzzle() const { return puzzle_; }

  /// The positions must be solvable. Any thread may call `on_solved`, and no task is touched after that call.
  /// A stop request ends this early, or with StoppedError.
  virtual void solve(std::span<PendingPosition* const> tasks, Effort effort,
                     const std::function<void(PendingPosition&)>& on_solved) = 0;

 protected:
  const Puzzle puzzle_;
  const SolverOptions& options_;
};

/// Whether a distance table takes only seconds to build.
bool suits_a_table(const Puzzle& puzzle);
std::unique_ptr<SolveMethod> make_table_method(const Puzzle& puzzle, const SolverOptions& options);
std::unique_ptr<SolveMethod> make_table_method(const std::filesystem::path& saved,
                                               const SolverOptions& options);

/// Tests lower these.
struct DatabaseSizes {
  std::uint64_t small_placements = 600'000;
  std::uint64_t large_placements = 600'000'000;
  /// A position is hard once the search of one length has more nodes.
  std::uint64_t easy_nodes = 1'000'000;
};

/// Throws InputError if the memory budget does not hold the small databases.
std::unique_ptr<SolveMethod> make_database_method(const Puzzle& puzzle, const SolverOptions& options,
                                                  DatabaseSizes sizes = {});

/// Throws CheckError unless each move is legal, and they take the position to the goal.
void replay(const Solution& solution, Position position, const Position& goal, const Graph& graph,
            Metric metric);

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) {
    throw StoppedError("stopped before the work was done");
  }
}

}  // namespace tilecensus
