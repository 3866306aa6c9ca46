// The options that say how far to search and with what.
#pragma once

#include <optional>
#include <vector>

#include "tilecensus/enumerate.hpp"
#include "tools/options/command.hpp"

namespace tilecensus::tools {

inline constexpr Option max_depth_option{"--max-depth", "N", "The last depth to count"};
inline constexpr Option work_dir_option{
    "--work-dir", "DIR", "Folder for the checkpoint and frontier files; repeat it for several disks", true};
inline constexpr Option threads_option{"--threads", "N", "Default: the CPUs that this process may use"};
inline constexpr Option memory_option{"--memory", "SIZE", "Memory budget, such as 512M or 6G"};
inline constexpr Option disk_limit_option{
    "--disk-limit", "SIZE",
    "The most to hold on disk, also on resume; none (default) leaves some space free"};
inline constexpr Option time_limit_option{"--time-limit", "TIME", "Stop after this long, such as 90s or 8h"};
inline constexpr Option kernel_option{"--kernel", "NAME", "auto (default), avx512, avx2, neon or portable"};
inline constexpr Option engine_option{
    "--engine", "NAME", "block (default), or plain: in memory, up to 12 cells or to a --max-depth"};
inline constexpr Option compression_option{"--compression", "NAME",
                                           "auto (default), fast, small or smallest"};
inline constexpr Option no_symmetry_option{"--no-symmetry", "", "Store both of each pair of mirror images"};
inline constexpr Option layout_option{"--layout", "N",
                                      "Lay the states out another way, to check a result; default 0"};
inline constexpr Option antipodes_option{"--antipodes", "N",
                                         "The most farthest positions to list; default 1000"};
inline constexpr Option quiet_option{"--quiet", "", "Show no progress"};
inline constexpr Option force_option{"--force", "", "Start even if the job is not expected to fit the disk"};

/// Those that run, positions and components have in common.
std::vector<Option> job_options();
/// All of the above. A command may declare only some: the readers below take the others as not given.
std::vector<Option> search_options();

/// Everything but the stop and the callbacks.
SearchOptions search_options_from(const Arguments& arguments);

/// In seconds.
std::optional<double> time_limit_from(const Arguments& arguments);

}  // namespace tilecensus::tools
