#include "enumerator/codec/votes/turns.hpp"

#include <algorithm>
#include <numeric>

namespace tilecensus {
namespace {

/// Three indices of a colouring, or three cells.
using Triple = std::array<std::size_t, 3>;

/// For each index of a colouring, how many earlier ones have its class.
Colouring slots_of(const Colouring& colouring, std::size_t length) {
  Colouring slots{};
  Colouring seen{};
  for (std::size_t index = 0; index < length; ++index) {
    slots[index] = seen[colouring[index]]++;
  }
  return slots;
}

/// The origin of a block whose entry at each of three indices has come from the next of them.
Origin origin_of(const Colourings& colourings, BlockId block, Triple turned) {
  const Colouring& target = colourings[block];
  Colouring came_from{};
  std::iota(came_from.begin(), came_from.end(), 0);
  Colouring source = target;
  for (std::size_t corner = 0; corner < turned.size(); ++corner) {
    const std::size_t next = turned[(corner + 1) % turned.size()];
    came_from[turned[corner]] = static_cast<std::uint8_t>(next);
    source[next] = target[turned[corner]];
  }

  const Colouring source_slots = slots_of(source, colourings.length());
  const Colouring target_slots = slots_of(target, colourings.length());
  std::array<Quartet, axis_count> slot_moves{identity_quartet, identity_quartet, identity_quartet};
  for (std::size_t index = 0; index < colourings.length(); ++index) {
    if (target[index] < axis_count) {
      slot_moves[target[index]][source_slots[came_from[index]]] = target_slots[index];
    }
  }
  Origin origin{colourings.rank(source), {}};
  for (std::size_t axis = 0; axis < axis_count; ++axis) {
    origin.reordering.set(axis, to_slot_permutation(slot_moves[axis]));
  }
  return origin;
}

std::vector<std::size_t> indices_off_the_axes(const Colouring& colouring, std::size_t length) {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < length; ++index) {
    if (colouring[index] >= axis_count) {
      indices.push_back(index);
    }
  }
  return indices;
}

/// 2 if three cells make a cycle with the blank, 1 if they make one alone or with another cell, or else 0.
std::size_t weight_of(const Graph& graph, Triple cells, Cell blank) {
  const auto joined = [&](Cell first, Cell second) {
    return std::ranges::binary_search(graph.neighbours(first), second);
  };
  std::size_t weight = 0;
  for (std::size_t corner = 0; corner < cells.size(); ++corner) {
    const Cell middle = cells[corner];
    const Cell start = cells[(corner + 1) % cells.size()];
    const Cell end = cells[(corner + 2) % cells.size()];
    if (!joined(start, middle) || !joined(middle, end)) {
      continue;
    }
    if (joined(start, blank) && joined(blank, end)) {
      return 2;
    }
    const auto closes = [&](Cell cell) { return cell == end || (cell != middle && joined(cell, end)); };
    weight = std::ranges::any_of(graph.neighbours(start), closes) ? 1 : weight;
  }
  return weight;
}

struct WeighedTriple {
  Triple indices;
  std::size_t weight;
};

/// The heaviest first, and otherwise in descending order: a turn of late indices leads to a near block.
std::vector<WeighedTriple> close_triples(const Layout& layout, SliceId slice) {
  std::vector<Cell> cells;
  for_each_bit(layout.free_places(layout.key(slice)),
               [&](Place place) { cells.push_back(layout.cell_at(place)); });
  const Cell blank = layout.blank_cell(slice);
  std::vector<WeighedTriple> triples;
  for (std::size_t first = 0; first < cells.size(); ++first) {
    for (std::size_t second = first + 1; second < cells.size(); ++second) {
      for (std::size_t third = second + 1; third < cells.size(); ++third) {
        const std::size_t weight =
            weight_of(layout.puzzle().graph(), {cells[first], cells[second], cells[third]}, blank);
        if (weight > 0) {
          triples.push_back({{first, second, third}, weight});
        }
      }
    }
  }
  std::ranges::sort(triples, std::greater(),
                    [](const WeighedTriple& triple) { return std::pair(triple.weight, triple.indices); });
  triples.resize(std::min(triples.size(), most_turns - 1));
  return triples;
}

constexpr std::size_t triples_below(std::size_t count) {
  return count < 3 ? 0 : count * (count - 1) * (count - 2) / 6;
}

/// Numbers the ascending triples without gaps.
constexpr std::size_t triple_number(Triple indices) {
  return indices[0] + indices[1] * (indices[1] - 1) / 2 + triples_below(indices[2]);
}

}  // namespace

Turns::Turns(const Layout& layout)
    : layout_(layout), by_indices_(triples_below(layout.colourings().length())) {}

std::uint64_t Turns::memory_bytes(const Layout& layout) {
  return (1 + triples_below(layout.colourings().length())) * layout.blocks_per_slice() * sizeof(Origins);
}

template <class Choose>
std::span<const Origins> Turns::built(Table& table, Choose choose) const {
  std::call_once(table.built, [&] {
    const Colourings& colourings = layout_.colourings();
    table.origins.resize(colourings.size());
    for (std::uint32_t index = 0; index < colourings.size(); ++index) {
      const BlockId block{index};
      const auto [first, second, third] = choose(colourings[block]);
      table.origins[index] = {origin_of(colourings, block, {first, second, third}),
                              origin_of(colourings, block, {first, third, second})};
    }
  });
  return table.origins;
}

std::vector<Turn> Turns::of(SliceId slice) const {
  std::vector<Turn> turns;
  const std::size_t length = layout_.colourings().length();
  // The tiles off the axes start next to the blank, so they are the cheapest to turn, wherever they are now.
  if (indices_off_the_axes(layout_.colourings()[BlockId{}], length).size() == 3) {
    const auto choose = [&](const Colouring& colouring) {
      const std::vector<std::size_t> indices = indices_off_the_axes(colouring, length);
      return Triple{indices[0], indices[1], indices[2]};
    };
    turns.push_back({built(off_the_axes_, choose), strong_votes});
  }
  for (const WeighedTriple& triple : close_triples(layout_, slice)) {
    const auto choose = [&](const Colouring& /*colouring*/) { return triple.indices; };
    turns.push_back({built(by_indices_[triple_number(triple.indices)], choose), triple.weight});
  }
  return turns;
}

}  // namespace tilecensus
