#include <fmt/core.h>

#include "enumerator/search/runs.hpp"
#include "tilecensus/errors.hpp"
#include "tools/commands.hpp"
#include "tools/console.hpp"
#include "tools/progress_display.hpp"
#include "tools/quantities.hpp"
#include "tools/result_json.hpp"
#include "tools/result_text.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option status_folder_option{"DIR", "", "One of the run's work folders"};
constexpr Option status_format_option{"--format", "NAME", "table (default) or json"};

std::string activity_of(const RunStatus& status) {
  if (status.census.complete()) {
    return "complete";
  }
  return fmt::format("{} in depth {}, {:.0f}% done", status.live ? "running" : "stopped",
                     status.progress.depth, 100 * status.progress.share_done);
}

std::string format_status_table(const RunStatus& status) {
  const Progress& progress = status.progress;
  const Usage& usage = status.census.usage;
  std::string text = format_table({status.puzzle, status.census});
  text += fmt::format("\nstate          {}\n", activity_of(status));
  if (status.ranks > 1) {
    text += fmt::format("ranks          {}\n", status.ranks);
  }
  text += fmt::format("time           {} ({} of CPU)\n", format_duration(usage.wall_seconds),
                      format_duration(usage.cpu_seconds));
  text += fmt::format("rate           {}\n", format_rate(progress.states_per_second));
  text += fmt::format("disk           {} (peak {})\n", format_size(progress.disk_bytes),
                      format_size(usage.peak_disk_bytes));
  if (!status.census.complete()) {
    text += fmt::format(
        "ETA            {}\n",
        progress.seconds_left ? format_duration(*progress.seconds_left) + " (an estimate)" : "unknown");
  }
  return text;
}

ExitStatus show_status(const Arguments& arguments) {
  const auto format = arguments.choice<std::string (*)(const RunStatus&)>(
      status_format_option, {{"table", format_status_table}, {"json", format_status_json}});
  const std::string folder = arguments.required(status_folder_option);
  const auto status = read_status(folder);
  if (!status) {
    throw InputError(fmt::format("'{}' holds no run", folder));
  }
  print(format(*status));
  return ExitStatus::answered;
}

}  // namespace

Command status_command() {
  return {
      .name = "status",
      .summary = "Show how far a live or stopped run has come",
      .examples = {"tilecensus status tilecensus-4x4", "tilecensus status /data/w --format json"},
      .options = {status_folder_option, status_format_option},
      .run = show_status,
  };
}

}  // namespace tilecensus::tools
