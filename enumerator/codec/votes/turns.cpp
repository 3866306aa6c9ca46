#include "enumerator/codec/votes/turns.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace tilecensus {
namespace {

/// The origin of a block whose entry at each of three indices has come from the next of them.
Origin origin_of(const Patterns& patterns, BlockId block, Triple turned) {
  const Pattern& target = patterns[block];
  Pattern came_from{};
  std::iota(came_from.begin(), came_from.end(), 0);
  Pattern source = target;
  for (std::size_t corner = 0; corner < turned.size(); ++corner) {
    const std::size_t next = turned[(corner + 1) % turned.size()];
    came_from[turned[corner]] = static_cast<std::uint8_t>(next);
    source[next] = target[turned[corner]];
  }

  const Pattern source_slots = patterns.slots_of(source);
  const Pattern target_slots = patterns.slots_of(target);
  std::array<Quartet, axis_count> slot_moves{identity_quartet, identity_quartet, identity_quartet};
  for (std::size_t index = 0; index < patterns.length(); ++index) {
    if (target[index] < axis_count) {
      slot_moves[target[index]][source_slots[came_from[index]]] = target_slots[index];
    }
  }
  Origin origin{patterns.block_of(source), {}};
  for (std::size_t axis = 0; axis < axis_count; ++axis) {
    origin.reordering.set(axis, to_slot_permutation(slot_moves[axis]));
  }
  return origin;
}

/// The first three.
Triple indices_off_the_axes(const Pattern& pattern) {
  Triple indices{};
  std::size_t found = 0;
  for (std::uint8_t index = 0; found < indices.size(); ++index) {
    if (pattern[index] >= axis_count) {
      indices[found++] = index;
    }
  }
  return indices;
}

constexpr std::size_t triples_below(std::size_t count) {
  return count < 3 ? 0 : count * (count - 1) * (count - 2) / 6;
}

/// Numbers the ascending triples without gaps.
constexpr std::size_t triple_number(Triple indices) {
  return indices[0] + std::size_t{indices[1]} * (indices[1] - 1U) / 2 + triples_below(indices[2]);
}

}  // namespace

Turns::Turns(const Layout& layout)
    : layout_(layout), by_indices_(triples_below(layout.patterns().length())) {}

std::uint64_t Turns::memory_bytes(const Layout& layout) {
  return (1 + triples_below(layout.patterns().length())) * layout.blocks_per_slice() * sizeof(Origins);
}

template <class Choose>
Turn Turns::built(Table& table, Choose choose) const {
  std::call_once(table.built, [&] {
    const Patterns& patterns = layout_.patterns();
    table.origins.resize(patterns.size());
    for (std::uint32_t index = 0; index < patterns.size(); ++index) {
      const BlockId block{index};
      const auto [first, second, third] = choose(patterns[block]);
      table.origins[index] = {origin_of(patterns, block, {first, second, third}),
                              origin_of(patterns, block, {first, third, second})};
    }
  });
  return table.origins;
}

Turn Turns::off_the_axes() const {
  const Pattern& first = layout_.patterns()[BlockId{}];
  const auto is_off = [](std::size_t tile_class) { return tile_class >= axis_count; };
  const auto count = std::ranges::count_if(std::span(first).first(layout_.patterns().length()), is_off);
  return count == 3 ? built(off_the_axes_, indices_off_the_axes) : Turn();
}

Turn Turns::of(Triple triple) const {
  return built(by_indices_.at(triple_number(triple)), [&](const Pattern& /*pattern*/) { return triple; });
}

namespace {

// A turn's cost stands for how much it changes a distance. The units are those of a step to the blank.
constexpr int cost_of_a_step_apart = 100;
constexpr int gain_of_a_square = 50;
constexpr int gain_of_the_blanks_square = 10'000;
/// Turns that have two cells in common tell much the same.
constexpr int cost_of_a_shared_pair = 70;

struct Candidate {
  Triple triple{};
  int cost = 0;
  bool is_beside_blank = false;  ///< its cells make a square with the blank's, so four moves turn them
};

class Distances {
 public:
  explicit Distances(const Graph& graph) : cells_(graph.cells()) {
    for (Cell from = 0; from < cells_; ++from) {
      std::ranges::transform(graph.distances_from(from), steps_[from].begin(),
                             [&](auto steps) { return static_cast<int>(steps.value_or(cells_)); });
    }
  }

  [[nodiscard]] int operator()(Cell from, Cell to) const { return steps_[from][to]; }

  /// Whether the cells make a cycle of four with `fourth`, which is none of them.
  [[nodiscard]] bool make_square(std::array<Cell, 3> cells, Cell fourth) const {
    for (int corner = 0; corner < 3; ++corner) {
      std::rotate(cells.begin(), cells.begin() + 1, cells.end());
      const auto [start, middle, end] = cells;
      const bool is_path = steps_[start][middle] == 1 && steps_[middle][end] == 1;
      if (is_path && fourth != middle && steps_[start][fourth] == 1 && steps_[fourth][end] == 1) {
        return true;
      }
    }
    return false;
  }

 private:
  std::size_t cells_;
  std::array<std::array<int, max_searched_cells>, max_searched_cells> steps_{};
};

Candidate candidate_of(const Graph& graph, const Distances& steps, Triple triple, std::span<const Cell> free,
                       Cell blank) {
  const std::array<Cell, 3> cells{free[triple[0]], free[triple[1]], free[triple[2]]};
  Candidate candidate{.triple = triple, .is_beside_blank = steps.make_square(cells, blank)};
  for (std::size_t corner = 0; corner < cells.size(); ++corner) {
    candidate.cost += cost_of_a_step_apart * steps(cells[corner], cells[(corner + 1) % 3]);
    candidate.cost += steps(cells[corner], blank);
  }
  for (Cell fourth = 0; fourth < graph.cells(); ++fourth) {
    if (steps.make_square(cells, fourth)) {
      candidate.cost -= candidate.is_beside_blank ? gain_of_the_blanks_square : gain_of_a_square;
      break;
    }
  }
  return candidate;
}

std::vector<Candidate> all_candidates(const Layout& layout, SliceId slice) {
  std::vector<Cell> free;
  for_each_bit(layout.free_places(layout.key(slice)),
               [&](Place place) { free.push_back(layout.cell_at(place)); });
  const Graph& graph = layout.puzzle().graph();
  const Distances steps(graph);
  const Cell blank = layout.blank_cell(slice);
  const auto count = static_cast<std::uint8_t>(free.size());
  std::vector<Candidate> candidates;
  for (std::uint8_t first = 0; first < count; ++first) {
    for (std::uint8_t second = first + 1; second < count; ++second) {
      for (std::uint8_t third = second + 1; third < count; ++third) {
        candidates.push_back(candidate_of(graph, steps, {first, second, third}, free, blank));
      }
    }
  }
  return candidates;
}

}  // namespace

std::vector<Triple> choose_turns(const Layout& layout, SliceId slice, std::size_t most) {
  std::vector<Candidate> candidates = all_candidates(layout, slice);
  std::vector<Triple> chosen;
  while (chosen.size() < most && !candidates.empty()) {
    const auto cheapest = std::ranges::min_element(candidates, {}, &Candidate::cost);
    const Triple triple = cheapest->triple;
    chosen.insert(chosen.end(), cheapest->is_beside_blank ? 2 : 1, triple);
    candidates.erase(cheapest);
    const auto is_shared = [&](std::uint8_t index) { return std::ranges::count(triple, index) > 0; };
    for (Candidate& other : candidates) {
      other.cost += std::ranges::count_if(other.triple, is_shared) == 2 ? cost_of_a_shared_pair : 0;
    }
  }
  chosen.resize(std::min(chosen.size(), most));
  return chosen;
}

}  // namespace tilecensus
