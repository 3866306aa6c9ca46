// Nearly every look-up in a large database misses the CPU's caches. So the search goes down in batches: it
// makes the children of many nodes, asks for all their entries, and only then reads them. Nodes stay in
// order, so it finds the same solution as a search of one node at a time.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <numeric>
#include <vector>

#include "enumerator/solve/databases/heuristic.hpp"
#include "enumerator/solve/databases/move_filter.hpp"
#include "tilecensus/solver.hpp"

namespace tilecensus {

inline constexpr std::size_t batch_nodes = 64;

/// What the threads of one search share. Each walks the tree down to `split_depth`, and numbers the batches
/// there. It goes on below only those that it has claimed.
struct Iteration {
  std::size_t length = 0;
  std::size_t split_depth = 0;
  std::stop_token stop;
  std::atomic<std::uint64_t> nodes = 0;
  std::atomic<std::size_t> next_batch = 0;
  std::atomic<std::size_t> first_solved_batch = SIZE_MAX;
  std::optional<Solution> solution = {};  ///< that batch's
  std::mutex solution_mutex = {};
};

/// One thread's part of a depth-first search for a solution of a given length.
class BoundedSearch {
 public:
  /// All starts have the blank on one cell, and can reach the goal.
  BoundedSearch(const Puzzle& puzzle, const MoveFilter& filter, const Heuristic& heuristic,
                std::span<const Position> starts)
      : puzzle_(puzzle), filter_(filter), heuristic_(heuristic), levels_(1) {
    Level& roots = levels_.front();
    for (const Position& start : starts) {
      first_bound_ = std::min(first_bound_, heuristic.add_placements(start, roots.placements));
      roots.kept.push_back(static_cast<std::uint32_t>(roots.nodes.size()));
      roots.nodes.push_back({.step = {.next = MoveFilter::start(start.blank())}});
    }
    placements_per_node_ = roots.placements.size() / starts.size();
  }

  /// The least that the databases allow for any of the starts.
  [[nodiscard]] std::size_t first_bound() const { return first_bound_; }

  /// There must be no shorter solution.
  void run(Iteration& iteration) {
    iteration_ = &iteration;
    batches_seen_ = 0;
    claimed_batch_ = iteration.next_batch++;
    levels_.resize(iteration.length + 1);
    widths_.assign(iteration.length + 1, 0);
    search_level(0);
    iteration.nodes += std::reduce(widths_.begin(), widths_.end());
  }

  /// By depth, the nodes that the last run kept.
  [[nodiscard]] const std::vector<std::uint64_t>& widths() const { return widths_; }

 private:
  struct Node {
    MoveFilter::Step step;
    std::uint32_t parent = 0;
  };

  /// The children of one batch.
  struct Level {
    std::vector<Node> nodes;
    std::vector<Placement> placements;  ///< node by node
    std::vector<std::uint32_t> kept;    ///< the nodes that no bound rules out
  };

  /// A look-up on its way.
  struct Lookup {
    const PatternDatabase* database = nullptr;
    const std::uint8_t* address = nullptr;
    Placement* placement = nullptr;
    unsigned other_moves = 0;  ///< in the bound's other databases
  };

  /// This and search_batch() return whether the search should go on.
  bool search_level(std::size_t depth) {
    std::span<const std::uint32_t> rest = levels_[depth].kept;
    widths_[depth] += rest.size();
    while (!rest.empty()) {
      const auto batch = rest.first(std::min(rest.size(), batch_nodes));
      rest = rest.subspan(batch.size());
      const bool is_split = depth == iteration_->split_depth;
      if (is_split && batches_seen_++ != claimed_batch_) {
        continue;
      }
      if (!search_batch(depth, batch)) {
        return false;
      }
      if (is_split) {
        claimed_batch_ = iteration_->next_batch++;
      }
    }
    return true;
  }

  bool search_batch(std::size_t depth, std::span<const std::uint32_t> batch) {
    if (iteration_->stop.stop_requested() || iteration_->first_solved_batch < claimed_batch_) {
      return false;
    }
    if (depth == iteration_->length) {
      keep_solution(batch.front());
      return false;
    }
    Level& children = levels_[depth + 1];
    make_children(levels_[depth], batch, children);
    for (const Heuristic::Bound& bound : heuristic_.bounds()) {
      start_lookups(bound, children);
      finish_lookups(iteration_->length - depth - 1, children);
    }
    return search_level(depth + 1);
  }

  void make_children(const Level& parents, std::span<const std::uint32_t> batch, Level& children) const {
    children.nodes.clear();
    for (const std::uint32_t parent : batch) {
      for (const MoveFilter::Step& step : filter_.steps(parents.nodes[parent].step.next)) {
        children.nodes.push_back({step, parent});
      }
    }
    const std::size_t width = placements_per_node_;
    children.placements.resize(std::max(children.placements.size(), children.nodes.size() * width));
    Placement* copy = children.placements.data();
    for (const Node& child : children.nodes) {
      copy = std::copy_n(&parents.placements[child.parent * width], width, copy);
    }
    children.kept.resize(children.nodes.size());
    std::iota(children.kept.begin(), children.kept.end(), 0);
  }

  /// Makes each kept node's move in the one database of this bound in which it counts.
  void start_lookups(const Heuristic::Bound& bound, Level& level) {
    lookups_.resize(std::max(lookups_.size(), level.kept.size()));
    Lookup* lookup = lookups_.data();
    const std::size_t databases = bound.databases.size();
    for (const std::uint32_t node : level.kept) {
      const MoveFilter::Step step = level.nodes[node].step;
      const Move& move = puzzle_.moves(step.blank)[step.move];
      Placement* const placements = &level.placements[node * placements_per_node_ + bound.first_placement];

      const Cell first_cell = bound.view[move.front()];
      std::size_t chosen = 0;
      unsigned sum = placements[0].moves;
      for (std::size_t index = 1; index < databases; ++index) {
        chosen += index * static_cast<std::size_t>(contains(placements[index].cells, first_cell));
        sum += placements[index].moves;
      }

      const PatternDatabase& database = bound.databases[chosen];
      const PlacementGraph& graph = database.graph();
      Placement placement = placements[chosen];
      Cell blank = bound.view[step.blank];
      for (const Cell cell : move) {
        placement.order = graph.slide(placement.cells, bound.view[cell], blank)(placement.order);
        blank = bound.view[cell];
      }
      placements[chosen] = placement;
      *lookup++ = {&database, database.address(graph.node_of(placement.cells, blank), placement.order),
                   &placements[chosen], sum - placement.moves};
    }
    // In a loop of their own, more of the fetches overlap.
    for (const Lookup& made : std::span(lookups_.data(), lookup)) {
      __builtin_prefetch(made.address);
    }
  }

  void finish_lookups(std::size_t moves_left, Level& level) {
    std::size_t kept = 0;
    for (std::size_t index = 0; index < level.kept.size(); ++index) {
      const Lookup& lookup = lookups_[index];
      Placement& placement = *lookup.placement;
      const unsigned moves = lookup.database->moves_after(placement.moves, lookup.address, placement.order);
      placement.moves = static_cast<std::uint16_t>(moves);
      level.kept[kept] = level.kept[index];
      kept += static_cast<std::size_t>(moves + lookup.other_moves <= moves_left);
    }
    level.kept.resize(kept);
  }

  void keep_solution(std::uint32_t node) {
    const std::scoped_lock one_at_a_time(iteration_->solution_mutex);
    if (iteration_->first_solved_batch < claimed_batch_) {
      return;
    }
    iteration_->first_solved_batch = claimed_batch_;
    Solution& moves = iteration_->solution.emplace(iteration_->length);
    for (std::size_t depth = iteration_->length; depth > 0; --depth) {
      const Node& child = levels_[depth].nodes[node];
      moves[depth - 1] = puzzle_.moves(child.step.blank)[child.step.move];
      node = child.parent;
    }
  }

  const Puzzle& puzzle_;
  const MoveFilter& filter_;
  const Heuristic& heuristic_;
  std::size_t placements_per_node_ = 0;
  std::size_t first_bound_ = SIZE_MAX;
  std::vector<Level> levels_;
  std::vector<Lookup> lookups_;

  Iteration* iteration_ = nullptr;
  std::size_t batches_seen_ = 0;
  std::size_t claimed_batch_ = 0;
  std::vector<std::uint64_t> widths_;
};

}  // namespace tilecensus
