// Boards, goals, positions and graphs as people write them. docs/positions.md lists the forms.
// Every function throws InputError, with one line that names the cause.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tilecensus/errors.hpp"
#include "tilecensus/graph.hpp"
#include "tilecensus/position.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

/// The limits of every reader, that of histograms too.
inline constexpr std::size_t max_text_bytes = std::size_t{32} << 20U;
inline constexpr std::size_t max_text_lines = 2'000'000;
/// The most words and marks in a line or a list, values in a JSON document, and rows in a text.
inline constexpr std::size_t max_text_items = 5'000'000;
inline constexpr std::size_t max_nesting = 16;
/// The most rows, and the most columns, of a position that is read.
inline constexpr std::size_t max_side = 1000;

/// "3x4", "3X4" or "3×4": rows, then columns. The caller sets the limit on the size.
Shape parse_shape(std::string_view text);
/// "2x3x4": layers, rows, then columns. Nothing unless the text has three sides.
std::optional<Box> parse_box(std::string_view text);

/// "last", "first", "snail", or one position of that shape. A graph counts as one row.
Position parse_goal(std::string_view text, Shape shape, Tiles tiles = Tiles::distinct);

/// One graph of up to max_puzzle_cells vertices: a list of edges, DIMACS, Matrix Market, graph6 or JSON.
Graph read_graph(std::string_view text);

/// What a text says about the puzzle that a position belongs to.
struct StatedPuzzle {
  std::optional<Position> goal;
  std::optional<Topology> topology;
  std::optional<Metric> metric;
  std::optional<Graph> graph;
  bool is_on_graph = false;       ///< a text may say so without giving the graph
  bool is_result = false;         ///< the text is the JSON result of a search
  Tiles tiles = Tiles::distinct;  ///< alike if the caller allows that, or the text says so
};

struct WrittenPosition {
  Position position;
  Shape shape;           ///< one row on a graph
  std::size_t line = 0;  ///< where it starts, from 1
  StatedPuzzle stated;
  std::string id = {};  ///< its number or name in the text; empty if it has none
};

/// A list of tiles shows no shape, and makes no square. It can be read if the board is given.
class UnknownShapeError : public InputError {
 public:
  using InputError::InputError;
};

/// Every position in the text but its goals: at least one. Each must fit `board`, if that is given.
/// Throws InputError, naming the line and the cause, if any is malformed or ambiguous.
std::vector<WrittenPosition> read_positions(std::string_view text, std::optional<Shape> board = std::nullopt,
                                            Tiles tiles = Tiles::distinct);

/// The same positions, handed over one at a time in the text's order, so that they need not all be in memory.
/// A fault late in the text may be thrown after earlier positions were handed over. To answer for all or for
/// none, go through the text twice.
void for_each_position(std::string_view text, std::optional<Shape> board, Tiles tiles,
                       const std::function<void(WrittenPosition)>& take);

}  // namespace tilecensus
