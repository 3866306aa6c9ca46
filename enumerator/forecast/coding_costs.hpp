// What each coding saves and what it costs. Sizes are relative to the packed size, which no coding changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "enumerator/codec/coding.hpp"
#include "storage/records/record_store.hpp"

namespace tilecensus {

/// A slice that packs to less gains too little from a costly coding to pay for what that stores about it.
inline constexpr std::uint64_t usual_least_costly_bytes = 32 << 10;

/// The codings that a search may use, from the quickest to the smallest.
std::vector<Coding> codings_for(Compression compression, Medium medium, bool allows_costly);

/// The size of some slices.
struct CodedBytes {
  std::uint64_t stored = 0;
  std::uint64_t packed = 0;

  CodedBytes& operator+=(CodedBytes more) {
    stored += more.stored;
    packed += more.packed;
    return *this;
  }
};

/// How the slices of one depth were coded.
struct MixReport {
  ByCoding<CodedBytes> bytes;
  std::uint64_t peak_live_bytes = 0;  ///< the most that the store's records took meanwhile

  MixReport& operator+=(const MixReport& more);
};

/// The ratios after these measurements on a ball of `ball_packed_bytes`. A coding that was hardly used keeps
/// its proportion to the others.
ByCoding<double> refit_ratios(const ByCoding<double>& earlier, const ByCoding<CodedBytes>& measured,
                              double ball_packed_bytes);

/// Those of the codings, given from the quickest on, that no mix of the others beats in both size and time:
/// the lower convex hull. The cheapest way to any size between theirs mixes two neighbours.
std::vector<Coding> worthwhile_codings(std::span<const Coding> codings, const ByCoding<double>& ratios);

}  // namespace tilecensus
