// Reads a layer as the difference of two stored balls.
//
// The positions are numbered by slice, block and bit. A stored slice that is not its own mirror image stands
// for its image too, and there each bit has two numbers: the position, then its image.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "enumerator/search/ball_reader.hpp"
#include "enumerator/search/layer_step.hpp"
#include "tilecensus/listing.hpp"

namespace tilecensus {

/// A stored slice that has positions of the layer.
struct LayerSlice {
  SliceId id{};
  SliceGain gain;
  std::uint64_t positions_per_bit = 1;
  std::uint64_t first = 0;  ///< the number of its first position

  [[nodiscard]] std::uint64_t end() const {
    return first + positions_per_bit * (gain.later.count - gain.earlier.count);
  }
};

class LayerReader {
 public:
  /// Throws CheckError unless the stored balls differ by the size that the search counted, and
  /// OutOfMemoryError if a slice cannot be read.
  LayerReader(const SearchContext& context, std::size_t depth, std::uint64_t size);

  [[nodiscard]] WorkerPool& workers() const { return context_.workers; }
  [[nodiscard]] std::span<const LayerSlice> slices() const { return slices_; }
  [[nodiscard]] std::uint64_t size() const { return slices_.empty() ? 0 : slices_.back().end(); }
  /// The memory in which any of the slices can be read.
  [[nodiscard]] std::size_t buffer_bytes() const { return buffer_bytes_; }

  /// Visits the first positions in the order of their numbers.
  void list(const Layer::Visitor& visit, std::uint64_t limit) const;
  void sample(const Layer::Visitor& visit, std::uint64_t count, std::uint64_t seed) const;

  void throw_if_stopped() const;
  /// For a slice that has other bits than its counts say. Throws CheckError.
  [[noreturn]] void throw_miscounted(const LayerSlice& slice) const;

 private:
  const SearchContext& context_;
  std::size_t depth_;
  std::vector<LayerSlice> slices_;
  std::size_t buffer_bytes_ = 0;
};

}  // namespace tilecensus
