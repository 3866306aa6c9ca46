#include "tools/run_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <iomanip>
#include <utility>
#include <vector>

#include "tools/version.hpp"

namespace tilecensus::tools {
namespace {

struct LogColumn {
  std::string_view heading;
  int width = 0;
  std::string value;
};

std::vector<LogColumn> log_columns(const DepthReport& report, const std::optional<TeamReport>& team,
                                   const MixReport& mix) {
  const auto seconds = [](double value) { return fmt::format("{:.3f}", value); };
  std::vector<LogColumn> columns{
      {"depth", 5, std::to_string(report.depth)},
      {"states", 15, std::to_string(report.states)},
      {"wall_s", 11, seconds(report.wall_seconds)},
      {"serial_s", 10, seconds(report.serial_seconds)},
      {"kernel_s", 11, seconds(report.kernel_seconds)},
      {"codec_s", 11, seconds(report.codec_seconds)},
      {"io_s", 11, seconds(report.io_seconds)},
      {"ball_bytes", 14, std::to_string(report.ball_bytes)},
      {"decoded_bytes", 15, std::to_string(report.decoded_bytes)},
      {"tasks", 8, std::to_string(report.tasks)},
  };
  if (team) {
    columns.insert(columns.end(), {{"sent_bytes", 14, std::to_string(team->sent_bytes)},
                                   {"mean_cpu_s", 12, seconds(team->mean_cpu_seconds)},
                                   {"most_cpu_s", 12, seconds(team->most_cpu_seconds)}});
  }
  columns.insert(columns.end(), {{"packed_bytes", 14, std::to_string(report.packed_bytes)},
                                 {"fast_stored", 14, std::to_string(mix.bytes[Coding::fast].stored)},
                                 {"fast_packed", 14, std::to_string(mix.bytes[Coding::fast].packed)},
                                 {"small_stored", 14, std::to_string(mix.bytes[Coding::small].stored)},
                                 {"small_packed", 14, std::to_string(mix.bytes[Coding::small].packed)},
                                 {"voted_stored", 14, std::to_string(mix.bytes[Coding::voted].stored)},
                                 {"voted_packed", 14, std::to_string(mix.bytes[Coding::voted].packed)},
                                 {"peak_live_bytes", 17, std::to_string(mix.peak_live_bytes)}});
  return columns;
}

}  // namespace

RunLog::RunLog(const std::filesystem::path& work_dir, std::string command_line)
    : path_(work_dir / log_file), command_line_(std::move(command_line)) {
  std::ranges::replace(command_line_, '\n', ' ');
}

void RunLog::record(const DepthReport& report) {
  std::string headings;
  std::string values;
  for (const LogColumn& column : log_columns(report, team_, mix_)) {
    headings += fmt::format("{:>{}}", column.heading, column.width);
    values += fmt::format("{:>{}}", column.value, column.width);
  }

  std::ofstream log(path_, std::ios::app);
  if (!std::exchange(has_heading_, true)) {
    const std::time_t now = std::time(nullptr);
    std::tm utc{};
    log << "# " << std::put_time(gmtime_r(&now, &utc), "%FT%TZ") << ", commit " << commit() << ": "
        << command_line_ << '\n'
        << headings << '\n';
  }
  log << values << '\n';
}

}  // namespace tilecensus::tools
