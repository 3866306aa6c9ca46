#include "storage/system/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

namespace tilecensus {
namespace {

/// The positive numbers that a file starts with. "max" and -1, which mean no limit, end them.
std::vector<std::uint64_t> leading_numbers(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::vector<std::uint64_t> numbers;
  for (std::int64_t value = 0; file >> value && value > 0;) {
    numbers.push_back(value);
  }
  return numbers;
}

void tighten(CgroupLimits& limits, const std::filesystem::path& group) {
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    for (const std::uint64_t bytes : leading_numbers(group / name)) {
      limits.memory_bytes = std::min(bytes, limits.memory_bytes.value_or(bytes));
    }
  }
  std::vector<std::uint64_t> quota_and_period;
  for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
    std::ranges::copy(leading_numbers(group / name), std::back_inserter(quota_and_period));
  }
  if (quota_and_period.size() == 2) {
    const std::size_t cpus = (quota_and_period[0] + quota_and_period[1] - 1) / quota_and_period[1];
    limits.cpus = std::min(cpus, limits.cpus.value_or(cpus));
  }
  for (const std::uint64_t most : leading_numbers(group / "pids.max")) {
    const std::vector<std::uint64_t> current = leading_numbers(group / "pids.current");
    const std::size_t spare = most - std::min(most, current.empty() ? 0 : current.front());
    limits.startable_threads = std::min(spare, limits.startable_threads.value_or(spare));
  }
}

rlim_t soft_limit(int resource) {
  rlimit limit{.rlim_cur = RLIM_INFINITY, .rlim_max = RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

/// Under `ulimit -v` or `-d`, one half is for data. The other is for what threads reserve and never use.
std::uint64_t half_the_address_space() {
  return std::min(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)) / 2;
}

std::size_t count_threads_that_start(std::size_t most) {
  std::mutex gate;
  std::vector<std::jthread> threads;
  const std::scoped_lock closed(gate);
  try {
    while (threads.size() < most) {
      threads.emplace_back([&] { const std::scoped_lock wait(gate); });
    }
  } catch (const std::system_error&) {
    return threads.size();
  }
  return most;
}

/// `ulimit -u` counts all threads of the user, even in other containers, and the system does not tell their
/// number. So unless the threads of all users together are far below it, only a trial can tell.
std::size_t startable_threads() {
  const std::size_t plenty = std::size_t{16} * std::max(2U, std::thread::hardware_concurrency());
  struct sysinfo system {};
  sysinfo(&system);
  const rlim_t limit = soft_limit(RLIMIT_NPROC);
  const std::size_t spare =
      limit > system.procs + plenty ? limit - system.procs : count_threads_that_start(plenty);
  return std::min(spare, cgroup_limits().startable_threads.value_or(spare));
}

}  // namespace

CgroupLimits cgroup_limits(const std::filesystem::path& root) {
  CgroupLimits limits;
  std::ifstream memberships(root / "proc/self/cgroup");
  std::string hierarchy;
  std::string controllers;  // empty in version 2, whose one tree is at the mount point itself
  std::string path;
  while (std::getline(memberships, hierarchy, ':') && std::getline(memberships, controllers, ':') &&
         std::getline(memberships, path)) {
    std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
    tighten(limits, group);
    for (const std::filesystem::path& child : std::filesystem::path(path).relative_path()) {
      group /= child;
      tighten(limits, group);
    }
  }
  return limits;
}

std::uint64_t allowed_memory_bytes() {
  const std::uint64_t installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  const std::uint64_t bytes = std::min(installed, half_the_address_space());
  return std::min(bytes, cgroup_limits().memory_bytes.value_or(bytes));
}

std::size_t allowed_threads() {
  constexpr std::uint64_t stack_and_arena_bytes = std::uint64_t{80} << 20;
  constexpr std::size_t background_threads = 4;  // two of the store, one of a cluster, one for signals
  constexpr std::size_t runtimes = 2;            // TBB and OpenMP each keep their threads once started
  // Counted once, or those idle threads would count against their own reuse.
  static const std::size_t spare = startable_threads();
  const std::size_t workers = (spare - std::min(spare, background_threads)) / runtimes;
  return std::clamp<std::size_t>(half_the_address_space() / stack_and_arena_bytes, 1, 1 + workers);
}

std::size_t allowed_cpus() {
  std::size_t cpus = std::max(1U, std::thread::hardware_concurrency());
  cpu_set_t affinity;
  if (sched_getaffinity(0, sizeof affinity, &affinity) == 0) {
    cpus = CPU_COUNT(&affinity);
  }
  return std::min(cpus, cgroup_limits().cpus.value_or(cpus));
}

double process_cpu_seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

std::uint64_t process_peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

}  // namespace tilecensus
