#include "tilecensus/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <utility>

#include "enumerator/puzzle/lists.hpp"
#include "enumerator/solve/method.hpp"
#include "tilecensus/solvability.hpp"

namespace tilecensus {
namespace {

/// Numbers the tiles in the order in which the goal first has them. Goals that differ only in their tiles'
/// names become the same, and a solution stays one.
Position renamed(const Position& position, const Position& goal) {
  std::array<std::uint32_t, max_alike_number + 1> names{};
  std::uint32_t last_name = 0;
  for (const Tile tile : goal.tiles()) {
    if (tile != Tile::blank && names.at(number(tile)) == 0) {
      names[number(tile)] = ++last_name;
    }
  }
  return {transformed(position.tiles(), [&](Tile tile) { return names[number(tile)]; }), Tiles::alike};
}

/// The positions that wait, in their order and by puzzle. Only the latest puzzle's method is kept in memory.
class BatchingQueue final : public SolverQueue {
 public:
  BatchingQueue(SolverOptions options, const std::optional<std::filesystem::path>& table)
      : options_(std::move(options)) {
    options_.on_note = options_.on_note ? options_.on_note : [](const std::string&) {};
    options_.on_progress = [this, report = options_.on_progress](SolverProgress progress) {
      if (report) {
        const std::scoped_lock one_at_a_time(mutex_);
        const bool is_search = progress.stage == SolverProgress::Stage::search;
        report(is_search ? SolverProgress{progress.stage, answered_, added_, progress.depth} : progress);
      }
    };
    if (table) {
      method_ = make_table_method(*table, options_);
      table_puzzle_ = method_->puzzle();
    }
  }

  [[nodiscard]] const std::optional<Puzzle>& table_puzzle() const override { return table_puzzle_; }

  void add(const Puzzle& puzzle, const Position& position, OnAnswer on_answer) override {
    constexpr std::size_t most_positions = 4096;
    constexpr std::size_t most_puzzles = 64;
    require_within_solver_limits(puzzle);
    require_same_tiles(position, puzzle.goal());
    if (table_puzzle_ && table_puzzle_ != puzzle) {
      throw InputError(fmt::format("the table is not for {}", to_string(puzzle)));
    }
    const Position goal = table_puzzle_ ? puzzle.goal() : renamed(puzzle.goal(), puzzle.goal());
    const Group& group = goal == puzzle.goal() ? group_of(puzzle) : group_of(puzzle.with_goal(goal));
    PendingPosition task{table_puzzle_ ? position : renamed(position, puzzle.goal())};
    const bool solvable = task.answer.solvable = group.solvability.check(task.position).solvable;
    entries_.push_back({std::move(task), std::move(on_answer), solvable ? &group : nullptr});
    answered_ += solvable ? 0 : 1;
    ++added_;
    if (entries_.size() == most_positions || groups_.size() >= most_puzzles) {
      finish();
    }
  }

  void finish() override {
    try {
      hand_over();
      // No puzzle's easy positions wait for another's hard ones.
      for (const Effort effort : {Effort::little, Effort::any}) {
        std::ranges::for_each(groups_, [&](const Group& group) { solve(group, effort); });
      }
    } catch (const StoppedError&) {  // NOLINT(bugprone-empty-catch): the answers hold what was found
    } catch (...) {
      entries_.clear();
      throw;
    }
    std::ranges::for_each(entries_, [](Entry& entry) { entry.waits_in = nullptr; });
    groups_.clear();
    hand_over();
  }

 private:
  struct Group {
    Puzzle puzzle;
    Solvability solvability;
  };

  struct Entry : PendingPosition {
    OnAnswer on_answer;
    const Group* waits_in = nullptr;  ///< null once its answer is final
  };

  const Group& group_of(const Puzzle& puzzle) {
    const auto found = std::ranges::find(groups_, puzzle, &Group::puzzle);
    return found != groups_.end() ? *found : groups_.emplace_back(Group{puzzle, Solvability(puzzle)});
  }

  void solve(const Group& group, Effort effort) {
    const Puzzle& puzzle = group.puzzle;
    std::vector<PendingPosition*> tasks;
    for (Entry& entry : entries_) {
      if (entry.waits_in == &group) {
        tasks.push_back(&entry);
      }
    }
    if (tasks.empty() || options_.stop.stop_requested()) {
      return;
    }
    if (!method_ || method_->puzzle() != puzzle) {
      method_.reset();
      method_ = suits_a_table(puzzle) ? make_table_method(puzzle, options_)
                                      : make_database_method(puzzle, options_);
    }
    method_->solve(tasks, effort, [&](PendingPosition& task) {
      replay(task.answer.solution.value(), task.position, puzzle.goal(), puzzle.graph(), puzzle.metric());
      task.answer.lower_bound = task.answer.solution.value().size();
      const std::scoped_lock one_at_a_time(mutex_);
      static_cast<Entry&>(task).waits_in = nullptr;
      ++answered_;
      hand_over();
    });
  }

  /// Those answers that wait for no earlier one.
  void hand_over() {
    while (!entries_.empty() && entries_.front().waits_in == nullptr) {
      Entry entry = std::move(entries_.front());
      entries_.pop_front();
      entry.on_answer(std::move(entry.answer));
    }
  }

  SolverOptions options_;
  std::optional<Puzzle> table_puzzle_;
  std::deque<Entry> entries_;
  std::deque<Group> groups_;
  std::unique_ptr<SolveMethod> method_;
  std::size_t added_ = 0;
  std::size_t answered_ = 0;
  std::mutex mutex_;
};

}  // namespace

void replay(const Solution& solution, Position position, const Position& goal, const Graph& graph,
            Metric metric) {
  for (const Move& move : solution) {
    Cell blank = position.blank();
    bool is_legal = move.size() == 1 || (metric == Metric::multi_tile && !move.empty());
    for (const Cell cell : move) {
      // On a flat board, a slide is straight if each step adds the same to the cell.
      is_legal = is_legal && cell - blank == move.front() - position.blank() &&
                 std::ranges::binary_search(graph.neighbours(blank), cell);
      blank = cell;
    }
    if (!is_legal) {
      throw CheckError("a solution has an illegal move");
    }
    position = after(std::move(position), move);
  }
  if (position != goal) {
    throw CheckError("a solution does not reach the goal");
  }
}

void require_within_solver_limits(const Puzzle& puzzle) {
  const bool is_usual =
      puzzle.shape() && puzzle.topology() == Topology::plane && puzzle.metric() == Metric::single_tile;
  if (puzzle.cells() > (is_usual ? max_solved_cells : max_cells)) {
    throw InputError(
        fmt::format("the puzzle has {} cells: the solver's limit is {} cells, or {} on a flat board in the "
                    "single-tile metric",
                    puzzle.cells(), max_cells, max_solved_cells));
  }
  constexpr std::size_t most_labellings = 50'000;
  std::size_t labellings = 1;
  for (Cell cell = 0; cell < puzzle.cells() && puzzle.cells() > max_cells; ++cell) {
    labellings *= std::ranges::count(puzzle.goal().tiles().subspan(cell), puzzle.goal()[cell]);
    if (labellings > most_labellings) {
      throw InputError(fmt::format(
          "too many tiles are alike for a shortest solution: there are over {} ways to tell them apart",
          most_labellings));
    }
  }
}

std::unique_ptr<SolverQueue> make_solver_queue(SolverOptions options,
                                               const std::optional<std::filesystem::path>& table) {
  return std::make_unique<BatchingQueue>(std::move(options), table);
}

Solver::Solver(Puzzle puzzle, SolverOptions options)
    : queue_(make_solver_queue(std::move(options))), puzzle_(std::move(puzzle)) {
  require_within_solver_limits(puzzle_);
}

Solver::Solver(const std::filesystem::path& table, SolverOptions options)
    : queue_(make_solver_queue(std::move(options), table)), puzzle_(queue_->table_puzzle().value()) {}

std::vector<Answer> Solver::solve_all(std::span<const Position> positions) {
  std::ranges::for_each(positions,
                        [&](const Position& position) { require_same_tiles(position, puzzle_.goal()); });
  std::vector<Answer> answers;
  for (const Position& position : positions) {
    queue_->add(puzzle_, position, [&](Answer answer) { answers.push_back(std::move(answer)); });
  }
  queue_->finish();
  return answers;
}

std::optional<Solution> Solver::solve(const Position& position) {
  Answer answer = std::move(solve_all({&position, 1}).front());
  if (answer.solvable && !answer.solution) {
    throw StoppedError(
        fmt::format("the solver was stopped; the distance is at least {}", answer.lower_bound));
  }
  return std::move(answer.solution);
}

}  // namespace tilecensus
