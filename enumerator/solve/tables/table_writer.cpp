#include "enumerator/solve/tables/table_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "enumerator/search/ball_reader.hpp"
#include "storage/records/fields.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

constexpr std::uint64_t all_states = ~std::uint64_t{0};

std::size_t string_words(const TableMap& map) {
  return (map.string_bytes() + 7) / 8;
}

/// The bytes of a piece that belong to its string: the string's last word may be short.
std::span<std::uint8_t> piece_bytes(const TableMap& map, std::uint64_t first_word,
                                    std::span<std::uint64_t> piece) {
  return {reinterpret_cast<std::uint8_t*>(piece.data()),
          std::min<std::uint64_t>(piece.size_bytes(), map.string_bytes() - 8 * first_word)};
}

std::string header_text(const TableHeader& header) {
  const std::vector<std::uint8_t> bytes = to_bytes(header);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

/// One thread's file handle, and the slice that it is gathering.
struct TableWriter::SliceBuffer {
  std::unique_ptr<File> file;
  std::optional<SliceId> slice;
  std::vector<std::uint64_t> members;
  std::vector<std::uint64_t> piece;
  WordSum members_sum = 0;  ///< of all slices so far
};

TableWriter::TableWriter(TableMap map, const TableHeader& header, TableDraft& draft)
    : map_(std::move(map)),
      draft_(draft),
      identity_(header_text(header)),
      pieces_per_slice_((string_words(map_) + piece_words - 1) / piece_words),
      reached_(map_.layout().slices() * pieces_per_slice_, 0) {}

bool TableWriter::resume() {
  const std::optional<std::vector<std::uint8_t>> notes = draft_.notes();
  if (!notes) {
    return false;
  }
  try {
    FieldReader fields(*notes);
    if (fields.text() != identity_) {
      return false;
    }
    std::string reached = fields.text();
    require_format(reached.size() == reached_.size(), "its notes do not fit it");
    reached_ = std::move(reached);
    next_depth_ = fields.u64();
    checksum_ = fields.at_end() ? std::nullopt : std::optional(TableChecksum(fields));
    return true;
  } catch (const FormatFault& fault) {
    throw DamageError(
        fmt::format("the unfinished table in '{}' is damaged ({}): start again in an empty folder",
                    draft_.folder().string(), fault.what()));
  }
}

void TableWriter::commit() {
  FieldWriter fields(identity_.size() + reached_.size());
  fields.text(identity_);
  fields.text(reached_);
  fields.u64(next_depth_);
  if (checksum_) {
    checksum_->write(fields);
  }
  draft_.commit(std::move(fields).seal());
}

void TableWriter::add_ball(WorkerPool& workers, const Ball& ball) {
  std::vector<SliceBuffer> buffers(workers.budget().all_threads());
  visit_blocks(workers, ball, [&](SliceId slice, BlockId block, const BlockBits& bits) {
    SliceBuffer& buffer = buffers.at(ThreadArena::thread_index());
    if (buffer.slice != slice) {
      if (buffer.slice) {
        write_slice(buffer);
      } else {
        buffer.file = draft_.open();
      }
      buffer.slice = slice;
      buffer.members.assign(string_words(map_) + 1, 0);
    }
    map_.add_block(block, bits, buffer.members);
  });
  WordSum ball_sum = 0;
  for (SliceBuffer& buffer : buffers) {
    if (buffer.slice) {
      write_slice(buffer);
      buffer.file->close();
      ball_sum += buffer.members_sum;
    }
  }
  if (checksum_) {
    checksum_->add_ball(map_, next_depth_, ball_sum);
  }
  ++next_depth_;
}

void TableWriter::write_slice(SliceBuffer& buffer) {
  const std::span<const std::uint64_t> members = std::span(buffer.members).first(string_words(map_));
  for (std::size_t first = 0; first < members.size(); first += piece_words) {
    write_piece(buffer, first, members.subspan(first, std::min(piece_words, members.size() - first)));
  }
}

void TableWriter::write_piece(SliceBuffer& buffer, std::uint64_t first_word,
                              std::span<const std::uint64_t> members) {
  const auto all_are = [&](std::uint64_t value) {
    return std::ranges::all_of(members, [&](std::uint64_t word) { return word == value; });
  };
  char& reached = reached_[piece_number(*buffer.slice, first_word)];
  if (reached == 0 && all_are(0)) {
    return;
  }
  buffer.members_sum += sum_of_piece(piece_number(*buffer.slice, first_word), members);
  if (reached != 0 && all_are(all_states)) {
    return;
  }
  buffer.piece.resize(members.size());
  const std::span<std::uint64_t> piece = buffer.piece;
  const std::span<std::uint8_t> bytes = piece_bytes(map_, first_word, piece);
  for (std::size_t digit = 0; digit < map_.digits(); ++digit) {
    const std::uint64_t offset = identity_.size() + map_.string_start(*buffer.slice, digit) + 8 * first_word;
    if (reached == 0) {
      std::ranges::fill(piece, map_.digit_of(next_depth_, digit) ? all_states : 0);
    } else {
      read_piece(*buffer.file, offset, bytes);
    }
    const std::uint64_t outside = map_.digit_of(next_depth_ + map_.period(), digit) ? all_states : 0;
    for (std::size_t word = 0; word < piece.size(); ++word) {
      piece[word] = (piece[word] & members[word]) | (outside & ~members[word]);
    }
    piece.back() &= places_in_last_word(first_word, piece.size());
    buffer.file->write(offset, bytes, {});
  }
  reached = 1;
}

void TableWriter::read_piece(File& file, std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  if (file.read(offset, bytes) != bytes.size()) {
    throw DamageError(fmt::format("the unfinished table in '{}' is cut short: start again in an empty folder",
                                  draft_.folder().string()));
  }
}

std::size_t TableWriter::piece_number(SliceId slice, std::uint64_t first_word) const {
  return index_of(slice) * pieces_per_slice_ + first_word / piece_words;
}

/// The bits of a piece's last word that stand for states.
std::uint64_t TableWriter::places_in_last_word(std::uint64_t first_word, std::size_t words) const {
  const std::uint64_t left = map_.layout().states_per_slice() - 64 * first_word;
  return left < 64 * words ? ~(all_states << left % 64) : all_states;
}

/// The checksum finds damage. If every place holds a state, the count of set digits also checks this code.
bool TableWriter::digit_is_sound(std::size_t digit, const Census& census) const {
  const Layout& layout = map_.layout();
  const std::unique_ptr<File> file = draft_.open();
  std::vector<std::uint64_t> piece;
  std::uint64_t set_digits = 0;
  WordSum sum = 0;
  std::array<WordSum, 2> reached{};
  for (const SliceId slice : map_.slices()) {
    const std::uint64_t copies = layout.mirrored(slice) == slice ? 1 : 2;
    const std::size_t colour = layout.is_odd(layout.blank_cell(slice)) ? map_.period() - 1 : 0;
    for (std::size_t first = 0; first < string_words(map_); first += piece_words) {
      piece.assign(std::min(piece_words, string_words(map_) - first), 0);
      read_piece(*file, identity_.size() + map_.string_start(slice, digit) + 8 * first,
                 piece_bytes(map_, first, piece));
      for (const std::uint64_t word : piece) {
        set_digits += copies * std::popcount(word);
      }
      sum += sum_of_piece(piece_number(slice, first), piece);
      if (reached_[piece_number(slice, first)] != 0) {
        std::ranges::fill(piece, all_states);
        piece.back() = places_in_last_word(first, piece.size());
        reached[colour] += sum_of_piece(piece_number(slice, first), piece);
      }
    }
  }
  std::uint64_t expected_digits = 0;
  for (std::size_t depth = 0; depth < census.histogram.size(); ++depth) {
    expected_digits += map_.digit_of(depth, digit) ? census.histogram[depth] : 0;
  }
  const bool fills_layout = census.states() == layout.slices() * layout.states_per_slice();
  return (!fills_layout || set_digits == expected_digits) &&
         (!checksum_ || sum == checksum_->expected(map_, digit, next_depth_, reached));
}

void TableWriter::check(const Census& census) const {
  for (std::size_t digit = 0; digit < map_.digits(); ++digit) {
    if (!digit_is_sound(digit, census)) {
      throw DamageError(
          fmt::format("the unfinished table in '{}' is damaged (it is not what the search wrote): remove it, "
                      "and start again in an empty folder",
                      draft_.folder().string()));
    }
  }
}

}  // namespace tilecensus
