#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "enumerator/search/coding_costs.hpp"
#include "enumerator/search/team.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus::tools {

inline constexpr std::string_view log_file = "run.log";

/// run.log in a work folder: a heading for each process that works there, and a line for each depth.
///
/// Nothing is written before the first depth ends, by when the search has accepted and locked the folder.
/// The log is only for people, so a failure to write it does not end the run.
class RunLog {
 public:
  RunLog(const std::filesystem::path& work_dir, std::string command_line);

  /// Adds the columns of a search across ranks to the next line.
  void note(const TeamReport& team) { team_ = team; }
  void note(const MixReport& mix) { mix_ = mix; }
  void record(const DepthReport& report);

 private:
  std::filesystem::path path_;
  std::string command_line_;
  std::optional<TeamReport> team_;
  MixReport mix_;
  bool has_heading_ = false;
};

}  // namespace tilecensus::tools
