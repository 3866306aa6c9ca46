#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "tools/commands/answer_loop.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/working.hpp"
#include "tools/options/search_options.hpp"
#include "tools/output/json.hpp"
#include "tools/output/own_files.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option explain_option{"--explain", "",
                                "Draw the position and the goal, and list the first 1000 inverted pairs"};
constexpr Option verdict_format_option{"--format", "NAME", "text (default), or json: one object a line"};
constexpr std::size_t most_pairs_listed = 1000;
constexpr std::array method_names{"parity", "order", "group", "alike"};  ///< by Criterion

std::string inverted_pairs_line(const Position& position, std::uint64_t inversions) {
  std::string pairs;
  for (const auto& [first, second] : inverted_pairs(position, most_pairs_listed)) {
    pairs += fmt::format("{}({},{})", pairs.empty() ? "" : ", ", number(first), number(second));
  }
  if (inversions > most_pairs_listed) {
    pairs += fmt::format(" and {} more", inversions - most_pairs_listed);
  }
  return fmt::format("  Inverted pairs: {}\n", pairs.empty() ? "none" : pairs);
}

std::string verdict_text(const GivenPosition& given, const SolvabilityVerdict& verdict, bool explain) {
  constexpr std::size_t most_cells_shown = 100;
  const Shape shape = given.puzzle->shape;
  std::string text = given.position.cells() <= most_cells_shown
                         ? to_string(given.position, shape.columns)
                         : fmt::format("The {} position at line {}", to_string(shape), given.line);
  text += verdict.solvable ? ": solvable\n" : ": unsolvable\n";
  text += indented(reasons_for(given));
  if (explain && shape.cells() <= max_drawn_cells) {
    text += '\n' + to_grids(verdict_picture(given)) + '\n';
  }
  return explain ? text + inverted_pairs_line(given.position, verdict.inversions) : text;
}

std::string verdict_json(const GivenPosition& given, const SolvabilityVerdict& verdict, bool explain) {
  const Shape shape = given.puzzle->shape;
  const bool on_graph = given.puzzle->graph.has_value();
  Json document{{"board", or_null(board_name(*given.puzzle))},
                {"position", to_string(given.position, shape.columns)},
                {"line", given.line},
                {"solvable", verdict.solvable},
                {"inversions", verdict.inversions},
                {"blank_row", on_graph ? Json() : Json(verdict.blank_row)},
                {"method", method_names.at(static_cast<std::size_t>(verdict.criterion))}};
  if (verdict.criterion == Criterion::parity) {
    document["parity"] = verdict.parity;
    document["goal_parity"] = verdict.goal_parity;
  } else if (verdict.criterion == Criterion::group) {
    document["reason"] =
        fmt::format("{}", fmt::join(given.puzzle->solvability().reasons(given.position), " "));
  }
  if (explain) {
    document["inverted_pairs"] = inverted_pairs(given.position, most_pairs_listed);
    const SolvabilityVerdict of_goal = given.puzzle->solvability().check(given.puzzle->goal);
    document["goal_inversions"] = of_goal.inversions;
    document["goal_blank_row"] = on_graph ? Json() : Json(of_goal.blank_row);
  }
  return on_one_line(document) + '\n';
}

ExitStatus run_solvable(const Arguments& arguments) {
  const bool json = arguments.choice<Format>(verdict_format_option) == Format::json;
  const bool explain = arguments.has(explain_option);
  AnswerLoop loop(arguments);
  loop.run(std::nullopt, &GivenPuzzle::solvability, [&](const GivenPosition& given) {
    const SolvabilityVerdict verdict = given.puzzle->solvability().check(given.position);
    loop.print(given, verdict.solvable ? AnswerKind::solvable : AnswerKind::unsolvable,
               json ? verdict_json(given, verdict, explain) : verdict_text(given, verdict, explain));
    if (const auto file = arguments.text(svg_option)) {
      save_picture(*file, to_svg(verdict_picture(given)));
    }
  });
  return ExitStatus::answered;
}

}  // namespace

Command solvable_command() {
  return {
      "solvable",
      "Say whether positions can reach the goal, and why",
      {"tilecensus solvable '1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0'",
       "tilecensus solvable --file boards.csv --goal first --format json",
       "tilecensus solvable '2 1 3/4 5 0' --topology cylinder"},
      joined({position_options(), {explain_option, svg_option, time_limit_option, verdict_format_option}}),
      run_solvable};
}

}  // namespace tilecensus::tools
