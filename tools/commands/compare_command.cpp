#include <fmt/format.h>

#include <filesystem>

#include "tilecensus/errors.hpp"
#include "tilecensus/histogram.hpp"
#include "tilecensus/status.hpp"
#include "tools/commands/commands.hpp"
#include "tools/output/console.hpp"
#include "tools/output/own_files.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option first_file_option{"A", "", "A JSON result, a CSV file, a b-file, or the folder of a run"};
constexpr Option second_file_option{"B", "", "Another; one of the two may be - for standard input"};

struct HistogramFile : SavedHistogram {
  std::string name;
};

HistogramFile load_histogram(std::filesystem::path path) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    // A stopped run has no result, but its finished depths can be compared.
    if (const auto status = is_taken(path / result_file) ? std::nullopt : read_status(path)) {
      return {read_histogram(to_json(status->puzzle, status->census)), path.string()};
    }
    path /= result_file;
  }
  const std::string bytes = read_input_file(path, result_file_limit);
  try {
    return {read_histogram(bytes), path.string()};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::string describe(Difference difference, const HistogramFile& first, const HistogramFile& second) {
  switch (difference.kind) {
    case Difference::Kind::by_blank:
      return "the totals agree, but not the counts by blank cell";
    case Difference::Kind::antipodes:
      return "the counts agree, but not the antipodes";
    case Difference::Kind::tiles:
      return "the counts agree, but the goals differ in which tiles are alike";
    case Difference::Kind::states:
      break;
  }
  return fmt::format("{} has {} states, {} has {}", first.name,
                     format_count(first.states_at(difference.depth).value_or(0)), second.name,
                     format_count(second.states_at(difference.depth).value_or(0)));
}

ExitStatus compare_files(const Arguments& arguments) {
  if (arguments.text(first_file_option) == "-" && arguments.text(second_file_option) == "-") {
    throw InputError("A and B cannot both be standard input");
  }
  const HistogramFile first = load_histogram(arguments.required(first_file_option));
  const HistogramFile second = load_histogram(arguments.required(second_file_option));
  const bool first_is_longer = first.layers.size() > second.layers.size();
  const HistogramFile& longer = first_is_longer ? first : second;
  const HistogramFile& shorter = first_is_longer ? second : first;

  if (const std::optional<Difference> difference = first_difference(first, second)) {
    print(
        fmt::format("different at depth {}: {}\n", difference->depth, describe(*difference, first, second)));
    return ExitStatus::disagreement;
  }
  print(fmt::format("equal at every depth from 0 to {}", shorter.layers.size() - 1));
  if (longer.layers.size() > shorter.layers.size()) {
    print(fmt::format("; only {} goes on, to depth {}", longer.name, longer.layers.size() - 1));
  }
  print("\n");
  return ExitStatus::answered;
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .summary = "Compare two histograms layer by layer",
      .examples = {"tilecensus compare tilecensus-4x4/result.json b089484.txt",
                   "tilecensus run 3x3 --format csv | tilecensus compare - mine.csv"},
      .options = {first_file_option, second_file_option},
      .run = compare_files,
  };
}

}  // namespace tilecensus::tools
