#include "enumerator/layout/class_search.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <optional>
#include <random>
#include <span>
#include <utility>

#include "enumerator/layout/block.hpp"
#include "enumerator/layout/subgroups.hpp"
#include "enumerator/puzzle/lists.hpp"

namespace tilecensus {
namespace {

// Each tile goes to one part: an axis, the halving pair, or the tiles that are classes by themselves.
constexpr std::size_t pair_part = axis_count;
constexpr std::size_t singles_part = axis_count + 1;
using TileParts = std::array<std::vector<Tile>, singles_part + 1>;
using PartSizes = std::array<std::size_t, singles_part + 1>;
using TileClasses = std::vector<std::vector<Tile>>;

/// By two tiles' numbers, the cost of having both in one class.
using Spread = std::vector<std::vector<std::size_t>>;

Spread goal_spread(const Puzzle& puzzle, unsigned variant) {
  Spread spread(puzzle.cells(), std::vector<std::size_t>(puzzle.cells()));
  for (Cell first = 0; first < puzzle.cells(); ++first) {
    const auto distances = puzzle.graph().distances_from(first);
    for (Cell second = 0; second < puzzle.cells(); ++second) {
      const std::size_t cells_between = std::max<std::size_t>(distances[second].value_or(0), 1) - 1;
      spread[number(puzzle.goal()[first])][number(puzzle.goal()[second])] = cells_between;
    }
  }
  // Noise on top of the true distances changes a variant's classes without making them needlessly slow.
  std::mt19937 random(variant);
  for (std::size_t first = 0; variant != 0 && first < spread.size(); ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      spread[first][second] += random() % 4;
      spread[second][first] = spread[first][second];
    }
  }
  return spread;
}

/// The axes are as even as can be. Two that are exchanged must be equal; otherwise the bits get the most.
PartSizes part_sizes(std::size_t tiles, bool halve, bool exchanges_axes) {
  const std::size_t pair = halve && tiles >= 2 ? 2 : 0;
  const std::size_t on_axes = std::min(tiles - pair, axis_count * max_class_size);
  const std::size_t third = (on_axes + 1) / axis_count;
  PartSizes sizes{on_axes - 2 * third, third, third, pair, tiles - pair - on_axes};
  if (!exchanges_axes && sizes[bit_axis] < sizes[word_axis]) {
    std::swap(sizes[bit_axis], sizes[word_axis]);
  }
  return sizes;
}

/// Every transposition flips the hidden order of the halving pair, so it should be two neighbours that the
/// search disturbs last. By measurement, they lie across a board that is two wide, and along any other.
std::vector<Tile> far_pair(const Puzzle& puzzle, const std::vector<Tile>& far_tiles, const Spread& spread) {
  std::vector<Tile> others(far_tiles.begin() + 1, far_tiles.end());
  std::ranges::stable_sort(others, {}, [&](Tile tile) { return spread[number(far_tiles[0])][number(tile)]; });
  const Shape shape = puzzle.shape().value_or(Shape{});
  const bool along = std::min(shape.rows, shape.columns) > 2;
  return {far_tiles[0], others[along ? 1 : 0]};
}

/// Orders a class of four so that its pairs are compact, and so that each symmetry which keeps the class
/// takes pairs to pairs. Nothing if no order does.
std::optional<std::vector<Tile>> paired(const std::vector<Tile>& tiles, const Spread& spread,
                                        const Subgroup& group) {
  if (tiles.size() < max_class_size) {
    return tiles;
  }
  std::map<std::size_t, std::vector<Tile>> by_cost;
  for (std::size_t partner = 1; partner < max_class_size; ++partner) {
    std::vector<Tile> order = tiles;
    std::swap(order[1], order[partner]);
    const auto keeps_pairs = [&](const Subgroup::Element& element) {
      const auto image_pair = [&](Tile tile) { return index_in(order, element.tiles[number(tile)]) / 2; };
      return image_pair(order[0]) == image_pair(order[1]);
    };
    const std::size_t cost =
        spread[number(order[0])][number(order[1])] + spread[number(order[2])][number(order[3])];
    if (std::ranges::all_of(group.elements, keeps_pairs)) {
      by_cost.emplace(cost, order);
    }
  }
  return by_cost.empty() ? std::nullopt : std::optional(by_cost.begin()->second);
}

std::optional<TileClasses> to_classes(const TileParts& parts, const Spread& spread, const Subgroup& group) {
  TileClasses classes;
  for (std::size_t axis = 0; axis < axis_count; ++axis) {
    const std::optional<std::vector<Tile>> order = paired(parts[axis], spread, group);
    if (!order) {
      return std::nullopt;
    }
    classes.push_back(*order);
  }
  const auto exchange = std::ranges::find_if(group.elements, &Subgroup::Element::exchanges_axes);
  if (exchange != group.elements.end()) {
    classes[word_axis] =
        transformed(classes[byte_axis], [&](Tile tile) { return exchange->tiles[number(tile)]; });
  }
  if (!parts[pair_part].empty()) {
    classes.push_back(parts[pair_part]);
  }
  for (const Tile tile : parts[singles_part]) {
    classes.push_back({tile});
  }
  return classes;
}

/// Branch and bound for the classes of least spread that a group takes to each other. A tile brings all its
/// images along.
class ClassSearch {
 public:
  struct Found {
    TileClasses classes;  ///< none if the group fits no classes
    std::size_t cost = std::numeric_limits<std::size_t>::max();
  };

  /// Ties go to the first classes found, which put the first tiles on the bit axis.
  ClassSearch(const Spread& spread, const Subgroup& group, PartSizes sizes, const std::vector<Tile>& tiles,
              const std::vector<Tile>& pair)
      : spread_(spread), group_(group), sizes_(sizes), tiles_(tiles), part_of_(spread.size()) {
    for (const Tile tile : pair) {
      add(tile, pair_part);
    }
    assign_from(0, 0);
  }

  [[nodiscard]] const Found& best() const { return best_; }

 private:
  /// Likeness within a byte is worth more to the codec than within a word or a plane.
  static constexpr PartSizes weights{4, 3, 2, 2, 0};

  void assign_from(std::size_t next, std::size_t cost) {  // NOLINT(misc-no-recursion): one level a tile
    // A large group leaves few choices, but there may be many such groups to try.
    constexpr std::size_t most_steps = 1'000'000;
    if (cost >= best_.cost || ++steps_ * group_.elements.size() * group_.elements.size() > most_steps) {
      return;
    }
    while (next < tiles_.size() && part_of_[number(tiles_[next])]) {
      ++next;
    }
    if (next == tiles_.size()) {
      if (std::optional<TileClasses> classes = to_classes(parts_, spread_, group_)) {
        best_ = {std::move(*classes), cost};
      }
      return;
    }
    const std::size_t added_before = added_.size();
    for (const std::size_t part : {bit_axis, byte_axis, word_axis, singles_part, pair_part}) {
      if (const std::optional<std::size_t> more = add_with_images(tiles_[next], part)) {
        assign_from(next + 1, cost + *more);
      }
      for (; added_.size() > added_before; added_.pop_back()) {
        parts_[std::exchange(part_of_[number(added_.back())], std::nullopt).value_or(0)].pop_back();
      }
    }
  }

  /// Returns the further cost. Nothing if an image is in another part already, or if its own is full.
  std::optional<std::size_t> add_with_images(Tile tile, std::size_t part) {
    std::size_t cost = 0;
    for (const Subgroup::Element& element : group_.elements) {
      const Tile image = element.tiles[number(tile)];
      const std::size_t image_part = image_axis(part, element.exchanges_axes);
      if (!part_of_[number(image)] && parts_[image_part].size() < sizes_[image_part]) {
        cost += add(image, image_part);
      }
      if (part_of_[number(image)] != image_part) {
        return std::nullopt;
      }
    }
    return cost;
  }

  std::size_t add(Tile tile, std::size_t part) {
    std::size_t cost = 0;
    for (const Tile other : parts_[part]) {
      cost += weights[part] * spread_[number(tile)][number(other)];
    }
    parts_[part].push_back(tile);
    part_of_[number(tile)] = part;
    added_.push_back(tile);
    return cost;
  }

  const Spread& spread_;
  const Subgroup& group_;
  PartSizes sizes_;
  const std::vector<Tile>& tiles_;
  std::vector<std::optional<std::size_t>> part_of_;  ///< by tile number
  std::vector<Tile> added_;                          ///< in their order
  TileParts parts_;
  Found best_;
  std::size_t steps_ = 0;
};

void choose_compact_classes(const Puzzle& puzzle, const std::vector<Tile>& far_tiles,
                            const LayoutOptions& options, const Spread& spread, LayoutSpec& spec) {
  const bool halve = options.halve && puzzle.graph().is_bipartite();
  // A symmetry must keep each fixed class in place. It does so for the pair, but not for single tiles.
  const bool may_use_symmetry = options.symmetry && (halve || puzzle.cells() <= max_cells);
  std::vector<Subgroup> groups = may_use_symmetry ? subgroups_of_goal(puzzle) : std::vector<Subgroup>();
  groups.push_back(Subgroup::trivial(puzzle.goal()));  // It fits any classes.

  // Groups that save as much as the first that fits compete by their classes.
  const Subgroup* chosen = nullptr;
  std::size_t least_cost = std::numeric_limits<std::size_t>::max();
  for (const Subgroup& group : groups) {
    if (chosen != nullptr &&
        (group.elements.size() < chosen->elements.size() || group.moved_cells() < chosen->moved_cells())) {
      break;
    }
    const PartSizes sizes = part_sizes(far_tiles.size(), halve, group.exchanges_axes());
    const bool pair_is_free = group.elements.size() == 1 && sizes[pair_part] > 0;
    const ClassSearch search(spread, group, sizes, far_tiles,
                             pair_is_free ? far_pair(puzzle, far_tiles, spread) : std::vector<Tile>());
    if (search.best().cost < least_cost) {
      chosen = &group;
      least_cost = search.best().cost;
      spec.classes = search.best().classes;
      spec.symmetries = transformed(std::span(group.elements).subspan(1),
                                    [](const Subgroup::Element& element) { return element.cells; });
    }
  }
}

}  // namespace

void choose_classes(const Puzzle& puzzle, const std::vector<Tile>& far_tiles, const LayoutOptions& options,
                    LayoutSpec& spec) {
  choose_compact_classes(puzzle, far_tiles, options, goal_spread(puzzle, 0), spec);
  if (options.variant != 0) {
    // Few classes fit a large group, so noise alone might change none. These tiles are to part.
    Spread spread = goal_spread(puzzle, options.variant);
    for (const Tile first : spec.classes[bit_axis]) {
      for (const Tile second : spec.classes[bit_axis]) {
        spread[number(first)][number(second)] += puzzle.cells();
      }
    }
    choose_compact_classes(puzzle, far_tiles, options, spread, spec);
  }
}

}  // namespace tilecensus
