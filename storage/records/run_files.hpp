#pragma once

// The names of a run's files, and the reading and writing of the small ones.
//
// After a power cut a file may hold anything, so its content cannot tell whose it is. Its name does: every
// name but "checkpoint" contains the run's random id.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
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

RunFileName frontier_name(RunId run, FileNumber number);
RunFileName label_name(RunId run, std::size_t folder);

/// What a folder holds.
struct FolderSurvey {
  std::filesystem::path path;
  std::vector<std::string> names;
  std::vector<RunFileName> run_files;
  std::optional<Checkpoint> checkpoint;  ///< nothing, too, if someone else's file has that name

  [[nodiscard]] bool holds(const RunFileName& name) const;
  [[nodiscard]] std::optional<RunFileName> label() const;
};

/// Throws DamageError for a damaged checkpoint.
FolderSurvey survey_folder(FileSystem& file_system, const std::filesystem::path& folder);

/// What the files of runs take in a folder, committed or not.
std::uint64_t run_file_bytes(FileSystem& file_system, const std::filesystem::path& folder);

/// Reads a checkpoint, or a label, which has the same format. Throws DamageError if it is missing.
Checkpoint read_checkpoint_file(FileSystem& file_system, const std::filesystem::path& path);

/// Replaces a file in one step, through a draft beside it. With `sync`, the change is durable on return.
/// If the draft finds no space, `make_space` is called and a new draft is tried once.
void replace_run_file(FileSystem& file_system, RunId run, const std::filesystem::path& path,
                      std::span<const std::uint8_t> bytes, bool sync,
                      const std::function<void()>& make_space = {});

}  // namespace tilecensus
