#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "tilecensus/position.hpp"

namespace tilecensus::tools {

/// Writes positions with the goal's tiles as to_string() does, but many millions a second.
class PositionWriter {
 public:
  /// With no `columns`, commas part all cells. Each position comes between `before` and `after`.
  PositionWriter(const Position& goal, std::size_t columns, std::string_view before, std::string_view after)
      : line_(before),
        start_(before.size()),
        after_(after),
        separators_(goal.cells(), columns == 0 ? ',' : ' '),
        digits_(number(std::ranges::max(goal.tiles())) + 1) {
    for (std::size_t end = columns; columns > 0 && end <= goal.cells(); end += columns) {
      separators_[end - 1] = '/';
    }
    line_.resize(start_ + sizeof(Digits::letters) * goal.cells() + after_.size());
    for (std::size_t tile = 0; tile < digits_.size(); ++tile) {
      auto& [letters, count] = digits_[tile];
      count = fmt::format_to_n(letters.data(), letters.size(), "{}", tile).size;
    }
  }

  /// It lasts until the next call.
  std::string_view line_of(const Position& position) {
    char* end = line_.data() + start_;
    const char* separator = separators_.data();
    const Digits* const digits = digits_.data();
    for (const Tile tile : position.tiles()) {
      const auto [letters, count] = digits[number(tile)];
      std::memcpy(end, letters.data(), letters.size());
      end += count;
      *end++ = *separator++;
    }
    return {line_.data(), std::ranges::copy(after_, end - 1).out};  // No separator follows the last cell.
  }

 private:
  /// A tile's number, padded to a size that is quick to copy.
  struct Digits {
    std::array<char, 8> letters{};
    std::size_t count = 0;
  };

  std::string line_;
  std::size_t start_;  ///< of the position in the line
  std::string after_;
  std::string separators_;      ///< by the cell before it
  std::vector<Digits> digits_;  ///< by tile number
};

}  // namespace tilecensus::tools
