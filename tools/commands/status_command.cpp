#include <fmt/format.h>

#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"
#include "tilecensus/json_values.hpp"
#include "tilecensus/status.hpp"
#include "tools/commands/commands.hpp"
#include "tools/output/console.hpp"
#include "tools/output/json.hpp"
#include "tools/output/quantities.hpp"
#include "tools/output/result.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option status_folder_option{"DIR", "", "One of the run's work folders"};
constexpr Option status_format_option{"--format", "NAME", "table (default) or json"};

std::string activity_of(const RunStatus& status) {
  if (status.census.complete()) {
    return "complete";
  }
  if (status.census.outcome == Outcome::depth_reached) {
    return fmt::format("reached depth {}, as asked", status.progress.depth - 1);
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
  if (status.disk_limit_bytes) {
    text += fmt::format("disk limit     {}\n", format_size(*status.disk_limit_bytes));
  }
  if (status.out_dir) {
    text += fmt::format("out            '{}'\n", status.out_dir->string());
  }
  if (status.table) {
    text += fmt::format("table          '{}', unfinished\n", status.table->string());
  }
  if (status.census.outcome == Outcome::stopped) {
    text += fmt::format(
        "ETA            {}\n",
        progress.seconds_left ? format_duration(*progress.seconds_left) + " (an estimate)" : "unknown");
  }
  return text;
}

Json status_document(const RunStatus& status) {
  Json document = census_json(status.puzzle, status.census);
  document["live"] = status.live;
  document["ranks"] = status.ranks;
  document["depth"] = status.progress.depth;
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
  const bool json = arguments.choice<bool>(status_format_option, {{"table", false}, {"json", true}});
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
      .options = {status_folder_option, status_format_option},
      .run = show_status,
  };
}

}  // namespace tilecensus::tools
