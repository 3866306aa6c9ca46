#pragma once

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <string>
#include <utility>

#include "tilecensus/census.hpp"
#include "tilecensus/files.hpp"
#include "tilecensus/solver.hpp"
#include "tools/output/console.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {

/// "depth 40" or "depths 40 to 43".
inline std::string depths_under_way(const Progress& progress) {
  return progress.last_depth > progress.depth
             ? fmt::format("depths {} to {}", progress.depth, progress.last_depth)
             : fmt::format("depth {}", progress.depth);
}

/// Progress on standard error: one live line on a terminal, elsewhere a plain line for each depth. Nothing
/// shows in the first second, and the plain lines of that time follow once it is over.
class ProgressDisplay {
 public:
  explicit ProgressDisplay(bool is_quiet) : is_quiet_(is_quiet) {}
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() { clear(); }

  /// Takes the live line off the screen.
  void clear() {
    if (std::exchange(has_live_line_, false)) {
      print_progress(erase_line);
    }
  }

  void show(const Progress& progress) {
    catch_up();
    const std::string pace = fmt::format(
        "{:>14}  disk {:>8}{}", format_rate(progress.states_per_second), format_size(progress.disk_bytes),
        progress.seconds_left ? "  ETA " + format_duration(*progress.seconds_left) : "");
    if (is_live_) {
      show_line(fmt::format("{}  {:3.0f}%  {}", depths_under_way(progress), 100 * progress.share_done, pace));
    } else if (const auto& depth = progress.finished) {
      show_line(fmt::format("depth {:>3}  {:>17} states  {:>6}  {}", depth->depth,
                            format_count(depth->states), format_duration(depth->wall_seconds), pace));
    }
  }

  /// The solver reports often, so only some reports are shown.
  void show(const SolverProgress& progress) {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_shown_ < std::chrono::milliseconds(is_live_ ? 50 : 5000)) {
      return;
    }
    last_shown_ = now;
    if (progress.stage == SolverProgress::Stage::table) {
      show_line(fmt::format("distance table: depth {}", progress.depth));
    } else if (progress.stage == SolverProgress::Stage::database) {
      show_line(fmt::format("pattern database {} of {}: depth {}", progress.done + 1, progress.total,
                            progress.depth));
    } else {
      const std::string answered = fmt::format("{} of {} answered; ", progress.done, progress.total);
      show_line(fmt::format("{}searching for a solution of length {}", progress.total == 1 ? "" : answered,
                            progress.depth));
    }
  }

  /// In place of the live line.
  void note(const std::string& text) {
    clear();
    if (!is_quiet_) {
      print_note(text);
    }
  }

 private:
  static constexpr std::string_view erase_line = "\r\x1b[K";

  /// TILECENSUS_PROGRESS_DELAY gives other seconds than one.
  static std::chrono::steady_clock::time_point end_of_delay() {
    constexpr std::uint64_t longest = 1'000'000;
    const char* const text = std::getenv("TILECENSUS_PROGRESS_DELAY");
    const std::uint64_t seconds = parse_number(text == nullptr ? "" : text).value_or(1);
    return std::chrono::steady_clock::now() + std::chrono::seconds(std::min(seconds, longest));
  }

  /// Whether the delay is over.
  bool catch_up() {
    const bool is_over = std::chrono::steady_clock::now() >= end_of_delay_;
    if (is_over && !held_lines_.empty()) {
      print_progress(std::exchange(held_lines_, ""));
    }
    return is_over;
  }

  void show_line(std::string line) {
    if (is_quiet_) {
      return;
    }
    if (!catch_up()) {
      held_lines_ += is_live_ ? "" : line + '\n';
      return;
    }
    // A live line that wrapped could not be erased, so it is cut to the terminal.
    winsize window{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 && line.size() >= window.ws_col) {
      line.resize(window.ws_col - 1U);
    }
    print_progress(is_live_ ? std::string(erase_line) + line : line + '\n');
    has_live_line_ = is_live_;
  }

  bool is_quiet_;
  bool is_live_ = isatty(STDERR_FILENO) != 0;
  bool has_live_line_ = false;
  std::chrono::steady_clock::time_point end_of_delay_ = end_of_delay();
  std::string held_lines_;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace tilecensus::tools
