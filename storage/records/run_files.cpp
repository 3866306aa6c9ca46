#include "storage/records/run_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <utility>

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

std::string label_name(RunId run, std::size_t folder) {
  return RunFileName{RunFileName::Kind::label, run, folder}.text();
}

bool holds_label(const FolderSurvey& folder, RunId run, std::size_t index) {
  return std::ranges::count(folder.run_files, RunFileName{RunFileName::Kind::label, run, index}) > 0;
}

/// If as many folders were given as the run has, the fault lies with the disk and not with the request.
[[noreturn]] void throw_missing_folder(const Checkpoint& run, std::size_t index, std::size_t folders_given) {
  const std::string folder = run.folders[index].string();
  if (folders_given < run.folders.size()) {
    throw InputError(fmt::format("the run also uses the folder {}; give all {} of its folders", folder,
                                 run.folders.size()));
  }
  throw DamageError(fmt::format(
      "the run's folder {} is missing, or has lost its file {}; mount it, or restore it from a copy", folder,
      label_name(run.run, index)));
}

/// Throws if the folder holds part of a run, given that no folder holds a checkpoint.
void refuse_remains(FileSystem& file_system, const FolderSurvey& folder, std::size_t folders_given) {
  if (const auto label = folder.label(); label && label->number != 0) {
    throw_missing_folder(read_checkpoint_file(file_system, folder.path / label->text()), 0, folders_given);
  }
  for (const RunFileName& name : folder.run_files) {
    if (name.kind != RunFileName::Kind::draft) {
      throw_damage(folder.path / checkpoint_name,
                   fmt::format("it is missing, though {} is there", name.text()));
    }
  }
}

void refuse_other_runs(const FolderSurvey& folder, const FolderSurvey& home, RunId run) {
  const auto is_of_another_run = [&](const RunFileName& name) {
    return name.kind == RunFileName::Kind::label && name.run != run;
  };
  if (&folder == &home) {
    if (const auto label = home.label(); label && !holds_label(home, run, 0) && label->run != run) {
      throw_damage(home.path / checkpoint_name, "it belongs to another run than the files beside it");
    }
  } else if (folder.checkpoint || std::ranges::any_of(folder.run_files, is_of_another_run)) {
    throw InputError(
        fmt::format("{} and {} hold different runs, or copies of one; give the folders of one run",
                    home.path.string(), folder.path.string()));
  }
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

std::filesystem::path frontier_path(const Checkpoint& run, const FrontierFile& file) {
  const RunFileName name{RunFileName::Kind::frontier, run.run, static_cast<std::uint64_t>(file.number)};
  return run.folders[file.folder] / name.text();
}

std::filesystem::path label_path(const Checkpoint& run, std::size_t folder) {
  return run.folders[folder] / label_name(run.run, folder);
}

std::optional<RunFileName> FolderSurvey::label() const {
  const auto found = std::ranges::find(run_files, RunFileName::Kind::label, &RunFileName::kind);
  return found == run_files.end() ? std::nullopt : std::optional(*found);
}

FolderSurvey survey_folder(FileSystem& file_system, const std::filesystem::path& folder) {
  FolderSurvey survey{.path = folder};
  const auto names = file_system.list(folder);
  if (!names) {
    return survey;
  }
  bool holds_a_run = false;
  for (const std::string& text : *names) {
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
  survey.is_obstructed = !survey.checkpoint && std::ranges::count(*names, checkpoint_name) > 0;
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

std::uint64_t write_checkpoint_file(FileSystem& file_system, const std::filesystem::path& path,
                                    const Checkpoint& content, const std::function<void()>& make_space) {
  const std::vector<std::uint8_t> bytes = encode_checkpoint(content);
  const auto draft = path.parent_path() / RunFileName{RunFileName::Kind::draft, content.run}.text();
  try {
    replace_through_draft(file_system, draft, path, bytes);
  } catch (const OutOfSpaceError&) {
    if (!make_space) {
      throw;
    }
    make_space();
    replace_through_draft(file_system, draft, path, bytes);
  }
  file_system.sync_folder(path.parent_path());
  return bytes.size();
}

std::optional<Checkpoint> find_checkpoint(FileSystem& file_system, const std::vector<FolderSurvey>& folders) {
  for (const FolderSurvey& home : folders) {
    if (home.checkpoint) {
      for (const FolderSurvey& folder : folders) {
        refuse_other_runs(folder, home, home.checkpoint->run);
      }
      return home.checkpoint;
    }
  }
  // The folder that should have held the checkpoint gives the better account of its loss.
  for (const FolderSurvey& folder : folders) {
    if (const auto label = folder.label(); label && label->number == 0) {
      refuse_remains(file_system, folder, folders.size());
    }
  }
  for (const FolderSurvey& folder : folders) {
    refuse_remains(file_system, folder, folders.size());
  }
  return std::nullopt;
}

std::vector<FolderSurvey> order_folders(const Checkpoint& checkpoint, std::vector<FolderSurvey> folders) {
  const std::size_t folders_given = folders.size();
  std::vector<FolderSurvey> ordered;
  for (std::size_t index = 0; index < checkpoint.folders.size(); ++index) {
    const auto found = std::ranges::find_if(folders, [&](const FolderSurvey& folder) {
      return index == 0 ? folder.checkpoint.has_value() : holds_label(folder, checkpoint.run, index);
    });
    if (found == folders.end()) {
      throw_missing_folder(checkpoint, index, folders_given);
    }
    ordered.push_back(std::move(*found));
    folders.erase(found);
  }
  if (!folders.empty()) {
    throw InputError(
        fmt::format("{} is not a folder of the run in {}; a run keeps the folders that it began with",
                    folders.front().path.string(), ordered.front().path.string()));
  }
  return ordered;
}

std::vector<std::filesystem::path> locate_folders(FileSystem& file_system, const FolderSurvey& known) {
  const auto label = known.label();
  if (!label) {
    return {known.path};
  }
  const auto label_file = known.path / label->text();
  const auto folders = read_checkpoint_file(file_system, label_file).folders;
  if (label->number >= folders.size()) {
    throw_damage(label_file, "its run has no such folder");
  }
  const auto has_label = [&](const std::filesystem::path& folder, std::size_t index) {
    return file_system.open(folder / label_name(label->run, index), Access::read) != nullptr;
  };
  const auto& former_place = folders[label->number];
  const bool is_copy = known.path != former_place && has_label(former_place, label->number);
  std::vector<std::filesystem::path> found;
  for (std::size_t index = 0; index < folders.size(); ++index) {
    const auto moved = file_system.resolve(known.path / folders[index].lexically_relative(former_place));
    const auto& place = index == label->number || has_label(moved, index) ? moved : folders[index];
    if (!is_copy || place != folders[index]) {
      found.push_back(place);
    }
  }
  return found;
}

}  // namespace tilecensus
