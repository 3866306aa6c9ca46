#include "tools/output/out_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "tilecensus/errors.hpp"
#include "tools/output/own_files.hpp"
#include "tools/output/result_text.hpp"

namespace tilecensus::tools {
namespace {

void require_writable_folder(std::filesystem::path folder) {
  ResultFolder(folder).require_replaceable(out_files, "--out");
  for (folder = std::filesystem::absolute(folder); !is_taken(folder);) {
    folder = folder.parent_path();
  }
  if (::access((folder / ".").c_str(), W_OK) != 0) {
    throw InputError(fmt::format("--out cannot write in '{}': {}", folder.string(),
                                 std::generic_category().message(errno)));
  }
}

/// Of two results for one puzzle, the one that has gone further is the greater.
std::pair<std::uint64_t, bool> extent_of(const Json& result) {
  std::uint64_t states = result.value("states", std::uint64_t{0});
  for (const Json& run : result.value("runs", Json::array())) {
    states += extent_of(run).first;
  }
  return {states, result.at("complete")};
}

enum class Holds { nothing_more, more, another_puzzle };

/// What a folder holds, next to a new result.
Holds compare_with(const std::filesystem::path& folder, const Json& result) {
  if (!is_taken(folder / result_file)) {
    return Holds::nothing_more;
  }
  const ResultFolder earlier(folder);
  for (const char* field : {"board", "topology", "graph", "metric", "goal"}) {
    if (earlier.result().is_null() || earlier.result().value(field, Json()) != result.value(field, Json())) {
      return Holds::another_puzzle;
    }
  }
  return extent_of(earlier.result()) > extent_of(result) ? Holds::more : Holds::nothing_more;
}

void write_one(const std::filesystem::path& folder, const Result& result, const Json& json) {
  std::map<std::string_view, std::string> texts{{csv_file, format_csv(result.census.histogram)},
                                                {bfile_file, format_bfile(result.census.histogram)},
                                                {plot_file, format_plot(result)}};
  if (result.census.complete()) {
    texts[antipodes_file] = format_antipodes(result);
  }
  ResultFolder(folder).replace_all(json, texts);
}

void write_cells(const std::filesystem::path& folder, std::span<const Result> results,
                 const std::string& command_line, bool spares_earlier) {
  std::vector<std::string> written;
  for (const Result& result : results) {
    const std::string name = blank_folder_name(result.puzzle);
    const Json json = result_json(result, command_line);
    if (!result.census.histogram.empty() &&
        (!spares_earlier || compare_with(folder / name, json) == Holds::nothing_more)) {
      write_one(folder / name, result, json);
      written.push_back(name);
    }
  }
  ResultFolder(folder).replace_all(blanks_json(results, command_line),
                                   {{csv_file, format_blanks_csv(results)}}, written);
}

}  // namespace

void OutFolder::require_writable() const {
  require_writable_folder(path);
  for (const std::string& name : subfolders) {
    require_writable_folder(path / name);
  }
}

std::vector<std::filesystem::path> OutFolder::other_subfolders(bool of_earlier_result) const {
  const ResultFolder earlier(path);
  std::vector<std::filesystem::path> others;
  for (const std::filesystem::path name : blank_folders_in(path)) {
    if (std::ranges::count(subfolders, name.string()) == 0 && is_taken(path / name / result_file) &&
        earlier.owns(name / result_file) == of_earlier_result) {
      others.push_back(path / name);
    }
  }
  return others;
}

void OutFolder::replace(std::span<const Result> results) const {
  const std::vector<std::filesystem::path> outdated = other_subfolders(/*of_earlier_result=*/true);
  if (subfolders.empty()) {
    write_one(path, results.front(), result_json(results.front(), command_line));
  } else {
    write_cells(path, results, command_line, /*spares_earlier=*/false);
  }
  for (const std::filesystem::path& folder : outdated) {
    ResultFolder(folder).remove_files_beside_result();
    std::filesystem::remove(folder / result_file);
    ::rmdir(folder.c_str());  // unless the user has files there
  }
}

std::filesystem::path OutFolder::add(std::span<const Result> results) const {
  const Json json =
      subfolders.empty() ? result_json(results.front(), command_line) : blanks_json(results, command_line);
  std::filesystem::path folder = path;
  while (compare_with(folder, json) == Holds::another_puzzle) {
    folder /= short_name(results.front().puzzle);
  }
  if (compare_with(folder, json) == Holds::more) {
    return folder;
  }
  if (subfolders.empty()) {
    write_one(folder, results.front(), json);
  } else {
    write_cells(folder, results, command_line, /*spares_earlier=*/true);
  }
  return folder;
}

}  // namespace tilecensus::tools
