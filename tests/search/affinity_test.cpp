#include <gtest/gtest.h>
#include <sched.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <utility>

#include "tilecensus/enumerate.hpp"

namespace tilecensus {
namespace {

/// 0 for a thread that has ended. Thread 0 is the caller.
int cpus_of_thread(pid_t thread) {
  cpu_set_t cpus;
  return sched_getaffinity(thread, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 0;
}

/// Whether a search has several threads at its last depth, and each may use so many CPUs.
bool spreads_over(int cpus, Engine engine) {
  int free_threads = 0;
  int pinned_threads = 0;
  SearchOptions options;
  options.engine = engine;
  options.threads = 2;
  options.max_depth = 14;
  options.on_progress = [&](const Progress& progress) {
    if (progress.finished && progress.finished->depth == options.max_depth) {
      for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
        const int own = cpus_of_thread(std::stoi(task.path().filename()));
        free_threads += own == cpus ? 1 : 0;
        pinned_threads += own > 0 && own < cpus ? 1 : 0;
      }
    }
  };
  enumerate(Puzzle({3, 5}), options);
  return free_threads > 1 && pinned_threads == 0 && cpus_of_thread(0) == cpus;
}

using Variable = std::pair<const char*, const char*>;
class AffinityDeathTest : public testing::TestWithParam<Variable> {};

// OpenMP reads its variables as it loads, so the searches run in a new process. That runs this test from its
// start, and inherits the number of CPUs.
// NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment
TEST_P(AffinityDeathTest, OpenMpPinsNoThreadOfEitherEngine) {
  ::setenv("TILECENSUS_TEST_CPUS", std::to_string(cpus_of_thread(0)).c_str(), /*replace=*/0);
  const char* const inherited = std::getenv("TILECENSUS_TEST_CPUS");
  const int cpus = inherited == nullptr ? 0 : std::stoi(inherited);
  if (cpus < 2) {
    GTEST_SKIP() << "only one CPU is allowed";
  }
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  ::setenv(GetParam().first, GetParam().second, /*replace=*/1);
  EXPECT_EXIT(std::_Exit(spreads_over(cpus, Engine::plain) && spreads_over(cpus, Engine::block) ? 0 : 1),
              testing::ExitedWithCode(0), "");
  ::unsetenv(GetParam().first);
}
// NOLINTEND(concurrency-mt-unsafe)

INSTANTIATE_TEST_SUITE_P(, AffinityDeathTest,
                         testing::Values(Variable("OMP_PROC_BIND", "true"),
                                         Variable("OMP_PROC_BIND", "master"),
                                         Variable("OMP_PLACES", "threads"),
                                         Variable("GOMP_CPU_AFFINITY", "0-1023")));

}  // namespace
}  // namespace tilecensus
