// Numbers the slices of a layout without listing them, since there may be millions.
//
// A slice's number has one digit for each fixed class, and a last one for the blank. A digit tells where the
// class lies among the places that the earlier ones leave, in ascending order of those places as a number.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tilecensus {

/// A cell's index in the layout's reading order.
using Place = std::size_t;
using PlaceSet = std::uint32_t;

/// How many of a set's places come before `place`.
constexpr std::size_t count_before(PlaceSet places, Place place) {
  return static_cast<std::size_t>(std::popcount(places & ((PlaceSet{1} << place) - 1)));
}

enum class SliceId : std::uint32_t {};

inline constexpr std::size_t max_fixed_classes = 3;

/// What all states of a slice have in common.
struct SliceKey {
  std::array<PlaceSet, max_fixed_classes> fixed{};  ///< by the layout's fixed classes
  Place blank = 0;
};

class SliceNumbers {
 public:
  SliceNumbers(std::size_t places, const std::vector<std::size_t>& fixed_class_sizes);

  [[nodiscard]] std::size_t slices() const { return slices_; }
  /// A segment is the slices that have their first digit in common.
  [[nodiscard]] std::size_t segments() const { return digits_.front().sets.size(); }

  [[nodiscard]] SliceKey key(SliceId slice) const;
  [[nodiscard]] SliceId slice(const SliceKey& key) const;

 private:
  /// Its sets are of indices among the places that are left.
  struct Digit {
    std::vector<PlaceSet> sets;         ///< by value
    std::vector<std::uint32_t> values;  ///< by set
  };

  std::vector<Digit> digits_;
  std::size_t blank_places_;
  std::size_t slices_ = 1;
};

}  // namespace tilecensus
