#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "tilecensus/errors.hpp"
#include "tools/commands.hpp"
#include "tools/console.hpp"
#include "tools/histogram_reader.hpp"
#include "tools/quantities.hpp"
#include "tools/result_json.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option first_file_option{"A", "",
                                   "A JSON result, a CSV file, a b-file, or a folder with a result.json"};
constexpr Option second_file_option{"B", "", "Another; one of the two may be - for standard input"};

struct HistogramFile : SavedHistogram {
  std::string name;

  /// Nothing where a partial histogram has ended.
  [[nodiscard]] std::optional<std::uint64_t> states_at(std::size_t depth) const {
    if (depth < layers.size()) {
      return layers[depth];
    }
    return complete ? std::optional<std::uint64_t>(0) : std::nullopt;
  }
};

HistogramFile load_histogram(std::filesystem::path path) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    path /= result_file;
  }
  const std::string bytes = read_input_file(path, result_file_limit);
  try {
    return {read_histogram(bytes), path.string()};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::optional<std::string> difference_at(std::size_t depth, const HistogramFile& first,
                                         const HistogramFile& second) {
  const auto in_first = first.states_at(depth);
  const auto in_second = second.states_at(depth);
  if (in_first && in_second && in_first != in_second) {
    return fmt::format("{} has {} states, {} has {}", first.name, format_count(*in_first), second.name,
                       format_count(*in_second));
  }
  const bool both_split = depth < std::min(first.by_blank.size(), second.by_blank.size());
  if (both_split && first.cell_numbering == second.cell_numbering &&
      first.by_blank[depth] != second.by_blank[depth]) {
    return "the totals agree, but not the counts by blank cell";
  }
  return std::nullopt;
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

  for (std::size_t depth = 0; depth < longer.layers.size(); ++depth) {
    if (const auto difference = difference_at(depth, first, second)) {
      print(fmt::format("different at depth {}: {}\n", depth, *difference));
      return ExitStatus::disagreement;
    }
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
