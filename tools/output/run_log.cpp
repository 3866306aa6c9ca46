#include "tools/output/run_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <iomanip>
#include <memory>
#include <utility>

#include "tilecensus/json_values.hpp"
#include "tools/output/own_files.hpp"
#include "tools/output/version.hpp"

namespace tilecensus::tools {
namespace {

constexpr std::string_view commit_label = ", commit ";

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

ProgressCallback with_log(ProgressCallback next, std::filesystem::path log, std::string command_line) {
  std::ranges::replace(command_line, '\n', ' ');
  // Shared, since the search copies its callbacks.
  const auto has_heading = std::make_shared<bool>(false);
  return [=, next = std::move(next), log = std::move(log)](const Progress& progress) {
    next(progress);
    if (!progress.finished || (is_taken(log) && !is_own_log(log))) {
      return;
    }
    const auto [headings, values] = log_lines(*progress.finished, progress.details);
    std::ofstream file(log, std::ios::app);
    if (!std::exchange(*has_heading, true)) {
      const std::time_t now = std::time(nullptr);
      std::tm utc{};
      file << "# " << std::put_time(gmtime_r(&now, &utc), "%FT%TZ") << commit_label << commit() << ": "
           << command_line << '\n'
           << headings << '\n';
    }
    file << values << '\n';
  };
}

bool is_own_log(const std::filesystem::path& file) {
  if (!is_plain_file(file)) {
    return false;
  }
  std::string start(64, '\0');
  start.resize(std::ifstream(file).read(start.data(), std::ssize(start)).gcount());
  return std::filesystem::is_empty(file) ||
         (start.starts_with("# ") && start.find(commit_label) < start.find('\n'));
}

}  // namespace tilecensus::tools
