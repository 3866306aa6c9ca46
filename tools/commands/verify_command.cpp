#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tilecensus/files.hpp"
#include "tilecensus/status.hpp"
#include "tools/commands/commands.hpp"
#include "tools/output/console.hpp"
#include "tools/output/quantities.hpp"
#include "tools/output/result.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option verify_folders_option{"DIR", "",
                                       "The run's work folders; one is enough, unless they are copies", true};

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

/// Under --blank all, each cell's run has a subfolder in every one of the folders.
ExitStatus verify_folders(const Arguments& arguments) {
  const std::filesystem::path first = arguments.required(verify_folders_option);
  const auto given = arguments.all<std::filesystem::path>(verify_folders_option);
  std::string text;
  std::set<std::string> not_begun;
  for (const std::string& name : blank_folders_in(first)) {
    if (const std::optional<RunStatus> status = read_status(first / name)) {
      if (text.empty()) {
        not_begun = blank_folders_for(status->puzzle);
      }
      not_begun.erase(name);
      std::vector<std::filesystem::path> folders = given;
      for (std::filesystem::path& folder : folders) {
        folder /= name;
      }
      text += format_verification(verify_run(folders));
    }
  }
  if (text.empty() || read_status(first)) {
    text += format_verification(verify_run(given));
  }
  for (const std::string& name : not_begun) {
    text += fmt::format("{} holds no run: it has not begun, or was lost\n", name);
  }
  print(text);
  return ExitStatus::answered;
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .summary = "Check every stored byte and count of a run that is not live",
      .examples = {"tilecensus verify tilecensus-4x4", "tilecensus verify /disk1/w /disk2/w"},
      .options = {verify_folders_option},
      .run = verify_folders,
  };
}

}  // namespace tilecensus::tools
