#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tools/commands/job.hpp"
#include "tools/output/result.hpp"

namespace tilecensus::tools {

/// A job of run, which keeps a log and a result in its work folder, and may save a distance table.
struct RunJob : Job {
  /// Reads the run that the work folders hold. Throws InputError if somebody else's file has the name of the
  /// log or the result.
  void look_into_folders();
  /// Throws InputError for a name that would have to be two things, which would otherwise show only after
  /// the search.
  void require_distinct_names() const;

  void count_positions();
  /// Writes the result to the work folder, if there is one, unless that would tell less than the folder
  /// knows.
  void save_result() const;

  std::string command_line;
  std::optional<std::filesystem::path> table;  ///< where to save the distance table
  /// Set once the search has returned or is complete, even if its table then fails.
  std::optional<Result> result = {};
};

}  // namespace tilecensus::tools
