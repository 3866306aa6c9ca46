#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "enumerator/search/search_setup.hpp"
#include "enumerator/search/slice_worker.hpp"
#include "storage/system/thread_arena.hpp"

namespace tilecensus {

/// The threads of a search, their buffers, and the memory for decoded slices that they share.
class WorkerPool {
 public:
  WorkerPool(const SearchSetup& setup, RecordStore& store);

  [[nodiscard]] const Layout& layout() const { return tables_.layout; }
  [[nodiscard]] const VectorKernel& kernel() const { return *tables_.kernel; }
  [[nodiscard]] const MemoryBudget& budget() const { return budget_; }
  [[nodiscard]] std::span<std::uint8_t> cache() const { return cache_.bytes(); }

  /// Runs `job` so that the TBB algorithms in it use these threads. The spare ones join only once the store
  /// has outgrown the file cache.
  void run(const std::function<void()>& job);
  using BufferedTask = std::function<void(std::size_t task, std::span<std::uint8_t> buffer)>;
  /// Runs the tasks in about their order. Each of the threads has its own buffer, from the start of the
  /// cache.
  void run_tasks(std::size_t tasks, std::size_t threads, std::size_t buffer_bytes, const BufferedTask& work);
  /// The calling thread's own worker. Only within run().
  SliceWorker& worker();
  /// The time that all workers have spent since the last call.
  StageSeconds take_seconds();

 private:
  const MemoryBudget& budget_;
  std::size_t most_inputs_;
  CodecTables tables_;
  RecordStore& store_;
  MemoryRegion cache_;
  FreeCores cores_;
  std::vector<std::unique_ptr<SliceWorker>> workers_;
  std::uint64_t cached_bytes_;
  ThreadArena working_threads_;
  ThreadArena all_threads_;
};

}  // namespace tilecensus
