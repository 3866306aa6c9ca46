#pragma once

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <cstddef>
#include <functional>
#include <optional>

namespace tilecensus {

/// A set of TBB threads.
class ThreadArena {
 public:
  explicit ThreadArena(std::size_t threads);

  /// Runs `job` so that the TBB algorithms in it use these threads.
  void run(const std::function<void()>& job) { arena_.execute(job); }
  /// From 0, for the calling thread. Only within run().
  static std::size_t thread_index() { return tbb::this_task_arena::current_thread_index(); }

 private:
  std::optional<tbb::global_control> limit_;
  tbb::task_arena arena_;
};

}  // namespace tilecensus
