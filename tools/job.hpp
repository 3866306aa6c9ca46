#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "enumerator/search/peers.hpp"
#include "tools/result.hpp"

namespace tilecensus::tools {

/// One search, as the user asked for it.
struct Job {
  Puzzle puzzle;
  SearchOptions options;
  /// Every rank carries the job out, but only the first prints and writes.
  std::shared_ptr<Peers> peers;
  std::string command_line;
  bool quiet = false;
  /// Shown once the search is under way, so that a refusal stays one line.
  std::vector<std::string> notes;
  /// Where to save the distance table.
  std::optional<std::string> table = std::nullopt;
  /// Start even if the job is not expected to fit the disk.
  bool force = false;
};

/// Searches, with all that the program adds to enumerate(): a work folder where one is needed, the progress
/// display, the log, result.json, and a word on how to go on after a stop.
Result carry_out(Job job);

}  // namespace tilecensus::tools
