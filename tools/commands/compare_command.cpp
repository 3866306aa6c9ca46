#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <tuple>
#include <vector>

#include "tilecensus/errors.hpp"
#include "tilecensus/histogram.hpp"
#include "tilecensus/status.hpp"
#include "tools/commands/commands.hpp"
#include "tools/output/console.hpp"
#include "tools/output/json.hpp"
#include "tools/output/own_files.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option first_file_option{"A", "", "A JSON result, a CSV file, a b-file, or the folder of a run"};
constexpr Option second_file_option{"B", "", "Another; one of the two may be - for standard input"};

struct HistogramFile : SavedHistogram {
  std::string name;
};

/// Under --blank all there is one for each cell.
std::vector<HistogramFile> load_histograms(std::filesystem::path path) {
  std::vector<HistogramFile> files;
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    if (!is_taken(path / result_file)) {
      // A stopped run has no result, but its finished depths can be compared.
      if (const auto status = read_status(path)) {
        return {{read_histogram(to_json(status->puzzle, status->census)), path.string()}};
      }
      for (const std::string& cell : blank_folders_in(path)) {
        if (is_taken(path / cell / result_file) || read_status(path / cell)) {
          std::ranges::move(load_histograms(path / cell), std::back_inserter(files));
        }
      }
    }
    path /= result_file;
  }
  if (!files.empty()) {
    return files;
  }
  const std::string bytes = read_input_file(path, result_file_limit);
  try {
    for (SavedHistogram& histogram : read_histograms(bytes)) {
      files.push_back({std::move(histogram), path.string()});
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
  return files;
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

/// Prints a line, and says whether they agree.
bool compare_pair(const HistogramFile& first, const HistogramFile& second) {
  const bool first_is_longer = first.layers.size() > second.layers.size();
  const HistogramFile& longer = first_is_longer ? first : second;
  const HistogramFile& shorter = first_is_longer ? second : first;

  if (const std::optional<Difference> difference = first_difference(first, second)) {
    print(
        fmt::format("different at depth {}: {}\n", difference->depth, describe(*difference, first, second)));
    return false;
  }
  print(fmt::format("equal at every depth from 0 to {}", shorter.layers.size() - 1));
  if (longer.layers.size() > shorter.layers.size()) {
    print(fmt::format("; only {} goes on, to depth {}", longer.name, longer.layers.size() - 1));
  }
  print("\n");
  return true;
}

/// The run of the same cell. A lone histogram may name none, or a mirror image: then any run that it equals.
const HistogramFile& partner_of(const HistogramFile& file, const std::vector<HistogramFile>& runs) {
  auto run = std::ranges::find(runs, file.blank, &HistogramFile::blank);
  if (run == runs.end()) {
    run = std::ranges::find_if(runs, [&](const auto& other) { return !first_difference(file, other); });
  }
  return run == runs.end() ? runs.front() : *run;
}

ExitStatus compare_files(const Arguments& arguments) {
  if (arguments.text(first_file_option) == "-" && arguments.text(second_file_option) == "-") {
    throw InputError("A and B cannot both be standard input");
  }
  const std::vector<HistogramFile> firsts = load_histograms(arguments.required(first_file_option));
  const std::vector<HistogramFile> seconds = load_histograms(arguments.required(second_file_option));
  const auto& [fewer, more] =
      firsts.size() <= seconds.size() ? std::tie(firsts, seconds) : std::tie(seconds, firsts);
  bool agree = true;
  for (const HistogramFile& file : fewer) {
    const HistogramFile& run = partner_of(file, more);
    print(more.size() > 1 ? fmt::format("blank {}: ", replaced(on_one_line(run.blank), '"', "")) : "");
    agree = compare_pair(file, run) && agree;
  }
  return agree ? ExitStatus::answered : ExitStatus::disagreement;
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
