#include "tools/options/search_options.hpp"

#include <fmt/format.h>

#include "tilecensus/errors.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr std::size_t most_depth = 1'000'000;
constexpr std::size_t most_threads = 1024;
constexpr std::size_t most_layout = 1'000'000;
constexpr std::size_t most_antipodes = 1'000'000;

std::optional<std::uint64_t> size_from(const Arguments& arguments, const Option& option) {
  const auto text = arguments.text(option);
  if (!text) {
    return std::nullopt;
  }
  const auto bytes = parse_size(*text);
  if (!bytes || *bytes == 0) {
    throw InputError(
        fmt::format("{} must be a size above 0, such as 512M or 6G, not '{}'", option.name, *text));
  }
  return bytes;
}

}  // namespace

std::vector<Option> job_options() {
  return {work_dir_option,    threads_option, memory_option, disk_limit_option, time_limit_option,
          compression_option, force_option,   kernel_option, layout_option,     quiet_option};
}

std::vector<Option> search_options() {
  return joined({{max_depth_option}, job_options(), {engine_option, no_symmetry_option, antipodes_option}});
}

SearchOptions search_options_from(const Arguments& arguments) {
  SearchOptions options;
  options.max_depth = arguments.integer(max_depth_option, 0, most_depth);
  for (const std::string& folder : arguments.all(work_dir_option)) {
    options.work_dirs.emplace_back(folder);
  }
  options.threads = arguments.integer(threads_option, 1, most_threads);
  options.memory_bytes = size_from(arguments, memory_option);
  options.disk_limit_bytes =
      arguments.word(disk_limit_option) == "none" ? no_disk_limit : size_from(arguments, disk_limit_option);
  options.engine =
      arguments.choice<Engine>(engine_option, {{"block", Engine::block}, {"plain", Engine::plain}});
  options.kernel = parse_kernel(arguments.word(kernel_option).value_or("auto"));
  options.compression = parse_compression(arguments.word(compression_option).value_or("auto"));
  options.cluster = arguments.cluster();
  options.symmetry = !arguments.has(no_symmetry_option);
  options.layout_variant =
      static_cast<unsigned>(arguments.integer(layout_option, 0, most_layout).value_or(0));
  options.antipode_limit =
      arguments.integer(antipodes_option, 0, most_antipodes).value_or(options.antipode_limit);
  return options;
}

std::optional<double> time_limit_from(const Arguments& arguments) {
  const auto text = arguments.text(time_limit_option);
  if (!text) {
    return std::nullopt;
  }
  const auto seconds = parse_duration(*text);
  if (!seconds || *seconds <= 0) {
    throw InputError(
        fmt::format("--time-limit must be a time above 0, such as 90s, 8h or 1h30m, not '{}'", *text));
  }
  return seconds;
}

}  // namespace tilecensus::tools
