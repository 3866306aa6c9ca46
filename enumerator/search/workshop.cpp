#include "enumerator/search/workshop.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>
#include <utility>

namespace tilecensus {

struct Workshop::Threads {
  explicit Threads(int count) : arena(count) {
    // TBB gives no more threads than it sees CPUs unless told to. It is never told to give fewer, since
    // that would bind the rest of the caller's program too.
    if (count > tbb::info::default_concurrency()) {
      limit.emplace(tbb::global_control::max_allowed_parallelism, count);
    }
  }

  std::optional<tbb::global_control> limit;
  tbb::task_arena arena;
};

Workshop::Workshop(const Puzzle& puzzle, const LayoutSpec& spec, const SearchOptions& options,
                   RecordStore& store, std::shared_ptr<Peers> peers)
    : layout_(puzzle, spec),
      schedule_(layout_),
      budget_(divide_budget(layout_, schedule_, options)),
      routes_(layout_),
      codec_tables_(layout_, options.kernel),
      store_(store),
      team_(std::move(peers), layout_, schedule_, store),
      cache_(budget_.cache_bytes),
      cores_(budget_.threads),
      workers_(budget_.all_threads()),
      threads_(std::make_unique<Threads>(static_cast<int>(budget_.all_threads()))) {}

Workshop::~Workshop() = default;

void Workshop::run(const std::function<void()>& job) {
  threads_->arena.execute(job);
}

SliceWorker& Workshop::worker() {
  std::unique_ptr<SliceWorker>& worker = workers_.at(tbb::this_task_arena::current_thread_index());
  if (!worker) {
    // The seed is one more input.
    worker = std::make_unique<SliceWorker>(codec_tables_, store_, cores_, schedule_.width() + 1, budget_);
  }
  return *worker;
}

StageSeconds Workshop::take_seconds() {
  StageSeconds total;
  for (const std::unique_ptr<SliceWorker>& worker : workers_) {
    const StageSeconds own = worker ? worker->take_seconds() : StageSeconds{};
    total = {total.kernel + own.kernel, total.codec + own.codec, total.io + own.io};
  }
  return total;
}

}  // namespace tilecensus
