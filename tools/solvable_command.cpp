#include <fmt/core.h>

#include <map>
#include <string>

#include "enumerator/theorem/parity.hpp"
#include "enumerator/theorem/solvable.hpp"
#include "tools/commands.hpp"
#include "tools/console.hpp"
#include "tools/position_options.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option explain_option{"--explain", "", "List the inverted pairs (the first 1000)"};
constexpr Option verdict_format_option{"--format", "NAME", "text (default), or json: one object a line"};
constexpr std::size_t most_pairs_listed = 1000;

/// The answer for one position, with its working.
struct Verdict {
  const WrittenPosition& given;
  const Solvability& rule;
  bool solvable = rule.is_solvable(given.position);
  std::uint64_t inversions = count_inversions(given.position);
  std::size_t row = blank_row(given.position, given.shape);
};

/// Each pair between the two brackets, and commas between the pairs.
std::string listed_pairs(const Position& position, std::string_view brackets) {
  std::string text;
  for (const auto& [first, second] : inverted_pairs(position, most_pairs_listed)) {
    text += fmt::format("{}{}{},{}{}", text.empty() ? "" : ", ", brackets.front(), number(first),
                        number(second), brackets.back());
  }
  return text;
}

std::string parity_working(const Verdict& verdict) {
  const auto name = [](unsigned parity) { return parity == 0 ? "even" : "odd"; };
  const bool even_width = verdict.given.shape.columns % 2 == 0;
  return fmt::format(
      "  N1 = {} (inversions), N2 = {} (the blank's row)\n"
      "  The width is {}, so {} decides: it is {} here and {} in the goal.\n",
      verdict.inversions, verdict.row, even_width ? "even" : "odd", even_width ? "N1 + N2" : "N1",
      name(parity_invariant(verdict.given.position, verdict.given.shape)), name(verdict.rule.goal_parity()));
}

std::string verdict_text(const Verdict& verdict, bool explain) {
  constexpr std::size_t most_cells_shown = 100;
  const auto& [position, shape, line] = verdict.given;
  std::string text = position.cells() <= most_cells_shown
                         ? to_string(position, shape.columns)
                         : fmt::format("The {} position at line {}", to_string(shape), line);
  text += verdict.solvable ? ": solvable\n" : ": unsolvable\n";
  switch (verdict.rule.criterion()) {
    case Criterion::parity:
      text += parity_working(verdict);
      break;
    case Criterion::tile_order:
      text += fmt::format("  Tiles in a line cannot pass each other, and these are {}in the goal's order.\n",
                          verdict.solvable ? "" : "not ");
      break;
    case Criterion::group:
      text += fmt::format("  With the blank walked home, {} round trip of the blank gives the goal.\n",
                          verdict.solvable ? "some" : "no");
      break;
  }
  if (explain) {
    text +=
        fmt::format("  Inverted pairs: {}", verdict.inversions == 0 ? "none" : listed_pairs(position, "()"));
    const bool all_listed = verdict.inversions <= most_pairs_listed;
    text += all_listed ? "\n" : fmt::format(" and {} more\n", verdict.inversions - most_pairs_listed);
  }
  return text;
}

/// No text of the user's goes into it, so nothing needs escaping.
std::string verdict_json(const Verdict& verdict, bool on_graph, bool explain) {
  const auto& [position, shape, line] = verdict.given;
  std::string text =
      fmt::format(R"({{"board":{},"position":"{}","line":{},"solvable":{},"inversions":{},"blank_row":{},)",
                  on_graph ? "null" : '"' + to_string(shape) + '"', to_string(position, shape.columns), line,
                  verdict.solvable, verdict.inversions, on_graph ? "null" : std::to_string(verdict.row));
  if (verdict.rule.criterion() == Criterion::parity) {
    text += fmt::format(R"("method":"parity","parity":{},"goal_parity":{})",
                        parity_invariant(position, shape), verdict.rule.goal_parity());
  } else {
    text += fmt::format(R"("method":"{}")", verdict.rule.criterion() == Criterion::group ? "group" : "order");
  }
  if (explain) {
    text += fmt::format(R"(,"inverted_pairs":[{}])", listed_pairs(position, "[]"));
  }
  return text + "}\n";
}

ExitStatus run_solvable(const Arguments& arguments) {
  const bool json =
      arguments.choice<bool>(verdict_format_option, {{"text", false}, {"table", false}, {"json", true}});
  const bool explain = arguments.has(explain_option);
  const GivenPositions given(arguments);

  // All shapes come first, so that nothing is printed if the goal or the topology does not suit one.
  const bool flat = !given.on_graph() && given.topology() == Topology::plane;
  std::map<std::string, Solvability> rules;
  for (const auto& [position, shape, line] : given.all()) {
    if (!rules.contains(to_string(shape))) {
      rules.emplace(to_string(shape),
                    flat ? Solvability(shape, given.goal(shape)) : Solvability(given.puzzle(shape)));
    }
  }
  for (const WrittenPosition& written : given.all()) {
    const Verdict verdict{written, rules.at(to_string(written.shape))};
    print(json ? verdict_json(verdict, given.on_graph(), explain) : verdict_text(verdict, explain));
  }
  return ExitStatus::answered;
}

}  // namespace

Command solvable_command() {
  return {"solvable",
          "Say whether positions can reach the goal, and why",
          {"tilecensus solvable '1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0'",
           "tilecensus solvable --file boards.csv --goal first --format json",
           "tilecensus solvable '2 1 3/4 5 0' --topology cylinder"},
          joined({position_options(), {explain_option, verdict_format_option}}),
          run_solvable};
}

}  // namespace tilecensus::tools
