#include "tools/output/progress_display.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <utility>

#include "tilecensus/files.hpp"
#include "tools/output/console.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

/// "1.25G states/s  disk 812 MB  ETA 3m07s".
std::string format_pace(const Progress& progress) {
  std::string text = fmt::format("{:>14}  disk {:>8}", format_rate(progress.states_per_second),
                                 format_size(progress.disk_bytes));
  if (progress.seconds_left) {
    text += "  ETA " + format_duration(*progress.seconds_left);
  }
  return text;
}

std::string format_stage(const SolverProgress& progress) {
  if (progress.stage == SolverProgress::Stage::table) {
    return fmt::format("distance table: depth {}", progress.depth);
  }
  if (progress.stage == SolverProgress::Stage::database) {
    return fmt::format("pattern database {} of {}: depth {}", progress.done + 1, progress.total,
                       progress.depth);
  }
  const std::string search = fmt::format("searching for a solution of length {}", progress.depth);
  return progress.total == 1 ? search
                             : fmt::format("{} of {} answered; {}", progress.done, progress.total, search);
}

}  // namespace

ProgressDisplay::ProgressDisplay(bool quiet) {
  if (!quiet) {
    style_ = isatty(STDERR_FILENO) != 0 ? Style::live : Style::plain;
  }
}

ProgressDisplay::~ProgressDisplay() {
  clear();
}

void ProgressDisplay::clear() const {
  if (std::exchange(has_live_line_, false)) {
    print_progress(erase_line);
  }
}

/// A line that wrapped could not be erased, so it is cut to the terminal.
void ProgressDisplay::show_live(std::string line) const {
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 && line.size() >= window.ws_col) {
    line.resize(window.ws_col - 1U);
  }
  print_progress(std::string(erase_line) + line);
  has_live_line_ = true;
}

void ProgressDisplay::show(const Progress& progress) const {
  if (style_ == Style::live) {
    show_live(fmt::format("depth {}  {:3.0f}%  {}", progress.depth, 100 * progress.share_done,
                          format_pace(progress)));
  } else if (style_ == Style::plain && progress.finished) {
    const DepthReport& depth = *progress.finished;
    print_progress(fmt::format("depth {:>3}  {:>17} states  {:>6}  {}\n", depth.depth,
                               format_count(depth.states), format_duration(depth.wall_seconds),
                               format_pace(progress)));
  }
}

void ProgressDisplay::show(const SolverProgress& progress) {
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::milliseconds pause(style_ == Style::live ? 50 : 5000);
  if (style_ == Style::silent || now - last_shown_ < pause) {
    return;
  }
  last_shown_ = now;
  if (style_ == Style::live) {
    show_live(format_stage(progress));
  } else {
    print_progress(format_stage(progress) + '\n');
  }
}

void ProgressDisplay::note(const std::string& text) const {
  clear();
  if (style_ != Style::silent) {
    print_note(text);
  }
}

}  // namespace tilecensus::tools
