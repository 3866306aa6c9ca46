#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "storage/records/record_store.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus {

/// What the program takes before it searches: its code, libraries and stacks.
inline constexpr std::uint64_t program_bytes = 12 << 20;

/// What the options allow this rank on this machine.
struct Resources {
  /// Throws InputError for a number of threads that is out of range.
  Resources(std::optional<std::size_t> wanted_threads, std::optional<std::uint64_t> wanted_memory_bytes,
            const Cluster& cluster = {});
  /// The same, and it sets memory aside for a search's messages and records.
  explicit Resources(const SearchOptions& options);

  /// Throws InputError, which names both figures, unless `memory_bytes` covers what is needed.
  void require_memory(std::uint64_t needed_bytes) const;

  Medium medium = Medium::memory;
  std::size_t threads;
  std::size_t thread_limit;         ///< the most that the system lets this rank start
  std::uint64_t message_bytes = 0;  ///< for what is on its way between ranks
  std::uint64_t memory_bytes;       ///< for all else
  std::uint64_t store_bytes = 0;    ///< the part of that which holds records
};

/// "412M": rounded up, as a budget would be written.
std::string format_budget(std::uint64_t bytes);

}  // namespace tilecensus
