#include "enumerator/layout/patterns.hpp"

#include <algorithm>

namespace tilecensus {

std::uint64_t count_patterns(const std::vector<std::size_t>& class_sizes) {
  std::uint64_t patterns = 1;
  std::size_t length = 0;
  for (const std::size_t size : class_sizes) {
    for (std::size_t placed = 1; placed <= size; ++placed) {
      patterns = patterns * ++length / placed;
    }
  }
  return patterns;
}

Patterns::Patterns(const std::vector<std::size_t>& class_sizes) {
  const std::size_t classes = class_sizes.size();
  Pattern pattern{};
  for (std::size_t tile_class = 0; tile_class < classes; ++tile_class) {
    strides_.push_back(whole_ + 1);
    whole_ += strides_.back() * class_sizes[tile_class];
    std::fill_n(pattern.begin() + length_, class_sizes[tile_class], tile_class);
    length_ += class_sizes[tile_class];
  }

  std::vector<std::uint32_t> patterns_of(whole_ + 1);
  patterns_of[0] = 1;
  starting_lower_.resize((whole_ + 1) * classes);
  for (std::size_t remainder = 1; remainder <= whole_; ++remainder) {
    for (std::size_t tile_class = 0; tile_class < classes; ++tile_class) {
      starting_lower_[remainder * classes + tile_class] = patterns_of[remainder];
      if (remainder / strides_[tile_class] % (class_sizes[tile_class] + 1) > 0) {
        patterns_of[remainder] += patterns_of[remainder - strides_[tile_class]];
      }
    }
  }

  all_.reserve(patterns_of[whole_]);
  do {
    all_.push_back(pattern);
  } while (std::next_permutation(pattern.begin(), pattern.begin() + length_));
}

BlockDestination Patterns::rearranged(BlockId block, const Rearrangement& rearrangement) const {
  const Pattern& pattern = (*this)[block];
  Pattern slots{};
  Pattern seen{};
  for (std::size_t index = 0; index < length_; ++index) {
    slots[index] = seen[pattern[index]]++ % max_class_size;  // Only those of the axes matter.
  }

  Pattern image{};
  std::array<Quartet, max_cells> target_slot{identity_quartet, identity_quartet, identity_quartet};
  seen = {};
  for (std::size_t index = 0; index < length_; ++index) {
    const std::size_t source = rearrangement.sources[index];
    const std::uint8_t tile_class = rearrangement.class_images[pattern[source]];
    image[index] = tile_class;
    target_slot[tile_class][slots[source]] = seen[tile_class]++;
  }

  BlockDestination arrival{block_of(image), rearrangement.of_every_block};
  for (std::size_t axis = 0; axis < axis_count; ++axis) {
    arrival.reordering.then(axis, to_slot_permutation(target_slot[axis]));
  }
  return arrival;
}

}  // namespace tilecensus
