#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "enumerator/codec/coding.hpp"
#include "enumerator/layout/layout.hpp"
#include "enumerator/layout/schedule.hpp"
#include "enumerator/search/resources.hpp"

namespace tilecensus {

/// For a slice that is not empty: the task lists, the saved state and the store's table, with the copies made
/// to commit it.
inline constexpr std::uint64_t bookkeeping_bytes_per_slice = 768;

/// How a search spends the memory that its store does not take.
struct MemoryBudget {
  std::size_t threads = 0;         ///< fewer than wanted, if memory is short
  std::size_t spare_threads = 0;   ///< further ones, which take over a core while others wait for the disk
  std::uint64_t record_bytes = 0;  ///< each thread's buffer for one record
  std::uint64_t cache_bytes = 0;   ///< the decoded inputs, which all threads share
  std::uint64_t fixed_bytes = 0;   ///< the program, the tables and the threads' scratch space
  std::uint64_t bookkeeping_bytes = 0;
  bool allows_costly = false;  ///< whether the scratch space allows for the costly codings
  /// The slices that are not empty which the bookkeeping can hold, unless that is all of them.
  std::optional<std::uint64_t> most_slices = {};
  /// The budgets with which one thread could work on the densest slices, without a costly coding and with
  /// one.
  std::uint64_t needed_for_densest = 0;
  std::uint64_t needed_for_costly = 0;

  [[nodiscard]] std::size_t all_threads() const { return threads + spare_threads; }

  /// These throw OutOfMemoryError, with the budget that would do.
  void require_bookkeeping_for(std::uint64_t slices) const;
  [[noreturn]] void throw_slices_too_large() const;
  [[noreturn]] void throw_cannot_read(Coding coding) const;
};

/// No ball can hold more than `most_states`. Throws InputError if the resources are too small.
///
/// A search to the end must have memory for the densest slices possible. One with a last depth may never meet
/// them, so it starts with less, and throws OutOfMemoryError if it does.
MemoryBudget divide_memory(const Layout& layout, const Schedule& schedule, const Resources& resources,
                           const SearchOptions& options, std::uint64_t most_states);

}  // namespace tilecensus
