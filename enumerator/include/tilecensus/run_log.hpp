// The log of a work folder: each start, each depth and each end. docs/overnight.md describes its lines.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "tilecensus/census.hpp"

namespace tilecensus {

inline constexpr std::string_view log_file = "run.log";

/// "2026-01-31T23:59:59Z".
std::string utc_time(std::chrono::system_clock::time_point time = std::chrono::system_clock::now());

/// Whether the file starts as a log does. No other is ever added to.
bool is_run_log(const std::filesystem::path& file);

/// The lines of one start. A log is only for people, so a failure to write it is ignored.
class RunLog {
 public:
  /// Writes nothing yet: a search has accepted and locked its folder only once it reports progress.
  RunLog(const std::filesystem::path& folder, std::string_view commit, std::string_view command);

  void add(const Progress& progress);
  void end(std::string_view reason);
  [[nodiscard]] bool has_begun() const { return start_line_.empty(); }

 private:
  void append(const std::string& lines);

  std::filesystem::path file_;
  std::string start_line_;  ///< until it is written
  bool has_headings_ = false;
};

struct RunEnd {
  std::string time;  ///< as utc_time() gives it
  std::string reason;
};

/// Of the latest start in a folder's log. Nothing while that is live, or if it was killed.
std::optional<RunEnd> read_run_end(const std::filesystem::path& folder);

}  // namespace tilecensus
