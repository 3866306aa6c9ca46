// The list of codings. A coding is a codec, and how hard it tries.
//
// A new codec is a ChunkCodec in a file or folder of its own, with an entry here.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "enumerator/kernels/packed.hpp"
#include "tilecensus/compression.hpp"

namespace tilecensus {

/// From the quickest to the smallest.
enum class Coding {
  packed,  ///< packing alone, for records that stay in memory
  fast,    ///< zstd on the block lists and word masks
  small,   ///< zstd on everything
  brief,   ///< `voted` with less effort: few turns, and one stream left as it is
  voted,   ///< each state is guessed from its like, and only the wrong guesses are stored
};

/// What a codec takes once it is used, beyond a few chunks.
struct CodecMemory {
  std::uint64_t shared_bytes = 0;
  std::uint64_t thread_bytes = 0;
};

class ChunkCodec;
struct CodecTables;
class Layout;
using MakeCodec = std::unique_ptr<ChunkCodec>(const CodecTables& tables, ChunkSize capacity);
using CountMemory = CodecMemory(const Layout& layout, ChunkSize capacity);
MakeCodec make_pile_codec;
MakeCodec make_vote_codec;
CountMemory count_vote_memory;

/// What a forecast expects of a coding. The figures were fitted on the complete 3x5 and 4x4.
struct CodingCosts {
  double ratio;  ///< stored over packed bytes, for a ball that is half full
  /// At a fill with the probit z, the size over that of `small` is exp(this * |z|^2.6) times as large.
  double ratio_curvature;
  double nanoseconds;       ///< to code and decode a plane, in a ball that is half full
  double entropy_exponent;  ///< in another ball, that time is multiplied by its entropy to this power
};

struct CodingTraits {
  Coding coding;
  std::string_view name;
  Compression compression;  ///< the one that asks for this coding; `automatic` if no other does
  MakeCodec* make_codec;
  /// The first number of its records. An untagged record starts with a count of blocks, which is far lower.
  std::optional<std::uint32_t> tag;
  CodingCosts costs;
  CountMemory* count_memory = nullptr;  ///< only for a costly coding
};

/// In the order of Coding.
inline constexpr auto all_codings = std::to_array<CodingTraits>({
    {Coding::packed, "packed", Compression::automatic, make_pile_codec, {}, {1, 0.0255, 5, 0.78}},
    {Coding::fast, "fast", Compression::fast, make_pile_codec, {}, {0.9, 0.0068, 12, 0.72}},
    {Coding::small, "small", Compression::small, make_pile_codec, {}, {0.58, 0, 100, 0.89}},
    {Coding::brief,
     "brief",
     Compression::automatic,
     make_vote_codec,
     0x80000002,
     {0.43, 0, 160, 0.7},
     count_vote_memory},
    {Coding::voted,
     "voted",
     Compression::smallest,
     make_vote_codec,
     0x80000001,
     {0.39, 0, 215, 0.7},
     count_vote_memory},
});

constexpr const CodingTraits& traits_of(Coding coding) {
  return all_codings[static_cast<std::size_t>(coding)];
}

/// For `automatic`, the first coding.
constexpr const CodingTraits& traits_of(Compression compression) {
  return *std::ranges::find(all_codings, compression, &CodingTraits::compression);
}

/// The first coding with the same codec. Those share its memory.
inline Coding first_of_codec(Coding coding) {
  return std::ranges::find(all_codings, traits_of(coding).make_codec, &CodingTraits::make_codec)->coding;
}

/// A costly coding needs memory of its own, and a tag. `small` stands in for it if memory is short, if a
/// slice is too small to gain from it, or if its record outgrows the slice.
inline bool is_costly(Coding coding) {
  return traits_of(coding).count_memory != nullptr;
}

template <class Value>
struct ByCoding {
  std::array<Value, all_codings.size()> values{};

  constexpr Value& operator[](Coding coding) { return values[static_cast<std::size_t>(coding)]; }
  constexpr const Value& operator[](Coding coding) const { return values[static_cast<std::size_t>(coding)]; }
};

constexpr ByCoding<double> usual_ratios() {
  ByCoding<double> ratios;
  for (const CodingTraits& traits : all_codings) {
    ratios[traits.coding] = traits.costs.ratio;
  }
  return ratios;
}

}  // namespace tilecensus
