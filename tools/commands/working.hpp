// How solvable and solve show their working, in words and in pictures.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tilecensus/picture.hpp"
#include "tools/options/position_options.hpp"

namespace tilecensus::tools {

/// Why the position is solvable or not.
inline std::vector<std::string> reasons_for(const GivenPosition& given) {
  const SolvabilityVerdict verdict = given.puzzle->solvability().check(given.position);
  switch (verdict.criterion) {
    case Criterion::tile_order:
      return {fmt::format("Tiles in a line cannot pass each other, and these are {}in the goal's order.",
                          verdict.solvable ? "" : "not ")};
    case Criterion::group:
      return given.puzzle->solvability().reasons(given.position);
    case Criterion::alike_tiles:
      return {
          "Swapping two alike tiles flips the parity and changes nothing else, so parity is no obstacle."};
    case Criterion::parity:
      break;
  }
  const auto name = [](unsigned parity) { return parity == 0 ? "even" : "odd"; };
  const bool even_width = given.puzzle->shape.columns % 2 == 0;
  return {
      fmt::format("N1 = {} (inversions), N2 = {} (the blank's row)", verdict.inversions, verdict.blank_row),
      fmt::format("The width is {}, so {} decides: it is {} here and {} in the goal.",
                  even_width ? "even" : "odd", even_width ? "N1 + N2" : "N1", name(verdict.parity),
                  name(verdict.goal_parity))};
}

inline std::string indented(const std::vector<std::string>& sentences) {
  return fmt::format("  {}\n", fmt::join(sentences, "\n  "));
}

/// The field "board" of JSON. Nothing for a graph that is no box.
inline std::optional<std::string> board_name(const PuzzleFacts& puzzle) {
  if (!puzzle.graph) {
    return to_string(puzzle.shape);
  }
  const std::optional<Box> box = puzzle.graph->box();
  return box ? std::optional(to_string(*box)) : std::nullopt;
}

inline std::string puzzle_name(GivenPuzzle& puzzle) {
  return puzzle.graph
             ? to_string(puzzle.puzzle())
             : fmt::format("{} {}, {}, {}goal {}", to_string(puzzle.shape), to_string(puzzle.topology),
                           to_string(puzzle.metric), puzzle.goal.has_alike_tiles() ? "alike " : "",
                           to_string(puzzle.goal, puzzle.shape.columns));
}

/// One with no positions yet. It names the puzzle, and the position's id.
inline Picture picture_for(const GivenPosition& given, const std::string& verdict) {
  Picture picture{verdict, {puzzle_name(*given.puzzle)}, given.puzzle->shape, given.puzzle->graph};
  if (!given.id.empty()) {
    picture.notes.push_back("Id: " + given.id);
  }
  return picture;
}

/// The position beside the goal, with N1 and N2 where they decide.
inline Picture verdict_picture(const GivenPosition& given) {
  const Solvability& solvability = given.puzzle->solvability();
  Picture picture =
      picture_for(given, solvability.check(given.position).solvable ? "Solvable" : "Unsolvable");
  const std::vector<std::string> reasons = reasons_for(given);
  picture.notes.insert(picture.notes.end(), reasons.begin(), reasons.end());
  picture.positions = {{given.position, {"Position"}}, {given.puzzle->goal, {"Goal"}}};
  for (DrawnPosition& drawn : picture.positions) {
    if (const SolvabilityVerdict verdict = solvability.check(drawn.position);
        verdict.criterion == Criterion::parity) {
      drawn.caption.push_back(fmt::format("N1 = {}, N2 = {}", verdict.inversions, verdict.blank_row));
      drawn.caption.push_back(fmt::format("N1 + N2 = {}", verdict.inversions + verdict.blank_row));
    }
  }
  return picture;
}

}  // namespace tilecensus::tools
