#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "enumerator/layout/layout.hpp"
#include "enumerator/puzzle/lists.hpp"

namespace tilecensus {

/// Layout::position for many bits of one block. They differ only in the order of the axes' tiles, so a few
/// exchanges lead from one position to the next, and so too for its images.
class BlockPositions {
 public:
  explicit BlockPositions(const Layout& layout) : layout_(layout), position_(layout.puzzle().goal()) {
    // A bit stands for the same orders in every block.
    for (std::size_t axis = 0; axis < axis_count; ++axis) {
      for (std::size_t plane = 0; plane < layout.shape().planes(); ++plane) {
        for (std::size_t lane = 0; lane < layout.shape().lanes(axis); ++lane) {
          take_position({.bit = static_cast<BitId>(plane * plane_bits + (lane << (3 * axis)))});
          axes_[axis].orders[plane][lane] = axes_[axis].tiles;
        }
      }
    }
  }

  /// `images` are those of the slice, beginning with itself.
  void enter(std::span<const SliceImage> images, BlockId block) {
    block_ = {images.front().slice, block, BitId{0}};
    take_position(block_);
    images_ = transformed(images.subspan(1), [&](SliceImage image) {
      const LayoutSymmetry& symmetry = layout_.symmetry(image.symmetry);
      return Image{&symmetry, symmetry.image(position_)};
    });
  }

  void move_to(BitId bit) {
    if (layout_.shape().is_wide()) {
      position_ = layout_.position({block_.slice, block_.block, bit});
      return;
    }
    const std::size_t plane = index_of(bit) / plane_bits;
    std::size_t lanes = index_of(bit);
    std::size_t exchanges = 0;
    for (Axis& axis : axes_) {
      const TileOrder wanted = axis.orders[plane][lanes % lanes_per_plane];
      if (std::bit_cast<std::uint32_t>(wanted) != std::bit_cast<std::uint32_t>(axis.tiles)) {
        exchanges += reorder(axis, wanted);
      }
      lanes /= lanes_per_plane;
    }
    if (layout_.halving_pair() && exchanges % 2 == 1) {
      exchange(pair_cells_[0], pair_cells_[1]);
    }
  }

  /// In one of the slice's images, of which 0 is the slice itself.
  [[nodiscard]] const Position& position(std::size_t image) const {
    return image == 0 ? position_ : images_[image - 1].position;
  }

 private:
  /// The numbers of an axis's tiles, in reading order.
  using TileOrder = std::array<std::uint8_t, max_class_size>;

  struct Axis {
    /// By the block's plane and the lane on this axis.
    std::array<std::array<TileOrder, lanes_per_plane>, max_block_planes> orders{};
    std::array<Cell, max_class_size> cells{};
    TileOrder tiles{};  ///< on those cells now
  };

  struct Image {
    const LayoutSymmetry* symmetry;
    Position position;
  };

  void take_position(Address address) {
    position_ = layout_.position(address);
    std::array<std::size_t, axis_count> next_slot{};
    for (Place place = 0; place < position_.cells(); ++place) {
      const Cell cell = layout_.cell_at(place);
      if (cell == position_.blank()) {
        continue;
      }
      if (const std::size_t tile_class = layout_.class_of(position_[cell]); tile_class < axis_count) {
        const std::size_t slot = next_slot[tile_class]++;
        axes_[tile_class].cells[slot] = cell;
        axes_[tile_class].tiles[slot] = static_cast<std::uint8_t>(position_[cell]);
      } else if (tile_class == layout_.halving_pair()) {
        pair_cells_ = {pair_cells_[1], cell};
      }
    }
  }

  /// Returns the number of exchanges.
  std::size_t reorder(Axis& axis, TileOrder wanted) {
    std::size_t exchanges = 0;
    for (std::size_t slot = 0; slot + 1 < max_class_size; ++slot) {
      std::size_t source = slot;
      while (axis.tiles[source] != wanted[slot]) {
        ++source;
      }
      if (source != slot) {
        std::swap(axis.tiles[slot], axis.tiles[source]);
        exchange(axis.cells[slot], axis.cells[source]);
        ++exchanges;
      }
    }
    return exchanges;
  }

  void exchange(Cell first, Cell second) {
    position_.exchange(first, second);
    for (auto& [symmetry, position] : images_) {
      position.exchange(symmetry->cells[first], symmetry->cells[second]);
    }
  }

  const Layout& layout_;
  std::array<Axis, axis_count> axes_;
  std::array<Cell, 2> pair_cells_{};  ///< of the halving pair
  Address block_;
  Position position_;
  std::vector<Image> images_;
};

}  // namespace tilecensus
