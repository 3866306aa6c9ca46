#pragma once

// The names of a run's files, and what they tell: which run some folders hold, and which folder is which.
//
// After a power cut a file may hold anything, so its content cannot tell whose it is. Its name does: every
// name but "checkpoint" contains the run's random id.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/records/checkpoint.hpp"
#include "storage/system/file_system.hpp"

namespace tilecensus {

constexpr std::string_view checkpoint_name = "checkpoint";

/// A file name that contains a run's id.
struct RunFileName {
  enum class Kind : std::uint8_t {
    frontier,
    label,  ///< says which of the run's folders this is, and where the others were
    draft,  ///< a checkpoint or a label that is being written
  };

  Kind kind = Kind::frontier;
  RunId run{};
  std::uint64_t number = 0;  ///< of the frontier file, or of the label's folder

  [[nodiscard]] std::string text() const;
  [[nodiscard]] static std::optional<RunFileName> parse(const std::string& text);

  bool operator==(const RunFileName&) const = default;
};

/// What a label holds: only the run's id and folders, which give the paths of all its files.
inline Checkpoint label_of(const Checkpoint& run) {
  return {.run = run.run, .folders = run.folders};
}

std::filesystem::path frontier_path(const Checkpoint& run, const FrontierFile& file);
std::filesystem::path label_path(const Checkpoint& run, std::size_t folder);

/// What a folder holds.
struct FolderSurvey {
  std::filesystem::path path;
  std::vector<RunFileName> run_files = {};
  std::optional<Checkpoint> checkpoint = std::nullopt;
  bool is_obstructed = false;  ///< someone else's file has the checkpoint's name

  [[nodiscard]] std::optional<RunFileName> label() const;
};

/// Throws DamageError for a damaged checkpoint.
FolderSurvey survey_folder(FileSystem& file_system, const std::filesystem::path& folder);

/// What the files of runs take in a folder, committed or not.
std::uint64_t run_file_bytes(FileSystem& file_system, const std::filesystem::path& folder);

/// Reads a checkpoint, or a label, which has the same format. Throws DamageError if it is missing.
Checkpoint read_checkpoint_file(FileSystem& file_system, const std::filesystem::path& path);

/// Replaces either of them durably and in one step, through a draft beside it, and returns its size. If the
/// draft finds no space, `make_space` is called and a new draft is tried once.
std::uint64_t write_checkpoint_file(FileSystem& file_system, const std::filesystem::path& path,
                                    const Checkpoint& content, const std::function<void()>& make_space = {});

/// The checkpoint that one of the folders holds, or nothing if they hold no run. Throws if they hold parts of
/// two runs, or part of a run but not its checkpoint.
std::optional<Checkpoint> find_checkpoint(FileSystem& file_system, const std::vector<FolderSurvey>& folders);

/// Puts the folders in the run's order. Throws unless they are exactly the run's.
std::vector<FolderSurvey> order_folders(const Checkpoint& checkpoint, std::vector<FolderSurvey> folders);

/// Where all the folders of a run are, given one, in the run's order. Each is looked for where it would be
/// had they moved together, and then where it was. A copy is never completed with its original's folders,
/// so the list may fall short.
std::vector<std::filesystem::path> locate_folders(FileSystem& file_system, const FolderSurvey& known);

}  // namespace tilecensus
