#include "enumerator/search/worker_pool.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <atomic>

namespace tilecensus {

WorkerPool::WorkerPool(const SearchSetup& setup, RecordStore& store)
    : budget_(setup.budget),
      most_inputs_(setup.schedule.width() + 1),  // The seed is one more.
      tables_(setup.layout, setup.kernel),
      store_(store),
      cache_(budget_.cache_bytes),
      cores_(budget_.threads),
      workers_(budget_.all_threads()),
      cached_bytes_(setup.settings.disk.cached_bytes()),
      working_threads_(budget_.threads),
      all_threads_(budget_.all_threads()) {}

void WorkerPool::run(const std::function<void()>& job) {
  (store_.usage().bytes > cached_bytes_ ? all_threads_ : working_threads_).run(job);
}

void WorkerPool::run_tasks(std::size_t tasks, std::size_t threads, std::size_t buffer_bytes,
                           const BufferedTask& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_tasks = [&](std::size_t thread) {
    for (std::size_t task = next++; task < tasks; task = next++) {
      work(task, cache().subspan(thread * buffer_bytes, buffer_bytes));
    }
  };
  run([&] { tbb::parallel_for(std::size_t{0}, threads, take_tasks); });
}

SliceWorker& WorkerPool::worker() {
  std::unique_ptr<SliceWorker>& worker = workers_.at(ThreadArena::thread_index());
  if (!worker) {
    worker = std::make_unique<SliceWorker>(tables_, store_, cores_, most_inputs_, budget_);
  }
  return *worker;
}

StageSeconds WorkerPool::take_seconds() {
  StageSeconds total;
  for (const std::unique_ptr<SliceWorker>& worker : workers_) {
    const StageSeconds own = worker ? worker->take_seconds() : StageSeconds{};
    total = {total.kernel + own.kernel, total.codec + own.codec, total.io + own.io};
  }
  return total;
}

}  // namespace tilecensus
