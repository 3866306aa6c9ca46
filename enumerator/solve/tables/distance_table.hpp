// God's algorithm: from any position, the distances tell which move leads one step nearer to the goal.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "enumerator/solve/tables/table_file.hpp"
#include "enumerator/solve/tables/table_map.hpp"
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

class DistanceTable {
 public:
  /// Throws as TableFile does, which keeps up to `page_bytes` of what it reads.
  explicit DistanceTable(const std::filesystem::path& path, std::uint64_t page_bytes = 0);

  [[nodiscard]] const Puzzle& puzzle() const { return file_.header().puzzle; }

  /// The position must be solvable: a halved layout gives any other the place of a solvable one. Whatever the
  /// file holds, this returns moves that end at the goal or throws DamageError.
  Solution solve(const Position& position);

 private:
  TableFile file_;
  std::optional<TableMap> map_;
  StateList list_;  ///< unless there is a map
};

/// Gives an easy position the solution that the table would, in a small fraction of the time of building
/// that. It lists the states near the goal, and tries all short paths to them.
class NearGoalSearch {
 public:
  explicit NearGoalSearch(Puzzle puzzle);

  /// Nothing if the position is too far.
  std::optional<Solution> solve(const Position& position);

 private:
  std::optional<Solution> solve_within(const Position& position, std::size_t moves, Cell came_from);

  Puzzle puzzle_;
  StateList list_;
  std::uint64_t nodes_left_;  ///< for all positions together
};

}  // namespace tilecensus
