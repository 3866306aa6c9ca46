// Fills a table's body from the balls of a search, with only the latest ball in hand.
//
// After each depth, every state outside the ball gets the digits that it will have if it is found next. So a
// state keeps the digits that it had when a ball took it in. Doing a depth twice changes nothing, which lets
// a stopped run go on. A piece of the body is left alone until the ball reaches it, and once it is full.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "enumerator/search/ball_reader.hpp"
#include "enumerator/solve/draft.hpp"
#include "enumerator/solve/tables/table_file.hpp"
#include "enumerator/solve/tables/table_map.hpp"
#include "storage/records/fields.hpp"

namespace tilecensus {

using WordSum = __uint128_t;

inline constexpr std::uint64_t all_states = ~std::uint64_t{0};
inline constexpr std::size_t piece_words = 4096;

/// A string of bits is read, written and summed in pieces.
struct TablePiece {
  std::size_t number;  ///< among those of all slices
  std::size_t first_word;
  std::size_t states;

  [[nodiscard]] std::size_t words() const { return (states + 63) / 64; }
  [[nodiscard]] std::size_t bytes() const { return (states + 7) / 8; }
  [[nodiscard]] std::uint64_t places_in_last_word() const { return all_states >> (64 * words() - states); }
};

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

inline WordSum sum_of_piece(const TablePiece& piece, std::span<const std::uint64_t> words) {
  WordSum sum = 0;
  for (std::size_t word = 0; word < words.size(); ++word) {
    sum += WordSum{words[word]} * word_weights[word];
  }
  return sum * weight_of(piece_words + piece.number);
}

/// A checksum of what the body should be, from the balls alone, so that damage to an unfinished table shows.
///
/// It is a weighted sum of the words, and so the sum of a set of bits is that of its parts. A state's digit
/// is that of the depth which adds it to its ball. So each depth adds the sum of its ball less that of the
/// ball a period before to the digits that it has set.
struct BodyChecksum {
  std::array<WordSum, 2> by_digit;   ///< of the states in the balls
  std::array<WordSum, 2> by_colour;  ///< of the latest balls

  /// Once for each depth, in order.
  void add_ball(const TableMap& map, std::size_t depth, WordSum ball) {
    const WordSum earlier = std::exchange(by_colour[depth % map.period()], ball);
    by_digit[0] += map.digit_of(depth, 0) ? ball - earlier : 0;
    by_digit[1] += map.digit_of(depth, 1) ? ball - earlier : 0;
  }
};

/// One thread's file handle, and the slice that it is collecting.
struct SliceBuffer {
  std::unique_ptr<File> file;
  std::optional<SliceId> slice;
  std::vector<std::uint64_t> members;
  std::vector<std::uint64_t> digits;  ///< of one piece
  WordSum members_sum = 0;            ///< of all slices so far
};

class TableWriter {
 public:
  TableWriter(const TableHeader& header, Draft& draft)
      : map_(header.puzzle, header.layout.value()),
        draft_(draft),
        identity_(to_bytes(header)),
        reached_(map_.layout().slices() * pieces_of(SliceId{0}).size(), 0) {}

  /// Takes up the work that the draft's checkpoint tells of. False if there is none for this puzzle and
  /// layout.
  bool resume() {
    const std::optional<std::vector<std::uint8_t>> checkpoint = draft_.checkpoint();
    if (!checkpoint) {
      return false;
    }
    try {
      FieldReader fields(*checkpoint);
      if (fields.text() != identity_) {
        return false;
      }
      std::string reached = fields.text();
      require_format(reached.size() == reached_.size(), "its checkpoint does not fit it");
      reached_ = std::move(reached);
      next_depth_ = fields.u64();
      checksum_ = fields.at_end() ? std::nullopt : std::optional(fields.read<BodyChecksum>());
      return true;
    } catch (const FormatFault& fault) {
      throw_damage(fault.what());
    }
  }

  /// Makes the depths so far survive a crash.
  void commit() {
    FieldWriter fields(identity_.size() + reached_.size());
    fields.text(identity_);
    fields.text(reached_);
    fields.u64(next_depth_);
    if (checksum_) {
      fields.write(*checksum_);
    }
    draft_.commit(std::move(fields).seal());
  }

  /// The first depth whose ball is not in the table.
  [[nodiscard]] std::size_t next_depth() const { return next_depth_; }

  /// Adds that depth's ball, which must be whole.
  void add_ball(WorkerPool& workers, const Ball& ball) {
    std::vector<SliceBuffer> buffers(workers.budget().all_threads());
    std::ranges::for_each(buffers, [&](SliceBuffer& buffer) { buffer.file = draft_.open(); });
    visit_blocks(workers, ball.records(), [&](SliceId slice, BlockId block, const BlockBits& bits) {
      SliceBuffer& buffer = buffers.at(ThreadArena::thread_index());
      if (buffer.slice != slice) {
        write_slice(buffer);
        buffer.slice = slice;
        buffer.members.assign(map_.string_bytes() / 8 + 2, 0);
      }
      map_.add_block(block, bits, buffer.members);
    });
    WordSum ball_sum = 0;
    for (SliceBuffer& buffer : buffers) {
      write_slice(buffer);
      buffer.file->close();
      ball_sum += buffer.members_sum;
    }
    if (checksum_) {
      checksum_->add_ball(map_, next_depth_, ball_sum);
    }
    ++next_depth_;
  }

  /// Reads the body back once all depths are in it. Throws DamageError unless it is what the balls gave.
  /// The checksum finds damage. If every place holds a state, the count of set digits also checks this code.
  void check(const Census& census) {
    const Layout& layout = map_.layout();
    const std::unique_ptr<File> file = draft_.open();
    std::vector<std::uint64_t> words;
    std::array<std::uint64_t, 2> set_digits{};
    std::array<WordSum, 2> by_digit{};
    std::array<WordSum, 2> reached_by_colour{};
    for (const SliceId slice : map_.slices()) {
      const std::uint64_t copies = layout.images(slice).size();
      const std::size_t colour = layout.is_odd(layout.blank_cell(slice)) ? map_.period() - 1 : 0;
      for (const TablePiece& piece : pieces_of(slice)) {
        for (std::size_t digit = 0; digit < map_.digits(); ++digit) {
          read_piece(*file, offset_of(slice, piece, digit), piece, words);
          std::ranges::for_each(
              words, [&](std::uint64_t word) { set_digits[digit] += copies * std::popcount(word); });
          by_digit[digit] += sum_of_piece(piece, words);
        }
        std::ranges::fill(words, all_states);
        words.back() = piece.places_in_last_word();
        reached_by_colour[colour] += reached_[piece.number] != 0 ? sum_of_piece(piece, words) : 0;
      }
    }
    // The other places of a reached piece hold the digits that they would if the next ball took them in.
    for (std::size_t depth = next_depth_; checksum_ && depth < next_depth_ + map_.period(); ++depth) {
      checksum_->add_ball(map_, depth, reached_by_colour[depth % map_.period()]);
    }
    const bool fills_layout = census.states() == layout.slices() * layout.states_per_slice();
    if ((fills_layout && set_digits != set_digits_of(census)) ||
        (checksum_ && by_digit != checksum_->by_digit)) {
      throw_damage("it is not what the search wrote");
    }
  }

 private:
  [[noreturn]] void throw_damage(std::string_view fault) const {
    throw DamageError(fmt::format(
        "the unfinished table in '{}' is damaged ({}): remove it, and start again in an empty folder",
        draft_.folder().string(), fault));
  }

  [[nodiscard]] std::vector<TablePiece> pieces_of(SliceId slice) const {
    constexpr std::size_t piece_states = 64 * piece_words;
    const std::size_t states = map_.layout().states_per_slice();
    const std::size_t count = (states + piece_states - 1) / piece_states;
    std::vector<TablePiece> pieces(count);
    for (std::size_t index = 0; index < count; ++index) {
      pieces[index] = {index_of(slice) * count + index, index * piece_words,
                       std::min(piece_states, states - index * piece_states)};
    }
    return pieces;
  }

  [[nodiscard]] std::uint64_t offset_of(SliceId slice, const TablePiece& piece, std::size_t digit) const {
    return identity_.size() + map_.string_start(slice, digit) + 8 * piece.first_word;
  }

  void read_piece(File& file, std::uint64_t offset, const TablePiece& piece,
                  std::vector<std::uint64_t>& words) const {
    words.resize(piece.words());
    words.back() = 0;
    if (file.read(offset, raw_bytes(words).first(piece.bytes())) != piece.bytes()) {
      throw_damage("it is cut short");
    }
  }

  void write_slice(SliceBuffer& buffer) {
    for (const TablePiece& piece : buffer.slice ? pieces_of(*buffer.slice) : std::vector<TablePiece>()) {
      write_piece(buffer, piece, std::span(buffer.members).subspan(piece.first_word, piece.words()));
    }
  }

  void write_piece(SliceBuffer& buffer, const TablePiece& piece, std::span<const std::uint64_t> members) {
    const auto all_are = [&](std::uint64_t value) {
      return std::ranges::all_of(members, [&](std::uint64_t word) { return word == value; });
    };
    char& reached = reached_[piece.number];
    if (reached == 0 && all_are(0)) {
      return;
    }
    buffer.members_sum += sum_of_piece(piece, members);
    if (reached != 0 && all_are(all_states)) {
      return;
    }
    for (std::size_t digit = 0; digit < map_.digits(); ++digit) {
      const std::uint64_t offset = offset_of(buffer.slice.value(), piece, digit);
      if (reached == 0) {
        buffer.digits.assign(piece.words(), map_.digit_of(next_depth_, digit) ? all_states : 0);
      } else {
        read_piece(*buffer.file, offset, piece, buffer.digits);
      }
      const std::uint64_t outside = map_.digit_of(next_depth_ + map_.period(), digit) ? all_states : 0;
      for (std::size_t word = 0; word < members.size(); ++word) {
        buffer.digits[word] = (buffer.digits[word] & members[word]) | (outside & ~members[word]);
      }
      buffer.digits.back() &= piece.places_in_last_word();
      buffer.file->write(offset, raw_bytes(buffer.digits).first(piece.bytes()), {});
    }
    reached = 1;
  }

  [[nodiscard]] std::array<std::uint64_t, 2> set_digits_of(const Census& census) const {
    std::array<std::uint64_t, 2> counts{};
    for (std::size_t depth = 0; depth < census.histogram.size(); ++depth) {
      counts[0] += map_.digit_of(depth, 0) ? census.histogram[depth] : 0;
      counts[1] += map_.digit_of(depth, 1) ? census.histogram[depth] : 0;
    }
    return counts;
  }

  TableMap map_;
  Draft& draft_;
  std::string identity_;  ///< the header's bytes, which the body follows
  std::size_t next_depth_ = 0;
  /// By slice and piece, 1 once a ball has reached it. Threads write to different slices' bytes.
  std::string reached_;
  /// Nothing for a draft of release 0.1.0, which kept none.
  std::optional<BodyChecksum> checksum_ = BodyChecksum();
};

}  // namespace tilecensus
