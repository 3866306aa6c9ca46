// The twin of the vector instruction sets in plain C++.
#pragma once

#include <functional>

#include "enumerator/kernels/isa/isa.hpp"

namespace tilecensus {

struct Portable {
  using Bytes = std::array<std::uint8_t, plane_bytes>;
  using PlaneShuffle = BytePermutation;

  struct Plane : std::array<std::uint64_t, plane_words> {
    Plane operator|(const Plane& other) const { return combined(*this, other, std::bit_or()); }
    Plane operator^(const Plane& other) const { return combined(*this, other, std::bit_xor()); }
    Plane operator&(const Plane& other) const { return combined(*this, other, std::bit_and()); }
    Plane operator~() const { return *this ^ repeated(~std::uint64_t{0}); }
  };

  template <class Operation>
  static Plane combined(Plane first, const Plane& second, Operation operation) {
    for (std::size_t word = 0; word < plane_words; ++word) {
      first[word] = operation(first[word], second[word]);
    }
    return first;
  }

  struct BitShuffle {
    std::array<std::uint8_t, 256> of_byte{};

    void set(const LaneShuffle& shuffle) {
      for (unsigned byte = 0; byte < of_byte.size(); ++byte) {
        of_byte[byte] = shuffle.applied_to(byte);
      }
    }
  };

  struct ByteShuffle {
    std::array<std::uint8_t, lanes_per_plane> to{};

    void set(const LaneShuffle& shuffle) { to = shuffle.to; }
  };

  using WordShuffle = ByteShuffle;

  class Tally {
   public:
    void add(const Plane& plane) {
      for (const std::uint64_t word : plane) {
        total_ += std::popcount(word);
      }
    }
    [[nodiscard]] std::uint64_t total() const { return total_; }

   private:
    std::uint64_t total_ = 0;
  };

  static Plane load(const void* memory) {
    Plane plane{};
    std::memcpy(plane.data(), memory, plane_bytes);
    return plane;
  }

  static void store(void* memory, const Plane& plane) { std::memcpy(memory, plane.data(), plane_bytes); }

  static Plane repeated(std::uint64_t word) {
    Plane plane{};
    plane.fill(word);
    return plane;
  }

  static Plane majority(const Plane& first, const Plane& second, const Plane& third) {
    return (first & second) | ((first | second) & third);
  }

  static Plane add_with_carry(Plane& digit, const Plane& first, const Plane& second) {
    const Plane carry = majority(first, second, digit);
    digit = digit ^ (first ^ second);
    return carry;
  }

  static void carry_into(Plane& digit, const Plane& carry, const Plane& below) {
    digit = digit ^ (carry & ~below);
  }

  static std::uint64_t extract(std::uint64_t word, std::uint64_t mask) {
    std::uint64_t bits = 0;
    std::size_t count = 0;
    for_each_bit(mask, [&](std::size_t index) { bits |= (word >> index & 1U) << count++; });
    return bits;
  }

  static std::uint64_t deposit(std::uint64_t bits, std::uint64_t mask) {
    std::uint64_t word = 0;
    std::size_t count = 0;
    for_each_bit(mask, [&](std::size_t index) { word |= (bits >> count++ & 1U) << index; });
    return word;
  }

  static Plane shuffled(const Plane& plane, const BitShuffle& shuffle) {
    auto bytes = std::bit_cast<Bytes>(plane);
    for (std::uint8_t& byte : bytes) {
      byte = shuffle.of_byte[byte];
    }
    return std::bit_cast<Plane>(bytes);
  }

  static Plane shuffled(const Plane& plane, const PlaneShuffle& shuffle) {
    const auto before = std::bit_cast<Bytes>(plane);
    Bytes after{};
    for (std::size_t index = 0; index < plane_bytes; ++index) {
      after[index] = before[shuffle.sources[index]];
    }
    return std::bit_cast<Plane>(after);
  }

  static Plane expand(std::uint64_t mask, const std::uint8_t* bytes) {
    Bytes plane{};
    for_each_bit(mask, [&](std::size_t index) { plane[index] = *bytes++; });
    return std::bit_cast<Plane>(plane);
  }

  static void keep(std::uint64_t mask, const Plane& plane, std::uint8_t* bytes) {
    const auto all = std::bit_cast<Bytes>(plane);
    for_each_bit(mask, [&](std::size_t index) { *bytes++ = all[index]; });
  }

  static std::uint64_t squeeze(const Plane& plane, std::uint8_t* bytes) {
    const auto all = std::bit_cast<Bytes>(plane);
    std::uint64_t mask = 0;
    for (std::size_t index = 0; index < plane_bytes; ++index) {
      const auto is_kept = static_cast<std::uint64_t>(all[index] != 0);
      *bytes = all[index];
      bytes += is_kept;
      mask |= is_kept << index;
    }
    return mask;
  }

  static Plane expand_shuffled(std::uint64_t mask, const std::uint8_t* bytes, const BitShuffle& of_bits,
                               const ByteShuffle& of_bytes, const WordShuffle& of_words) {
    Bytes plane{};
    for_each_bit(mask, [&](std::size_t index) {
      plane[8 * of_words.to[index / 8] + of_bytes.to[index % 8]] = of_bits.of_byte[*bytes++];
    });
    return std::bit_cast<Plane>(plane);
  }

  static Plane transposed(const Plane& plane) {
    const auto before = std::bit_cast<Bytes>(plane);
    Bytes after{};
    for (std::size_t index = 0; index < plane_bytes; ++index) {
      after[index] = before[8 * (index % 8) + index / 8];
    }
    return std::bit_cast<Plane>(after);
  }
};

}  // namespace tilecensus
