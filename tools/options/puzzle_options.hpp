// The options that say which puzzle is meant.
#pragma once

#include <functional>
#include <vector>

#include "tilecensus/puzzle.hpp"
#include "tools/options/command.hpp"

namespace tilecensus::tools {

inline constexpr Option board_option{
    "BOARD", "", "ROWSxCOLS, or a box LAYERSxROWSxCOLS; up to 18 cells, or 64 with run --max-depth"};
inline constexpr Option topology_option{"--topology", "NAME", "plane (default), cylinder, torus or mobius",
                                        false, OptionGroup::puzzle};
inline constexpr Option graph_option{"--graph", "FILE",
                                     "A graph in place of a board: vertex pairs, DIMACS or graph6", false,
                                     OptionGroup::puzzle};
inline constexpr Option metric_option{
    "--metric", "NAME", "stm (default) or mtm: a move slides one tile, or any number in a row or column",
    false, OptionGroup::puzzle};
inline constexpr Option goal_option{"--goal", "GOAL", "last (default), first, snail, or a position", false,
                                    OptionGroup::puzzle};
inline constexpr Option blank_option{
    "--blank", "R,C",
    "The goal has the tiles in order around this cell, from 1; L,R,C in a box; a vertex on a graph", false,
    OptionGroup::puzzle};
inline constexpr Option alike_option{"--alike", "",
                                     "Tiles may have the same number, and are then interchangeable", false,
                                     OptionGroup::puzzle};

/// All of the above. A command may declare only some: the readers below take the others as not given.
inline std::vector<Option> puzzle_options() {
  return {board_option, topology_option, graph_option, metric_option,
          goal_option,  blank_option,    alike_option};
}

inline Tiles tiles_from(const Arguments& arguments) {
  return arguments.has(alike_option) ? Tiles::alike : Tiles::distinct;
}

/// What --goal or --blank says, or else the usual goal. A graph has one row.
Position goal_from(const Arguments& arguments, Shape shape, bool is_on_graph, Tiles tiles,
                   std::optional<Box> box = std::nullopt);

/// Calls `read`, which says whether it met alike tiles. If it fails only because they are not allowed, the
/// message names --alike.
void read_or_suggest_alike(Tiles tiles, const std::function<bool(Tiles)>& read);

/// The graph in the file that --graph names.
Graph graph_from(const Arguments& arguments);
/// That of the box which the option names, if it names one.
std::optional<Graph> box_from(const Arguments& arguments, const Option& option);

/// The puzzle with its usual goal, whatever --goal and --blank say.
Puzzle board_from(const Arguments& arguments);
Puzzle puzzle_from(const Arguments& arguments);

}  // namespace tilecensus::tools
