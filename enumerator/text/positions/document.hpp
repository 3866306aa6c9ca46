// What a text says: its positions in order, and the facts that hold for each.
#pragma once

#include <cmath>
#include <deque>
#include <functional>
#include <memory>

#include "enumerator/text/positions/names.hpp"
#include "tilecensus/text.hpp"

namespace tilecensus::reading {

/// A position in the document's pool of tiles, or a goal's name. One row is a list, with no shape yet.
struct Grid {
  std::uint32_t line = 0;
  std::uint32_t first_tile = 0;
  Shape shape = {};
  NamedGoal named = nullptr;

  bool operator==(const Grid&) const = default;
};

struct Facts {
  std::optional<Grid> goal;
  std::optional<std::uint32_t> rows;
  std::optional<std::uint32_t> columns;
  std::optional<Shape> hint;  ///< shapes only a list of as many cells
  std::optional<Topology> topology;
  std::optional<Metric> metric;
  std::shared_ptr<const Graph> graph;
  std::optional<bool> is_on_graph;
  std::optional<bool> is_result;

  /// Takes from `outer` what is not stated here.
  void inherit(const Facts& outer);
  bool operator==(const Facts&) const = default;
};

class Document {
 public:
  Document(std::optional<Shape> given_board, Tiles given_tiles) : board(given_board), tiles(given_tiles) {}

  const std::optional<Shape> board;
  Tiles tiles;
  std::size_t goal_line = 0;       ///< that announces a goal, until the next position is taken as that goal
  std::size_t expected_cells = 0;  ///< by the latest size or hint

  [[nodiscard]] std::size_t positions() const { return entries_.size(); }
  /// Those of the innermost scope, or else those stated since the last position.
  Facts& facts();

  template <typename Fact, typename Value>
  void state(Fact Facts::*fact, const Value& value, std::size_t line) {
    if (facts().*fact && facts().*fact != value) {
      reject_line(line, "this contradicts an earlier fact, with no position between them");
    }
    facts().*fact = value;
  }
  /// A side of 0 is left open.
  void state_size(Shape size, std::size_t line);
  void state_graph(const Graph& graph, std::size_t line);
  /// The side of a square, unless it opens the text and counts its positions.
  void state_number(std::size_t number, std::uint32_t line);
  /// The facts that `read` states are only for the positions that it adds.
  void within_scope(const std::function<void()>& read);

  void add(const Position& position, std::size_t rows, std::uint32_t line, std::string_view id);
  void name_last_position(std::string_view id) { entries_.back().id = id; }
  void finish(const std::function<void(WrittenPosition)>& take);

 private:
  struct Entry {
    Grid grid;
    std::string id;
    const Facts* section = nullptr;
    const Facts* scope = nullptr;
    Tiles tiles = Tiles::distinct;
  };

  void add_entry(const Grid& grid, std::string_view id);
  template <typename Fact>
  void put_before_positions(Fact Facts::*fact, bool may_follow);
  [[nodiscard]] Shape shape_of(const Grid& grid, const Facts& known) const;
  [[nodiscard]] Position position_of(const Grid& grid) const;

  std::deque<std::uint32_t> pool_;
  std::deque<Entry> entries_;
  std::deque<Facts> sections_{1};     ///< each for the positions from its place in the text on
  std::deque<Facts> used_scopes_{1};  ///< each for the positions of a record
  std::vector<Facts> open_scopes_;
  std::optional<Grid> opening_number_;
};

/// The side of the largest square that so many cells fill.
inline std::size_t square_side(std::size_t cells) {
  return static_cast<std::size_t>(std::sqrt(static_cast<double>(cells)));
}

}  // namespace tilecensus::reading
