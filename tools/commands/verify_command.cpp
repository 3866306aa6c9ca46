#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <set>

#include "tilecensus/files.hpp"
#include "tilecensus/status.hpp"
#include "tilecensus/verify.hpp"
#include "tools/commands/commands.hpp"
#include "tools/options/search_options.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"
#include "tools/output/json.hpp"
#include "tools/output/own_files.hpp"
#include "tools/output/quantities.hpp"
#include "tools/output/result.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option verify_paths_option{"PATH", "", "A result.json, an --out folder, or work folders", true};
constexpr Option verify_time_option{"--time-limit", "TIME", "For the checks of each result; default 60s"};
constexpr std::array check_outcome_names{"passed", "failed", "cut short", "not applicable"};
constexpr std::string_view what_is_unproved =
    "Short of a full second search, no check proves that no position lies beyond the radius, or that each "
    "later count is exact.";

/// A result to check, with what its files have shown.
struct Subject {
  SavedResult result;
  std::vector<ResultCheck> checks;
};

/// What the paths hold.
struct Holdings {
  std::string storage;  ///< the report on the work folders
  std::vector<Subject> subjects;
};

std::string format_verification(const Verification& checked) {
  std::string text = fmt::format("intact: the checkpoint and {} records, {}\n", format_count(checked.records),
                                 format_size(checked.bytes));
  for (const std::filesystem::path& folder : checked.folders) {
    text += fmt::format("read {}\n", folder.string());
  }
  if (checked.ranks > 1) {
    text += fmt::format("the run is shared among {} ranks, and {} of their folders can be read from here\n",
                        checked.ranks, std::min(checked.ranks_checked, checked.ranks));
  }
  return text;
}

std::set<std::string> blank_folders_for(const Puzzle& puzzle) {
  std::set<std::string> names;
  for (const Cell blank : distinct_cells(puzzle.graph())) {
    names.insert(blank_folder_name(puzzle.with_goal(Position::ordered(puzzle.cells(), blank))));
  }
  return names;
}

/// Holds a folder's files of counts and of antipodes against one of its results. Under --blank all, a cell
/// has a subfolder too, which may be ahead of an incomplete result.
ResultCheck check_files_in(const std::filesystem::path& folder, const SavedResult& result) {
  std::vector<std::filesystem::path> files{csv_file, bfile_file, antipodes_file};
  if (result.census.complete()) {
    for (const std::string_view name : {result_file, csv_file, bfile_file, antipodes_file}) {
      files.push_back(std::filesystem::path(blank_folder_name(result.puzzle)) / name);
    }
  }
  std::vector<std::string> agreeing;
  for (const std::filesystem::path& file : files) {
    if (std::error_code ignored; std::filesystem::is_regular_file(folder / file, ignored)) {
      const auto fault_in =
          file.filename() == antipodes_file ? fault_in_antipodes_file : fault_in_histogram_file;
      if (const auto fault = fault_in(result, read_input_file(folder / file, result_file_limit))) {
        return {"files", CheckOutcome::failed, fmt::format("{}: {}", file.string(), *fault)};
      }
      agreeing.push_back(file);
    }
  }
  if (agreeing.empty()) {
    return {"files", CheckOutcome::not_applicable, "only an --out folder has files of counts and antipodes"};
  }
  return {"files", CheckOutcome::passed, fmt::format("the result agrees with {}", fmt::join(agreeing, ", "))};
}

/// Of a result's file, or of a folder that has one.
std::vector<Subject> subjects_in(const std::filesystem::path& path) {
  const std::filesystem::path file = std::filesystem::is_directory(path) ? path / result_file : path;
  const std::string text = read_input_file(file, result_file_limit);
  const std::vector<SavedResult> results = read_results(text);
  ResultCheck hashes{"hashes", CheckOutcome::not_applicable,
                     "only files saved by release 0.3 or later have them"};
  if (has_hashes(text)) {
    const std::vector<std::string> edited = edited_files(path, text);
    hashes.outcome = edited.empty() ? CheckOutcome::passed : CheckOutcome::failed;
    hashes.detail =
        edited.empty() ? "nothing has changed since it was written" : "changed: " + on_one_line(edited);
  }
  std::vector<Subject> subjects;
  std::ranges::transform(results, std::back_inserter(subjects), [&](const SavedResult& result) {
    return Subject{result, {hashes, check_files_in(path, result)}};
  });
  return subjects;
}

/// Nothing for a listing or a flood, which have no result.
std::optional<RunStatus> status_if_run(const std::filesystem::path& folder) {
  try {
    return read_status(folder);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// A finished run's result is its result.json. If the run ended before it wrote that, it is the checkpoint.
void add_work_folders(const std::vector<std::filesystem::path>& folders, Holdings& holdings) {
  holdings.storage += format_verification(verify_run(folders));
  const std::optional<RunStatus> status = status_if_run(folders.front());
  if (!status) {
    return;
  }
  if (!status->census.complete()) {
    holdings.storage +=
        "the run is unfinished, so its counts are not tested: for that, verify a result.json\n";
    return;
  }
  Subject& subject = holdings.subjects.emplace_back(Subject{{status->puzzle, status->census}, {}});
  for (const std::filesystem::path& folder : folders) {
    if (!is_taken(folder / result_file)) {
      continue;
    }
    if (Subject saved = subjects_in(folder).front(); saved.result.census.complete()) {
      subject = std::move(saved);
      const bool is_equal = subject.result.census.by_blank == status->census.by_blank;
      subject.checks.push_back({"checkpoint", is_equal ? CheckOutcome::passed : CheckOutcome::failed,
                                is_equal ? "it has the result's counts" : "it has other counts"});
    }
  }
}

/// Under --blank all, each cell's run has a subfolder in every one of the folders.
Holdings holdings_of(const std::vector<std::filesystem::path>& given) {
  const std::filesystem::path& first = given.front();
  const bool is_file = first == "-" || (is_taken(first) && !std::filesystem::is_directory(first));
  Holdings holdings;
  std::set<std::string> not_begun;
  for (const std::string& name : blank_folders_in(first)) {
    if (const std::optional<RunStatus> status = read_status(first / name)) {
      if (holdings.storage.empty()) {
        not_begun = blank_folders_for(status->puzzle);
      }
      not_begun.erase(name);
      std::vector<std::filesystem::path> folders = given;
      for (std::filesystem::path& folder : folders) {
        folder /= name;
      }
      add_work_folders(folders, holdings);
    }
  }
  if (is_file || (holdings.storage.empty() && is_taken(first / result_file) && !status_if_run(first))) {
    if (given.size() > 1) {
      throw InputError("give one result at a time");
    }
    return {"", subjects_in(first)};
  }
  if (holdings.storage.empty() || read_status(first)) {
    add_work_folders(given, holdings);
  }
  for (const std::string& name : not_begun) {
    holdings.storage += fmt::format("{} holds no run: it has not begun, or was lost\n", name);
  }
  return holdings;
}

ExitStatus verify_paths(const Arguments& arguments) {
  static_cast<void>(arguments.required(verify_paths_option));
  const bool is_json = arguments.choice<Format>(format_option) == Format::json;
  const SearchOptions resources = search_options_from(arguments);
  VerifyOptions options{.solver = {.threads = resources.threads, .memory_bytes = resources.memory_bytes}};
  options.seconds = time_limit_from(arguments).value_or(options.seconds);
  Holdings holdings = holdings_of(arguments.all<std::filesystem::path>(verify_paths_option));
  const auto show = [&](const std::string& text) {
    print(is_json ? "" : text);
    flush_output();
  };
  show(holdings.storage);

  const SignalWatcher watcher({});
  options.solver.stop = watcher.token();
  Json results = Json::array();
  std::array<std::size_t, check_outcome_names.size()> tally{};
  for (auto& [result, checks] : holdings.subjects) {
    show(to_string(result.puzzle) + '\n');
    std::ranges::move(verify_result(result, options), std::back_inserter(checks));
    results.push_back(puzzle_json(result.puzzle));
    for (const auto& [name, outcome, detail] : checks) {
      const char* const outcome_name = check_outcome_names.at(static_cast<std::size_t>(outcome));
      ++tally.at(static_cast<std::size_t>(outcome));
      show(fmt::format("  {:<14}{:<16}{}\n", name, outcome_name, detail));
      results.back()["checks"].push_back({{"name", name}, {"outcome", outcome_name}, {"detail", detail}});
    }
  }
  const auto [passed, failed, cut_short, not_applicable] = tally;
  if (is_json) {
    print(field_per_line({{"schema", json_schema},
                          {"agrees", failed == 0},
                          {"cut_short", cut_short},
                          {"storage", holdings.storage.empty() ? Json() : Json(holdings.storage)},
                          {"results", results},
                          {"unproved", what_is_unproved}}));
  } else if (!results.empty()) {
    print(fmt::format("{}disagreement: {} passed, {} failed, {} cut short, {} not applicable\n{}\n",
                      failed > 0 ? "" : "no ", passed, failed, cut_short, not_applicable, what_is_unproved));
  }
  if (failed == 0 && options.solver.stop.stop_requested()) {
    throw StoppedError("stopped before the checks were done");
  }
  return failed > 0 ? ExitStatus::disagreement : ExitStatus::answered;
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .summary = "Check a result without repeating its search, or every stored byte of a run",
      .examples = {"tilecensus verify result.json --time-limit 10m", "tilecensus verify /disk1/w /disk2/w"},
      .options = {verify_paths_option, verify_time_option, threads_option, memory_option, format_option},
      .run = verify_paths,
  };
}

}  // namespace tilecensus::tools
