#include "enumerator/search/resources.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "enumerator/cluster/communicator.hpp"
#include "storage/system/machine.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"

namespace tilecensus {

constexpr std::uint64_t mebibyte = 1 << 20;

Resources::Resources(std::optional<std::size_t> wanted_threads,
                     std::optional<std::uint64_t> wanted_memory_bytes, const Cluster& cluster) {
  constexpr std::size_t most_threads = 4096;
  const RankPlacement placement = cluster.communicator().placement();
  const std::size_t cpus = allowed_cpus();
  threads = wanted_threads.value_or(std::max<std::size_t>(1, cpus / placement.ranks_on_cpus));
  if (threads == 0 || threads > most_threads) {
    throw InputError(
        fmt::format("cannot search with {} threads: the range is 1 to {}", threads, most_threads));
  }
  thread_limit = std::max<std::size_t>(1, allowed_threads() / placement.ranks_on_host);
  // More would only wait for each other.
  const std::size_t most_useful = std::max<std::size_t>(8, 4 * cpus);
  threads = std::min({threads, most_useful, thread_limit});

  // The other half is left to the file cache, and to the people who share the machine.
  const std::uint64_t allowed = allowed_memory_bytes();
  memory_bytes = std::min(wanted_memory_bytes.value_or(allowed / 2 / placement.ranks_on_host), allowed);
}

Resources::Resources(const SearchOptions& options)
    : Resources(options.threads, options.memory_bytes, options.cluster) {
  medium = options.work_dirs.empty() ? Medium::memory : Medium::disk;
  if (options.cluster.size() > 1) {
    message_bytes = memory_bytes / 8;
    memory_bytes -= message_bytes;
  }
  if (medium == Medium::memory && memory_bytes > program_bytes) {
    // The search gets half of a small budget, and a quarter of a large one.
    const std::uint64_t spare = memory_bytes - program_bytes;
    store_bytes = spare - std::max(spare / 4, std::min(spare / 2, 1024 * mebibyte));
  }
}

void Resources::require_memory(std::uint64_t needed_bytes) const {
  if (memory_bytes < needed_bytes) {
    throw InputError(fmt::format("a memory budget of {} is too small: this search needs at least {} ({})",
                                 format_size(memory_bytes), format_budget(needed_bytes),
                                 format_size(needed_bytes)));
  }
}

std::string format_budget(std::uint64_t bytes) {
  return fmt::format("{}M", (bytes + mebibyte - 1) / mebibyte);
}

}  // namespace tilecensus
