#include "storage/system/machine.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <map>

#include "tests/support/temporary_folder.hpp"

namespace tilecensus {
namespace {

CgroupLimits limits_of_mock(const std::map<std::string, std::string>& files) {
  const TemporaryFolder root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    std::ofstream(root.path() / name) << text << '\n';
  }
  return cgroup_limits(root.path());
}

TEST(CgroupLimits, Version2TakesTheTightestAncestor) {
  const CgroupLimits limits = limits_of_mock({{"proc/self/cgroup", "0::/jobs/mine"},
                                              {"sys/fs/cgroup/jobs/memory.max", "1000"},
                                              {"sys/fs/cgroup/jobs/cpu.max", "max 100000"},
                                              {"sys/fs/cgroup/jobs/mine/memory.max", "max"},
                                              {"sys/fs/cgroup/jobs/mine/memory.high", "2000"},
                                              {"sys/fs/cgroup/jobs/mine/cpu.max", "250000 100000"}});
  EXPECT_EQ(limits.memory_bytes, 1000U);
  EXPECT_EQ(limits.cpus, 3U);
}

TEST(CgroupLimits, Version1InAContainer) {
  const CgroupLimits limits =
      limits_of_mock({{"proc/self/cgroup", "4:memory:/outside\n3:cpu,cpuacct:/outside"},
                      {"sys/fs/cgroup/memory/memory.limit_in_bytes", "4096"},
                      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1"},
                      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(limits.memory_bytes, 4096U);
  EXPECT_EQ(limits.cpus, std::nullopt);
}

TEST(CgroupLimits, SpareThreadsAreThoseOfTheFullestAncestor) {
  EXPECT_EQ(limits_of_mock({{"proc/self/cgroup", "0::/jobs/mine"},
                            {"sys/fs/cgroup/jobs/pids.max", "100"},
                            {"sys/fs/cgroup/jobs/pids.current", "97"},
                            {"sys/fs/cgroup/jobs/mine/pids.max", "20"},
                            {"sys/fs/cgroup/jobs/mine/pids.current", "1"}})
                .startable_threads,
            3U);
  // A limit may be lowered below what is running.
  EXPECT_EQ(limits_of_mock({{"proc/self/cgroup", "8:pids:/"},
                            {"sys/fs/cgroup/pids/pids.max", "4"},
                            {"sys/fs/cgroup/pids/pids.current", "9"}})
                .startable_threads,
            0U);
}

}  // namespace
}  // namespace tilecensus
