// God's algorithm: from any position, the distances tell which move leads one step nearer to the goal.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "enumerator/solve/tables/table_file.hpp"
#include "enumerator/solve/tables/table_map.hpp"
#include "storage/system/memory_region.hpp"
#include "tilecensus/solver.hpp"

namespace tilecensus {

/// The body of a table for a small component, such as a line's or a ring's, which would leave a layout all
/// but empty. Each state is one word, in ascending order: its rank, and its distance mod 4.
using StateList = std::vector<std::uint64_t>;

inline constexpr std::uint64_t most_listed_states = std::uint64_t{1} << 22;
inline constexpr std::uint64_t list_entry_bytes = sizeof(StateList::value_type);

/// The memory that listing a component of this size takes. A new layer has space to spare for its repeats.
constexpr std::uint64_t listing_bytes(std::uint64_t states) {
  return (states + states / 4 + max_cells) * list_entry_bytes;
}

/// Lists one layer after another, until it has this many states or there are no more. Throws StoppedError.
StateList list_states(const Puzzle& puzzle, std::uint64_t states, const std::stop_token& stop = {});

/// Nothing unless the position is listed. Throws FormatFault if the list leads astray.
std::optional<Solution> solve_from_list(const Puzzle& puzzle, const Position& position, const StateList& list,
                                        std::size_t most_moves);

/// Reads a table's body a page at a time, and checks each page that it reads. Since nothing is mapped, a file
/// that changes meanwhile is only a damaged one.
class DistanceTable {
 public:
  /// It keeps up to `kept_bytes` of pages. Throws as read_table_header() does.
  explicit DistanceTable(std::filesystem::path path, std::uint64_t kept_bytes = 0,
                         FileSystem& file_system = *posix_file_system());

  [[nodiscard]] const TableHeader& header() const { return header_; }

  /// The position must be solvable: a halved layout gives any other the place of a solvable one. Whatever the
  /// file holds, this returns moves that end at the goal or throws DamageError.
  Solution solve(const Position& position);

  void check_all_pages();

 private:
  /// One of the body's 64-bit words.
  std::uint64_t word(std::uint64_t index);
  void read_page(std::uint64_t number, std::span<std::uint8_t> slot);

  std::filesystem::path path_;
  std::unique_ptr<File> file_;
  TableHeader header_;
  std::string header_bytes_;
  /// A page can be kept only in the slot that its number's low bits name.
  std::vector<std::optional<std::uint64_t>> page_in_slot_;
  MemoryRegion slots_;
  std::optional<TableMap> map_;
  StateList list_;  ///< unless there is a map
};

}  // namespace tilecensus
