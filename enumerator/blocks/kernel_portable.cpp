// The twin of the vector kernels in plain C++. Its work follows the number of non-zero bytes.
#include "enumerator/blocks/kernel_loops.hpp"

namespace tilecensus {
namespace {

struct Portable {
  using Plane = std::array<std::uint64_t, plane_words>;
  using Bytes = std::array<std::uint8_t, plane_bytes>;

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

  static Plane either(Plane first, const Plane& second) {
    for (std::size_t word = 0; word < plane_words; ++word) {
      first[word] |= second[word];
    }
    return first;
  }

  static Plane differ(Plane first, const Plane& second) {
    for (std::size_t word = 0; word < plane_words; ++word) {
      first[word] ^= second[word];
    }
    return first;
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

}  // namespace

std::unique_ptr<VectorKernel> make_portable_kernel(const BlockShape& shape) {
  return std::make_unique<KernelLoops<Portable>>(shape);
}

}  // namespace tilecensus
