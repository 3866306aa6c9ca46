// Whether an element exchanges the axes must agree with the group's products. So each symmetry is listed
// twice, without the exchange and with it, and the subgroups of that doubled group are found by adding one
// generator at a time.
#include "enumerator/layout/subgroups.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <set>
#include <tuple>
#include <utility>

#include "enumerator/layout/block.hpp"
#include "enumerator/puzzle/lists.hpp"

namespace tilecensus {
namespace {

/// Bit 2i stands for symmetry i, and the next for the same with the exchange.
using ElementSet = std::uint64_t;
constexpr std::size_t most_listed_symmetries = 32;
constexpr ElementSet identity_alone = 1;
constexpr ElementSet exchange_alone = 2;

/// By two symmetries' indices, that of their product.
using ProductTable = std::vector<std::vector<std::size_t>>;

ElementSet generated_by(ElementSet generators, const ProductTable& table) {
  ElementSet members = identity_alone;
  for (ElementSet latest = members; latest != 0; members |= latest) {
    ElementSet reached = 0;
    for_each_bit(latest, [&](std::size_t first) {
      for_each_bit(generators, [&](std::size_t second) {
        reached |= ElementSet{1} << (2 * table[first / 2][second / 2] + (first + second) % 2);
      });
    });
    latest = reached & ~members;
  }
  return members;
}

/// The trivial one is first.
std::vector<ElementSet> small_subgroups(const std::vector<Symmetry>& group) {
  const ProductTable table = transformed(group, [&](const Symmetry& first) {
    return transformed(group,
                       [&](const Symmetry& second) { return index_in(group, composed(first, second)); });
  });
  // A set is larger, as a number, than its subsets, so the loop comes to each that it adds.
  std::set<ElementSet> found{identity_alone};
  for (const ElementSet members : found) {
    for (std::size_t element = 0; element < 2 * group.size(); ++element) {
      const ElementSet larger = generated_by(members | ElementSet{1} << element, table);
      if ((larger & exchange_alone) == 0 && std::cmp_less_equal(std::popcount(larger), max_symmetries)) {
        found.insert(larger);
      }
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace

Subgroup Subgroup::trivial(const Position& goal) {
  const Symmetry identity = indices_below(goal.cells());
  return {{{identity, renamed_tiles(goal, identity)}}};
}

bool Subgroup::exchanges_axes() const {
  return std::ranges::any_of(elements, &Element::exchanges_axes);
}

std::size_t Subgroup::moved_cells() const {
  std::size_t moved = 0;
  for (const Element& element : elements) {
    for (Cell cell = 0; cell < element.cells.size(); ++cell) {
      moved += element.cells[cell] == cell ? 0 : 1;
    }
  }
  return moved;
}

std::vector<Subgroup> subgroups_of_goal(const Puzzle& puzzle) {
  const std::vector<Symmetry> group = symmetries_of_goal(puzzle, most_listed_symmetries);
  std::vector<Subgroup> subgroups = transformed(small_subgroups(group), [&](ElementSet members) {
    Subgroup subgroup;
    for_each_bit(members, [&](std::size_t element) {
      const Symmetry& cells = group[element / 2];
      subgroup.elements.push_back({cells, renamed_tiles(puzzle.goal(), cells), element % 2 == 1});
    });
    return subgroup;
  });
  subgroups.erase(subgroups.begin());
  std::ranges::stable_sort(subgroups, std::greater(), [](const Subgroup& subgroup) {
    return std::tuple(subgroup.elements.size(), subgroup.moved_cells(), subgroup.exchanges_axes());
  });
  return subgroups;
}

}  // namespace tilecensus
