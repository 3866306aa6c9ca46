// What solve and solvable share: they check all positions, and then print an answer for each until a stop.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "tools/options/position_options.hpp"
#include "tools/options/signal_watcher.hpp"

namespace tilecensus::tools {

enum class AnswerKind { solvable, unsolvable, stopped };

class AnswerLoop {
 public:
  explicit AnswerLoop(const Arguments& arguments);

  [[nodiscard]] std::stop_token stop() const { return watcher_.token(); }

  /// `check` may refuse a puzzle, and then no position is answered. `answer` is to call print() for its
  /// position, or leave that to a later call or to `finish`. Throws StoppedError unless all are answered.
  void run(
      const std::optional<Puzzle>& of_table, const std::function<void(GivenPuzzle&)>& check,
      const std::function<void(GivenPosition)>& answer, const std::function<void()>& finish = [] {});

  void print(const GivenPosition& given, AnswerKind kind, std::string_view text);
  void flush();

 private:
  void throw_if_overdue();

  SignalWatcher watcher_;
  /// Until the first answer is sought. Reading cannot be interrupted, and there is no work to lose yet.
  std::optional<std::stop_callback<void (*)()>> exit_on_stop_;
  GivenPositions positions_;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  std::string unprinted_;
  std::size_t answered_ = 0;
  std::optional<std::size_t> line_for_blank_first_;
};

}  // namespace tilecensus::tools
