// Numbers the orders in which a few tiles can lie, so that a move rearranges a set of orders a byte at a
// time.
//
// The first six tiles form three pairs. An order's byte says where the tiles lie if the two of each pair are
// not told apart. Its bit says which pairs lie in reverse. A move then takes a whole byte to a whole byte.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "enumerator/layout/patterns.hpp"

namespace tilecensus {

/// 8 times the byte, plus the bit. 0 is the ascending order.
using Order = std::uint16_t;

constexpr std::size_t byte_of(Order order) {
  return order >> 3U;
}

constexpr unsigned bit_of(Order order) {
  return order & 7U;
}

/// What a move does to every order.
struct OrderChange {
  const Order* images = nullptr;  ///< of bit 0 of each byte

  [[nodiscard]] Order operator()(Order order) const {
    return static_cast<Order>(images[byte_of(order)] ^ bit_of(order));
  }
  bool operator==(const OrderChange&) const = default;
};

class TileOrders {
 public:
  static constexpr std::size_t most_tiles = 8;

  explicit TileOrders(std::size_t tiles)
      : pairs_(std::min<std::size_t>(tiles / 2, 3)), sequences_(class_sizes(tiles)) {
    for (std::size_t byte = 0; byte < bytes(); ++byte) {
      images_.push_back(static_cast<Order>(8 * byte));
    }

    for (std::size_t last = 1; last < tiles; ++last) {
      add_exchange(last - 1);
      for (std::size_t span = 2; span <= last; ++span) {
        add_shift(last - span, last);
        add_shift(last, last - span);
      }
    }
  }

  [[nodiscard]] std::size_t bytes() const { return sequences_.size(); }

  /// The tiles are numbered from 0.
  [[nodiscard]] Order order_of(std::span<const std::uint8_t> tiles) const {
    Pattern sequence{};
    unsigned reversed_pairs = 0;
    for (std::size_t index = 0; index < tiles.size(); ++index) {
      const std::uint8_t tile = tiles[index];
      sequence.at(index) = static_cast<std::uint8_t>(tile < 2 * pairs_ ? tile / 2 : tile - pairs_);
      // The later tile of a pair decides its bit.
      const unsigned pair = tile < 2 * pairs_ ? 1U << (tile / 2U) : 0;
      reversed_pairs = tile % 2 == 0 ? reversed_pairs | pair : reversed_pairs & ~pair;
    }
    return order_of(sequence, reversed_pairs);
  }

  /// Takes the tile at one index out of the order, and puts it back so that it has another.
  [[nodiscard]] OrderChange shift(std::size_t from, std::size_t to) const {
    return {&images_[table_starts_[from][to]]};
  }
  [[nodiscard]] OrderChange unchanged() const { return {images_.data()}; }

 private:
  /// Each pair is a class, and so is each other tile.
  [[nodiscard]] std::vector<std::size_t> class_sizes(std::size_t tiles) const {
    std::vector<std::size_t> sizes(pairs_, 2);
    sizes.resize(tiles - pairs_, 1);
    return sizes;
  }

  [[nodiscard]] Order order_of(const Pattern& sequence, unsigned reversed_pairs) const {
    return static_cast<Order>(8 * index_of(sequences_.block_of(sequence)) | reversed_pairs);
  }

  /// Of the tile at an index with the next.
  void add_exchange(std::size_t index) {
    table_starts_.at(index).at(index + 1) = static_cast<std::uint32_t>(images_.size());
    table_starts_.at(index + 1).at(index) = static_cast<std::uint32_t>(images_.size());
    for (std::uint32_t byte = 0; byte < bytes(); ++byte) {
      const Pattern sequence = shifted(sequences_[BlockId{byte}], index, index + 1);
      images_.push_back(
          order_of(sequence, sequence[index] == sequence[index + 1] ? 1U << sequence[index] : 0));
    }
  }

  /// A shorter shift, and then an exchange.
  void add_shift(std::size_t from, std::size_t to) {
    const std::size_t before_last = from < to ? to - 1 : to + 1;
    table_starts_.at(from).at(to) = static_cast<std::uint32_t>(images_.size());
    for (std::size_t byte = 0; byte < bytes(); ++byte) {
      images_.push_back(shift(before_last, to)(shift(from, before_last).images[byte]));
    }
  }

  std::size_t pairs_;
  Patterns sequences_;  ///< by byte: each tile's class, in order
  std::vector<Order> images_;
  std::array<std::array<std::uint32_t, most_tiles>, most_tiles> table_starts_{};
};

}  // namespace tilecensus
