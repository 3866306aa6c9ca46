#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>

namespace tilecensus {

/// A pseudo-random order of the numbers below a size, of which any entry can be computed by itself. It is the
/// "swap-or-not" shuffle: each round pairs the numbers up, and a coin for each pair says whether the two
/// change places. It uses only integers, so a seed gives the same order on every machine.
class SeededPermutation {
 public:
  /// The size must be above 0.
  SeededPermutation(std::uint64_t size, std::uint64_t seed) : size_(size) {
    std::mt19937_64 random(seed);
    for (Round& round : rounds_) {
      round.pair_sum = random() % size;
      round.coin_key = random();
    }
  }

  [[nodiscard]] std::uint64_t operator[](std::uint64_t index) const {
    for (const auto [pair_sum, coin_key] : rounds_) {
      const std::uint64_t partner = pair_sum - index + (index > pair_sum ? size_ : 0);
      index = toss_coin(coin_key ^ std::max(index, partner)) ? partner : index;
    }
    return index;
  }

 private:
  struct Round {
    std::uint64_t pair_sum = 0;  ///< modulo the size
    std::uint64_t coin_key = 0;
  };

  /// The top bit of SplitMix64's mixing function.
  static bool toss_coin(std::uint64_t value) {
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
    return (value >> 63U) != 0;
  }

  std::uint64_t size_;
  /// A round doubles the places that a number can have come to, and no size has more than 45 bits.
  std::array<Round, 128> rounds_;
};

}  // namespace tilecensus
