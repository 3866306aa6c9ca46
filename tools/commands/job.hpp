// The one driver of a search, and its work folders.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tilecensus/plan.hpp"
#include "tools/options/command.hpp"

namespace tilecensus::tools {

using Folders = std::vector<std::filesystem::path>;

/// The one for the log and the result, which stay together in whatever order a resume names the folders.
std::filesystem::path main_folder(const Folders& folders);

/// The status of the run in these folders. Where folders were renamed, only the one with the checkpoint can
/// tell it, so that one is put first.
std::optional<RunStatus> read_status_of(Folders& folders);

struct StoredPuzzle {
  RunStatus status;  ///< under --blank all, of any one cell
  bool every_blank;
  Folders folders;  ///< in the order that read_status_of() gives them
};

/// That of the run in --work-dir, unless an option says anything of a puzzle.
std::optional<StoredPuzzle> stored_puzzle_from(const Arguments& arguments);

/// One search of run, positions or components, with what the program adds to the library's call: a work
/// folder if one is needed, the disk verdict, progress and notes. Every rank carries the job out, but only
/// the first prints and writes.
class Job {
 public:
  Job(const Arguments& arguments, Puzzle its_puzzle, Purpose purpose, std::stop_token stop = {});

  [[nodiscard]] bool is_first_rank() const { return options.cluster.rank() == 0; }
  /// Where the search works if the user names no folder, and memory does not do: "tilecensus-4x4".
  [[nodiscard]] std::filesystem::path default_folder() const;
  /// The work folders, or else the default one.
  [[nodiscard]] Folders folders() const {
    return options.work_dirs.empty() ? Folders{default_folder()} : options.work_dirs;
  }
  /// What a run counts against its disk limit for its log and result.
  [[nodiscard]] std::uint64_t log_and_result_bytes() const;

  /// Both wait until the search is under way, so that a refusal stays one line. --quiet drops a mere note.
  void warn(const std::string& text) {
    if (is_first_rank()) {
      notes_.push_back(text);
    }
  }
  void note(const std::string& text) {
    if (!is_quiet_) {
      warn(text);
    }
  }

  /// Makes the call with the options and the program's callbacks; again, if it outgrows its memory and moves
  /// to disk. Throws InputError if it is not expected to fit there.
  void search(const std::function<void(const SearchOptions&)>& call);
  /// Says how to go on after a stop.
  [[nodiscard]] std::string stop_message() const;

  Puzzle puzzle;
  SearchOptions options;
  std::optional<RunStatus> found;  ///< the run that the work folders held before the search
  bool checks_disk;
  bool shows_progress;
  bool stays_in_memory = false;  ///< even if the default folder is there, or the memory runs out

 private:
  void check_disk() const;

  Purpose purpose_;
  bool is_quiet_;
  std::vector<std::string> notes_;
};

}  // namespace tilecensus::tools
