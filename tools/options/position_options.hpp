// The options that give a command its positions.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tilecensus/solvability.hpp"
#include "tilecensus/text.hpp"
#include "tools/options/puzzle_options.hpp"

namespace tilecensus::tools {

inline constexpr Option position_option{"POSITION", "", "Such as '1 2 3/4 5 6/7 8 0'", true};
inline constexpr Option file_option{"--file", "FILE", "One position or many; - is standard input"};
inline constexpr Option shape_option{"--board", "RxC",
                                     "The shape, where the text does not show it; LxRxC for a box", false,
                                     OptionGroup::puzzle};

/// The three above, with --goal, --blank, --alike, --topology and --graph.
inline std::vector<Option> position_options() {
  return {position_option, file_option,  shape_option,    goal_option,
          blank_option,    alike_option, topology_option, graph_option};
}

/// What the text, the options and the defaults say about a position's puzzle. A flat board may be too large
/// for a Puzzle.
struct PuzzleFacts {
  Position goal;
  Shape shape;  ///< as positions are written
  Topology topology;
  Metric metric;
  std::optional<Graph> graph;
  bool has_default_goal;

  [[nodiscard]] bool is_flat() const { return !graph && topology == Topology::plane; }
  bool operator==(const PuzzleFacts&) const = default;
};

/// The positions of one puzzle share this. Each member is made when it is first needed, and may throw
/// InputError.
class GivenPuzzle : public PuzzleFacts {
 public:
  explicit GivenPuzzle(PuzzleFacts facts) : PuzzleFacts(std::move(facts)) {}

  const Puzzle& puzzle();
  const Solvability& solvability();
  /// Whether it would be under --goal first.
  bool is_solvable_with_blank_first(const Position& position);

 private:
  std::optional<Puzzle> puzzle_;
  std::optional<Solvability> solvability_;
  std::unique_ptr<GivenPuzzle> with_blank_first_;
};

struct GivenPosition {
  Position position;
  std::size_t line;
  std::string id;
  std::shared_ptr<GivenPuzzle> puzzle;
};

/// The positions that were given: at least one. Only their text is kept. An option replaces what the text
/// states about their puzzle.
class GivenPositions {
 public:
  /// Reads the files. This and for_each() throw InputError.
  explicit GivenPositions(const Arguments& arguments);

  /// The puzzle of a table stands in for the options. They and the text may repeat it, but not contradict it.
  void for_each(const std::optional<Puzzle>& of_table, const std::function<void(GivenPosition)>& take) const;

 private:
  const Arguments& arguments_;
  StatedPuzzle by_options_;  ///< only its topology, metric and graph
  std::optional<Shape> shape_;
  std::string text_;
};

}  // namespace tilecensus::tools
