#include "enumerator/layout/layout.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "enumerator/layout/alike_classes.hpp"
#include "enumerator/puzzle/lists.hpp"
#include "enumerator/puzzle/symmetries.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

void require_of_layout(bool holds, const char* fault) {
  if (!holds) {
    throw InputError(std::string("the layout does not fit the puzzle: ") + fault);
  }
}

/// With alike tiles, those of a class stand together, and none of them is in another class.
void require_whole_groups(const Position& goal, const std::vector<Tile>& members, bool may_differ) {
  for (auto first = members.begin(); first != members.end();) {
    const auto end = std::find_if(first, members.end(), [&](Tile tile) { return tile != *first; });
    require_of_layout(end - first == std::ranges::count(goal.tiles(), *first), "it parts alike tiles");
    require_of_layout(may_differ || end == members.end(), "a class off the axes has tiles that differ");
    first = end;
  }
}

void require_sound_fixed_classes(const LayoutSpec& spec) {
  const std::vector<std::size_t>& fixed = spec.fixed_classes;
  require_of_layout(!fixed.empty() && fixed.size() <= max_fixed_classes, "it must fix one to three classes");
  for (std::size_t index = 0; index < fixed.size(); ++index) {
    require_of_layout(fixed[index] < spec.classes.size(), "a fixed class does not exist");
    require_of_layout(std::ranges::count(fixed, fixed[index]) == 1, "it fixes a class twice");
    require_of_layout(index == 0 || fixed[index] >= axis_count, "only the first fixed class may be an axis");
  }
}

/// The number of free cells of each class, once the spec's classes are known to be sound.
std::vector<std::size_t> checked_free_class_sizes(const Puzzle& puzzle, const LayoutSpec& spec) {
  const Position& goal = puzzle.goal();
  require_of_layout(ascending(spec.cell_order) == indices_below(puzzle.cells()),
                    "it must read each cell once");
  require_of_layout(spec.classes.size() >= axis_count, "it needs three axes");
  require_of_layout(spec.classes.size() <= max_cells, "it has too many classes");
  require_sound_fixed_classes(spec);
  std::vector<Tile> tiles{Tile::blank};
  std::size_t halving_pairs = 0;
  for (std::size_t tile_class = 0; tile_class < spec.classes.size(); ++tile_class) {
    const std::vector<Tile>& members = spec.classes[tile_class];
    const bool is_axis = tile_class < axis_count;
    require_of_layout(!is_axis || members.size() <= max_class_size, "an axis has more than four tiles");
    if (goal.has_alike_tiles()) {
      require_whole_groups(goal, members, is_axis || tile_class == wide_class);
    } else if (!is_axis) {
      require_of_layout(members.size() == 1 || members.size() == 2, "a class off the axes has 1 or 2 tiles");
      halving_pairs += members.size() - 1;
    }
    tiles.insert(tiles.end(), members.begin(), members.end());
  }
  require_of_layout(std::ranges::is_permutation(tiles, goal.tiles()), "it must hold each tile once");
  require_of_layout(halving_pairs <= (puzzle.graph().is_bipartite() ? 1 : 0),
                    "only a bipartite graph allows a halving pair, and only one");
  std::vector<std::size_t> sizes = spec.free_class_sizes();
  require_of_layout(count_patterns(sizes) <= most_patterns, "a slice has too many blocks");
  return sizes;
}

bool have_opposite_parity(const Position& position, const Position& other) {
  bool odd = false;
  for (Cell cell = 0; cell < position.cells(); ++cell) {
    for (Cell later = cell + 1; later < position.cells(); ++later) {
      odd = odd != ((position[later] < position[cell]) != (other[later] < other[cell]));
    }
  }
  return odd;
}

}  // namespace

Layout::Layout(Puzzle puzzle, LayoutSpec spec)
    : puzzle_(std::move(puzzle)),
      spec_(std::move(spec)),
      patterns_(checked_free_class_sizes(puzzle_, spec_)),
      numbers_(puzzle_.cells(), spec_.fixed_class_sizes()),
      place_of_(puzzle_.cells()),
      membership_(number(std::ranges::max(puzzle_.goal().tiles())) + 1) {
  for (Place place = 0; place < puzzle_.cells(); ++place) {
    place_of_[cell_at(place)] = place;
  }
  for (std::size_t tile_class = 0; tile_class < spec_.classes.size(); ++tile_class) {
    learn_class(tile_class);
  }
  for (const auto& distance : puzzle_.graph().distances_from(puzzle_.goal().blank())) {
    odd_.push_back(distance.value_or(0) % 2 == 1);
  }
  std::vector<Symmetry> group{indices_below(puzzle_.cells())};
  group.insert(group.end(), spec_.symmetries.begin(), spec_.symmetries.end());
  require_of_layout(group.size() == 1 || (group.size() <= max_symmetries && is_group_of_goal(puzzle_, group)),
                    "its symmetries are not a group of the goal's");
  symmetries_.push_back({group.front(), group.front(), renamed_tiles(puzzle_.goal(), group.front()),
                         indices_below(spec_.classes.size())});
  for (const Symmetry& cells : spec_.symmetries) {
    learn_symmetry(cells);
  }
}

void Layout::learn_class(std::size_t tile_class) {
  const std::vector<Tile>& tiles = spec_.classes[tile_class];
  if (tile_class == wide_class && puzzle_.goal().has_alike_tiles() && !tiles.empty() &&
      tiles.front() != tiles.back()) {
    learn_wide_class();
    return;
  }
  Quartet members = identity_quartet;
  for (std::size_t index = 0; index < std::min(tiles.size(), members.size()); ++index) {
    members[index] = static_cast<std::uint8_t>(index_in(tiles, tiles[index]));
    membership_[number(tiles[index])] = {tile_class, members[index]};
  }
  if (tile_class < axis_count) {
    shape_.axes[tile_class] = AxisClass(tiles.size(), members);
    require_of_layout(shape_.lanes(tile_class) <= lanes_per_plane, "an axis has too many orderings");
  } else if (tiles.size() == 2 && tiles[0] != tiles[1]) {
    halving_pair_ = tile_class;
  }
}

void Layout::learn_wide_class() {
  const std::vector<Tile>& tiles = spec_.classes[wide_class];
  std::ranges::unique_copy(tiles, std::back_inserter(wide_tiles_));
  for (const Tile tile : wide_tiles_) {
    membership_[number(tile)] = {wide_class, static_cast<std::uint8_t>(shape_.wide_groups.size())};
    shape_.wide_groups.push_back(std::ranges::count(tiles, tile));
  }
  const auto is_empty = [](const AxisClass& axis) { return axis.size == 0; };
  require_of_layout(std::ranges::all_of(shape_.axes, is_empty), "a class off the axes has tiles that differ");
  shape_.wide_orderings = count_patterns(shape_.wide_groups);
  require_of_layout(shape_.wide_orderings <= plane_bits, "the wide class has too many orderings");
  require_of_layout(!spec_.fixes(wide_class), "the wide class is fixed");
  require_of_layout(allows_wide_class(puzzle_), "a move is too long for a wide class");
  wide_orderings_.emplace(shape_.wide_groups);
}

void Layout::learn_symmetry(const Symmetry& cells) {
  LayoutSymmetry& symmetry = symmetries_.emplace_back();
  symmetry.cells = cells;
  symmetry.places = transformed(spec_.cell_order, [&](Cell cell) { return place_of(cells[cell]); });
  symmetry.tiles = renamed_tiles(puzzle_.goal(), cells);
  const auto image_of = [&](Tile tile) { return membership_[number(symmetry.tiles[number(tile)])]; };

  AxisRenaming& renaming = shape_.renamings.emplace_back();
  const std::vector<Tile>& byte_tiles = spec_.classes[byte_axis];
  renaming.exchanges_axes = !byte_tiles.empty() && image_of(byte_tiles.front()).tile_class == word_axis;
  for (std::size_t tile_class = 0; tile_class < spec_.classes.size(); ++tile_class) {
    const std::vector<Tile>& tiles = spec_.classes[tile_class];
    const bool is_axis = tile_class < axis_count;
    const std::size_t image =
        is_axis ? image_axis(tile_class, renaming.exchanges_axes) : image_of(tiles.front()).tile_class;
    symmetry.classes.push_back(image);
    require_of_layout(image == tile_class || !spec_.fixes(tile_class), "a symmetry moves a fixed class");
    for (std::size_t member = 0; member < tiles.size(); ++member) {
      require_of_layout(image_of(tiles[member]).tile_class == image, "a symmetry splits a class");
      if (is_axis) {
        renaming.members[tile_class][member] = image_of(tiles[member]).member;
      }
    }
    require_of_layout(
        tiles.size() < max_class_size || image_of(tiles[0]).member / 2 == image_of(tiles[1]).member / 2,
        "a symmetry splits a pair");
  }
}

PlaceSet Layout::free_places(const SliceKey& key) const {
  const PlaceSet all = (PlaceSet{1} << puzzle_.cells()) - 1;
  return all & ~(key.fixed[0] | key.fixed[1] | key.fixed[2] | PlaceSet{1} << key.blank);
}

Address Layout::address(const Position& position) const {
  SliceKey key{.blank = place_of(position.blank())};
  Pattern pattern{};
  std::size_t free_index = 0;
  std::array<Quartet, axis_count> orderings{identity_quartet, identity_quartet, identity_quartet};
  Pattern wide_ordering{};
  std::array<std::size_t, wide_class + 1> next_slot{};
  for (Place place = 0; place < position.cells(); ++place) {
    if (place == key.blank) {
      continue;
    }
    const auto [tile_class, member] = membership_[number(position[cell_at(place)])];
    if (const std::size_t fixed = index_in(spec_.fixed_classes, tile_class);
        fixed < spec_.fixed_classes.size()) {
      key.fixed[fixed] |= PlaceSet{1} << place;
    } else {
      pattern[free_index++] = static_cast<std::uint8_t>(tile_class);
    }
    if (tile_class < axis_count) {
      orderings[tile_class][next_slot[tile_class]++] = member;
    } else if (tile_class == wide_class) {
      wide_ordering[next_slot[tile_class]++] = member;
    }
  }
  std::size_t bit = wide_orderings_ ? index_of(wide_orderings_->block_of(wide_ordering)) : 0;
  for (std::size_t axis = 0; axis < axis_count; ++axis) {
    const std::size_t ordering = shape_.axes[axis].number_of(orderings[axis]);
    bit += ordering / lanes_per_plane * shape_.plane_stride(axis) * plane_bits;
    bit += ordering % lanes_per_plane << (3 * axis);
  }
  return {slice(key), patterns_.block_of(pattern), static_cast<BitId>(bit)};
}

Position Layout::position(Address address) const {
  std::array<Quartet, axis_count> orderings{};
  for (std::size_t axis = 0; axis < axis_count && !wide_orderings_; ++axis) {
    const std::size_t plane = shape_.plane_along(axis, index_of(address.bit) / plane_bits);
    const std::size_t lane = (index_of(address.bit) >> (3 * axis)) % lanes_per_plane;
    orderings[axis] = shape_.axes[axis].ordering(plane, lane);
  }

  const SliceKey slice_key = key(address.slice);
  std::vector<std::uint32_t> numbers(puzzle_.cells());
  std::vector<std::size_t> next_slot(spec_.classes.size());
  std::vector<Cell> pair_cells;
  std::size_t free_index = 0;
  for (Place place = 0; place < puzzle_.cells(); ++place) {
    if (place == slice_key.blank) {
      continue;
    }
    const auto* const fixed =
        std::ranges::find_if(slice_key.fixed, [&](PlaceSet set) { return (set >> place & 1U) != 0; });
    const std::size_t tile_class = fixed == slice_key.fixed.end()
                                       ? patterns_[address.block][free_index++]
                                       : spec_.fixed_classes[fixed - slice_key.fixed.begin()];
    const std::size_t slot = next_slot[tile_class]++;
    if (tile_class == wide_class && wide_orderings_) {
      const Pattern& ordering = (*wide_orderings_)[static_cast<BlockId>(address.bit)];
      numbers[cell_at(place)] = number(wide_tiles_[ordering[slot]]);
      continue;
    }
    const std::size_t member = tile_class < axis_count ? orderings[tile_class][slot] : slot;
    numbers[cell_at(place)] = number(spec_.classes[tile_class][member]);
    if (tile_class == halving_pair_) {
      pair_cells.push_back(cell_at(place));
    }
  }
  Position position(numbers, puzzle_.goal().has_alike_tiles() ? Tiles::alike : Tiles::distinct);
  // On a bipartite graph each step is one transposition, and changes the blank's colour.
  if (halving_pair_ && have_opposite_parity(position, puzzle_.goal()) != is_odd(position.blank())) {
    position.exchange(pair_cells[0], pair_cells[1]);
  }
  return position;
}

std::vector<SliceImage> Layout::images(SliceId original) const {
  const SliceKey original_key = key(original);
  std::vector<SliceImage> found{{original}};
  for (std::size_t index = 1; index < symmetries(); ++index) {
    const SliceId image = slice(symmetries_[index].image(original_key));
    if (std::ranges::find(found, image, &SliceImage::slice) == found.end()) {
      found.push_back({image, static_cast<SymmetryId>(index)});
    }
  }
  return found;
}

SliceImage Layout::stored(const SliceKey& original) const {
  SliceImage lowest{slice(original)};
  for (std::size_t index = 1; index < symmetries(); ++index) {
    if (const SliceId image = slice(symmetries_[index].image(original)); image < lowest.slice) {
      lowest = {image, static_cast<SymmetryId>(index)};
    }
  }
  return lowest;
}

SliceKey LayoutSymmetry::image(const SliceKey& key) const {
  SliceKey moved{.blank = places[key.blank]};
  for (std::size_t index = 0; index < max_fixed_classes; ++index) {
    for_each_bit(key.fixed[index], [&](Place place) { moved.fixed[index] |= PlaceSet{1} << places[place]; });
  }
  return moved;
}

Position LayoutSymmetry::image(const Position& position) const {
  std::vector<std::uint32_t> numbers(cells.size());
  for (Cell cell = 0; cell < cells.size(); ++cell) {
    numbers[cells[cell]] = number(tiles[number(position[cell])]);
  }
  return {numbers, Tiles::alike};
}

}  // namespace tilecensus
