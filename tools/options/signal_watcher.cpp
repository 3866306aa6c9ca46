#include "tools/options/signal_watcher.hpp"

#include <pthread.h>

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <system_error>

#include "tilecensus/errors.hpp"
#include "tools/options/command.hpp"
#include "tools/output/console.hpp"

namespace tilecensus::tools {
namespace {

/// Sent to the watcher to end its wait. Nobody else uses it, and its default action is none.
constexpr int wake_up_signal = SIGURG;

}  // namespace

BlockedSignals::BlockedSignals() {
  sigemptyset(&signals_);
  sigaddset(&signals_, wake_up_signal);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (struct sigaction action{}; sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
      sigaddset(&signals_, signal);
    }
  }
  pthread_sigmask(SIG_BLOCK, &signals_, &earlier_mask_);
}

BlockedSignals::~BlockedSignals() {
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

SignalWatcher::SignalWatcher(std::optional<double> time_limit_seconds) {
  const sigset_t& signals = blocked_.emplace().signals();
  try {
    watcher_ = std::jthread([this, signals, time_limit_seconds](const std::stop_token& dismissed) {
      watch(signals, time_limit_seconds, dismissed);
    });
  } catch (const std::system_error&) {
    blocked_.reset();
    if (time_limit_seconds) {
      throw InputError("--time-limit needs a second thread, and the system allows none (see ulimit -u)");
    }
  }
}

void SignalWatcher::exit_while_reading() {
  print_note("stopped while reading the input");
  std::_Exit(static_cast<int>(ExitStatus::resumable));
}

void SignalWatcher::watch(const sigset_t& signals, std::optional<double> time_limit_seconds,
                          const std::stop_token& dismissed) {
  constexpr timespec clock_tick{.tv_sec = 0, .tv_nsec = 50'000'000};
  const std::stop_callback wake_up(dismissed,
                                   [self = pthread_self()] { pthread_kill(self, wake_up_signal); });
  const auto start = std::chrono::steady_clock::now();
  while (!dismissed.stop_requested()) {
    const int signal = sigtimedwait(&signals, nullptr, &clock_tick);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    const bool signalled = signal > 0 && signal != wake_up_signal;
    if (signalled || (time_limit_seconds && elapsed.count() >= *time_limit_seconds)) {
      stop_.request_stop();
    }
  }
}

}  // namespace tilecensus::tools
