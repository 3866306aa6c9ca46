// What the system allows this process, and what it has used.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace tilecensus {

struct CgroupLimits {
  std::optional<std::uint64_t> memory_bytes;
  std::optional<std::size_t> cpus;               ///< the CPU quota, rounded up
  std::optional<std::size_t> startable_threads;  ///< how many more may start
};

/// The tightest limits of this process's cgroup and its ancestors, version 1 or 2. Tests pass a mock root.
CgroupLimits cgroup_limits(const std::filesystem::path& root = "/");

/// The least of the physical memory, the cgroup's limit and half of `ulimit -v` and of `ulimit -d`.
std::uint64_t allowed_memory_bytes();
/// The most threads, with the caller's, that TBB or OpenMP may be given: both end the process if one cannot
/// start. It heeds those two limits, `ulimit -u` and the cgroup's `pids.max`.
std::size_t allowed_threads();
/// The CPUs in the affinity mask, or the cgroup's quota if that is less.
std::size_t allowed_cpus();

/// User plus system time, of all threads.
double process_cpu_seconds();
std::uint64_t process_peak_memory_bytes();

}  // namespace tilecensus
