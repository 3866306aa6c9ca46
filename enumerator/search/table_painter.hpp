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

#include "enumerator/search/table_draft.hpp"
#include "enumerator/search/table_map.hpp"
#include "enumerator/search/workshop.hpp"

namespace tilecensus {

class TablePainter {
 public:
  TablePainter(const TableMap& map, const TableHeader& header, TableDraft& draft);

  /// Takes up the work that the draft's notes tell of. False if there is none for this puzzle and layout.
  bool resume();

  /// The first depth whose ball is not in the table.
  [[nodiscard]] std::size_t next_depth() const { return next_depth_; }
  /// Adds that depth's ball, which must be whole.
  void paint(Workshop& workshop);
  /// Makes the depths so far survive a crash.
  void commit();

  /// Whether as many states have each digit set as the histogram says. Only if every place holds a state.
  [[nodiscard]] bool agrees_with(std::span<const std::uint64_t> histogram) const;

 private:
  struct Brush;

  void paint_slice(Brush& brush);
  void paint_piece(Brush& brush, std::uint64_t first_word, std::span<const std::uint64_t> members);
  void read_piece(File& file, std::uint64_t offset, std::span<std::uint8_t> bytes) const;

  const TableMap& map_;
  TableDraft& draft_;
  std::string identity_;  ///< the header's bytes, which the body follows
  std::size_t pieces_per_slice_;
  std::size_t next_depth_ = 0;
  /// By slice and piece, 1 once a ball has reached it. Threads write to different slices' bytes.
  std::string reached_;
};

}  // namespace tilecensus
