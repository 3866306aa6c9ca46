#include "enumerator/solve/databases/tile_orders.hpp"

#include <algorithm>
#include <utility>

namespace tilecensus {

TileOrders::TileOrders(std::size_t tiles) : paired_tiles_(std::min<std::size_t>(tiles / 2 * 2, 6)) {
  Sequence sequence{};
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    sequence.at(tile) = label_of(tile);
  }
  do {
    images_.push_back(static_cast<Order>(8 * sequences_.size()));
    sequences_.push_back(sequence);
  } while (std::ranges::next_permutation(std::span(sequence).first(tiles)).found);

  for (std::size_t index = 0; index + 1 < tiles; ++index) {
    add_exchange(index);
  }
  for (std::size_t span = 2; span < tiles; ++span) {
    for (std::size_t index = 0; index + span < tiles; ++index) {
      add_shift(index, index + span);
      add_shift(index + span, index);
    }
  }
}

Order TileOrders::order_of(std::span<const std::uint8_t> tiles) const {
  Sequence sequence{};
  unsigned reversed_pairs = 0;
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    const std::uint8_t tile = tiles[index];
    sequence.at(index) = label_of(tile);
    // The later tile of a pair decides its bit.
    if (is_paired(tile)) {
      const unsigned pair = 1U << (tile / 2U);
      reversed_pairs = tile % 2 == 0 ? reversed_pairs | pair : reversed_pairs & ~pair;
    }
  }
  return static_cast<Order>(first_order_of(sequence) | reversed_pairs);
}

std::uint8_t TileOrders::label_of(std::size_t tile) const {
  return static_cast<std::uint8_t>(is_paired(tile) ? tile / 2 : tile);
}

Order TileOrders::first_order_of(const Sequence& sequence) const {
  return static_cast<Order>(8 * (std::ranges::lower_bound(sequences_, sequence) - sequences_.begin()));
}

void TileOrders::add_exchange(std::size_t index) {
  const auto start = static_cast<std::uint32_t>(images_.size());
  table_starts_.at(index).at(index + 1) = start;
  table_starts_.at(index + 1).at(index) = start;
  for (Sequence sequence : sequences_) {
    std::swap(sequence.at(index), sequence.at(index + 1));
    const unsigned reversed_pair = sequence[index] == sequence[index + 1] ? 1U << sequence[index] : 0;
    images_.push_back(static_cast<Order>(first_order_of(sequence) | reversed_pair));
  }
}

/// A shorter shift, and then an exchange.
void TileOrders::add_shift(std::size_t from, std::size_t to) {
  const std::size_t before_last = from < to ? to - 1 : to + 1;
  table_starts_.at(from).at(to) = static_cast<std::uint32_t>(images_.size());
  for (std::size_t byte = 0; byte < bytes(); ++byte) {
    const Order image = shift(before_last, to)(shift(from, before_last).images[byte]);
    images_.push_back(image);
  }
}

}  // namespace tilecensus
