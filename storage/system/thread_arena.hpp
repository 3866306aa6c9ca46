#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace tilecensus {

/// A set of TBB threads.
class ThreadArena {
 public:
  explicit ThreadArena(std::size_t threads);
  ~ThreadArena();

  /// Runs `job` so that the TBB algorithms in it use these threads.
  void run(const std::function<void()>& job);
  /// From 0, for the calling thread. Only within run().
  static std::size_t thread_index();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tilecensus
