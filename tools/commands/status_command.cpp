#include <fmt/format.h>

#include <cmath>
#include <exception>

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

constexpr Option status_folder_option{"DIR", "", "One work folder of each run", true};

bool ended_without_a_word(const RunStatus& status) {
  return status.census.outcome == Outcome::stopped && !status.live && !status.end;
}

std::string activity_of(const RunStatus& status) {
  if (status.census.complete()) {
    return "complete";
  }
  if (status.census.outcome == Outcome::depth_reached && !status.live) {
    return fmt::format("reached depth {}, as asked", status.progress.depth - 1);
  }
  const char* const state = status.live ? "running" : status.end ? "stopped" : "ended without a word";
  return fmt::format("{} in {} ({:.0f}% of that)", state, depths_under_way(status.progress),
                     100 * status.progress.share_done);
}

/// Empty unless the run was cut short.
std::string stop_reason_of(const RunStatus& status) {
  if (ended_without_a_word(status)) {
    return "the log has none, as after kill -9, a crash or a power cut";
  }
  return status.end && status.census.outcome == Outcome::stopped ? status.end->reason : "";
}

std::string format_state(const RunStatus& status) {
  const Progress& progress = status.progress;
  const Usage& usage = status.census.usage;
  const std::string eta =
      progress.seconds_left ? format_duration(*progress.seconds_left) + " (an estimate)" : "unknown";
  const Rows rows = {{"state", activity_of(status)},
                     {"reason", stop_reason_of(status)},
                     {"done", status.job_share_done ? fmt::format("{}% of the whole job",
                                                                  std::floor(100 * *status.job_share_done))
                                                    : "unknown"},
                     {"time left", status.census.outcome == Outcome::stopped ? eta : ""},
                     {status.end ? "ended" : "last heard of", status.last_heard},
                     {"puzzle", to_string(status.puzzle)},
                     {"ranks", status.ranks > 1 ? std::to_string(status.ranks) : ""},
                     {"time", fmt::format("{} ({} of CPU)", format_duration(usage.wall_seconds),
                                          format_duration(usage.cpu_seconds))},
                     {"rate", format_rate(progress.states_per_second)},
                     {"disk", fmt::format("{} (peak {})", format_size(progress.disk_bytes),
                                          format_size(usage.peak_disk_bytes))},
                     {"disk limit", status.disk_limit_bytes ? format_size(*status.disk_limit_bytes) : ""},
                     {"out", status.out_dir ? fmt::format("'{}'", status.out_dir->string()) : ""},
                     {"table", status.table ? fmt::format("'{}', unfinished", status.table->string()) : ""}};
  return format_rows(15, rows);
}

Json status_document(const RunStatus& status) {
  Json document = census_json(status.puzzle, status.census);
  if (status.live && !status.census.complete()) {
    document["outcome"] = "running";
  }
  document["live"] = status.live;
  document["stop_reason"] = status.end && !stop_reason_of(status).empty() ? Json(status.end->reason) : Json();
  document["ended_without_a_word"] = ended_without_a_word(status);
  document["last_heard"] = status.last_heard;
  document["job_share_done"] = or_null(status.job_share_done);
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

struct FolderReport {
  Json json = {{"schema", json_schema}};
  std::string text = {};
};

FolderReport report_on(const std::filesystem::path& folder, bool with_histogram) {
  const auto text_of_run = [&](const RunStatus& status) {
    const std::string table = format_table({status.puzzle, status.census});
    return format_state(status) + (with_histogram ? table.substr(table.find('\n') + 1) : "");
  };
  if (const std::optional<RunStatus> status = read_status(folder)) {
    return {status_document(*status), text_of_run(*status)};
  }
  FolderReport report;
  for (const std::string& name : blank_folders_in(folder)) {
    if (const std::optional<RunStatus> status = read_status(folder / name)) {
      report.json["runs"].push_back(status_document(*status));
      report.text += (report.text.empty() ? "" : "\n") + text_of_run(*status);
    }
  }
  if (report.text.empty()) {
    throw InputError(fmt::format("'{}' holds no run", folder.string()));
  }
  return report;
}

ExitStatus show_status(const Arguments& arguments) {
  const bool json = arguments.choice<Format>(format_option) == Format::json;
  const std::vector<std::string> folders = arguments.all(status_folder_option);
  if (folders.size() <= 1) {
    const FolderReport report = report_on(arguments.required(status_folder_option), true);
    print(json ? field_per_line(report.json) : report.text);
    return ExitStatus::answered;
  }
  FolderReport all;
  std::exception_ptr failure;  // One bad folder must not hide the others.
  for (const std::string& folder : folders) {
    FolderReport report;
    try {
      report = report_on(folder, false);
    } catch (const Error& error) {
      failure = failure ? failure : std::current_exception();
      report = {{{"error", error.what()}}, format_rows(15, {{"error", error.what()}})};
    }
    report.json["folder"] = folder;
    all.json["folders"].push_back(report.json);
    all.text += fmt::format("{}{}:\n{}", all.text.empty() ? "" : "\n", folder, report.text);
  }
  print(json ? field_per_line(all.json) : all.text);
  flush_output();
  if (failure) {
    std::rethrow_exception(failure);
  }
  return ExitStatus::answered;
}

}  // namespace

Command status_command() {
  return {
      .name = "status",
      .summary = "Show how far runs have come, and why they stopped",
      .examples = {"tilecensus status tilecensus-4x4", "tilecensus status /data/w --format json"},
      .options = {status_folder_option, format_option},
      .run = show_status,
  };
}

}  // namespace tilecensus::tools
