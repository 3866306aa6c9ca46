#pragma once

#include <optional>

#include "enumerator/search/distance_table.hpp"

namespace tilecensus::tools {

/// Thrown when a signal ends the building of a table.
class BuildStopped : public std::exception {};

/// A small puzzle's table in the user's cache folder. It is built when a solvable position first needs it,
/// and again if it turns out to be damaged.
class CachedTable {
 public:
  CachedTable(Puzzle puzzle, bool quiet);

  [[nodiscard]] const Puzzle& puzzle() const { return puzzle_; }

  /// Nothing if the position is unsolvable. Throws InputError if it needs a table that is too large to cache.
  std::optional<Solution> solve(const Position& position);

 private:
  bool solves(const std::filesystem::path& path, const Position& position);
  void build(const std::filesystem::path& path);
  void build_in_cache(const std::filesystem::path& path, const Position& position);
  void build_for_now();

  Puzzle puzzle_;
  Component component_;
  bool quiet_;
  std::optional<DistanceTable> table_;
};

}  // namespace tilecensus::tools
