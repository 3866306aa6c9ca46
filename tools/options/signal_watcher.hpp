// SIGINT, SIGTERM and SIGHUP are blocked, and one thread waits for them, so there is no handler. A signal
// that the parent ignores stays ignored, as SIGHUP under nohup and SIGINT in a script's background job.
#pragma once

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <stop_token>
#include <string>
#include <system_error>
#include <thread>

#include "tools/options/search_options.hpp"
#include "tools/output/console.hpp"

namespace tilecensus::tools {

/// Sent to the watcher to end its wait. Nobody else uses it, and its default action is none.
inline constexpr int wake_up_signal = SIGURG;

/// Blocks those signals in this thread while it lasts, and in threads that start meanwhile for good.
struct BlockedSignals {
  sigset_t signals{};
  sigset_t earlier_mask{};

  BlockedSignals() {
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, wake_up_signal}) {
      struct sigaction action {};
      if (signal == wake_up_signal ||
          (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)) {
        sigaddset(&signals, signal);
      }
    }
    pthread_sigmask(SIG_BLOCK, &signals, &earlier_mask);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &earlier_mask, nullptr); }
};

/// Reading may wait for a pipe for ever. There is no work to lose yet, so a stop ends the process.
[[noreturn]] inline void exit_while_reading() {
  print_note("stopped while reading the input");
  std::_Exit(static_cast<int>(ExitStatus::resumable));
}

/// Turns the signals and --time-limit into a stop request. Make it before any other thread starts.
class SignalWatcher {
 public:
  /// If no thread can start, the signals end the process, and a time limit is refused with InputError.
  explicit SignalWatcher(const Arguments& arguments) : time_limit_seconds_(time_limit_from(arguments)) {
    const sigset_t signals = blocked_.emplace().signals;
    try {
      watcher_ =
          std::jthread([this, signals](const std::stop_token& dismissed) { watch(signals, dismissed); });
    } catch (const std::system_error&) {
      blocked_.reset();
      if (time_limit_seconds_) {
        throw InputError("--time-limit needs a second thread, and the system allows none (see ulimit -u)");
      }
    }
  }

  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

  /// Why a stop was first requested, if one was.
  [[nodiscard]] std::optional<std::string> reason() const {
    const char* const text = reason_;
    return text == nullptr ? std::nullopt : std::optional<std::string>(text);
  }

  [[nodiscard]] auto read_input(const auto& read, const Arguments& arguments) const {
    const std::stop_callback end(token(), &exit_while_reading);
    return read(arguments);
  }

 private:
  static const char* reason_for(int signal) {
    switch (signal) {
      case SIGINT:
        return "interrupted by Ctrl-C (SIGINT)";
      case SIGTERM:
        return "told to stop (SIGTERM)";
      case SIGHUP:
        return "the terminal closed (SIGHUP)";
      default:
        return "the time limit was reached";
    }
  }

  void watch(const sigset_t& signals, const std::stop_token& dismissed) {
    constexpr timespec clock_tick{.tv_sec = 0, .tv_nsec = 50'000'000};
    const std::stop_callback wake_up(dismissed,
                                     [self = pthread_self()] { pthread_kill(self, wake_up_signal); });
    const auto start = std::chrono::steady_clock::now();
    while (!dismissed.stop_requested()) {
      const int signal = sigtimedwait(&signals, nullptr, &clock_tick);
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
      const bool signalled = signal > 0 && signal != wake_up_signal;
      if (signalled || (time_limit_seconds_ && elapsed.count() >= *time_limit_seconds_)) {
        reason_ = stop_.stop_requested() ? reason_.load() : reason_for(signal);
        stop_.request_stop();
      }
    }
  }

  std::optional<double> time_limit_seconds_;
  std::stop_source stop_;
  std::atomic<const char*> reason_ = nullptr;
  std::optional<BlockedSignals> blocked_;
  std::jthread watcher_;
};

}  // namespace tilecensus::tools
