#include "tools/output/own_files.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tools/output/console.hpp"
#include "tools/output/json.hpp"

namespace tilecensus::tools {
namespace {

/// Nothing for a file that the program cannot have written.
std::optional<std::string> text_of(const std::filesystem::path& file) {
  const std::optional<std::uint64_t> size = plain_file_size(file);
  return size && *size <= result_file_limit ? std::optional(read_input_file(file, result_file_limit))
                                            : std::nullopt;
}

std::string hash_of(std::string_view text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string ending_after(std::string_view start) {
  return fmt::format("  \"hash\": \"{}\"\n}}\n", hash_of(start));
}

std::string with_hash(const Json& result) {
  std::string text = field_per_line(result);
  text.replace(text.rfind("\n}"), std::string::npos, ",\n");
  return text + ending_after(text);
}

std::string picture_ending_after(std::string_view start) {
  return fmt::format("<!-- tilecensus {} -->\n", hash_of(start));
}

bool fits_its_hash(std::string_view text, std::string (*ending)(std::string_view) = ending_after) {
  return text.ends_with(ending(text.substr(0, text.size() - ending("").size())));
}

/// Of two results for one puzzle, the one that has gone further is the greater.
std::tuple<std::uint64_t, bool, std::size_t> extent_of(const Json& result) {
  std::uint64_t states = 0;
  std::size_t antipodes = 0;
  for (const Json& run : result.value("runs", Json::array({result}))) {
    states += run.value("states", std::uint64_t{0});
    antipodes += run.value("antipodes", Json()).size();
  }
  return {states, result.value("complete", false), antipodes};
}

bool has_same_puzzle(const Json& one, const Json& other) {
  return std::ranges::all_of(
      std::array{"board", "topology", "graph", "metric", "goal"},
      [&](const char* field) { return one.value(field, Json()) == other.value(field, Json()); });
}

}  // namespace

bool is_taken(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

std::optional<std::uint64_t> plain_file_size(const std::filesystem::path& path) {
  std::error_code ignored;
  const bool is_plain = std::filesystem::is_regular_file(std::filesystem::symlink_status(path, ignored));
  return is_plain ? std::optional(std::filesystem::file_size(path)) : std::nullopt;
}

void refuse_users_file(const std::filesystem::path& file, std::string_view option) {
  throw InputError(fmt::format("'{}' is not from an earlier run, or was edited: move it, or give another {}",
                               file.string(), option));
}

void require_replaceable_picture(const std::filesystem::path& file) {
  if (is_taken(file) && !fits_its_hash(text_of(file).value_or(""), picture_ending_after)) {
    refuse_users_file(file, "--svg");
  }
  if (!std::filesystem::is_directory(std::filesystem::absolute(file).parent_path())) {
    throw InputError(fmt::format("the folder of '{}' does not exist", file.string()));
  }
}

void save_picture(const std::filesystem::path& file, const std::string& svg) {
  require_replaceable_picture(file);
  replace_file(file, svg + picture_ending_after(svg));
}

bool has_hashes(std::string_view result) {
  return result.find(R"("files":)") != std::string_view::npos;
}

std::vector<std::string> edited_files(const std::filesystem::path& path, std::string_view result) {
  if (!fits_its_hash(result)) {
    return {std::filesystem::is_directory(path) ? path / result_file : path};
  }
  std::vector<std::string> edited;
  const Json hashes = Json::parse(result).value("files", Json());
  for (const auto& [name, hash] : hashes.items()) {
    const std::filesystem::path file = path / name;
    if (const std::optional<std::string> text = text_of(file); text && hash != hash_of(*text)) {
      edited.push_back(file);
    } else if (text && name.ends_with(result_file)) {
      std::ranges::move(edited_files(file.parent_path(), *text), std::back_inserter(edited));
    }
  }
  return edited;
}

ResultFolder::ResultFolder(std::filesystem::path path) : path_(std::move(path)) {
  // Only the program's own text is parsed, so no other can cost more than its size.
  const std::string text = text_of(path_ / result_file).value_or("");
  if (fits_its_hash(text)) {
    result_ = Json::parse(text);
  }
  lacks_hashes_ = text.find(R"("program": "tilecensus")") != std::string::npos && !has_hashes(text);
}

bool ResultFolder::owns(const std::filesystem::path& name) const {
  if (name == result_file) {
    return result_.contains("hash");
  }
  const std::optional<std::string> text = text_of(path_ / name);
  return text && result_.at("files").value(name.string(), "") == hash_of(*text);
}

void ResultFolder::require_replaceable(std::span<const std::string_view> names,
                                       std::string_view option) const {
  for (const std::string_view name : names) {
    if (is_taken(path_ / name) && !lacks_hashes_ && !owns(name)) {
      refuse_users_file(path_ / name, option);
    }
  }
}

void ResultFolder::replace_result(Json result) const {
  make_way(std::array{result_file}, "--work-dir");
  result["files"] = result_.at("files");
  replace_file(path_ / result_file, with_hash(result));
}

std::filesystem::path ResultFolder::save(const RunResults& run, EarlierResult earlier) const {
  Json result = run.json();
  const bool spares = earlier == EarlierResult::spared;
  if (spares && is_taken(path_ / result_file) && !has_same_puzzle(result_, result)) {
    return ResultFolder(path_ / short_name(run.results.front().puzzle)).save(run, earlier);
  }
  if (spares && extent_of(result_) > extent_of(result)) {
    return path_;
  }
  make_way(out_files, "--out");
  result["files"] = spares ? result_.at("files") : Json::object();
  for (const Result& cell : run.results) {
    const std::filesystem::path name = blank_folder_name(cell.puzzle);
    if (run.every_blank && !cell.census.histogram.empty() &&
        ResultFolder(path_ / name).save({{cell}, run.command_line}, earlier) == path_ / name) {
      result["files"][(name / result_file).string()] =
          hash_of(text_of(path_ / name / result_file).value_or(""));
    }
  }
  replace_files(std::move(result), run.files());
  return path_;
}

/// At every step, the result that is there knows the files beside it. No result goes until the new one is
/// there.
void ResultFolder::replace_files(Json result, const std::map<std::string_view, std::string>& texts) const {
  for (const auto& [name, text] : texts) {
    result["files"][std::string(name)] = hash_of(text);
  }
  std::filesystem::create_directories(path_);
  remove_files_beside_result();
  replace_file(path_ / result_file, with_hash(result));
  for (const auto& [name, text] : texts) {
    replace_file(path_ / name, text);
  }
  for (const std::filesystem::path cell : blank_folders_in(path_)) {
    if (owns(cell / result_file) && !result["files"].contains((cell / result_file).string())) {
      ResultFolder(path_ / cell).remove_files_beside_result();
      std::filesystem::remove(path_ / cell / result_file);
      ::rmdir((path_ / cell).c_str());  // unless the user has files there
    }
  }
}

void ResultFolder::remove_files_beside_result() const {
  for (const std::string_view name : out_files) {
    if (name != result_file && owns(name)) {
      std::filesystem::remove(path_ / name);
    }
  }
}

void ResultFolder::make_way(std::span<const std::string_view> names, std::string_view option) const {
  require_replaceable(names, option);  // A night may have passed since the search began.
  if (!lacks_hashes_) {
    return;
  }
  std::filesystem::path aside = path_ / "earlier";
  for (int number = 2; is_taken(aside); ++number) {
    aside = path_ / fmt::format("earlier-{}", number);
  }
  std::filesystem::create_directory(aside);
  for (const std::string_view name : out_files) {
    if (is_taken(path_ / name)) {
      std::filesystem::rename(path_ / name, aside / name);
    }
  }
  print_note(
      fmt::format("the earlier result has no hashes to show edits, so it is kept in '{}'", aside.string()));
}

}  // namespace tilecensus::tools
