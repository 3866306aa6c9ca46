// Gives each position an address: (slice, block, bit).
//
// A segment fixes the cells of one class. A slice fixes the blank's cell too, and in a large puzzle those of
// further classes. A block then fixes the class on each remaining (free) cell, and its bits are the orderings
// of the three classes on the axes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "enumerator/layout/block.hpp"
#include "enumerator/layout/layout_spec.hpp"
#include "enumerator/layout/patterns.hpp"
#include "enumerator/layout/slice_numbers.hpp"

namespace tilecensus {

struct Address {
  SliceId slice{};
  BlockId block{};
  BitId bit{};

  bool operator==(const Address&) const = default;
};

/// What a symmetry of the goal makes of a layout's parts. An image is as far from the goal as its original.
struct LayoutSymmetry {
  [[nodiscard]] SliceKey image(const SliceKey& key) const;
  [[nodiscard]] Position image(const Position& position) const;

  Symmetry cells;
  std::vector<Place> places;
  std::vector<Tile> tiles;  ///< by tile number
  std::vector<std::size_t> classes;
};

/// A slice, and a symmetry that leads to it.
struct SliceImage {
  SliceId slice{};
  SymmetryId symmetry = SymmetryId::identity;
};

class Layout {
 public:
  /// Throws InputError if the spec is not sound for this puzzle.
  Layout(Puzzle puzzle, LayoutSpec spec);

  [[nodiscard]] const Puzzle& puzzle() const { return puzzle_; }
  [[nodiscard]] const LayoutSpec& spec() const { return spec_; }
  [[nodiscard]] const BlockShape& shape() const { return shape_; }
  [[nodiscard]] const Patterns& patterns() const { return patterns_; }

  [[nodiscard]] std::size_t slices() const { return numbers_.slices(); }
  [[nodiscard]] std::size_t slices_per_segment() const { return slices() / numbers_.segments(); }
  [[nodiscard]] std::size_t blocks_per_slice() const { return patterns_.size(); }
  [[nodiscard]] std::uint64_t states_per_slice() const { return blocks_per_slice() * shape_.states(); }

  /// Not for the blank.
  [[nodiscard]] std::size_t class_of(Tile tile) const { return membership_[number(tile)].tile_class; }
  /// The class of the two tiles whose order a halved layout leaves to parity.
  [[nodiscard]] std::optional<std::size_t> halving_pair() const { return halving_pair_; }

  [[nodiscard]] Place place_of(Cell cell) const { return place_of_[cell]; }
  [[nodiscard]] Cell cell_at(Place place) const { return spec_.cell_order[place]; }
  [[nodiscard]] SliceKey key(SliceId slice) const { return numbers_.key(slice); }
  [[nodiscard]] SliceId slice(const SliceKey& key) const { return numbers_.slice(key); }
  [[nodiscard]] Cell blank_cell(SliceId slice) const { return cell_at(key(slice).blank); }
  [[nodiscard]] PlaceSet free_places(const SliceKey& key) const;

  /// In a halved layout, two positions that differ only in the halving pair have one address.
  [[nodiscard]] Address address(const Position& position) const;
  /// In a halved layout, the one of those two that has the goal's parity. The bit must be in a used lane.
  [[nodiscard]] Position position(Address address) const;

  /// The size of the group, which is 1 without symmetry.
  [[nodiscard]] std::size_t symmetries() const { return symmetries_.size(); }
  [[nodiscard]] const LayoutSymmetry& symmetry(SymmetryId id) const { return symmetries_[index_of(id)]; }
  /// Each image of a slice once, beginning with itself.
  [[nodiscard]] std::vector<SliceImage> images(SliceId original) const;
  /// The lowest of a slice's images, which is stored for them all.
  [[nodiscard]] SliceImage stored(const SliceKey& original) const;
  [[nodiscard]] bool is_stored(SliceId slice) const { return stored(key(slice)).slice == slice; }

  /// Whether a cell is an odd number of steps from the goal's blank.
  [[nodiscard]] bool is_odd(Cell cell) const { return odd_[cell]; }

 private:
  struct Membership {
    std::size_t tile_class = 0;
    std::uint8_t member = 0;
  };

  void learn_class(std::size_t tile_class);
  void learn_wide_class();
  void learn_symmetry(const Symmetry& cells);

  Puzzle puzzle_;
  LayoutSpec spec_;
  Patterns patterns_;
  SliceNumbers numbers_;
  BlockShape shape_;
  std::vector<Place> place_of_;
  std::vector<Membership> membership_;  ///< by tile number
  std::vector<LayoutSymmetry> symmetries_;
  std::vector<bool> odd_;
  std::optional<std::size_t> halving_pair_;  ///< its class
  std::vector<Tile> wide_tiles_;             ///< one of each group of the wide class
  std::optional<Patterns> wide_orderings_;
};

}  // namespace tilecensus
