#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "enumerator/puzzle/component.hpp"
#include "enumerator/search/resources.hpp"
#include "enumerator/solve/cache.hpp"
#include "enumerator/solve/method.hpp"
#include "enumerator/solve/tables/distance_table.hpp"
#include "enumerator/solve/tables/table_builder.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

std::unique_ptr<DistanceTable> open_table(const std::filesystem::path& path, const SolverOptions& options) {
  return std::make_unique<DistanceTable>(path,
                                         Resources(options.threads, options.memory_bytes).memory_bytes / 4);
}

class TableMethod final : public SolveMethod {
 public:
  TableMethod(const Puzzle& puzzle, const SolverOptions& options) : SolveMethod(puzzle, options) {
    find_in_cache(options_, entry_that_solves(puzzle_.goal()));
  }
  TableMethod(std::unique_ptr<DistanceTable> saved, const SolverOptions& options)
      : SolveMethod(saved->header().puzzle, options), table_(std::move(saved)), is_saved_(true) {}

  void solve(std::span<PendingPosition* const> tasks, Effort effort,
             const std::function<void(PendingPosition&)>& on_solved) override {
    for (PendingPosition* const task : tasks) {
      throw_if_stopped(options_.stop);
      std::optional<Solution>& solution = task->answer.solution;
      solution = solve_from_table(task->position);
      if (!solution && effort == Effort::any) {
        find_or_build(options_, entry_that_solves(task->position), planned_table_bytes(puzzle_),
                      [&](Draft* draft) { build(draft); });
        solution = table_->solve(task->position);
      } else if (!solution) {
        solution = solve_near_goal(task->position);
      }
      if (solution) {
        on_solved(*task);
      }
    }
  }

 private:
  /// Nothing if there is no table yet, or the cached one turns out to be damaged.
  std::optional<Solution> solve_from_table(const Position& position) {
    try {
      return table_ ? std::optional(table_->solve(position)) : std::nullopt;
    } catch (const StorageError&) {
      if (is_saved_) {
        throw;
      }
      table_.reset();
      return std::nullopt;
    }
  }

  /// Gives an easy position the solution that the table would, in a small fraction of the time of building
  /// that. It lists the states near the goal, and tries all short paths to them.
  std::optional<Solution> solve_near_goal(const Position& position) {
    constexpr std::uint64_t most_states = 20'000;
    constexpr std::uint64_t arrangements_per_state = 2000;
    constexpr std::uint64_t nodes_per_state = 20;
    if (near_goal_.empty()) {
      const std::uint64_t states = std::min(most_states, arrangements(position) / arrangements_per_state);
      near_goal_ = list_states(puzzle_, states);
      nodes_left_ = states * nodes_per_state;
    }
    std::optional<Solution> solution;
    for (std::size_t moves = 0; !solution && (moves == 0 || nodes_left_ > 0); ++moves) {
      solution = solve_within(position, moves, position.blank());
    }
    return solution;
  }

  /// The list has whole layers, so the first path to reach it starts a shortest solution.
  std::optional<Solution> solve_within(const Position& position, std::size_t moves, Cell came_from) {
    if (moves == 0) {
      return solve_from_list(puzzle_, position, near_goal_, near_goal_.size());
    }
    for (const Move& move : puzzle_.moves(position.blank())) {
      if (move.back() != came_from && nodes_left_ > 0) {
        --nodes_left_;
        if (std::optional<Solution> rest = solve_within(after(position, move), moves - 1, position.blank())) {
          rest->insert(rest->begin(), move);
          return rest;
        }
      }
    }
    return std::nullopt;
  }

  CacheEntry entry_that_solves(const Position& position) {
    return {cached_table_name(puzzle_), [this, &position](const std::filesystem::path& path) {
              table_ = open_table(path, options_);
              if (table_->header().puzzle != puzzle_) {
                table_.reset();
              }
              return solve_from_table(position).has_value();
            }};
  }

  /// The open file outlives its draft.
  void build(Draft* draft) {
    std::optional<Draft> temporary;
    if (draft == nullptr) {
      const std::string name = fmt::format("tilecensus-{:x}", std::random_device()());
      draft = &temporary.emplace(posix_file_system(), std::filesystem::temp_directory_path() / name);
    }
    options_.on_note(fmt::format("building the table '{}'", draft->target().string()));
    SearchOptions search;
    search.threads = options_.threads;
    search.memory_bytes = options_.memory_bytes;
    search.stop = options_.stop;
    search.on_progress = [&](const Progress& progress) {
      options_.on_progress({.stage = SolverProgress::Stage::table, .total = 1, .depth = progress.depth});
    };
    write_table(puzzle_, search, *draft, {}, [](const Census&) {});
    throw_if_stopped(options_.stop);
    table_ = open_table(draft->file(), options_);
  }

  std::unique_ptr<DistanceTable> table_;
  bool is_saved_ = false;
  StateList near_goal_;
  std::uint64_t nodes_left_ = 0;  ///< for the paths of all positions together
};

}  // namespace

bool suits_a_table(const Puzzle& puzzle) {
  constexpr std::uint64_t most_arrangements = 1'000'000'000;
  return puzzle.cells() <= max_cells && (arrangements(puzzle.goal()) <= most_arrangements ||
                                         GoalComponent(puzzle).size() <= most_listed_states);
}

std::unique_ptr<SolveMethod> make_table_method(const Puzzle& puzzle, const SolverOptions& options) {
  return std::make_unique<TableMethod>(puzzle, options);
}

std::unique_ptr<SolveMethod> make_table_method(const std::filesystem::path& saved,
                                               const SolverOptions& options) {
  return std::make_unique<TableMethod>(open_table(saved, options), options);
}

}  // namespace tilecensus
