// Numbers the orders in which a few tiles can lie, so that a move rearranges a set of orders a byte at a
// time.
//
// The first six tiles form three pairs. An order's byte says where the tiles lie if the two of each pair are
// not told apart. Its bit says which pairs lie in reverse. A move then takes a whole byte to a whole byte.
#pragma once

#include <array>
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

  explicit TileOrders(std::size_t tiles);

  [[nodiscard]] std::size_t bytes() const { return sequences_.size(); }
  /// The tiles are numbered from 0.
  [[nodiscard]] Order order_of(std::span<const std::uint8_t> tiles) const;

  /// Takes the tile at one index out of the order, and puts it back so that it has another.
  [[nodiscard]] OrderChange shift(std::size_t from, std::size_t to) const {
    return {&images_[table_starts_[from][to]]};
  }
  [[nodiscard]] OrderChange unchanged() const { return {images_.data()}; }

 private:
  /// Each tile's pair, or the tile itself if it has none, in order.
  using Sequence = std::array<std::uint8_t, most_tiles>;

  [[nodiscard]] bool is_paired(std::size_t tile) const { return tile < paired_tiles_; }
  [[nodiscard]] std::uint8_t label_of(std::size_t tile) const;
  [[nodiscard]] Order first_order_of(const Sequence& sequence) const;
  void add_exchange(std::size_t index);
  void add_shift(std::size_t from, std::size_t to);

  std::size_t paired_tiles_;
  std::vector<Sequence> sequences_;  ///< by byte, ascending
  std::vector<Order> images_;
  std::array<std::array<std::uint32_t, most_tiles>, most_tiles> table_starts_{};
};

}  // namespace tilecensus
