// SIGINT, SIGTERM and SIGHUP are blocked, and one thread waits for them, so there is no handler. A signal
// that the parent ignores stays ignored, as SIGHUP under nohup and SIGINT in a script's background job.
#pragma once

#include <csignal>
#include <optional>
#include <stop_token>
#include <thread>

namespace tilecensus::tools {

/// Blocks those signals in this thread while it lasts, and in threads that start meanwhile for good.
class BlockedSignals {
 public:
  BlockedSignals();
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals();

  [[nodiscard]] const sigset_t& signals() const { return signals_; }

 private:
  sigset_t signals_{};
  sigset_t earlier_mask_{};
};

/// Turns the signals and a time limit into a stop request. Make it before any other thread starts.
class SignalWatcher {
 public:
  /// If no thread can start, the signals end the process, and a time limit is refused with InputError.
  explicit SignalWatcher(std::optional<double> time_limit_seconds);

  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

  /// Calls `read`, which may wait for a pipe for ever. There is no work to lose yet, so a stop ends the
  /// process.
  [[nodiscard]] auto read_input(const auto& read) const {
    const std::stop_callback end(token(), &exit_while_reading);
    return read();
  }

 private:
  [[noreturn]] static void exit_while_reading();
  void watch(const sigset_t& signals, std::optional<double> time_limit_seconds,
             const std::stop_token& dismissed);

  std::stop_source stop_;
  std::optional<BlockedSignals> blocked_;
  std::jthread watcher_;
};

}  // namespace tilecensus::tools
