#include "tilecensus/run_log.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <utility>
#include <vector>

#include "tilecensus/json_values.hpp"

namespace tilecensus {
namespace {

constexpr std::string_view commit_label = ", commit ";
constexpr std::string_view end_label = ", ended: ";

std::string without_controls(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text;
}

std::string timed_line(std::string_view label, std::string_view text) {
  return without_controls(fmt::format("# {}{}{}", utc_time(), label, text)) + '\n';
}

/// The headings, and the values below them.
std::pair<std::string, std::string> log_lines(const DepthReport& report,
                                              const std::vector<Measurement>& details) {
  Json figures = depth_json(report);
  for (const auto& [name, value] : details) {
    figures[name] = name.ends_with("_s") ? Json(value) : Json(static_cast<std::uint64_t>(value));
  }
  std::pair<std::string, std::string> lines;
  for (const auto& [name, figure] : figures.items()) {
    const std::string heading = name.ends_with("_seconds") ? name.substr(0, name.rfind('_')) + "_s" : name;
    const bool is_time = figure.is_number_float();
    const std::size_t width = std::max<std::size_t>(is_time ? 10 : 14, heading.size());
    lines.first += fmt::format(" {:>{}}", heading, width);
    lines.second +=
        fmt::format(" {:>{}}", is_time ? fmt::format("{:.3f}", figure.get<double>()) : figure.dump(), width);
  }
  return lines;
}

}  // namespace

std::string utc_time(std::chrono::system_clock::time_point time) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

bool is_run_log(const std::filesystem::path& file) {
  if (std::error_code ignored;
      !std::filesystem::is_regular_file(std::filesystem::symlink_status(file, ignored))) {
    return false;
  }
  std::string start(64, '\0');
  start.resize(std::ifstream(file).read(start.data(), std::ssize(start)).gcount());
  return std::filesystem::is_empty(file) ||
         (start.starts_with("# ") && start.find(commit_label) < start.find('\n'));
}

RunLog::RunLog(const std::filesystem::path& folder, std::string_view commit, std::string_view command)
    : file_(folder / log_file),
      start_line_(timed_line(commit_label, fmt::format("{}: {}", commit, command))) {}

void RunLog::add(const Progress& progress) {
  if (progress.finished) {
    const auto [headings, values] = log_lines(*progress.finished, progress.details);
    append((std::exchange(has_headings_, true) ? "" : headings + '\n') + values + '\n');
  } else if (!has_begun()) {
    append("");
  }
}

void RunLog::end(std::string_view reason) {
  append(timed_line(end_label, reason));
}

void RunLog::append(const std::string& lines) {
  if (std::error_code ignored;
      is_run_log(file_) || !std::filesystem::exists(std::filesystem::symlink_status(file_, ignored))) {
    std::ofstream(file_, std::ios::app) << std::exchange(start_line_, "") + lines;
  }
}

std::optional<RunEnd> read_run_end(const std::filesystem::path& folder) {
  if (!is_run_log(folder / log_file)) {
    return std::nullopt;
  }
  const std::size_t time_bytes = utc_time().size();
  std::optional<RunEnd> end;
  std::ifstream log(folder / log_file);
  for (std::string line; std::getline(log, line);) {
    if (line.find(end_label) == 2 + time_bytes) {
      line = without_controls(line);
      end = {line.substr(2, time_bytes), line.substr(2 + time_bytes + end_label.size())};
    } else if (line.find(commit_label) != std::string::npos) {
      end.reset();
    }
  }
  return end;
}

}  // namespace tilecensus
