#pragma once

#include <cstddef>
#include <cstdint>

#include "enumerator/blocks/layout.hpp"
#include "enumerator/search/schedule.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus {

/// The thread count and the memory budget that the options mean on this machine.
std::size_t wanted_threads(const SearchOptions& options);
std::uint64_t wanted_memory_bytes(const SearchOptions& options);

/// What the program takes before it searches: its code, libraries and stacks.
inline constexpr std::uint64_t program_bytes = 12 << 20;

/// Throws InputError, which names both figures, unless the budget covers what is needed.
void require_memory(const SearchOptions& options, std::uint64_t needed_bytes);

/// The part of the budget that holds the records of a search without a work folder.
std::uint64_t memory_store_bytes(const SearchOptions& options);

/// How the rest of the budget is spent.
struct Budget {
  std::size_t threads = 0;         ///< fewer than wanted, if memory is short
  std::size_t spare_threads = 0;   ///< further ones, which take over a core while others wait for the disk
  std::uint64_t record_bytes = 0;  ///< each thread's buffer for one record
  std::uint64_t cache_bytes = 0;   ///< the decoded inputs, which all threads share
  std::uint64_t fixed_bytes = 0;   ///< the program, the tables and the threads' scratch space
  bool can_vote = false;           ///< whether that scratch space allows for Coding::voted

  [[nodiscard]] std::size_t all_threads() const { return threads + spare_threads; }
};

/// A search to the end must have room for the densest slices possible. One that ends at max_depth may never
/// meet them, so it starts with less, and throws OutOfMemoryError if it does.
Budget divide_budget(const Layout& layout, const Schedule& schedule, const SearchOptions& options);

/// Throws that error, with the memory that the densest slices need.
[[noreturn]] void throw_slices_too_large(const Layout& layout);
/// Throws OutOfMemoryError for a voted record that the budget cannot decode, with the memory that would.
[[noreturn]] void throw_cannot_vote(const Layout& layout);

}  // namespace tilecensus
