#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tilecensus/plan.hpp"
#include "tools/options/command.hpp"

namespace tilecensus::tools {

/// One search of run, positions or components, with what the program adds to the library's call: a work
/// folder if one is needed, the disk verdict, progress and notes. Every rank carries the job out, but only
/// the first prints and writes.
class Job {
 public:
  Job(const Arguments& arguments, Puzzle its_puzzle, Purpose purpose);

  [[nodiscard]] bool is_first_rank() const { return options.cluster.rank() == 0; }
  /// Where the search works if the user names no folder, and memory does not do.
  [[nodiscard]] std::filesystem::path default_folder() const;

  /// Both wait until the search is under way, so that a refusal stays one line. --quiet drops a mere note.
  void note(std::string text);
  void warn(std::string text);
  void print_notes();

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

 private:
  void check_disk() const;

  Purpose purpose_;
  bool is_quiet_;
  std::vector<std::string> notes_;
};

}  // namespace tilecensus::tools
