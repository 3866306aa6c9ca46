// A checksum of what a table's body should be, from the balls alone, so that damage to an unfinished table
// shows.
//
// It is a weighted sum of the words, and so the sum of a set of bits is that of its parts. A state's digit is
// that of the depth which adds it to its ball. So each depth adds the sum of its ball less that of the ball a
// period before to the digits that it has set.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "enumerator/solve/tables/table_map.hpp"
#include "storage/records/fields.hpp"

namespace tilecensus {

using WordSum = __uint128_t;

/// A string of bits is read, written and summed in pieces of at most so many words.
inline constexpr std::size_t piece_words = 4096;

/// An odd number with no pattern: the output function of SplitMix64.
constexpr std::uint64_t weight_of(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return (bits ^ bits >> 31) | 1;
}

inline constexpr auto word_weights = [] {
  std::array<std::uint64_t, piece_words> weights{};
  for (std::size_t word = 0; word < piece_words; ++word) {
    weights[word] = weight_of(word);
  }
  return weights;
}();

/// `piece` is a number that no other piece of the digit's strings has.
inline WordSum sum_of_piece(std::uint64_t piece, std::span<const std::uint64_t> words) {
  WordSum sum = 0;
  for (std::size_t word = 0; word < words.size(); ++word) {
    sum += WordSum{words[word]} * word_weights[word];
  }
  return sum * weight_of(piece_words + piece);
}

class TableChecksum {
 public:
  TableChecksum() = default;
  explicit TableChecksum(FieldReader& fields) {
    for (auto* sums : {&by_digit_, &by_colour_}) {
      for (WordSum& sum : *sums) {
        sum = fields.u64();
        sum |= WordSum{fields.u64()} << 64;
      }
    }
  }

  void write(FieldWriter& fields) const {
    for (const auto& sums : {by_digit_, by_colour_}) {
      for (const WordSum sum : sums) {
        fields.u64(static_cast<std::uint64_t>(sum));
        fields.u64(static_cast<std::uint64_t>(sum >> 64));
      }
    }
  }

  /// Once for each depth, in order.
  void add_ball(const TableMap& map, std::size_t depth, WordSum ball) {
    WordSum& earlier = by_colour_[depth % map.period()];
    for (std::size_t digit = 0; digit < map.digits(); ++digit) {
      by_digit_[digit] += map.digit_of(depth, digit) ? ball - earlier : 0;
    }
    earlier = ball;
  }

  /// The sum of one digit's strings. `reached` has, for each colour of ball, the sum of all places in the
  /// pieces that were written. Those outside the ball hold the digit of the next depth of that colour.
  [[nodiscard]] WordSum expected(const TableMap& map, std::size_t digit, std::size_t next_depth,
                                 const std::array<WordSum, 2>& reached) const {
    WordSum sum = by_digit_[digit];
    for (std::size_t depth = next_depth; depth < next_depth + map.period(); ++depth) {
      const std::size_t colour = depth % map.period();
      sum += map.digit_of(depth, digit) ? reached[colour] - by_colour_[colour] : 0;
    }
    return sum;
  }

 private:
  std::array<WordSum, 2> by_digit_{};   ///< of the states in the balls
  std::array<WordSum, 2> by_colour_{};  ///< of the latest balls
};

}  // namespace tilecensus
