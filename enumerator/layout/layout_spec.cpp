// Chooses a layout. Tiles that lie near each other in the goal make a block's distances alike, so that more
// blocks are wholly empty or wholly full, and the rest compress better. So classes and pairs are compact.
#include "enumerator/layout/layout_spec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <random>

#include "enumerator/layout/alike_classes.hpp"
#include "enumerator/layout/block.hpp"
#include "enumerator/layout/patterns.hpp"
#include "enumerator/puzzle/lists.hpp"
#include "enumerator/puzzle/symmetries.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

// The tiles are split into groups: the three axes, the halving pair, and tiles that are classes by
// themselves.
constexpr std::size_t pair_group = axis_count;
constexpr std::size_t singles_group = axis_count + 1;
using Groups = std::array<std::vector<Tile>, singles_group + 1>;
using GroupSizes = std::array<std::size_t, singles_group + 1>;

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

/// The axes are as even as can be. A mirror needs the last two equal; otherwise the bits get the most.
GroupSizes group_sizes(std::size_t tiles, bool halve, bool mirror) {
  const std::size_t pair = halve && tiles >= 2 ? 2 : 0;
  const std::size_t on_axes = std::min(tiles - pair, axis_count * max_class_size);
  const std::size_t third = (on_axes + 1) / axis_count;
  GroupSizes sizes{on_axes - 2 * third, third, third, pair, tiles - pair - on_axes};
  if (!mirror && sizes[bit_axis] < sizes[word_axis]) {
    std::swap(sizes[bit_axis], sizes[word_axis]);
  }
  return sizes;
}

/// The tiles by how far their goal cells lie from the blank's, farthest first, then in reading order.
std::vector<Tile> farthest_first(const Puzzle& puzzle, std::vector<Cell> cells) {
  const auto distances = puzzle.graph().distances_from(puzzle.goal().blank());
  std::ranges::stable_sort(cells, std::greater(), [&](Cell cell) { return distances[cell]; });
  cells.pop_back();  // the blank's own
  return transformed(cells, [&](Cell cell) { return puzzle.goal()[cell]; });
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

/// Branch and bound for the groups of least spread. With a mirror, the byte and word axes are each other's
/// images, and every other group is its own.
class GroupSearch {
 public:
  /// Ties go to the first groups found, which put the first tiles on the bit axis.
  GroupSearch(const Spread& spread, GroupSizes sizes, std::vector<Tile> images, std::vector<Tile> tiles,
              const std::vector<Tile>& pair)
      : spread_(spread),
        sizes_(sizes),
        images_(std::move(images)),
        tiles_(std::move(tiles)),
        assigned_(spread.size()) {
    for (const Tile tile : pair) {
      add(tile, pair_group);
    }
    assign_from(0, 0);
  }

  /// Nothing if the mirror fits no groups of these sizes.
  [[nodiscard]] const std::optional<Groups>& best() const { return best_; }

 private:
  static constexpr std::size_t most_steps = 1'000'000;
  static constexpr GroupSizes image_groups{bit_axis, word_axis, byte_axis, pair_group, singles_group};
  /// Likeness within a byte is worth more to the codec than within a word or a plane.
  static constexpr GroupSizes weights{4, 3, 2, 2, 0};

  void assign_from(std::size_t next, std::size_t cost) {  // NOLINT(misc-no-recursion): one level a tile
    if (cost >= best_cost_ || (best_ && ++steps_ > most_steps)) {
      return;
    }
    while (next < tiles_.size() && assigned_[number(tiles_[next])]) {
      ++next;
    }
    if (next == tiles_.size()) {
      best_ = groups_;
      best_cost_ = cost;
      return;
    }
    const Tile tile = tiles_[next];
    const bool has_image = !images_.empty() && images_[number(tile)] != tile;
    const bool is_own_image = !images_.empty() && !has_image;
    for (const std::size_t group : {bit_axis, byte_axis, word_axis, singles_group, pair_group}) {
      if (is_own_image && image_groups[group] != group) {
        continue;
      }
      std::size_t added = add(tile, group);
      if (has_image) {
        added += add(images_[number(tile)], image_groups[group]);
      }
      if (groups_[group].size() <= sizes_[group]) {
        assign_from(next + 1, cost + added);
      }
      take_back(group);
      if (has_image) {
        take_back(image_groups[group]);
      }
    }
  }

  std::size_t add(Tile tile, std::size_t group) {
    std::size_t cost = 0;
    for (const Tile other : groups_[group]) {
      cost += weights[group] * spread_[number(tile)][number(other)];
    }
    groups_[group].push_back(tile);
    assigned_[number(tile)] = true;
    return cost;
  }

  void take_back(std::size_t group) {
    assigned_[number(groups_[group].back())] = false;
    groups_[group].pop_back();
  }

  const Spread& spread_;
  GroupSizes sizes_;
  std::vector<Tile> images_;
  std::vector<Tile> tiles_;
  std::vector<bool> assigned_;  ///< by tile number
  Groups groups_;
  std::optional<Groups> best_;
  std::size_t best_cost_ = std::numeric_limits<std::size_t>::max();
  std::size_t steps_ = 0;
};

/// Orders a class of four so that its pairs are compact. With `images`, pairs must mirror to pairs.
std::vector<Tile> paired(const std::vector<Tile>& tiles, const Spread& spread,
                         const std::vector<Tile>& images) {
  std::map<std::size_t, std::vector<Tile>> by_cost;
  for (std::size_t partner = 1; tiles.size() == max_class_size && partner < max_class_size; ++partner) {
    std::vector<Tile> order = tiles;
    std::swap(order[1], order[partner]);
    const auto image_pair = [&](Tile tile) { return index_in(order, images[number(tile)]) / 2; };
    const std::size_t cost =
        spread[number(order[0])][number(order[1])] + spread[number(order[2])][number(order[3])];
    if (images.empty() || image_pair(order[0]) == image_pair(order[1])) {
      by_cost.emplace(cost, order);
    }
  }
  return by_cost.empty() ? tiles : by_cost.begin()->second;
}

std::vector<std::vector<Tile>> to_classes(const Groups& groups, const Spread& spread,
                                          const std::vector<Tile>& images) {
  std::vector<std::vector<Tile>> classes{paired(groups[bit_axis], spread, images),
                                         paired(groups[byte_axis], spread, {}),
                                         paired(groups[word_axis], spread, {})};
  for (std::size_t member = 0; !images.empty() && member < classes[byte_axis].size(); ++member) {
    classes[word_axis][member] = images[number(classes[byte_axis][member])];
  }
  if (!groups[pair_group].empty()) {
    classes.push_back(groups[pair_group]);
  }
  for (const Tile tile : groups[singles_group]) {
    classes.push_back({tile});
  }
  return classes;
}

/// The bit axis, where that leaves large slices: then a byte's bits mean the same throughout a slice. Small
/// slices lose more to their Huffman tables and their bookkeeping, so there a smaller class is fixed.
std::size_t class_to_fix(const LayoutSpec& spec) {
  constexpr std::uint64_t least_slice_states = 1 << 23;
  const bool halved = spec.classes.size() > pair_group && spec.classes[pair_group].size() == 2;
  const std::size_t bit_tiles = spec.classes[bit_axis].size();
  const std::size_t free_cells = spec.cell_order.size() - 1 - bit_tiles;
  if (factorial(free_cells) * factorial(bit_tiles) / (halved ? 2 : 1) >= least_slice_states) {
    return bit_axis;
  }
  if (halved) {
    return pair_group;
  }
  return spec.mirror.empty() && spec.classes[word_axis].size() < bit_tiles ? word_axis : bit_axis;
}

/// Past 16 cells, one fixed class would leave slices of gigabytes. The halving pair is fixed next.
void fix_further_classes(LayoutSpec& spec) {
  constexpr std::uint64_t most_blocks = 70'000;
  for (std::size_t next = axis_count; count_patterns(spec.free_class_sizes()) > most_blocks; ++next) {
    spec.fixed_classes.push_back(next);
  }
}

/// Reading across the short side keeps a move within few places, and a slice's readers near each other.
std::vector<Cell> reading_order(const Puzzle& puzzle) {
  std::vector<Cell> order = indices_below(puzzle.cells());
  const std::optional<Shape> shape = puzzle.shape();
  if (shape && shape->rows < shape->columns) {
    std::ranges::stable_sort(order, {}, [&](Cell cell) { return cell % shape->columns; });
  }
  return order;
}

/// The best first. A board's layout is tuned for its reflections: in a diagonal, or else in the blank's
/// column or row. Its other mirrors are left out.
std::vector<Symmetry> mirrors_to_try(const Puzzle& puzzle) {
  constexpr std::size_t most_mirrors = 32;
  std::vector<Symmetry> mirrors = find_mirrors(puzzle, most_mirrors);
  const std::optional<Shape> shape = puzzle.shape();
  if (!shape) {
    return mirrors;
  }
  const auto [rows, columns] = *shape;
  const Cell blank = puzzle.goal().blank();
  std::vector<Symmetry> reflections(4);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      reflections[0].push_back(column * columns + row);
      reflections[1].push_back((columns - 1 - column) * columns + (rows - 1 - row));
      reflections[2].push_back(row * columns + (2 * (blank % columns) + columns - column) % columns);
      reflections[3].push_back((2 * (blank / columns) + rows - row) % rows * columns + column);
    }
  }
  std::erase_if(reflections, [&](const Symmetry& each) { return std::ranges::count(mirrors, each) == 0; });
  return reflections;
}

}  // namespace

bool LayoutSpec::fixes(std::size_t tile_class) const {
  return std::ranges::find(fixed_classes, tile_class) != fixed_classes.end();
}

std::vector<std::size_t> LayoutSpec::fixed_class_sizes() const {
  return transformed(fixed_classes, [&](std::size_t tile_class) { return classes[tile_class].size(); });
}

std::vector<std::size_t> LayoutSpec::free_class_sizes() const {
  return transformed(indices_below(classes.size()), [&](std::size_t tile_class) {
    return fixes(tile_class) ? 0 : classes[tile_class].size();
  });
}

LayoutSpec choose_layout(const Puzzle& puzzle, const LayoutOptions& options) {
  require_searchable(puzzle);
  LayoutSpec spec;
  spec.cell_order = reading_order(puzzle);
  if (options.variant % 2 == 1) {
    std::ranges::reverse(spec.cell_order);
  }
  const std::vector<Tile> tiles = farthest_first(puzzle, spec.cell_order);
  if (puzzle.goal().has_alike_tiles()) {
    spec.classes = alike_classes(puzzle, tiles, options.variant);
    spec.fixed_classes = {alike_class_to_fix(spec.classes)};
    return spec;
  }

  const Spread spread = goal_spread(puzzle, options.variant);
  const bool halve = options.halve && puzzle.graph().is_bipartite();
  // A mirror must keep each fixed class in place. It does so for the pair, but not for single tiles.
  const bool may_mirror = options.mirror && (halve || puzzle.cells() <= max_cells);
  std::vector<Symmetry> mirrors = may_mirror ? mirrors_to_try(puzzle) : std::vector<Symmetry>();
  mirrors.emplace_back();  // The last resort, no mirror, fits any groups.
  for (const Symmetry& mirror : mirrors) {
    const std::vector<Tile> images = renamed_tiles(puzzle.goal(), mirror);
    const GroupSizes sizes = group_sizes(tiles.size(), halve, !mirror.empty());
    const bool pair_is_free = mirror.empty() && sizes[pair_group] > 0;
    const GroupSearch search(spread, sizes, images, tiles,
                             pair_is_free ? far_pair(puzzle, tiles, spread) : std::vector<Tile>());
    if (const std::optional<Groups>& groups = search.best()) {
      spec.classes = to_classes(*groups, spread, images);
      spec.mirror = mirror;
      break;
    }
  }
  spec.fixed_classes = {class_to_fix(spec)};
  fix_further_classes(spec);
  return spec;
}

std::string to_string(const LayoutSpec& spec) {
  std::string text;
  for (std::size_t index = 0; index < spec.classes.size(); ++index) {
    const std::vector<std::uint32_t> tiles = transformed(spec.classes[index], number);
    text += fmt::format(fmt::runtime(spec.fixes(index) ? "[{}]; " : "{}; "), fmt::join(tiles, ","));
  }
  const std::vector<Cell> cells = transformed(spec.cell_order, [](Cell cell) { return cell + 1; });
  return fmt::format("{}cells {}{}", text, fmt::join(cells, ","), spec.mirror.empty() ? "" : "; mirror");
}

}  // namespace tilecensus
