#include "enumerator/blocks/colourings.hpp"

#include <algorithm>

namespace tilecensus {

Colourings::Colourings(const std::vector<std::size_t>& class_sizes) {
  const std::size_t classes = class_sizes.size();
  Colouring colouring{};
  for (std::size_t colour = 0; colour < classes; ++colour) {
    strides_.push_back(whole_ + 1);
    whole_ += strides_.back() * class_sizes[colour];
    std::fill_n(colouring.begin() + length_, class_sizes[colour], colour);
    length_ += class_sizes[colour];
  }

  std::vector<std::uint32_t> colourings_of(whole_ + 1);
  colourings_of[0] = 1;
  starting_lower_.resize((whole_ + 1) * classes);
  for (std::size_t remainder = 1; remainder <= whole_; ++remainder) {
    for (std::size_t colour = 0; colour < classes; ++colour) {
      starting_lower_[remainder * classes + colour] = colourings_of[remainder];
      if (remainder / strides_[colour] % (class_sizes[colour] + 1) > 0) {
        colourings_of[remainder] += colourings_of[remainder - strides_[colour]];
      }
    }
  }

  all_.reserve(colourings_of[whole_]);
  do {
    all_.push_back(colouring);
  } while (std::next_permutation(colouring.begin(), colouring.begin() + length_));
}

}  // namespace tilecensus
