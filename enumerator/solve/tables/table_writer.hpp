// Fills a table's body from the balls of a search, with only the latest ball in hand.
//
// After each depth, every state outside the ball gets the digits that it will have if it is found next. So a
// state keeps the digits that it had when a ball took it in. Doing a depth twice changes nothing, which lets
// a stopped run go on. A piece of the body is left alone until the ball reaches it, and once it is full.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "enumerator/checkpoint/balls.hpp"
#include "enumerator/search/worker_pool.hpp"
#include "enumerator/solve/tables/table_checksum.hpp"
#include "enumerator/solve/tables/table_draft.hpp"
#include "enumerator/solve/tables/table_map.hpp"

namespace tilecensus {

class TableWriter {
 public:
  TableWriter(TableMap map, const TableHeader& header, TableDraft& draft);

  /// Takes up the work that the draft's notes tell of. False if there is none for this puzzle and layout.
  bool resume();

  /// The first depth whose ball is not in the table.
  [[nodiscard]] std::size_t next_depth() const { return next_depth_; }
  /// Adds that depth's ball, which must be whole.
  void add_ball(WorkerPool& workers, const Ball& ball);
  /// Makes the depths so far survive a crash.
  void commit();

  /// Reads the body back once all depths are in it. Throws DamageError unless it is what the balls gave.
  void check(const Census& census) const;

 private:
  struct SliceBuffer;

  void write_slice(SliceBuffer& buffer);
  void write_piece(SliceBuffer& buffer, std::uint64_t first_word, std::span<const std::uint64_t> members);
  [[nodiscard]] std::size_t piece_number(SliceId slice, std::uint64_t first_word) const;
  [[nodiscard]] std::uint64_t places_in_last_word(std::uint64_t first_word, std::size_t words) const;
  [[nodiscard]] bool digit_is_sound(std::size_t digit, const Census& census) const;
  void read_piece(File& file, std::uint64_t offset, std::span<std::uint8_t> bytes) const;

  TableMap map_;
  TableDraft& draft_;
  std::string identity_;  ///< the header's bytes, which the body follows
  std::size_t pieces_per_slice_;
  std::size_t next_depth_ = 0;
  /// By slice and piece, 1 once a ball has reached it. Threads write to different slices' bytes.
  std::string reached_;
  /// Nothing for a draft of release 0.1.0, which kept none.
  std::optional<TableChecksum> checksum_ = TableChecksum();
};

}  // namespace tilecensus
