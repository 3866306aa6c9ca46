#include "enumerator/search/table_painter.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "enumerator/search/ball_reader.hpp"
#include "storage/fields.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

constexpr std::size_t piece_words = 4096;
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

/// One thread's tools, and the slice that it is gathering.
struct TablePainter::Brush {
  std::unique_ptr<File> file;
  std::size_t found_next = 0;  ///< the distance of the slice's states that the next ball adds
  std::optional<SliceId> slice;
  std::vector<std::uint64_t> members;
  std::vector<std::uint64_t> piece;
};

TablePainter::TablePainter(const TableMap& map, const TableHeader& header, TableDraft& draft)
    : map_(map),
      draft_(draft),
      identity_(header_text(header)),
      pieces_per_slice_((string_words(map) + piece_words - 1) / piece_words),
      reached_(map.layout().slices() * pieces_per_slice_, 0) {}

bool TablePainter::resume() {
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
    return true;
  } catch (const FormatFault& fault) {
    throw DamageError(
        fmt::format("the unfinished table in '{}' is damaged ({}): start again in an empty folder",
                    draft_.folder().string(), fault.what()));
  }
}

void TablePainter::commit() {
  FieldWriter fields(identity_.size() + reached_.size());
  fields.text(identity_);
  fields.text(reached_);
  fields.u64(next_depth_);
  draft_.commit(std::move(fields).seal());
}

void TablePainter::paint(Workshop& workshop) {
  std::vector<Brush> brushes(workshop.budget().all_threads());
  visit_blocks(workshop, next_depth_, [&](SliceId slice, BlockId block, const BlockBits& bits) {
    Brush& brush = brushes.at(tbb::this_task_arena::current_thread_index());
    if (brush.slice != slice) {
      if (brush.slice) {
        paint_slice(brush);
      } else {
        brush.file = draft_.open();
        brush.found_next = next_depth_ + workshop.schedule().period();
      }
      brush.slice = slice;
      brush.members.assign(string_words(map_) + 1, 0);
    }
    map_.add_block(block, bits, brush.members);
  });
  for (Brush& brush : brushes) {
    if (brush.slice) {
      paint_slice(brush);
      brush.file->close();
    }
  }
  ++next_depth_;
}

void TablePainter::paint_slice(Brush& brush) {
  const std::span<const std::uint64_t> members = std::span(brush.members).first(string_words(map_));
  for (std::size_t first = 0; first < members.size(); first += piece_words) {
    paint_piece(brush, first, members.subspan(first, std::min(piece_words, members.size() - first)));
  }
}

void TablePainter::paint_piece(Brush& brush, std::uint64_t first_word,
                               std::span<const std::uint64_t> members) {
  const auto all_are = [&](std::uint64_t value) {
    return std::ranges::all_of(members, [&](std::uint64_t word) { return word == value; });
  };
  char& reached = reached_[index_of(*brush.slice) * pieces_per_slice_ + first_word / piece_words];
  if (all_are(reached == 0 ? 0 : all_states)) {
    return;
  }
  brush.piece.resize(members.size());
  const std::span<std::uint64_t> piece = brush.piece;
  const std::span<std::uint8_t> bytes = piece_bytes(map_, first_word, piece);
  for (std::size_t digit = 0; digit < map_.digits(); ++digit) {
    const std::uint64_t offset = identity_.size() + map_.string_start(*brush.slice, digit) + 8 * first_word;
    if (reached == 0) {
      std::ranges::fill(piece, map_.digit_of(next_depth_, digit) ? all_states : 0);
    } else {
      read_piece(*brush.file, offset, bytes);
    }
    const std::uint64_t outside = map_.digit_of(brush.found_next, digit) ? all_states : 0;
    for (std::size_t word = 0; word < piece.size(); ++word) {
      piece[word] = (piece[word] & members[word]) | (outside & ~members[word]);
    }
    if (const std::uint64_t left = map_.layout().states_per_slice() - 64 * first_word;
        left < 64 * piece.size()) {
      piece.back() &= ~(all_states << left % 64);
    }
    brush.file->write(offset, bytes, {});
  }
  reached = 1;
}

void TablePainter::read_piece(File& file, std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  if (file.read(offset, bytes) != bytes.size()) {
    throw DamageError(fmt::format("the unfinished table in '{}' is cut short: start again in an empty folder",
                                  draft_.folder().string()));
  }
}

bool TablePainter::agrees_with(std::span<const std::uint64_t> histogram) const {
  const std::unique_ptr<File> file = draft_.open();
  std::vector<std::uint64_t> piece;
  for (std::size_t digit = 0; digit < map_.digits(); ++digit) {
    std::uint64_t expected = 0;
    for (std::size_t depth = 0; depth < histogram.size(); ++depth) {
      expected += map_.digit_of(depth, digit) ? histogram[depth] : 0;
    }
    std::uint64_t counted = 0;
    for (const SliceId slice : map_.slices()) {
      const std::uint64_t copies = map_.layout().mirrored(slice) == slice ? 1 : 2;
      for (std::size_t first = 0; first < string_words(map_); first += piece_words) {
        piece.assign(std::min(piece_words, string_words(map_) - first), 0);
        read_piece(*file, identity_.size() + map_.string_start(slice, digit) + 8 * first,
                   piece_bytes(map_, first, piece));
        for (const std::uint64_t word : piece) {
          counted += copies * std::popcount(word);
        }
      }
    }
    if (counted != expected) {
      return false;
    }
  }
  return true;
}

}  // namespace tilecensus
