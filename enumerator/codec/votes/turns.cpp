#include "enumerator/codec/votes/turns.hpp"

#include <algorithm>
#include <span>

namespace tilecensus {
namespace {

/// The entry at each of three indices comes from the next of them.
Rearrangement passed_round(Triple turned) {
  Rearrangement rearrangement;
  for (std::size_t corner = 0; corner < turned.size(); ++corner) {
    rearrangement.sources[turned[corner]] = turned[(corner + 1) % turned.size()];
  }
  return rearrangement;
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

/// By two cells, the steps between them.
using StepCounts = std::array<std::array<int, max_searched_cells>, max_searched_cells>;

/// Whether the cells make a cycle of four with `fourth`, which is none of them.
bool make_square(const StepCounts& steps, std::array<Cell, 3> cells, Cell fourth) {
  for (int corner = 0; corner < 3; ++corner) {
    std::rotate(cells.begin(), cells.begin() + 1, cells.end());
    const auto [start, middle, end] = cells;
    const bool is_path = steps[start][middle] == 1 && steps[middle][end] == 1;
    if (is_path && fourth != middle && steps[start][fourth] == 1 && steps[fourth][end] == 1) {
      return true;
    }
  }
  return false;
}

Candidate candidate_of(const Graph& graph, const StepCounts& steps, Triple triple, std::span<const Cell> free,
                       Cell blank) {
  const std::array<Cell, 3> cells{free[triple[0]], free[triple[1]], free[triple[2]]};
  Candidate candidate{.triple = triple, .is_beside_blank = make_square(steps, cells, blank)};
  for (std::size_t corner = 0; corner < cells.size(); ++corner) {
    candidate.cost += cost_of_a_step_apart * steps[cells[corner]][cells[(corner + 1) % 3]];
    candidate.cost += steps[cells[corner]][blank];
  }
  for (Cell fourth = 0; fourth < graph.cells(); ++fourth) {
    if (make_square(steps, cells, fourth)) {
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
  StepCounts steps{};
  for (Cell from = 0; from < graph.cells(); ++from) {
    std::ranges::transform(graph.distances_from(from), steps[from].begin(),
                           [](auto distance) { return static_cast<int>(distance.value_or(0)); });
  }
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

Turns::Turns(const Layout& layout)
    : patterns_(layout.patterns()),
      by_indices_(patterns_.length() * patterns_.length() * patterns_.length()) {}

std::uint64_t Turns::memory_bytes(const Layout& layout) {
  const std::size_t length = layout.patterns().length();
  const std::size_t triples = length * (length - 1) * (length - 2) / 6;
  return (1 + triples) * layout.blocks_per_slice() * sizeof(Origins);
}

template <class Choose>
Turn Turns::built(Table& table, Choose choose) const {
  std::call_once(table.built, [&] {
    table.origins.resize(patterns_.size());
    for (std::uint32_t index = 0; index < patterns_.size(); ++index) {
      const BlockId block{index};
      const auto [first, second, third] = choose(patterns_[block]);
      const BlockDestination forward = patterns_.rearranged(block, passed_round({first, second, third}));
      const BlockDestination backward = patterns_.rearranged(block, passed_round({first, third, second}));
      table.origins[index_of(forward.block)][0] = {block, forward.reordering};
      table.origins[index_of(backward.block)][1] = {block, backward.reordering};
    }
  });
  return table.origins;
}

Turn Turns::off_the_axes() const {
  const auto is_off = [](std::size_t tile_class) { return tile_class >= axis_count; };
  const auto count = std::ranges::count_if(std::span(patterns_[BlockId{}]).first(patterns_.length()), is_off);
  return count == 3 ? built(off_the_axes_, indices_off_the_axes) : Turn();
}

Turn Turns::of(Triple triple) const {
  const std::size_t number = (triple[0] * patterns_.length() + triple[1]) * patterns_.length() + triple[2];
  return built(by_indices_.at(number), [&](const Pattern& /*pattern*/) { return triple; });
}

}  // namespace tilecensus
