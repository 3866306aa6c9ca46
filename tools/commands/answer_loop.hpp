// What solve and solvable share: they check all positions, and then print an answer for each until a stop.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <optional>
#include <stop_token>

#include "tilecensus/picture.hpp"
#include "tools/options/position_options.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"
#include "tools/output/own_files.hpp"

namespace tilecensus::tools {

inline constexpr Option svg_option{"--svg", "FILE", "Also draw the answer for one position as a picture"};

enum class AnswerKind { solvable, unsolvable, stopped };

class AnswerLoop {
 public:
  explicit AnswerLoop(const Arguments& arguments)
      : watcher_(arguments), positions_(arguments), svg_file_(arguments.text(svg_option)) {}

  [[nodiscard]] std::stop_token stop() const { return watcher_.token(); }

  /// `check` may refuse a puzzle, and then no position is answered. `answer` is to call print() for its
  /// position, or leave that to a later call or to `finish`. Throws StoppedError unless all are answered.
  void run(
      const std::optional<Puzzle>& of_table, const std::function<void(GivenPuzzle&)>& check,
      const std::function<void(GivenPosition)>& answer, const std::function<void()>& finish = [] {}) {
    std::size_t count = 0;
    try {
      positions_.for_each(of_table, [&](const GivenPosition& given) {
        check(*given.puzzle);
        if (++count > 1 && svg_file_) {
          throw InputError("--svg draws one position, and there are several");
        }
        if (svg_file_) {
          require_drawable(given.puzzle->shape);
          require_replaceable_picture(*svg_file_);
        }
      });
    } catch (const InputError& error) {
      throw InputError(error.what() +
                       (of_table ? fmt::format(" (the table is for {})", to_string(*of_table)) : ""));
    }
    try {
      positions_.for_each(of_table, [&](GivenPosition given) {
        exit_on_stop_.reset();
        printer_.throw_if_overdue();
        answer(std::move(given));
      });
    } catch (const StoppedError&) {  // NOLINT(bugprone-empty-catch): the count below tells of it
    }
    finish();
    flush();
    if (line_for_blank_first_) {
      print_note(
          fmt::format("the position at line {} is unsolvable for the default goal, which has the blank last, "
                      "but solvable for --goal first",
                      *line_for_blank_first_));
    }
    if (answered_ < count) {
      throw StoppedError(fmt::format("stopped, with {} of {} positions unsolved", count - answered_, count));
    }
  }

  void print(const GivenPosition& given, AnswerKind kind, std::string_view text) {
    if (kind == AnswerKind::unsolvable && !line_for_blank_first_ && given.puzzle->has_default_goal &&
        given.puzzle->is_solvable_with_blank_first(given.position)) {
      line_for_blank_first_ = given.line;
    }
    answered_ += kind == AnswerKind::stopped ? 0 : 1;
    printer_.add(text);
  }

  void flush() { printer_.flush(); }

 private:
  SignalWatcher watcher_;
  /// Until the first answer is sought.
  std::optional<std::stop_callback<void (*)()>> exit_on_stop_{std::in_place, stop(), &exit_while_reading};
  GivenPositions positions_;
  std::optional<std::string> svg_file_;
  StoppablePrinter printer_{stop()};
  std::size_t answered_ = 0;
  std::optional<std::size_t> line_for_blank_first_;
};

}  // namespace tilecensus::tools
