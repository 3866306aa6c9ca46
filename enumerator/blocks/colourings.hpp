#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "enumerator/blocks/block.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

/// The class on each of a slice's free cells, in reading order.
using Colouring = std::array<std::uint8_t, max_cells>;

/// All colourings with given class sizes, in lexicographic order. A colouring's rank is its block's index.
class Colourings {
 public:
  explicit Colourings(const std::vector<std::size_t>& class_sizes);

  [[nodiscard]] std::size_t size() const { return all_.size(); }
  [[nodiscard]] std::size_t length() const { return length_; }
  [[nodiscard]] const Colouring& operator[](BlockId block) const { return all_[index_of(block)]; }

  [[nodiscard]] BlockId rank(const Colouring& colouring) const {
    std::size_t remainder = whole_;
    std::uint32_t rank = 0;
    for (std::size_t place = 0; place < length_; ++place) {
      rank += starting_lower_[remainder * strides_.size() + colouring[place]];
      remainder -= strides_[colouring[place]];
    }
    return BlockId{rank};
  }

 private:
  // A remainder tells how many cells of each class are still to come, as one mixed-radix number.
  std::vector<std::size_t> strides_;
  std::size_t whole_ = 0;
  std::size_t length_ = 0;
  /// By remainder and class: the colourings of that remainder which start with a lower class.
  std::vector<std::uint32_t> starting_lower_;
  std::vector<Colouring> all_;
};

}  // namespace tilecensus
