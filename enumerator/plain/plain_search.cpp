#include "enumerator/plain/plain_search.hpp"

#include <sched.h>

#include <atomic>
#include <exception>
#include <future>
#include <numeric>
#include <utility>

#include "storage/system/machine.hpp"

namespace tilecensus {

PlainRun::PlainRun(const SearchOptions& search_options, std::size_t threads)
    : options(search_options), cpu_at_start_(process_cpu_seconds()) {
  census_.usage.threads = threads;
  census_.usage.kernel = "plain";
}

// An OpenMP team belongs to the thread that starts it. A new thread keeps ours apart from any of the
// caller's.
Census PlainRun::start(const SearchOptions& options, std::size_t threads,
                       const std::function<Census(PlainRun&)>& search) {
  PlainRun run(options, threads);
  return std::async(threads > 1 ? std::launch::async : std::launch::deferred, search, std::ref(run)).get();
}

void PlainRun::for_each_task(std::size_t count, const std::function<void(std::size_t)>& task) const {
  cpu_set_t allowed;
  const bool knows_cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
#pragma omp parallel num_threads(census_.usage.threads)
  {
    // Under OMP_PROC_BIND, OpenMP has just pinned this thread, perhaps to the same CPU as all the others.
    if (knows_cpus) {
      sched_setaffinity(0, sizeof allowed, &allowed);
    }
#pragma omp for schedule(dynamic) nowait
    for (std::size_t index = 0; index < count; ++index) {
      try {
        if (!has_failed && !options.stop.stop_requested()) {
          task(index);
        }
      } catch (...) {
        if (!has_failed.exchange(true)) {
          failure = std::current_exception();
        }
      }
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void PlainRun::add_layer(std::vector<std::uint64_t> by_blank) {
  DepthReport report{.depth = next_depth(), .states = std::reduce(by_blank.begin(), by_blank.end())};
  report.wall_seconds = watch_.seconds() - census_.usage.wall_seconds;
  census_.usage.wall_seconds += report.wall_seconds;
  census_.histogram.push_back(report.states);
  census_.by_blank.push_back(std::move(by_blank));
  if (options.on_progress) {
    Progress progress;
    progress.depth = next_depth();
    progress.states = census_.states();
    progress.states_per_second = static_cast<double>(progress.states) / watch_.seconds();
    progress.finished = report;
    options.on_progress(progress);
  }
}

Census PlainRun::finish(Outcome outcome, std::vector<Position> antipodes) {
  census_.outcome = outcome;
  census_.antipodes = std::move(antipodes);
  census_.usage.cpu_seconds = process_cpu_seconds() - cpu_at_start_;
  census_.usage.peak_memory_bytes = process_peak_memory_bytes();
  return std::move(census_);
}

}  // namespace tilecensus
