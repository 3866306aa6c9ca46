// What a text says: its positions in order, and the facts that hold for each.
#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "enumerator/text/positions/cells.hpp"
#include "enumerator/text/positions/names.hpp"
#include "tilecensus/text.hpp"

namespace tilecensus::reading {

/// A position in the document's pool of tiles, or a goal's name. One row or column is a list, with no shape
/// yet.
struct Placement {
  std::uint32_t line = 0;
  std::uint32_t first_tile = 0;
  StatedSize size = {};
  const NamedGoal* named = nullptr;

  bool operator==(const Placement&) const = default;
};

struct Facts {
  std::optional<Placement> goal;
  std::optional<StatedSize> size;
  StatedSize hint;  ///< shapes only a list of as many cells
  std::optional<Topology> topology;
  std::optional<Metric> metric;
  std::shared_ptr<const Graph> graph;
  bool is_on_graph = false;
  bool is_result = false;
  Tiles tiles = Tiles::distinct;

  bool operator==(const Facts&) const = default;
};

/// A fact holds for the positions after it. One that closes the text holds for all that lack it.
class Document {
 public:
  Document(std::optional<Shape> board, Tiles tiles);

  /// Those for the next position.
  Facts facts;
  /// The line that announces a goal, until the next grid is taken as that goal.
  std::size_t goal_line = 0;

  [[nodiscard]] std::size_t positions() const { return positions_.size(); }
  [[nodiscard]] std::optional<Shape> board() const { return board_; }
  [[nodiscard]] bool is_alike() const { return facts.tiles == Tiles::alike; }

  /// Throws InputError if another value was stated since the last position.
  template <typename Fact, typename Value>
  void state(Fact Facts::*fact, const Value& value, std::size_t line) {
    if (fresh_.*fact && fresh_.*fact != value) {
      reject_line(line, "this contradicts an earlier fact, with no position between them");
    }
    facts.*fact = fresh_.*fact = value;
  }
  /// A lone number that opens the text may count the positions instead.
  void state_size(StatedSize size, std::size_t line);
  void state_goal(const Placement& goal);
  /// The facts that `read` states are only for its own positions, which are those of a row or a JSON object.
  void within_scope(const std::function<void()>& read);

  /// Throws InputError unless it fits the board, if one is given.
  void require_fit(const Grid& grid) const;
  void add(const std::vector<Grid>& grids);
  void name_last_position(const std::string& id);
  /// Checks every position against its facts before it hands over the first.
  void finish(const std::function<void(WrittenPosition)>& take);

 private:
  struct Entry {
    Placement placement;
    std::size_t facts = 0;  ///< in used_facts_
    std::string id;
  };

  void apply_closing_facts();
  [[nodiscard]] Shape shape_of(const Placement& placement, const Facts& known) const;
  [[nodiscard]] Position position_of(const Placement& placement) const;

  std::optional<Shape> board_;
  std::deque<std::uint32_t> pool_;
  std::deque<Entry> positions_;
  std::deque<Facts> used_facts_;
  Facts fresh_;  ///< stated since the last position
  bool is_in_scope_ = false;
  std::size_t late_goals_ = 0;       ///< those that follow their positions
  std::size_t facts_with_goal_ = 0;  ///< how many of used_facts_ they have reached
  std::optional<Placement> opening_number_;
};

}  // namespace tilecensus::reading
