#include "enumerator/layout/alike_classes.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <optional>
#include <random>
#include <utility>

#include "enumerator/layout/patterns.hpp"
#include "enumerator/puzzle/lists.hpp"

namespace tilecensus {
namespace {

using Classes = std::vector<std::vector<Tile>>;

/// The sizes of the groups that share an axis.
using AxisForm = std::vector<std::size_t>;

/// Each number's tiles.
Classes groups_in(const std::vector<Tile>& tiles, unsigned variant) {
  Classes groups;
  for (auto tile = tiles.begin(); tile != tiles.end(); ++tile) {
    if (std::find(tiles.begin(), tile, *tile) == tile) {
      groups.emplace_back(std::ranges::count(tiles, *tile), *tile);
    }
  }
  if (variant != 0) {
    shuffle_portably(groups, std::mt19937(variant));  // All ranks of a cluster must make the same layout.
  }
  return groups;
}

/// The axes in these forms, and then the other groups. Nothing if some size of group runs out.
std::optional<Classes> dealt_into(const std::array<AxisForm, axis_count>& forms, Classes groups) {
  Classes classes;
  for (const AxisForm& form : forms) {
    std::vector<Tile>& axis = classes.emplace_back();
    for (const std::size_t size : form) {
      const auto group = std::ranges::find(groups, size, std::ranges::size);
      if (group == groups.end()) {
        return std::nullopt;
      }
      std::ranges::copy(*group, std::back_inserter(axis));
      groups.erase(group);
    }
  }
  std::ranges::move(groups, std::back_inserter(classes));
  return classes;
}

struct Deal {
  Classes classes;
  std::uint64_t block_states = 0;
};

Deal best_deal_to_axes(const Classes& groups) {
  // These have 24, 6, 6, 4, 3, 2 and 1 orderings. {2, 1, 1} has 12, which fit no plane.
  const std::vector<AxisForm> forms{{1, 1, 1, 1}, {1, 1, 1}, {2, 2}, {3, 1}, {2, 1}, {1, 1}, {}};
  Deal best;
  for (auto bits = forms.begin(); bits != forms.end(); ++bits) {
    for (auto bytes = bits; bytes != forms.end(); ++bytes) {
      for (auto words = bytes; words != forms.end(); ++words) {
        const std::uint64_t states = count_patterns(*bits) * count_patterns(*bytes) * count_patterns(*words);
        const auto classes =
            states > best.block_states ? dealt_into({*bits, *bytes, *words}, groups) : std::nullopt;
        if (classes) {
          best = {*classes, states};
        }
      }
    }
  }
  return best;
}

Deal best_deal_to_wide_class(const Classes& groups) {
  Deal best;
  for (std::uint32_t chosen = 1; chosen < 1U << groups.size(); ++chosen) {
    Classes classes(wide_class + 1);
    std::vector<std::size_t> sizes;
    for (std::size_t group = 0; group < groups.size(); ++group) {
      if ((chosen >> group & 1U) != 0) {
        std::ranges::copy(groups[group], std::back_inserter(classes[wide_class]));
        sizes.push_back(groups[group].size());
      } else {
        classes.push_back(groups[group]);
      }
    }
    if (const std::uint64_t states = count_patterns(sizes);
        states > best.block_states && states <= plane_bits) {
      best = {classes, states};
    }
  }
  return best;
}

}  // namespace

bool allows_wide_class(const Puzzle& puzzle) {
  const Shape shape = puzzle.shape().value_or(Shape());
  return puzzle.metric() == Metric::single_tile || std::max(shape.rows, shape.columns) <= max_wide_steps + 1;
}

Classes alike_classes(const Puzzle& puzzle, const std::vector<Tile>& tiles, unsigned variant) {
  // A wide class pays for each bit that it moves, so it wins only where the axes would hold far fewer.
  constexpr std::uint64_t enough_on_axes = 48;
  constexpr std::uint64_t least_gain = 3;
  const Classes groups = groups_in(tiles, variant);
  const Deal on_axes = best_deal_to_axes(groups);
  if (on_axes.block_states >= enough_on_axes || !allows_wide_class(puzzle)) {
    return on_axes.classes;
  }
  const Deal wide = best_deal_to_wide_class(groups);
  return wide.block_states >= least_gain * on_axes.block_states ? wide.classes : on_axes.classes;
}

std::size_t alike_class_to_fix(const Classes& classes) {
  // At every depth, a slice's bookkeeping takes as long as several blocks take once, for the tables of moves.
  constexpr std::uint64_t weight_of_a_slice = 4;
  std::vector<std::uint64_t> costs;
  for (std::size_t fixed = 0; fixed < classes.size(); ++fixed) {
    std::vector<std::size_t> sizes = transformed(classes, std::ranges::size);
    const std::size_t fixed_size = std::exchange(sizes[fixed], 0);
    const std::uint64_t slices =
        count_patterns({fixed_size, /*the blank*/ 1, std::reduce(sizes.begin(), sizes.end())});
    const bool is_wide = fixed == wide_class && classes[fixed].front() != classes[fixed].back();
    costs.push_back(is_wide ? UINT64_MAX : count_patterns(sizes) + weight_of_a_slice * slices);
  }
  return std::ranges::min_element(costs) - costs.begin();
}

}  // namespace tilecensus
