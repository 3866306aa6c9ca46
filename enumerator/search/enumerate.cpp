#include "tilecensus/enumerate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>

#include "enumerator/plain/plain_search.hpp"
#include "enumerator/puzzle/component.hpp"
#include "enumerator/search/block_search.hpp"
#include "enumerator/search/resources.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

constexpr std::size_t most_ranked_cells = 12;

[[noreturn]] void refuse_complete_plain_search(const Puzzle& puzzle) {
  require_searchable(puzzle);
  const bool is_alike = puzzle.goal().has_alike_tiles();
  throw InputError(fmt::format("the puzzle has {} {}, and --engine plain takes up to {} without --max-depth",
                               is_alike ? arrangements(puzzle.goal()) : puzzle.cells(),
                               is_alike ? "positions" : "cells",
                               is_alike ? factorial(most_ranked_cells) : most_ranked_cells));
}

/// At least as many as can reach the goal: the arrangements of its tiles, or if that is less, the positions
/// that could if all tiles differed.
double most_reachable_positions(const Puzzle& puzzle) {
  const std::span<const Tile> tiles = puzzle.goal().tiles();
  double arranged = 1;
  for (Cell cell = 0; cell < tiles.size(); ++cell) {
    arranged *= static_cast<double>(cell + 1) /
                static_cast<double>(std::ranges::count(tiles.subspan(cell), tiles[cell]));
  }
  const GoalComponent numbered(puzzle.with_goal(Position::ordered(puzzle.cells())));
  return std::min(arranged, static_cast<double>(puzzle.cells()) * numbered.round_trips().order<double>());
}

void warn_of_unused_options(const SearchOptions& options) {
  const SearchOptions usual;
  if (options.on_warning &&
      (options.kernel != usual.kernel || options.layout_variant != usual.layout_variant ||
       options.compression != usual.compression || options.disk_limit_bytes || options.pass_length)) {
    options.on_warning(
        "this search uses no kernel, layout, passes, compression or disk, so those options do nothing");
  }
}

Census plain_search(const Puzzle& puzzle, const SearchOptions& options) {
  const bool is_ranked =
      puzzle.cells() <= max_cells && arrangements(puzzle.goal()) <= factorial(most_ranked_cells);
  const Resources resources(options);
  // Only the widest layers are held, so about a byte for each position is enough.
  if (!is_ranked && !options.max_depth &&
      (is_searchable(puzzle) ||
       most_reachable_positions(puzzle) > static_cast<double>(resources.memory_bytes))) {
    refuse_complete_plain_search(puzzle);
  }
  const std::string search = is_searchable(puzzle) ? "--engine plain" : "the search of so large a puzzle";
  if (options.cluster.size() > 1) {
    throw InputError(search + " cannot work across ranks: start one process");
  }
  if (resources.medium == Medium::disk) {
    throw InputError(search + " works in memory, and takes no work folder");
  }
  constexpr std::uint64_t least_layer_bytes = 1 << 20;
  resources.require_memory(program_bytes + (is_ranked ? ranked_search_bytes(puzzle) : least_layer_bytes));
  warn_of_unused_options(options);
  return PlainRun::start(options, resources.threads, [&](PlainRun& run) {
    return is_ranked ? ranked_search(puzzle, run)
                     : tree_search(puzzle, run, resources.memory_bytes - program_bytes);
  });
}

}  // namespace

Census enumerate(const Puzzle& puzzle, const SearchOptions& options) {
  if (options.engine == Engine::plain || !is_searchable(puzzle)) {
    return plain_search(puzzle, options);
  }
  return run_block_search(puzzle, options);
}

}  // namespace tilecensus
