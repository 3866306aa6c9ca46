#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "enumerator/checkpoint/balls.hpp"
#include "enumerator/codec/coding.hpp"
#include "enumerator/layout/layout_spec.hpp"
#include "tilecensus/census.hpp"
#include "tilecensus/compression.hpp"

namespace tilecensus {

/// The purpose of a search from the goal alone, whose result is a histogram.
inline constexpr std::string_view run_purpose = "run";
/// That of one from the goal alone, whose result is the positions of its last depth.
inline constexpr std::string_view listing_purpose = "listing";

/// What a checkpoint says of a search, beside its records. docs/formats.md specifies the text.
struct SearchState {
  SearchState(Puzzle of_puzzle, LayoutSpec in_layout, std::string_view for_purpose = run_purpose)
      : puzzle(std::move(of_puzzle)), layout(std::move(in_layout)), purpose(for_purpose) {}

  /// The depth that is searched next. The latest ball is the one before.
  [[nodiscard]] std::size_t next_depth() const { return forgotten_depths + depths.size(); }
  /// In all finished depths.
  [[nodiscard]] std::uint64_t states() const;
  [[nodiscard]] bool last_layer_is_empty() const { return !depths.empty() && depths.back().states == 0; }
  /// Only once that is so.
  [[nodiscard]] std::size_t radius() const { return next_depth() - 2; }
  [[nodiscard]] bool keeps_latest_ball() const { return kept_from && *kept_from < next_depth(); }

  Puzzle puzzle;
  LayoutSpec layout;
  std::string purpose;  ///< what the search is for: one of another purpose cannot take it over
  Compression compression = Compression::automatic;
  ByCoding<double> ratios = usual_ratios();  ///< stored over packed bytes, as measured so far

  /// The depths that a new seed has dropped from the next two lists, and the states in them.
  std::size_t forgotten_depths = 0;
  std::uint64_t forgotten_states = 0;
  /// By finished depth and the blank's cell, the states found.
  std::vector<std::vector<std::uint64_t>> by_blank;
  std::vector<DepthReport> depths;
  SliceCounts slice_counts;
  /// A state that the next depth adds to its ball.
  std::optional<Position> seed;
  /// From this depth on, balls outlive their readers, for the sake of the antipodes or a listing.
  std::optional<std::size_t> kept_from;

  std::optional<std::size_t> max_depth;  ///< as the latest start was asked
  /// As the latest start that named them was asked.
  std::optional<std::uint64_t> disk_limit_bytes;
  std::optional<std::filesystem::path> out_dir;
  bool complete = false;
  std::vector<Position> antipodes;
  std::string owner_state;  ///< what a flood or a table needs in order to resume

  /// The ranks whose folders may hold records.
  std::size_t ranks = 1;
  /// The changes since the last depth ended, so that ranks can tell whose state is the later.
  std::size_t revision = 0;

  Usage usage;
  // Of the unfinished pass.
  std::size_t pass_length = 1;  ///< only to show and to plan: a resume goes by the records
  double fraction_done = 0;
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
