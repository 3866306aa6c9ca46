#include "tools/options/position_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>

#include "tilecensus/errors.hpp"
#include "tools/output/console.hpp"

namespace tilecensus::tools {
namespace {

std::string position_text(const Arguments& arguments) {
  if (arguments.has(position_option) == arguments.has(file_option)) {
    throw InputError("give either a POSITION, such as '1 2 3/4 5 6/7 8 0', or --file");
  }
  if (const std::optional<std::string> path = arguments.text(file_option)) {
    return read_input_file(*path, max_text_bytes);
  }
  // Quoted arguments are rows or positions. Without quotes, the shell has cut one line into words.
  const std::vector<std::string> words = arguments.all(position_option);
  const bool quoted =
      std::ranges::all_of(words, [](const std::string& word) { return word.find(' ') != std::string::npos; });
  return fmt::format("{}\n", fmt::join(words, quoted ? "\n" : " "));
}

/// By rows, columns, whether it is on a graph, the layers of a box, and the kind of tiles.
using GoalsByBoard = std::map<std::tuple<std::size_t, std::size_t, bool, std::size_t, Tiles>, Position>;

/// What --goal or --blank says, read once for each board. "first" or --blank gives only an order, into which
/// each position's own tiles go.
Position goal_for(const Arguments& arguments, const WrittenPosition& written,
                  const std::optional<Puzzle>& of_table, GoalsByBoard& goals) {
  const bool is_on_graph = written.stated.is_on_graph || (of_table && !of_table->shape());
  const std::optional<Box> stated_box = written.stated.graph ? written.stated.graph->box() : std::nullopt;
  const std::optional<Box> box = of_table ? of_table->graph().box() : stated_box;
  const std::tuple board(written.shape.rows, written.shape.columns, is_on_graph, box.value_or(Box()).layers,
                         written.stated.tiles);
  if (!goals.contains(board)) {
    goals.emplace(board, goal_from(arguments, written.shape, is_on_graph, written.stated.tiles, box));
  }
  const bool is_only_an_order =
      arguments.text(goal_option).value_or("").find_first_of("0123456789") == std::string::npos;
  return is_only_an_order ? arranged_as(written.position, goals.at(board)) : goals.at(board);
}

void apply_options(const StatedPuzzle& given, bool has_board, StatedPuzzle& stated) {
  if (given.graph || given.topology || has_board) {
    stated.graph = given.graph;
    stated.is_on_graph = given.graph.has_value();
  }
  if (given.graph || given.topology) {
    stated.topology = given.topology;
  }
  // Only a flat board has a choice of metrics.
  if (given.metric || given.graph || given.topology.value_or(Topology::plane) != Topology::plane) {
    stated.metric = given.metric;
  }
}

/// The positions of a search's result are taken as those of one puzzle on a board, unless options say more.
PuzzleFacts facts_of(const WrittenPosition& written, const std::optional<Position>& first_goal,
                     bool has_graph_option) {
  const StatedPuzzle& stated = written.stated;
  if (stated.is_on_graph && !has_graph_option &&
      (!stated.graph || (stated.is_result && !stated.graph->box()))) {
    throw InputError("the JSON's positions are on a graph: give --graph");
  }
  if (stated.is_result && stated.goal != first_goal) {
    throw InputError("the JSON states more than one goal: give --goal");
  }
  return {
      stated.goal ? *stated.goal : arranged_as(written.position, Position::ordered(written.shape.cells())),
      written.shape,
      stated.topology.value_or(Topology::plane),
      stated.metric.value_or(Metric::single_tile),
      stated.graph,
      !stated.goal};
}

PuzzleFacts facts_of_table(const Arguments& arguments, const WrittenPosition& written, const Puzzle& puzzle) {
  const auto require = [&](const Option& option, bool fits) {
    if (!fits && arguments.has(option)) {
      throw InputError(fmt::format("{} {} is another puzzle", option.name, arguments.required(option)));
    }
    if (!fits) {
      throw InputError(
          fmt::format("the position at line {} is stated to be of another puzzle: its {} differs",
                      written.line, option.name.substr(2)));
    }
  };
  const StatedPuzzle& stated = written.stated;
  const bool is_same_graph = !puzzle.shape() && (!stated.graph || stated.graph == puzzle.graph());
  require(arguments.has(shape_option) ? shape_option : graph_option,
          !(stated.is_on_graph || stated.graph) || is_same_graph);
  require(shape_option, !arguments.has(shape_option) || stated.graph || puzzle.shape() == written.shape);
  require(topology_option, !stated.topology || (puzzle.shape() && stated.topology == puzzle.topology()));
  require(metric_option, !stated.metric || stated.metric == puzzle.metric());
  require(arguments.has(blank_option) ? blank_option : goal_option,
          !stated.goal || stated.goal == puzzle.goal());
  std::optional<Graph> graph = puzzle.shape() ? std::nullopt : std::optional(puzzle.graph());
  return {puzzle.goal(), written.shape, puzzle.topology(), puzzle.metric(), std::move(graph), false};
}

/// A text may have a puzzle for each of its lines, so only the latest few are kept.
std::shared_ptr<GivenPuzzle> find_or_add(std::deque<std::shared_ptr<GivenPuzzle>>& latest,
                                         PuzzleFacts facts) {
  constexpr std::size_t most_kept = 64;
  const auto found = std::ranges::find_if(latest, [&](const auto& kept) { return facts == *kept; });
  if (found != latest.end()) {
    return *found;
  }
  latest.resize(std::min(latest.size(), most_kept));
  return latest.emplace_front(std::make_shared<GivenPuzzle>(std::move(facts)));
}

}  // namespace

const Puzzle& GivenPuzzle::puzzle() {
  if (graph && metric == Metric::multi_tile) {
    throw InputError("the multi-tile metric needs a flat board, not a graph");
  }
  return puzzle_
             ? *puzzle_
             : puzzle_.emplace((graph ? Puzzle(*graph) : Puzzle(shape, topology, metric)).with_goal(goal));
}

const Solvability& GivenPuzzle::solvability() {
  return solvability_ ? *solvability_
                      : solvability_.emplace(is_flat() ? Solvability(shape, goal) : Solvability(puzzle()));
}

bool GivenPuzzle::is_solvable_with_blank_first(const Position& position) {
  if (!with_blank_first_) {
    with_blank_first_ = std::make_unique<GivenPuzzle>(PuzzleFacts(*this));
    with_blank_first_->goal = arranged_as(goal, Position::ordered(goal.cells(), 0));
  }
  return with_blank_first_->solvability().check(position).solvable;
}

GivenPositions::GivenPositions(const Arguments& arguments) : arguments_(arguments) {
  arguments.refuse_both(goal_option, blank_option);
  arguments.refuse_both(shape_option, graph_option);
  if (arguments.text(file_option) == "-" && arguments.text(graph_option) == "-") {
    throw InputError("--file and --graph cannot both be standard input");
  }
  if (arguments.has(graph_option)) {
    shape_ = Shape{1, by_options_.graph.emplace(Puzzle(graph_from(arguments)).graph()).cells()};
  } else if (const std::optional<Graph> box = box_from(arguments, shape_option)) {
    shape_ = by_options_.graph.emplace(*box).written_shape();
  } else if (const std::optional<std::string> board = arguments.text(shape_option)) {
    shape_ = parse_shape(*board);
  }
  by_options_.topology = arguments.choice<Topology>(topology_option, topology_names);
  by_options_.metric = arguments.choice<Metric>(metric_option, metric_names);
  text_ = position_text(arguments);
}

void GivenPositions::for_each(const std::optional<Puzzle>& of_table,
                              const std::function<void(GivenPosition)>& take) const {
  GoalsByBoard given_goals;
  std::optional<Position> first_goal;
  std::deque<std::shared_ptr<GivenPuzzle>> puzzles;
  const auto settle = [&](WrittenPosition written) {
    StatedPuzzle& stated = written.stated;
    apply_options(by_options_, shape_.has_value(), stated);
    if (arguments_.has(goal_option) || arguments_.has(blank_option)) {
      stated.goal = goal_for(arguments_, written, of_table, given_goals);
    }
    if (puzzles.empty()) {
      first_goal = stated.goal;
    }
    auto puzzle =
        find_or_add(puzzles, of_table ? facts_of_table(arguments_, written, *of_table)
                                      : facts_of(written, first_goal, by_options_.graph.has_value()));
    try {
      require_same_tiles(written.position, puzzle->goal);
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {}: {}", written.line, error.what()));
    }
    take({std::move(written.position), written.line, std::move(written.id), std::move(puzzle)});
  };

  const auto shape = of_table && !shape_ ? of_table->written_shape() : shape_;
  const Tiles tiles = of_table && of_table->goal().has_alike_tiles() ? Tiles::alike : tiles_from(arguments_);
  read_or_suggest_alike(tiles, [&](Tiles allowed) {
    bool has_alike_tiles = false;
    try {
      for_each_position(text_, shape, allowed, [&](WrittenPosition written) {
        has_alike_tiles = has_alike_tiles || written.position.has_alike_tiles();
        if (allowed == tiles) {
          settle(std::move(written));
        }
      });
    } catch (const UnknownShapeError& error) {
      throw InputError(fmt::format("{}, or give --board", error.what()));
    }
    return has_alike_tiles;
  });
}

}  // namespace tilecensus::tools
