#include "enumerator/layout/layout_spec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "enumerator/layout/alike_classes.hpp"
#include "enumerator/layout/block.hpp"
#include "enumerator/layout/class_search.hpp"
#include "enumerator/layout/patterns.hpp"
#include "enumerator/puzzle/lists.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

/// The tiles by how far their goal cells lie from the blank's, farthest first, then in reading order.
std::vector<Tile> farthest_first(const Puzzle& puzzle, std::vector<Cell> cells) {
  const auto distances = puzzle.graph().distances_from(puzzle.goal().blank());
  std::ranges::stable_sort(cells, std::greater(), [&](Cell cell) { return distances[cell]; });
  cells.pop_back();  // the blank's own
  return transformed(cells, [&](Cell cell) { return puzzle.goal()[cell]; });
}

/// The bit axis, where that leaves large slices: then a byte's bits mean the same throughout a slice. Small
/// slices lose more to their Huffman tables and their bookkeeping, so there a smaller class is fixed.
std::size_t class_to_fix(const LayoutSpec& spec) {
  constexpr std::uint64_t least_slice_states = 1 << 23;
  constexpr std::size_t pair_class = axis_count;
  const bool halved = spec.classes.size() > pair_class && spec.classes[pair_class].size() == 2;
  const std::size_t bit_tiles = spec.classes[bit_axis].size();
  const std::size_t free_cells = spec.cell_order.size() - 1 - bit_tiles;
  if (factorial(free_cells) * factorial(bit_tiles) / (halved ? 2 : 1) >= least_slice_states) {
    return bit_axis;
  }
  if (halved) {
    return pair_class;
  }
  return spec.symmetries.empty() && spec.classes[word_axis].size() < bit_tiles ? word_axis : bit_axis;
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

  choose_classes(puzzle, tiles, options, spec);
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
  text += fmt::format("cells {}", fmt::join(cells, ","));
  if (!spec.symmetries.empty()) {
    text +=
        spec.symmetries.size() == 1 ? "; mirror" : fmt::format("; {} symmetries", spec.symmetries.size() + 1);
  }
  return text;
}

}  // namespace tilecensus
