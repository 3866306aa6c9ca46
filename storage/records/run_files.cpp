#include "storage/records/run_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// The number that follows the next dash in `text`, which is advanced past that dash; 0 if there is none.
std::uint64_t number_after_dash(std::string_view& text, int base) {
  std::uint64_t number = 0;
  if (const std::size_t dash = text.find('-'); dash != std::string_view::npos) {
    text.remove_prefix(dash + 1);
    std::from_chars(text.data(), text.data() + text.size(), number, base);
  }
  return number;
}

bool starts_like_a_checkpoint(File& file) {
  std::array<std::uint8_t, sizeof checkpoint_magic> start{};
  return file.read(0, start) == start.size() && std::bit_cast<std::uint64_t>(start) == checkpoint_magic;
}

}  // namespace

std::string RunFileName::text() const {
  const auto id = static_cast<std::uint64_t>(run);
  if (kind == Kind::frontier) {
    return fmt::format("frontier-{:016x}-{:06}.tcf", id, number);
  }
  if (kind == Kind::label) {
    return fmt::format("folder-{:016x}-{}.label", id, number);
  }
  return fmt::format("draft-{:016x}.tmp", id);
}

std::optional<RunFileName> RunFileName::parse(const std::string& text) {
  constexpr int hexadecimal = 16;
  constexpr int decimal = 10;
  std::string_view rest = text;
  const RunId id{number_after_dash(rest, hexadecimal)};
  const std::uint64_t suffix = number_after_dash(rest, decimal);
  for (const Kind candidate : {Kind::frontier, Kind::label, Kind::draft}) {
    if (const RunFileName name{candidate, id, suffix}; name.text() == text) {
      return name;
    }
  }
  return std::nullopt;
}

RunFileName frontier_name(RunId run, FileNumber number) {
  return {RunFileName::Kind::frontier, run, static_cast<std::uint64_t>(number)};
}

RunFileName label_name(RunId run, std::size_t folder) {
  return {RunFileName::Kind::label, run, folder};
}

bool FolderSurvey::holds(const RunFileName& name) const {
  return std::find(run_files.begin(), run_files.end(), name) != run_files.end();
}

std::optional<RunFileName> FolderSurvey::label() const {
  for (const RunFileName& name : run_files) {
    if (name.kind == RunFileName::Kind::label) {
      return name;
    }
  }
  return std::nullopt;
}

FolderSurvey survey_folder(FileSystem& file_system, const std::filesystem::path& folder) {
  FolderSurvey survey;
  survey.path = folder;
  auto names = file_system.list(folder);
  if (!names) {
    return survey;
  }
  survey.names = std::move(*names);
  bool holds_a_run = false;
  for (const std::string& text : survey.names) {
    if (const auto name = RunFileName::parse(text)) {
      survey.run_files.push_back(*name);
      holds_a_run = holds_a_run || name->kind != RunFileName::Kind::draft;
    }
  }
  // A listing may miss a name that a live run is replacing, so the checkpoint is looked up by itself.
  const auto path = folder / checkpoint_name;
  const auto file = file_system.open(path, Access::read);
  if (file && (holds_a_run || starts_like_a_checkpoint(*file))) {
    survey.checkpoint = read_checkpoint_file(file_system, path);
  }
  return survey;
}

std::uint64_t run_file_bytes(FileSystem& file_system, const std::filesystem::path& folder) {
  std::uint64_t bytes = 0;
  for (const std::string& name : file_system.list(folder).value_or(std::vector<std::string>())) {
    const bool is_of_a_run = name == checkpoint_name || RunFileName::parse(name);
    if (const auto file = is_of_a_run ? file_system.open(folder / name, Access::read) : nullptr) {
      bytes += file->size();
    }
  }
  return bytes;
}

Checkpoint read_checkpoint_file(FileSystem& file_system, const std::filesystem::path& path) {
  const auto file = file_system.open(path, Access::read);
  if (!file) {
    throw_damage(path, "it is missing");
  }
  const std::uint64_t size = file->size();
  if (size > most_checkpoint_bytes) {
    throw_damage(path, "it is larger than any checkpoint");
  }
  std::vector<std::uint8_t> bytes(size);
  bytes.resize(file->read(0, bytes));
  return decode_checkpoint(bytes, path);
}

void replace_run_file(FileSystem& file_system, RunId run, const std::filesystem::path& path,
                      std::span<const std::uint8_t> bytes, bool sync,
                      const std::function<void()>& make_space) {
  const auto draft = path.parent_path() / RunFileName{RunFileName::Kind::draft, run}.text();
  try {
    replace_through_draft(file_system, draft, path, bytes, {}, sync);
  } catch (const OutOfSpaceError&) {
    if (!make_space) {
      throw;
    }
    make_space();
    replace_through_draft(file_system, draft, path, bytes, {}, sync);
  }
  if (sync) {
    file_system.sync_folder(path.parent_path());
  }
}

}  // namespace tilecensus
