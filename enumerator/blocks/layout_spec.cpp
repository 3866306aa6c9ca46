// Chooses a layout. Tiles that lie near each other in the goal make a block's distances alike, so that more
// blocks are wholly empty or wholly full, and the rest compress better. So classes and pairs are compact.
#include "enumerator/blocks/layout_spec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <random>

#include "enumerator/blocks/block.hpp"

namespace tilecensus {
namespace {

// The tiles are dealt into groups: the three axes, the alike pair, and tiles that are classes by themselves.
constexpr std::size_t alike_group = axis_count;
constexpr std::size_t singles_group = axis_count + 1;
using Groups = std::array<std::vector<Tile>, singles_group + 1>;
using GroupSizes = std::array<std::size_t, singles_group + 1>;

/// By two tiles' numbers, the cost of having both in one class.
using Spread = std::vector<std::vector<std::size_t>>;

Spread goal_spread(const Puzzle& puzzle) {
  Spread spread(puzzle.cells(), std::vector<std::size_t>(puzzle.cells()));
  for (Cell first = 0; first < puzzle.cells(); ++first) {
    const auto distances = puzzle.graph().distances_from(first);
    for (Cell second = 0; second < puzzle.cells(); ++second) {
      const std::size_t cells_between = std::max<std::size_t>(distances[second].value_or(0), 1) - 1;
      spread[number(puzzle.goal()[first])][number(puzzle.goal()[second])] = cells_between;
    }
  }
  return spread;
}

Spread arbitrary_spread(const Puzzle& puzzle, unsigned variant) {
  // Noise on top of the true distances changes the classes without making them needlessly slow.
  Spread spread = goal_spread(puzzle);
  std::mt19937 random(variant);
  for (std::size_t first = 0; first < spread.size(); ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      spread[first][second] += random() % 4;
      spread[second][first] = spread[first][second];
    }
  }
  return spread;
}

/// The axes are as even as can be. A mirror needs the last two equal; otherwise the bits get the most.
GroupSizes group_sizes(std::size_t tiles, bool halve, bool mirror) {
  const std::size_t alike = halve && tiles >= 2 ? 2 : 0;
  const std::size_t on_axes = std::min(tiles - alike, axis_count * max_class_size);
  const std::size_t third = (on_axes + 1) / axis_count;
  GroupSizes sizes{on_axes - 2 * third, third, third, alike, tiles - alike - on_axes};
  if (!mirror && sizes[bit_axis] < sizes[word_axis]) {
    std::swap(sizes[bit_axis], sizes[word_axis]);
  }
  return sizes;
}

/// Branch and bound for the groups of least spread. With a mirror, the byte and word axes are each other's
/// images, member for member, and every other group is its own.
class Dealer {
 public:
  Dealer(const Spread& spread, GroupSizes sizes, std::vector<Tile> images)
      : spread_(spread), sizes_(sizes), images_(std::move(images)) {
    deal_from(1, 0);
  }

  /// Nothing if the mirror fits no groups of these sizes.
  [[nodiscard]] const std::optional<Groups>& best() const { return best_; }

 private:
  static constexpr std::size_t most_steps = 1'000'000;
  static constexpr GroupSizes image_groups{bit_axis, word_axis, byte_axis, alike_group, singles_group};

  void deal_from(std::uint32_t next, std::size_t cost) {  // NOLINT(misc-no-recursion): one level a tile
    if (cost >= best_cost_ || (best_ && ++steps_ > most_steps)) {
      return;
    }
    if (next == spread_.size()) {
      best_ = groups_;
      best_cost_ = cost;
      return;
    }
    const Tile tile{next};
    if (!images_.empty() && images_[next] < tile) {
      deal_from(next + 1, cost);  // It was dealt with its image.
      return;
    }
    // Ties go to the first deal found, which fixes the class farthest from a blank that starts last.
    for (const std::size_t group : {bit_axis, byte_axis, word_axis, singles_group, alike_group}) {
      const std::size_t image_group = image_groups[group];
      const bool has_image = !images_.empty() && images_[next] != tile;
      if (!images_.empty() && !has_image && image_group != group) {
        continue;
      }
      const std::size_t added = add(tile, group) + (has_image ? add(images_[next], image_group) : 0);
      if (groups_[group].size() <= sizes_[group]) {
        deal_from(next + 1, cost + added);
      }
      groups_[group].pop_back();
      if (has_image) {
        groups_[image_group].pop_back();
      }
    }
  }

  std::size_t add(Tile tile, std::size_t group) {
    std::size_t cost = 0;
    for (const Tile other : groups_[group]) {
      cost += spread_[number(tile)][number(other)];
    }
    groups_[group].push_back(tile);
    return group == singles_group ? 0 : cost;
  }

  const Spread& spread_;
  GroupSizes sizes_;
  std::vector<Tile> images_;
  Groups groups_;
  std::optional<Groups> best_;
  std::size_t best_cost_ = std::numeric_limits<std::size_t>::max();
  std::size_t steps_ = 0;
};

/// Orders a class of four so that its pairs are compact. With `images`, pairs must mirror to pairs.
std::vector<Tile> paired(const std::vector<Tile>& tiles, const Spread& spread,
                         const std::vector<Tile>& images) {
  if (tiles.size() < max_class_size) {
    return tiles;
  }
  std::vector<Tile> best;
  std::size_t best_cost = std::numeric_limits<std::size_t>::max();
  for (std::size_t partner = 1; partner < max_class_size; ++partner) {
    std::vector<Tile> order = tiles;
    std::swap(order[1], order[partner]);
    const auto in_first_pair = [&](Tile tile) { return tile == order[0] || tile == order[1]; };
    const bool pairs_mirror =
        images.empty() || in_first_pair(images[number(order[0])]) == in_first_pair(images[number(order[1])]);
    const std::size_t cost =
        spread[number(order[0])][number(order[1])] + spread[number(order[2])][number(order[3])];
    if (pairs_mirror && cost < best_cost) {
      best = order;
      best_cost = cost;
    }
  }
  return best;
}

std::vector<std::vector<Tile>> to_classes(const Groups& groups, const Spread& spread,
                                          const std::vector<Tile>& images) {
  std::vector<std::vector<Tile>> classes{paired(groups[bit_axis], spread, images),
                                         paired(groups[byte_axis], spread, {}),
                                         paired(groups[word_axis], spread, {})};
  for (std::size_t member = 0; !images.empty() && member < classes[byte_axis].size(); ++member) {
    classes[word_axis][member] = images[number(classes[byte_axis][member])];
  }
  if (!groups[alike_group].empty()) {
    classes.push_back(groups[alike_group]);
  }
  for (const Tile tile : groups[singles_group]) {
    classes.push_back({tile});
  }
  return classes;
}

/// The reflections of a board that pass through the goal's blank, where they are mirrors of the puzzle.
std::vector<std::vector<Cell>> mirrors_of(const Puzzle& puzzle) {
  const auto [rows, columns] = puzzle.shape().value_or(Shape{1, puzzle.cells()});
  const std::size_t blank_row = puzzle.goal().blank() / columns;
  const std::size_t blank_column = puzzle.goal().blank() % columns;
  std::vector<std::vector<Cell>> mirrors(4);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      mirrors[0].push_back(column * columns + row);
      mirrors[1].push_back((columns - 1 - column) * columns + (rows - 1 - row));
      mirrors[2].push_back(row * columns + (2 * blank_column + columns - column) % columns);
      mirrors[3].push_back((2 * blank_row + rows - row) % rows * columns + column);
    }
  }
  std::erase_if(mirrors, [&](const std::vector<Cell>& mirror) {
    return !is_mirror_of(puzzle, mirror) || std::ranges::is_sorted(mirror);
  });
  return mirrors;
}

/// Reading across the short side keeps a move within few places, and a slice's readers near each other.
std::vector<Cell> reading_order(const Puzzle& puzzle) {
  std::vector<Cell> order(puzzle.cells());
  std::iota(order.begin(), order.end(), 0);
  const std::optional<Shape> shape = puzzle.shape();
  if (shape && shape->rows < shape->columns) {
    std::ranges::stable_sort(order, {}, [&](Cell cell) { return cell % shape->columns; });
  }
  return order;
}

}  // namespace

bool is_mirror_of(const Puzzle& puzzle, const std::vector<Cell>& mirror) {
  const auto on_board = [&](Cell cell) { return cell < puzzle.cells(); };
  if (mirror.size() != puzzle.cells() || !std::ranges::all_of(mirror, on_board)) {
    return false;
  }
  for (Cell cell = 0; cell < puzzle.cells(); ++cell) {
    const std::span<const Move> images = puzzle.moves(mirror[cell]);
    for (Move move : puzzle.moves(cell)) {
      std::ranges::transform(move, move.begin(), [&](Cell step) { return mirror[step]; });
      if (mirror[mirror[cell]] != cell || std::ranges::find(images, move) == images.end()) {
        return false;
      }
    }
  }
  return mirror[puzzle.goal().blank()] == puzzle.goal().blank();
}

std::vector<Tile> mirrored_tiles(const Puzzle& puzzle, const std::vector<Cell>& mirror) {
  std::vector<Tile> images(mirror.size());
  for (Cell cell = 0; cell < mirror.size(); ++cell) {
    images[number(puzzle.goal()[cell])] = puzzle.goal()[mirror[cell]];
  }
  return images;
}

LayoutSpec choose_layout(const Puzzle& puzzle, const LayoutWishes& wishes) {
  const Spread spread = wishes.variant == 0 ? goal_spread(puzzle) : arbitrary_spread(puzzle, wishes.variant);
  const bool halve = wishes.halve && puzzle.graph().is_bipartite();
  // With the bit axis fixed, the bits of a byte mean the same throughout a slice, which the codec exploits.
  LayoutSpec spec{.cell_order = reading_order(puzzle), .classes = {}, .fixed_class = bit_axis, .mirror = {}};
  if (wishes.variant % 2 == 1) {
    std::ranges::reverse(spec.cell_order);
  }

  std::vector<std::vector<Cell>> mirrors = wishes.mirror ? mirrors_of(puzzle) : decltype(mirrors){};
  mirrors.emplace_back();  // The last resort, no mirror, fits any groups.
  for (const std::vector<Cell>& mirror : mirrors) {
    const std::vector<Tile> images = mirrored_tiles(puzzle, mirror);
    const Dealer dealer(spread, group_sizes(puzzle.cells() - 1, halve, !mirror.empty()), images);
    if (const std::optional<Groups>& groups = dealer.best()) {
      spec.classes = to_classes(*groups, spread, images);
      spec.mirror = mirror;
      break;
    }
  }
  return spec;
}

std::string to_string(const LayoutSpec& spec) {
  std::string text;
  for (std::size_t index = 0; index < spec.classes.size(); ++index) {
    std::string tiles;
    for (const Tile tile : spec.classes[index]) {
      tiles += fmt::format("{}{}", tiles.empty() ? "" : ",", number(tile));
    }
    text += index == 0 ? "" : "; ";
    text += index == spec.fixed_class ? "[" + tiles + "]" : tiles;
  }
  return spec.mirror.empty() ? text : text + "; mirror";
}

}  // namespace tilecensus
