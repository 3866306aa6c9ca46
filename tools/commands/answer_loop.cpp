#include "tools/commands/answer_loop.hpp"

#include <fmt/format.h>

#include <climits>
#include <cstdlib>
#include <utility>

#include "tools/options/search_options.hpp"
#include "tools/output/console.hpp"

namespace tilecensus::tools {

AnswerLoop::AnswerLoop(const Arguments& arguments)
    : watcher_(time_limit_from(arguments)),
      exit_on_stop_(std::in_place, stop(),
                    [] {
                      print_note("stopped before any position was answered");
                      std::_Exit(static_cast<int>(ExitStatus::resumable));
                    }),
      positions_(arguments) {}

void AnswerLoop::run(const std::optional<Puzzle>& of_table, const std::function<void(GivenPuzzle&)>& check,
                     const std::function<void(GivenPosition)>& answer, const std::function<void()>& finish) {
  std::size_t count = 0;
  try {
    positions_.for_each(of_table, [&](const GivenPosition& given) {
      check(*given.puzzle);
      ++count;
    });
  } catch (const InputError& error) {
    throw InputError(error.what() +
                     (of_table ? fmt::format(" (the table is for {})", to_string(*of_table)) : ""));
  }
  try {
    positions_.for_each(of_table, [&](GivenPosition given) {
      exit_on_stop_.reset();
      throw_if_overdue();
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

void AnswerLoop::print(const GivenPosition& given, AnswerKind kind, std::string_view text) {
  if (kind == AnswerKind::unsolvable && !line_for_blank_first_ && given.puzzle->has_default_goal &&
      given.puzzle->with_blank_first().solvability().check(given.position).solvable) {
    line_for_blank_first_ = given.line;
  }
  answered_ += kind == AnswerKind::stopped ? 0 : 1;
  if (unprinted_.size() + text.size() > PIPE_BUF) {
    flush();
  }
  unprinted_ += text;
}

/// In pieces that cannot block, so that a stop holds even if nobody reads.
void AnswerLoop::flush() {
  const std::string text = std::exchange(unprinted_, "");
  for (std::size_t done = 0; done < text.size(); done += PIPE_BUF) {
    while (!wait_for_reader(stop())) {
      throw_if_overdue();
    }
    tools::print(std::string_view(text).substr(done, PIPE_BUF));
    flush_output();
  }
}

/// A stop leaves a moment to print what is known of the other positions.
void AnswerLoop::throw_if_overdue() {
  if (stop().stop_requested()) {
    const auto now = std::chrono::steady_clock::now();
    deadline_ = deadline_.value_or(now + std::chrono::milliseconds(500));
    if (now > *deadline_) {
      throw StoppedError("stopped before all positions were answered");
    }
  }
}

}  // namespace tilecensus::tools
