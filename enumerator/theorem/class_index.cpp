#include "enumerator/theorem/class_index.hpp"

#include <algorithm>
#include <bit>

#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

/// The set bits in each subset of a class. Baseline x86-64 has no instruction to count them.
constexpr auto tiles_in_subset = [] {
  std::array<std::uint8_t, std::size_t{1} << ClassIndex::largest_class> counts{};
  for (std::size_t subset = 0; subset < counts.size(); ++subset) {
    counts[subset] = static_cast<std::uint8_t>(std::popcount(subset));
  }
  return counts;
}();

}  // namespace

ClassIndex::ClassIndex(std::size_t cells, std::size_t class_size)
    : cells_(cells), field_bits_(std::bit_width(factorial(class_size) - 1)) {
  std::vector<std::size_t> class_sizes{1};
  for (std::size_t first = 1; first < cells; first += class_size, ++classes_) {
    class_sizes.push_back(std::min(class_size, cells - first));
    states_per_block_ *= factorial(class_sizes.back());
    for (std::size_t index = 0; index < class_sizes.back(); ++index) {
      TileEntry& entry = tiles_[first + index];
      entry.first_in_class = static_cast<std::uint32_t>(first);
      entry.lower_in_class = (1U << index) - 1;
      entry.ordering_weight = static_cast<std::uint32_t>(factorial(index) << (field_bits_ * classes_));
    }
  }
  tabulate_blocks(class_sizes);
  tabulate_relabellings(std::min(class_size, cells - 1));
}

void ClassIndex::tabulate_blocks(const std::vector<std::size_t>& class_sizes) {
  std::vector<std::size_t> strides{1};
  for (const std::size_t size : class_sizes) {
    strides.push_back(strides.back() * (size + 1));
  }
  std::vector<std::uint64_t> ways(strides.back());
  ways[0] = 1;
  blocks_before_.resize(ways.size());
  for (std::size_t tally = 1; tally < ways.size(); ++tally) {
    std::size_t tile = 0;
    for (std::size_t leading = 0; leading < class_sizes.size(); ++leading) {
      for (const std::size_t end = tile + class_sizes[leading]; tile < end; ++tile) {
        tiles_[tile].count_stride = static_cast<std::uint32_t>(strides[leading]);
        blocks_before_[tally][tile] = ways[tally];
      }
      if (tally % strides[leading + 1] >= strides[leading]) {
        ways[tally] += ways[tally - strides[leading]];
      }
    }
  }
  blocks_ = ways.back();
}

/// It permutes the first class. A smaller class ranks as a full one whose last tiles stand still, so one
/// table serves all. A relabelling is ranked as the state that it makes of the tiles in order.
void ClassIndex::tabulate_relabellings(std::size_t class_size) {
  const auto ranked = [&](std::span<const Tile> tiles) {
    return static_cast<std::uint8_t>(locate(PackedPosition(tiles)).ordering);
  };
  const Position in_order = Position::ordered(cells_, 0);
  std::vector<Tile> from(in_order.tiles().begin(), in_order.tiles().end());
  std::vector<Tile> renamed = from;
  std::vector<Tile> to = from;
  relabellings_.resize(std::size_t{1} << (2 * field_bits_));
  do {
    const std::uint8_t entry = ranked(renamed);
    do {
      std::ranges::transform(from, to.begin(), [&](Tile tile) { return renamed[number(tile)]; });
      relabellings_[ranked(from) << field_bits_ | ranked(to)] = entry;
    } while (std::ranges::next_permutation(std::span(from).subspan(1, class_size)).found);
  } while (std::ranges::next_permutation(std::span(renamed).subspan(1, class_size)).found);
}

ClassIndex::Address ClassIndex::locate(PackedPosition position) const {
  std::uint64_t block = 0;
  std::uint32_t ordering = 0;
  std::uint32_t tally = 0;
  std::uint32_t later_tiles = 0;
  for (Cell cell = cells_; cell-- > 0;) {
    const std::size_t tile = position[cell];
    const TileEntry& entry = tiles_[tile];
    tally += entry.count_stride;
    block += blocks_before_[tally][tile];
    const std::uint32_t lower_but_later = (later_tiles >> entry.first_in_class) & entry.lower_in_class;
    ordering += entry.ordering_weight * tiles_in_subset[lower_but_later];
    later_tiles |= 1U << tile;
  }
  return {block, Ordering{ordering}};
}

Ordering ClassIndex::relabelling(Ordering from, Ordering to) const {
  const std::uint32_t field = (1U << field_bits_) - 1;
  std::uint32_t result = 0;
  for (std::size_t shift = 0; shift < field_bits_ * classes_; shift += field_bits_) {
    const std::uint32_t row = (static_cast<std::uint32_t>(from) >> shift) & field;
    const std::uint32_t column = (static_cast<std::uint32_t>(to) >> shift) & field;
    result |= std::uint32_t{relabellings_[(row << field_bits_) | column]} << shift;
  }
  return Ordering{result};
}

}  // namespace tilecensus
