#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <random>
#include <utility>

#include "tilecensus/errors.hpp"
#include "tilecensus/listing.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/job.hpp"
#include "tools/commands/working.hpp"
#include "tools/options/search_options.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"
#include "tools/output/json.hpp"
#include "tools/output/position_writer.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option depth_option{"--depth", "D",
                              "The distance from the goal: a number, a range like 10-20, or all"};
constexpr Option sample_option{
    "--sample", "N", "Draw N at random from each depth; with no --depth, from all solvable positions"};
constexpr Option seed_option{"--seed", "S", "Which sample to draw; default 0"};
constexpr Option limit_option{"--limit", "N", "Print at most N positions of each depth"};
constexpr Option positions_format_option{"--format", "NAME",
                                         "text (default), csv, or json: one object a line"};
constexpr Option block_engine_option{engine_option.name, "NAME", "block (default); plain cannot list", false,
                                     OptionGroup::checking};

enum class ListFormat { text, csv, json };

struct DepthRange {
  std::size_t first;
  std::size_t last;
};

std::optional<DepthRange> parse_depths(const std::string& text) {
  if (text == "all") {
    return DepthRange{0, max_number};
  }
  const auto first = parse_number(text.substr(0, text.find('-')));
  const auto last = parse_number(text.substr(text.find('-') + 1));
  return first && last && *first <= *last && *last <= max_number ? std::optional(DepthRange{*first, *last})
                                                                 : std::nullopt;
}

/// Without a search, a flat board may be too large for a Puzzle.
PuzzleFacts listed_puzzle_from(const Arguments& arguments) {
  const bool is_flat = !arguments.has(graph_option) && !box_from(arguments, board_option) &&
                       arguments.word(topology_option, "plane") == "plane";
  const Shape shape = is_flat ? parse_shape(arguments.required(board_option)) : Shape();
  if (std::max(shape.rows, shape.columns) > max_side) {
    throw InputError(fmt::format("board {0} is too large: the limit is {1}x{1}", to_string(shape), max_side));
  }
  if (shape.cells() > max_puzzle_cells) {
    arguments.refuse_both(goal_option, blank_option);
    const Metric metric = arguments.choice<Metric>(metric_option, metric_names).value_or(Metric::single_tile);
    return {
        goal_from(arguments, shape, false, tiles_from(arguments)), shape, Topology::plane, metric, {}, false};
  }
  const Puzzle puzzle = puzzle_from(arguments);
  return {puzzle.goal(),
          puzzle.written_shape(),
          puzzle.topology(),
          puzzle.metric(),
          puzzle.shape() ? std::nullopt : std::optional(puzzle.graph()),
          false};
}

/// Prints what was asked for, in forms that solve reads back.
class PositionList {
 public:
  PositionList(const Arguments& arguments, const SignalWatcher& watcher)
      : arguments_(arguments),
        stop_(watcher.token()),
        given_(watcher.read_input(listed_puzzle_from, arguments)) {
    if (!depths_ && !sample_) {
      throw InputError(
          "missing --depth: the distance of the positions from the goal; or --sample N for any distance");
    }
    if (arguments.has(seed_option) && !sample_) {
      throw InputError("--seed chooses a sample, so it needs --sample");
    }
  }

  void print_all() { depths_ ? search_and_print(*depths_) : print_solvable(); }

 private:
  static constexpr std::size_t largest = std::numeric_limits<std::size_t>::max();

  /// Whether positions in rows tell the puzzle themselves.
  [[nodiscard]] bool is_usual() const {
    return given_.is_flat() && given_.shape.rows > 1 && given_.shape.columns > 1 &&
           given_.metric == Metric::single_tile && given_.goal == Position::ordered(given_.goal.cells());
  }

  /// In CSV the line that names the puzzle comes second, since other programs take the first for the header.
  std::string heading() {
    std::string text;
    const bool is_csv = format_ == ListFormat::csv;
    for (Cell cell = 1; is_csv && cell <= given_.goal.cells(); ++cell) {
      text += fmt::format("{}t{}{}", cell == 1 && depths_ ? "depth," : "", cell,
                          cell < given_.goal.cells() ? ',' : '\n');
    }
    const bool needs_name = !is_usual() || (is_csv && given_.shape.rows != given_.shape.columns);
    return needs_name && format_ != ListFormat::json
               ? fmt::format("{}# puzzle: {}\n", text, puzzle_name(given_))
               : text;
  }

  Json fields_of_puzzle() {
    if (given_.goal.cells() <= max_puzzle_cells) {
      return puzzle_fields(given_.puzzle(), {"board", "topology", "graph", "metric", "alike", "goal"});
    }
    return {{"board", to_string(given_.shape)},
            {"metric", to_string(given_.metric)},
            {"alike", given_.goal.has_alike_tiles()},
            {"goal", to_string(given_.goal, given_.shape.columns)}};
  }

  /// Prints the heading, if this is the first list.
  PositionWriter start_list(std::optional<std::size_t> depth) {
    printer_.add(std::exchange(has_heading_, true) ? "" : heading());
    if (format_ == ListFormat::csv) {
      return {given_.goal, 0, depth ? fmt::format("{},", *depth) : "", "\n"};
    }
    if (format_ == ListFormat::text) {
      printer_.add(is_range_ ? fmt::format("# depth {}\n", depth.value_or(0)) : "");
      return {given_.goal, given_.shape.columns, "", "\n"};
    }
    Json fields = depth ? Json{{"distance", *depth}} : Json::object();
    fields.update(is_usual() ? Json::object() : fields_of_puzzle());
    return {given_.goal, given_.shape.columns, R"({"position":")",
            fmt::format("\"{}{}\n", fields.empty() ? "" : ",", on_one_line(fields).substr(1))};
  }

  void print_solvable() {
    if (arguments_.has(work_dir_option)) {
      throw InputError("with no --depth there is no search, so give no --work-dir");
    }
    const Solvability& solvability = given_.solvability();
    PositionWriter writer = start_list(std::nullopt);
    std::mt19937_64 random(seed_);
    for (std::uint64_t left = std::min(limit_, sample_.value_or(0)); left > 0; --left) {
      printer_.throw_if_overdue();
      printer_.add(writer.line_of(solvability.random_position(random)));
    }
    printer_.flush();
  }

  void print_layer(Layer& layer, std::size_t depth) {
    if (layer.size() == 0 && !has_heading_) {
      print_note(fmt::format("no position is at depth {}: the greatest depth is {}", depth,
                             layer.radius().value_or(0)));
    } else if (sample_ > layer.size() && !is_range_) {
      print_note(fmt::format("the sample is all of depth {}, which has only {} of the {} positions asked for",
                             depth, format_count(layer.size()), format_count(sample_.value_or(0))));
    }
    const std::uint64_t count = std::min({layer.size(), limit_, sample_.value_or(largest)});
    if (count == 0) {
      return;
    }
    PositionWriter writer = start_list(depth);
    const auto add = [&](const Position& position) { printer_.add(writer.line_of(position)); };
    sample_ ? layer.sample(add, count, seed_) : layer.list(add, count);
    printer_.flush();
  }

  /// `left` shrinks as depths are printed, so that a search which starts again on disk repeats none.
  void search_and_print(DepthRange left) {
    require_searchable(given_.puzzle());
    Job job(arguments_, given_.puzzle(), Purpose::listing, stop_);
    job.options.max_depth = left.last;
    job.shows_progress = job.shows_progress && !(is_range_ && isatty(STDOUT_FILENO) != 0);
    const auto how_to_go_on = [&] {
      return fmt::format("--depth {}-{} prints the rest", left.first, left.last);
    };
    std::optional<Layer> layer;
    try {
      job.search([&](const SearchOptions& options) {
        Layer current(job.puzzle, left.first, left.last, options);
        for (; left.first < left.last && current.size() > 0; current.advance()) {
          print_layer(current, left.first);
          ++left.first;
        }
        layer = std::move(current);
      });
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the search sets it or throws
      print_layer(*layer, left.first);
    } catch (const StoppedError&) {
      throw StoppedError(is_range_
                             ? "stopped; " + how_to_go_on()
                             : job.stop_message() +
                                   (job.options.work_dirs.empty() ? "" : ", and prints the whole list"));
    } catch (const std::exception&) {
      // A reader that has had enough cannot be told from one that has failed.
      if (has_heading_ && !arguments_.has(work_dir_option) && !job.options.work_dirs.empty()) {
        print_note(fmt::format("the list is cut short, so the {}search stays in '{}'{}",
                               layer ? "finished " : "", job.default_folder().string(),
                               is_range_ ? "; " + how_to_go_on() : ""));
      }
      throw;
    }
    if (layer && !arguments_.has(work_dir_option)) {
      std::move(*layer).remove_work_folders();
    }
  }

  const Arguments& arguments_;
  std::stop_token stop_;
  GivenPuzzle given_;
  std::optional<DepthRange> depths_ =
      arguments_.parsed(depth_option, parse_depths,
                        fmt::format("a whole number from 0 to {}, a range like 10-20, or all", max_number));
  bool is_range_ = depths_ && depths_->first < depths_->last;
  std::optional<std::uint64_t> sample_ = arguments_.integer(sample_option, 0, largest);
  std::uint64_t seed_ = arguments_.integer(seed_option, 0, largest).value_or(0);
  std::uint64_t limit_ = arguments_.integer(limit_option, 0, largest).value_or(largest);
  ListFormat format_ = arguments_.choice<ListFormat>(positions_format_option).value_or(ListFormat::text);
  StoppablePrinter printer_{stop_};
  bool has_heading_ = false;
};

ExitStatus run_positions(const Arguments& arguments) {
  const SignalWatcher watcher(arguments);
  PositionList(arguments, watcher).print_all();
  return ExitStatus::answered;
}

}  // namespace

Command positions_command() {
  return {
      .name = "positions",
      .summary = "List or sample positions by their distance from the goal",
      .examples =
          {"tilecensus positions 3x3 --depth 31",
           "tilecensus positions 4x4 --depth 30 --sample 100 --seed 7 --format json",
           "tilecensus positions 3x4 --depth all --sample 1000 --format csv",
           "tilecensus positions 10x10 --sample 5    (any solvable positions, with no search)",
           "tilecensus positions 2x4 --topology torus --depth 12 --limit 5 | tilecensus solve --file -"},
      .options = joined({puzzle_options(),
                         {depth_option, sample_option, seed_option, limit_option, positions_format_option},
                         job_options(),
                         {block_engine_option, no_symmetry_option}}),
      .run = run_positions,
  };
}

}  // namespace tilecensus::tools
