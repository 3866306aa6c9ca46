#include <fmt/format.h>

#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tilecensus/status.hpp"
#include "tools/commands/commands.hpp"
#include "tools/output/console.hpp"
#include "tools/output/json.hpp"
#include "tools/output/progress_display.hpp"
#include "tools/output/quantities.hpp"
#include "tools/output/result.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option status_folder_option{"DIR", "", "One of the run's work folders"};

std::string activity_of(const RunStatus& status) {
  if (status.census.complete()) {
    return "complete";
  }
  if (status.census.outcome == Outcome::depth_reached) {
    return fmt::format("reached depth {}, as asked", status.progress.depth - 1);
  }
  return fmt::format("{} in {}, {:.0f}% done", status.live ? "running" : "stopped",
                     depths_under_way(status.progress), 100 * status.progress.share_done);
}

std::string format_status_table(const RunStatus& status) {
  const Progress& progress = status.progress;
  const Usage& usage = status.census.usage;
  const std::string eta =
      progress.seconds_left ? format_duration(*progress.seconds_left) + " (an estimate)" : "unknown";
  const Rows rows = {{"state", activity_of(status)},
                     {"ranks", status.ranks > 1 ? std::to_string(status.ranks) : ""},
                     {"time", fmt::format("{} ({} of CPU)", format_duration(usage.wall_seconds),
                                          format_duration(usage.cpu_seconds))},
                     {"rate", format_rate(progress.states_per_second)},
                     {"disk", fmt::format("{} (peak {})", format_size(progress.disk_bytes),
                                          format_size(usage.peak_disk_bytes))},
                     {"disk limit", status.disk_limit_bytes ? format_size(*status.disk_limit_bytes) : ""},
                     {"out", status.out_dir ? fmt::format("'{}'", status.out_dir->string()) : ""},
                     {"table", status.table ? fmt::format("'{}', unfinished", status.table->string()) : ""},
                     {"ETA", status.census.outcome == Outcome::stopped ? eta : ""}};
  return format_table({status.puzzle, status.census}) + '\n' + format_rows(15, rows);
}

Json status_document(const RunStatus& status) {
  Json document = census_json(status.puzzle, status.census);
  document["live"] = status.live;
  document["ranks"] = status.ranks;
  document["depth"] = status.progress.depth;
  document["last_depth"] = status.progress.last_depth;
  document["share_done"] = status.progress.share_done;
  document["states_per_second"] = status.progress.states_per_second;
  document["disk_bytes"] = status.progress.disk_bytes;
  document["disk_limit_bytes"] = or_null(status.disk_limit_bytes);
  document["out_dir"] = or_null(status.out_dir);
  document["seconds_left"] = or_null(status.progress.seconds_left);
  document["depths"] = Json::array();
  for (const DepthReport& report : status.depths) {
    document["depths"].push_back(depth_json(report));
  }
  return document;
}

ExitStatus show_status(const Arguments& arguments) {
  const bool json = arguments.choice<Format>(format_option) == Format::json;
  const std::filesystem::path folder = arguments.required(status_folder_option);
  if (const std::optional<RunStatus> status = read_status(folder)) {
    print(json ? field_per_line(status_document(*status)) : format_status_table(*status));
    return ExitStatus::answered;
  }

  Json blanks{{"schema", json_schema}};
  std::string tables;
  for (const std::string& name : blank_folders_in(folder)) {
    if (const std::optional<RunStatus> status = read_status(folder / name)) {
      blanks["runs"].push_back(status_document(*status));
      tables += (tables.empty() ? "" : "\n") + format_status_table(*status);
    }
  }
  if (tables.empty()) {
    throw InputError(fmt::format("'{}' holds no run", folder.string()));
  }
  print(json ? field_per_line(blanks) : tables);
  return ExitStatus::answered;
}

}  // namespace

Command status_command() {
  return {
      .name = "status",
      .summary = "Show how far a live or stopped run has come",
      .examples = {"tilecensus status tilecensus-4x4", "tilecensus status /data/w --format json"},
      .options = {status_folder_option, format_option},
      .run = show_status,
  };
}

}  // namespace tilecensus::tools
