#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tools/commands/job.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/result.hpp"

namespace tilecensus::tools {

inline constexpr Option out_option{"--out", "DIR",
                                   "Also write JSON, CSV, a b-file, the antipodes and an SVG plot there"};
inline constexpr Option save_table_option{"--save-table", "FILE", "Also write the distance table, for solve"};
inline constexpr Option save_distances_option{
    "--save-distances", "FILE", "Also write every position's distance as a NumPy array; up to 12 cells"};

/// A job of run, which keeps a log and a result in its work folder, and may save a distance table.
class RunJob : public Job {
 public:
  /// The watcher must last until the positions are counted.
  RunJob(const Arguments& arguments, const Puzzle& its_puzzle, const SignalWatcher& watcher);

  /// Reads the run that the work folders hold. Throws InputError if somebody else's file has the name of the
  /// log or the result.
  void look_into_folders();
  /// Throws InputError for a name that would have to be two things, which would otherwise show only after
  /// the search.
  void require_distinct_names() const;
  /// Throws InputError if the files of --out cannot be written there, or would replace somebody else's.
  void require_writable(const std::filesystem::path& out, bool is_for_every_blank = false) const;

  void count_positions();
  /// Writes the result to the work folder, if there is one, unless that would tell less than the folder
  /// knows.
  void save_result() const;

  /// Set once the search has returned or is complete, even if its table then fails.
  std::optional<Result> result;

 private:
  void keep_result_of(const SearchOptions& watched);
  [[nodiscard]] std::string reason_for_end(const Census& census) const;

  const SignalWatcher* watcher_;
  std::string command_line_;
  std::optional<std::filesystem::path> table_;      ///< where to save the distance table
  std::optional<std::filesystem::path> distances_;  ///< where to save the NumPy array
};

}  // namespace tilecensus::tools
