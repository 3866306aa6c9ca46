// The options that say how far to search and with what.
#pragma once

#include <optional>
#include <vector>

#include "tilecensus/enumerate.hpp"
#include "tools/options/command.hpp"

namespace tilecensus::tools {

inline constexpr std::size_t max_number = 1'000'000;  ///< of a depth, a layout or the antipodes

inline constexpr Option max_depth_option{"--max-depth", "N", "The last depth to count"};
inline constexpr Option work_dir_option{
    "--work-dir", "DIR", "Folder for the checkpoint and frontier files; repeat it for several disks", true,
    OptionGroup::resources};
inline constexpr Option threads_option{"--threads", "N", "Default: the CPUs that this process may use", false,
                                       OptionGroup::resources};
inline constexpr Option memory_option{"--memory", "SIZE", "Memory budget, such as 512M or 6G", false,
                                      OptionGroup::resources};
inline constexpr Option disk_limit_option{
    "--disk-limit", "SIZE", "The most to hold on disk, also on resume; none (default) leaves some space free",
    false, OptionGroup::resources};
inline constexpr Option time_limit_option{"--time-limit", "TIME", "Stop after this long, such as 90s or 8h",
                                          false, OptionGroup::resources};
inline constexpr Option kernel_option{"--kernel", "NAME", "auto (default), avx512, avx2, neon or portable",
                                      false, OptionGroup::checking};
inline constexpr Option engine_option{
    "--engine", "NAME", "block (default), or plain: in memory, up to 12 cells or to a --max-depth", false,
    OptionGroup::checking};
inline constexpr Option compression_option{"--compression", "NAME", "auto (default), fast, small or smallest",
                                           false, OptionGroup::resources};
inline constexpr Option no_symmetry_option{"--no-symmetry", "",
                                           "Store all symmetric images of a position, not just one", false,
                                           OptionGroup::checking};
inline constexpr Option layout_option{"--layout", "N",
                                      "Lay the states out another way, to check a result; default 0", false,
                                      OptionGroup::checking};
inline constexpr Option pass_length_option{
    "--pass-length", "N", "Store only every Nth depth, to check a result; default: as suits the job", false,
    OptionGroup::checking};
inline constexpr Option antipodes_option{"--antipodes", "N",
                                         "The most farthest positions to list; default 1000"};
inline constexpr Option quiet_option{"--quiet", "", "Show no progress"};
inline constexpr Option force_option{"--force", "", "Start even if the job is not expected to fit the disk",
                                     false, OptionGroup::resources};

/// Those that run, positions and components have in common.
inline std::vector<Option> job_options() {
  return {work_dir_option,    threads_option, memory_option, disk_limit_option, time_limit_option,
          compression_option, force_option,   kernel_option, layout_option,     quiet_option};
}

/// All of the above. A command may declare only some: the readers below take the others as not given.
inline std::vector<Option> search_options() {
  return joined({{max_depth_option},
                 job_options(),
                 {engine_option, no_symmetry_option, pass_length_option, antipodes_option}});
}

/// Everything but the stop and the callbacks.
inline SearchOptions search_options_from(const Arguments& arguments) {
  constexpr std::size_t most_threads = 1024;
  constexpr std::string_view a_size = "a size above 0, such as 512M or 6G";
  SearchOptions options;
  options.max_depth = arguments.integer(max_depth_option, 0, max_number);
  options.work_dirs = arguments.all<std::filesystem::path>(work_dir_option);
  options.threads = arguments.integer(threads_option, 1, most_threads);
  options.memory_bytes = arguments.parsed(memory_option, parse_size, a_size);
  options.disk_limit_bytes = arguments.word(disk_limit_option) == "none"
                                 ? no_disk_limit
                                 : arguments.parsed(disk_limit_option, parse_size, a_size);
  options.engine = arguments.choice<Engine>(engine_option).value_or(Engine::block);
  options.kernel = parse_kernel(arguments.word(kernel_option, "auto"));
  options.compression = parse_compression(arguments.word(compression_option, "auto"));
  options.cluster = arguments.cluster;
  options.symmetry = !arguments.has(no_symmetry_option);
  options.layout_variant = static_cast<unsigned>(arguments.integer(layout_option, 0, max_number).value_or(0));
  options.pass_length = arguments.integer(pass_length_option, 1, max_pass_length);
  options.antipode_limit =
      arguments.integer(antipodes_option, 0, max_number).value_or(options.antipode_limit);
  return options;
}

/// In seconds.
inline std::optional<double> time_limit_from(const Arguments& arguments) {
  return arguments.parsed(time_limit_option, parse_duration, "a time above 0, such as 90s, 8h or 1h30m");
}

}  // namespace tilecensus::tools
