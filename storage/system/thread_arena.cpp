#include "storage/system/thread_arena.hpp"

#include <omp.h>
#include <oneapi/tbb/info.h>
#include <sched.h>

#include <cstring>
#include <vector>

namespace tilecensus {
namespace {

/// Under OMP_PROC_BIND, OMP_PLACES or GOMP_CPU_AFFINITY, libgomp pins the thread that loads it to one place,
/// and every later thread would inherit that. This runs just afterwards, in any program that has the library.
[[gnu::constructor]] void undo_openmp_pinning() {
  if (omp_get_proc_bind() == omp_proc_bind_false || omp_get_num_places() == 0) {
    return;
  }
  // OpenMP remembers only how many CPUs were allowed. Unless that was all of them, its places say which.
  const int allowed_at_start = omp_get_num_procs();
  cpu_set_t cpus;
  std::memset(&cpus, 0xff, sizeof cpus);
  if (sched_setaffinity(0, sizeof cpus, &cpus) == 0 && sched_getaffinity(0, sizeof cpus, &cpus) == 0 &&
      CPU_COUNT(&cpus) == allowed_at_start) {
    return;
  }
  CPU_ZERO(&cpus);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> of_place(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, of_place.data());
    for (const int cpu : of_place) {
      CPU_SET(cpu, &cpus);
    }
  }
  sched_setaffinity(0, sizeof cpus, &cpus);
}

}  // namespace

ThreadArena::ThreadArena(std::size_t threads) : arena_(static_cast<int>(threads)) {
  // TBB gives no more threads than it sees CPUs unless told to. It is never told to give fewer, since
  // that would bind the rest of the caller's program too.
  if (static_cast<int>(threads) > tbb::info::default_concurrency()) {
    limit_.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }
}

}  // namespace tilecensus
