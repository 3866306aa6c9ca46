#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "enumerator/blocks/layout_spec.hpp"
#include "enumerator/search/coding_costs.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus {

/// What a checkpoint says of a search, beside its records. docs/slice-format.md specifies the text.
struct SearchState {
  SearchState(Puzzle of_puzzle, LayoutSpec in_layout)
      : puzzle(std::move(of_puzzle)), layout(std::move(in_layout)) {}

  Puzzle puzzle;
  LayoutSpec layout;
  std::string purpose;  ///< what the search is for: one of another purpose cannot take it over
  Compression compression = Compression::automatic;
  ByCoding<double> ratios = usual_ratios;  ///< stored over packed bytes, as measured so far

  /// By finished depth and the blank's cell, the states found. The next depth to search is its size.
  std::vector<std::vector<std::uint64_t>> by_blank;
  std::vector<DepthReport> depths;
  /// By slice, its count in the latest finished ball of its colour.
  std::vector<std::uint64_t> slice_counts;
  /// A state that the next depth adds to its ball.
  std::optional<Position> seed;
  /// From this depth on, balls outlive their readers, for the sake of the antipodes.
  std::optional<std::size_t> kept_from;

  bool complete = false;
  std::vector<Position> antipodes;
  std::string notes;  ///< the owner's own

  /// The ranks whose folders may hold records.
  std::size_t ranks = 1;
  /// The changes since the last depth ended, so that ranks can tell whose state is the later.
  std::size_t revision = 0;

  Usage usage;
  double share_done = 0;  ///< of the unfinished depth
  DepthReport unfinished;
  std::optional<double> seconds_left;
};

std::string to_text(const SearchState& state);

/// Throws InputError for an unknown version, and DamageError for a text that is not sound.
SearchState state_from_text(const std::string& text);

/// Throws InputError, which names the folder of `found`, unless the puzzle and the purpose are the same.
void require_same_search(const SearchState& found, const SearchState& wanted,
                         const std::filesystem::path& folder);

/// The result so far, cut at `max_depth`.
Census census_of(const SearchState& state, std::optional<std::size_t> max_depth);

/// Where the search stands, but for its disk use.
Progress progress_of(const SearchState& state);

}  // namespace tilecensus
