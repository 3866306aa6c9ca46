#include "tools/commands/work_folder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tilecensus/errors.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
#include "tools/output/own_files.hpp"
#include "tools/output/result.hpp"

namespace tilecensus::tools {

std::filesystem::path default_work_folder(const Puzzle& puzzle) {
  return "tilecensus-" + short_name(puzzle);
}

std::filesystem::path main_folder(const std::vector<std::filesystem::path>& folders) {
  const auto found =
      std::ranges::find_if(folders, [](const auto& folder) { return is_taken(folder / log_file); });
  return found == folders.end() ? folders.front() : *found;
}

std::optional<RunStatus> read_status_of(std::vector<std::filesystem::path>& folders) {
  std::exception_ptr failure;
  for (std::filesystem::path& folder : folders) {
    try {
      if (std::optional<RunStatus> status = read_status(folder)) {
        std::swap(folder, folders.front());
        return status;
      }
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
  return std::nullopt;
}

std::optional<StoredPuzzle> stored_puzzle_from(const Arguments& arguments) {
  const std::optional<std::string> folder = arguments.text(work_dir_option);
  const auto is_given = [&](const Option& option) { return arguments.has(option); };
  if (!folder || std::ranges::any_of(puzzle_options(), is_given)) {
    return std::nullopt;
  }
  std::vector<std::filesystem::path> folders = search_options_from(arguments).work_dirs;
  if (const std::optional<RunStatus> status = read_status_of(folders)) {
    return StoredPuzzle{.puzzle = status->puzzle, .status = status, .folders = folders};
  }
  for (const std::string& name : blank_folders_in(*folder)) {
    if (const std::optional<RunStatus> status = read_status(std::filesystem::path(*folder) / name)) {
      return StoredPuzzle{status->puzzle, true};
    }
  }
  throw InputError(fmt::format("missing BOARD: '{}' holds no run to resume", *folder));
}

}  // namespace tilecensus::tools
