// Numbers the orders in which a few tiles can lie, so that a move rearranges a set of orders a byte at a
// time.
//
// The first six tiles form three pairs. An order's byte says where the tiles lie if the two of each pair are
// not told apart. Its bit says which pairs lie in reverse. A move then takes a whole byte to a whole byte.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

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

  explicit TileOrders(std::size_t tiles) : paired_tiles_(std::min<std::size_t>(tiles / 2 * 2, 6)) {
    Sequence sequence{};
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      sequence.at(tile) = label_of(tile);
    }
    do {
      images_.push_back(static_cast<Order>(8 * sequences_.size()));
      sequences_.push_back(sequence);
    } while (std::ranges::next_permutation(std::span(sequence).first(tiles)).found);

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
    Sequence sequence{};
    unsigned reversed_pairs = 0;
    for (std::size_t index = 0; index < tiles.size(); ++index) {
      const std::uint8_t tile = tiles[index];
      sequence.at(index) = label_of(tile);
      // The later tile of a pair decides its bit.
      const unsigned pair = tile < paired_tiles_ ? 1U << (tile / 2U) : 0;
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
  /// Each tile's pair, or the tile itself if it has none, in order.
  using Sequence = std::array<std::uint8_t, most_tiles>;

  [[nodiscard]] std::uint8_t label_of(std::size_t tile) const {
    return static_cast<std::uint8_t>(tile < paired_tiles_ ? tile / 2 : tile);
  }

  [[nodiscard]] Order order_of(const Sequence& sequence, unsigned reversed_pairs) const {
    const auto key = [](const Sequence& labels) {
      return __builtin_bswap64(std::bit_cast<std::uint64_t>(labels));
    };
    const auto byte = std::ranges::lower_bound(sequences_, key(sequence), {}, key) - sequences_.begin();
    return static_cast<Order>(8 * byte | reversed_pairs);
  }

  /// Of the tile at an index with the next.
  void add_exchange(std::size_t index) {
    table_starts_.at(index).at(index + 1) = static_cast<std::uint32_t>(images_.size());
    table_starts_.at(index + 1).at(index) = static_cast<std::uint32_t>(images_.size());
    for (Sequence sequence : sequences_) {
      std::swap(sequence.at(index), sequence.at(index + 1));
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

  std::size_t paired_tiles_;
  std::vector<Sequence> sequences_;  ///< by byte, ascending
  std::vector<Order> images_;
  std::array<std::array<std::uint32_t, most_tiles>, most_tiles> table_starts_{};
};

}  // namespace tilecensus
