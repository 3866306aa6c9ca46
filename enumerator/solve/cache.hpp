// The one cache of distance tables and pattern databases. Each entry is a file, and its draft is its lock.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "enumerator/solve/draft.hpp"
#include "tilecensus/solver.hpp"

namespace tilecensus {

/// How the file of a pattern database starts.
inline constexpr std::string_view database_magic = "tilecensus pattern database";

struct CacheEntry {
  std::string name;
  /// Takes what it needs from a file, and says whether that was sound. To throw an Error is to say no.
  std::function<bool(const std::filesystem::path&)> read;
};

/// Whether the cache has the entry, which is then read.
bool find_in_cache(const SolverOptions& options, const CacheEntry& entry);

/// Reads the entry, or else has `build` write its `bytes` to a draft. If another process is building it, this
/// waits. If it cannot be cached, `build` is called, perhaps for the second time, with null.
void find_or_build(const SolverOptions& options, const CacheEntry& entry, std::uint64_t bytes,
                   const std::function<void(Draft*)>& build);

}  // namespace tilecensus
