// Fills a table's body from the balls of a search, with only the latest ball in hand.
//
// After each depth, every state outside the ball gets the digits that it will have if it is found next. So a
// state keeps the digits that it had when a ball took it in. Doing a depth twice changes nothing, which lets
// a stopped run go on. A piece of the body is left alone until the ball reaches it, and once it is full.
#include "enumerator/solve/tables/table_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <exception>
#include <optional>
#include <utility>

#include "enumerator/search/ball_reader.hpp"
#include "enumerator/solve/tables/table_checksum.hpp"
#include "enumerator/status/stored_run.hpp"

namespace tilecensus {
namespace {

constexpr std::uint64_t all_states = ~std::uint64_t{0};

/// One thread's file handle, and the slice that it is collecting.
struct SliceBuffer {
  std::unique_ptr<File> file;
  std::optional<SliceId> slice;
  std::vector<std::uint64_t> members;
  std::vector<std::uint64_t> piece;
  WordSum members_sum = 0;  ///< of all slices so far
};

class TableWriter {
 public:
  TableWriter(const TableHeader& header, Draft& draft)
      : map_(header.puzzle, header.layout.value()),
        draft_(draft),
        identity_(to_bytes(header)),
        string_words_((map_.string_bytes() + 7) / 8),
        pieces_per_slice_((string_words_ + piece_words - 1) / piece_words),
        reached_(map_.layout().slices() * pieces_per_slice_, 0) {}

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
      checksum_ = fields.at_end() ? std::nullopt : std::optional(TableChecksum(fields));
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
      checksum_->write(fields);
    }
    draft_.commit(std::move(fields).seal());
  }

  /// The first depth whose ball is not in the table.
  [[nodiscard]] std::size_t next_depth() const { return next_depth_; }

  /// Adds that depth's ball, which must be whole.
  void add_ball(WorkerPool& workers, const Ball& ball) {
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
        buffer.members.assign(string_words_ + 1, 0);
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

  /// Reads the body back once all depths are in it. Throws DamageError unless it is what the balls gave.
  void check(const Census& census) const {
    for (std::size_t digit = 0; digit < map_.digits(); ++digit) {
      if (!digit_is_sound(digit, census)) {
        throw_damage("it is not what the search wrote");
      }
    }
  }

 private:
  [[noreturn]] void throw_damage(std::string_view fault) const {
    throw DamageError(fmt::format(
        "the unfinished table in '{}' is damaged ({}): remove it, and start again in an empty folder",
        draft_.folder().string(), fault));
  }

  void write_slice(SliceBuffer& buffer) {
    const std::span<const std::uint64_t> members = std::span(buffer.members).first(string_words_);
    for (std::size_t first = 0; first < members.size(); first += piece_words) {
      write_piece(buffer, first, members.subspan(first, std::min(piece_words, members.size() - first)));
    }
  }

  void write_piece(SliceBuffer& buffer, std::uint64_t first_word, std::span<const std::uint64_t> members) {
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
    const std::span<std::uint8_t> bytes = piece_bytes(first_word, piece);
    for (std::size_t digit = 0; digit < map_.digits(); ++digit) {
      const std::uint64_t offset =
          identity_.size() + map_.string_start(*buffer.slice, digit) + 8 * first_word;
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

  /// The bytes of a piece that belong to its string: the string's last word may be short.
  [[nodiscard]] std::span<std::uint8_t> piece_bytes(std::uint64_t first_word,
                                                    std::span<std::uint64_t> piece) const {
    return {reinterpret_cast<std::uint8_t*>(piece.data()),
            std::min<std::uint64_t>(piece.size_bytes(), map_.string_bytes() - 8 * first_word)};
  }

  void read_piece(File& file, std::uint64_t offset, std::span<std::uint8_t> bytes) const {
    if (file.read(offset, bytes) != bytes.size()) {
      throw_damage("it is cut short");
    }
  }

  [[nodiscard]] std::size_t piece_number(SliceId slice, std::uint64_t first_word) const {
    return index_of(slice) * pieces_per_slice_ + first_word / piece_words;
  }

  /// The bits of a piece's last word that stand for states.
  [[nodiscard]] std::uint64_t places_in_last_word(std::uint64_t first_word, std::size_t words) const {
    const std::uint64_t left = map_.layout().states_per_slice() - 64 * first_word;
    return left < 64 * words ? ~(all_states << left % 64) : all_states;
  }

  /// The checksum finds damage. If every place holds a state, the count of set digits also checks this code.
  [[nodiscard]] bool digit_is_sound(std::size_t digit, const Census& census) const {
    const Layout& layout = map_.layout();
    const std::unique_ptr<File> file = draft_.open();
    std::vector<std::uint64_t> piece;
    std::uint64_t set_digits = 0;
    WordSum sum = 0;
    std::array<WordSum, 2> reached{};
    for (const SliceId slice : map_.slices()) {
      const std::uint64_t copies = layout.mirrored(slice) == slice ? 1 : 2;
      const std::size_t colour = layout.is_odd(layout.blank_cell(slice)) ? map_.period() - 1 : 0;
      for (std::size_t first = 0; first < string_words_; first += piece_words) {
        piece.assign(std::min(piece_words, string_words_ - first), 0);
        read_piece(*file, identity_.size() + map_.string_start(slice, digit) + 8 * first,
                   piece_bytes(first, piece));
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

  TableMap map_;
  Draft& draft_;
  std::string identity_;  ///< the header's bytes, which the body follows
  std::size_t string_words_;
  std::size_t pieces_per_slice_;
  std::size_t next_depth_ = 0;
  /// By slice and piece, 1 once a ball has reached it. Threads write to different slices' bytes.
  std::string reached_;
  /// Nothing for a draft of release 0.1.0, which kept none.
  std::optional<TableChecksum> checksum_ = TableChecksum();
};

/// The next depth erases it as it goes.
bool latest_ball_is_whole(const BlockSearch& search) {
  const SearchState& state = search.state();
  const std::size_t depth = state.next_depth() - 1;
  const Ball ball = search.context().part.own_ball(depth);
  return !state.complete && std::ranges::all_of(search.context().part.outputs(depth), [&](SliceId slice) {
    return ball[slice].count == state.slice_counts[slice];
  });
}

/// The table may be ahead of the search's checkpoint, or one depth behind it.
bool can_catch_up(const TableWriter& writer, const BlockSearch& search) {
  const std::size_t next_depth = search.state().next_depth();
  return writer.next_depth() >= next_depth ||
         (writer.next_depth() + 1 == next_depth && latest_ball_is_whole(search));
}

}  // namespace

Census search_and_write(BlockSearch& search, const TableHeader& header, Draft& draft,
                        const std::function<void(const Census&)>& on_census) {
  const SearchContext& context = search.context();
  const bool can_resume = context.setup.resources.medium == Medium::disk;
  TableWriter writer(header, draft);
  if (search.state().next_depth() == 0) {
    draft.start(table_file_bytes(header));
  } else if (!writer.resume() || !can_catch_up(writer, search)) {
    throw InputError(fmt::format(
        "the run in '{}' has reached depth {} without this table, and keeps no earlier depths: save the "
        "table from an empty work folder",
        context.setup.folders.front().string(), search.state().next_depth() - 1));
  }
  if (can_resume && !search.state().complete) {
    const std::filesystem::path owner = context.store.folders().front();
    writer.commit();
    draft.set_owner(owner);
    search.set_owner_state(table_owner_state(draft.target(), owner));
  }

  // The table is durable before the search goes on, since that erases the ball. A search that cannot resume
  // goes on without a table that has failed, so as not to lose its counts.
  std::exception_ptr failure;
  const auto catch_up = [&] {
    if (failure || writer.next_depth() >= search.state().next_depth()) {
      return;
    }
    try {
      writer.add_ball(context.workers, context.part.own_ball(writer.next_depth()));
    } catch (const StorageError&) {
      if (can_resume) {
        throw;
      }
      failure = std::current_exception();
    }
    if (can_resume) {
      writer.commit();
    }
  };
  catch_up();
  Census census = search.run(catch_up);
  if (census.complete()) {
    on_census(census);
    if (failure) {
      std::rethrow_exception(failure);
    }
    writer.check(census);
  }
  return census;
}

}  // namespace tilecensus
