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

/// `piece` is a number that no other piece of the digit's strings has.
WordSum sum_of_piece(std::uint64_t piece, std::span<const std::uint64_t> words);

class TableChecksum {
 public:
  TableChecksum() = default;
  explicit TableChecksum(FieldReader& fields);
  void write(FieldWriter& fields) const;

  /// Once for each depth, in order.
  void add_ball(const TableMap& map, std::size_t depth, WordSum ball);

  /// The sum of one digit's strings. `reached` has, for each colour of ball, the sum of all places in the
  /// pieces that were written. Those outside the ball hold the digit of the next depth of that colour.
  [[nodiscard]] WordSum expected(const TableMap& map, std::size_t digit, std::size_t next_depth,
                                 const std::array<WordSum, 2>& reached) const;

 private:
  std::array<WordSum, 2> by_digit_{};   ///< of the states in the balls
  std::array<WordSum, 2> by_colour_{};  ///< of the latest balls
};

}  // namespace tilecensus
