#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "enumerator/layout/layout.hpp"
#include "enumerator/puzzle/lists.hpp"
#include "tilecensus/distances.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {

/// rank() of the positions of a block and of its images, without making a Position of each.
///
/// A position's *listing* has its tiles class by class, each class in reading order, four bits to a tile. A
/// bit stands for the same listing in every block, except that the halving pair may be exchanged. So the bit
/// gives the listing, and the block says where in it each cell's tile is.
class BlockRanks {
 public:
  explicit BlockRanks(const Layout& layout)
      : layout_(layout), blocks_(layout.slices()), listings_(layout.shape().planes() * plane_bits) {
    const std::vector<Tile> tiles = ascending(layout.puzzle().goal().tiles());
    for (std::size_t index = 0; index < cells_; ++index) {
      if (index == 0 || tiles[index] != tiles[index - 1]) {
        tile_kinds_.push_back(tiles[index]);
      }
      all_lower_ += ones_above << (4 * (tile_kinds_.size() - 1));
    }
    for (Cell cell = 0; cell < cells_; ++cell) {
      weights_[cell] = factorial(cells_ - 1 - cell);
    }
  }

  void enter_slice(SliceId slice) {
    slice_ = slice;
    blocks_[index_of(slice)].resize(layout_.blocks_per_slice());
    images_ = transformed(layout_.images(slice), [&](SliceImage of_slice) {
      Image image{&layout_.symmetry(of_slice.symmetry)};
      for (std::size_t kind = 0; kind < tile_kinds_.size(); ++kind) {
        const Tile renamed = image.symmetry->tiles[number(tile_kinds_[kind])];
        image.kind_shifts[kind] = static_cast<std::uint8_t>(4 * index_in(tile_kinds_, renamed));
      }
      return image;
    });
  }

  void enter_block(BlockId block) {
    block_ = block;
    Block& known = blocks_[index_of(slice_)][index_of(block)];
    known = known.slots == 0 ? learn_block() : known;
    pair_exchange_ = known.pair_exchange;
    for (Image& image : images_) {
      const Cell* const cells = image.symmetry->cells.data();
      for (Cell cell = 0, end = cells_; cell < end; ++cell) {
        image.shifts[cells[cell]] = static_cast<std::uint8_t>((known.slots >> (4 * cell)) % 16 * 4);
      }
    }
  }

  /// Calls `visit` with the rank of the bit's position in each image.
  void for_each_rank(BitId bit, const auto& visit) {
    std::uint64_t& listing = listings_[index_of(bit)];
    if (listing == 0) {
      listing = listing_of(layout_.position({slice_, block_, bit}),
                           blocks_[index_of(slice_)][index_of(block_)].slots) ^
                pair_exchange_;
    }
    for (const Image& image : images_) {
      visit(tile_kinds_.size() < cells_ ? rank_in<Tiles::alike>(image, listing ^ pair_exchange_)
                                        : rank_in<Tiles::distinct>(image, listing ^ pair_exchange_));
    }
  }

 private:
  static constexpr std::uint64_t ones_above = 0x1111'1111'1111'1110;

  struct Block {
    std::uint64_t slots = 0;          ///< four bits for each cell: where a listing has its tile
    std::uint64_t pair_exchange = 0;  ///< turns the listings of the first block into this one's
  };

  struct Image {
    const LayoutSymmetry* symmetry;
    std::array<std::uint8_t, max_array_cells> shifts{};       ///< by cell: four times its slot
    std::array<std::uint8_t, max_array_cells> kind_shifts{};  ///< by kind: four times the kind it becomes
  };

  Block learn_block() {
    const Position first = layout_.position({slice_, block_, BitId{0}});
    std::array<std::size_t, max_array_cells> keys{};
    for (Cell cell = 0; cell < cells_; ++cell) {
      const std::size_t tile_class = cell == first.blank() ? 0 : 1 + layout_.class_of(first[cell]);
      keys[cell] = tile_class * cells_ + layout_.place_of(cell);
    }
    std::uint64_t slots = 0;
    for (Cell cell = 0; cell < cells_; ++cell) {
      const std::uint64_t slot = std::ranges::count_if(std::span(keys).first(cells_),
                                                       [&](std::size_t key) { return key < keys[cell]; });
      slots |= slot << (4 * cell);
    }
    const std::uint64_t listing = listing_of(first, slots);
    listings_[0] = listings_[0] == 0 ? listing : listings_[0];
    return {slots, listing ^ listings_[0]};
  }

  [[nodiscard]] std::uint64_t listing_of(const Position& position, std::uint64_t slots) const {
    std::uint64_t listing = 0;
    for (Cell cell = 0; cell < cells_; ++cell, slots /= 16) {
      listing |= std::uint64_t{index_in(tile_kinds_, position[cell])} << (slots % 16 * 4);
    }
    return listing;
  }

  /// The sum of rank.cpp. For each kind, four bits of `lower` count the lower tiles that are still to come.
  template <Tiles tiles>
  [[nodiscard]] std::uint64_t rank_in(const Image& image, std::uint64_t listing) const {
    std::uint64_t lower = all_lower_;
    std::uint64_t sum = 0;
    std::uint64_t choices = 1;
    for (Cell cell = 0; cell + 1 < cells_; ++cell) {
      const unsigned shift = image.kind_shifts[(listing >> image.shifts[cell]) % 16];
      const std::uint64_t digit = (lower >> shift) % 16;
      sum += choices * digit * weights_[cell];
      if constexpr (tiles == Tiles::alike) {
        choices *= (lower >> shift) / 16 % 16 - digit;
      }
      lower -= ones_above << shift;
    }
    return sum / choices;
  }

  const Layout& layout_;
  std::size_t cells_ = layout_.puzzle().cells();
  std::vector<Tile> tile_kinds_;  ///< each number once, in ascending order
  std::uint64_t all_lower_ = 0;
  std::array<std::uint64_t, max_array_cells> weights_{};
  std::vector<std::vector<Block>>
      blocks_;                           ///< by slice and block, since many depths meet each; 0 until needed
  std::vector<std::uint64_t> listings_;  ///< by bit, in the first block that was entered; 0 until needed
  SliceId slice_{};
  BlockId block_{};
  std::uint64_t pair_exchange_ = 0;
  std::vector<Image> images_;
};

}  // namespace tilecensus
