// The loops of ByteKernel, written once over an instruction set.
#pragma once

#include "enumerator/kernels/byte_kernel.hpp"
#include "enumerator/kernels/isa/isa.hpp"

namespace tilecensus {

template <class Isa>
class ByteLoops final : public ByteKernel {
 public:
  explicit ByteLoops(const BlockShape& shape) {
    for (std::size_t plane = 0; plane < shape.planes(); ++plane) {
      along_bits_[plane] = static_cast<std::uint8_t>(shape.plane_along(bit_axis, plane));
    }
  }

  std::size_t squeeze(std::span<const std::uint64_t> words, std::uint8_t* masks,
                      std::uint8_t* kept) const override {
    std::size_t size = 0;
    for (std::size_t word = 0; word < words.size(); word += plane_words) {
      const std::uint64_t mask = Isa::squeeze(Isa::load(&words[word]), kept + size);
      std::memcpy(masks + word, &mask, sizeof mask);
      size += std::popcount(mask & first_bytes(8 * (words.size() - word)));
    }
    return size;
  }

  bool expand(const std::uint8_t* masks, std::span<const std::uint8_t> kept,
              std::span<std::uint64_t> words) const override {
    std::size_t used = 0;
    for (std::size_t word = 0; word < words.size() && used <= kept.size(); word += plane_words) {
      std::uint64_t mask = 0;
      std::memcpy(&mask, masks + word, sizeof mask);
      mask &= first_bytes(8 * (words.size() - word));
      Isa::store(&words[word], Isa::expand(mask, kept.data() + used));
      used += std::popcount(mask);
    }
    return used == kept.size();
  }

  BytesByKind sort_planes(Chunk chunk, std::uint8_t* kinds) const override {
    BytesByKind sizes{};
    const std::uint64_t* masks = chunk.masks.data();
    for (const PackedBlock block : chunk.blocks) {
      const std::size_t first_kind = block.occupancy.inverted() ? max_class_planes : 0;
      for (PlaneSet planes = block.occupancy.planes(); planes != 0; planes &= planes - 1) {
        const std::size_t kind = first_kind + along_bits_[std::countr_zero(planes)];
        *kinds++ = static_cast<std::uint8_t>(kind);
        sizes[kind] += std::popcount(*masks++);
      }
    }
    return sizes;
  }

  Piles distribute(Chunk chunk, std::size_t bands, const std::uint8_t* kinds, Piles piles) const override {
    constexpr std::array<decltype(&distribute_bands<1>), max_bands> by_bands{
        distribute_bands<1>, distribute_bands<2>, distribute_bands<3>};
    return by_bands.at(bands - 1)(chunk, kinds, piles);
  }

  Piles collect(Piles piles, std::size_t bands, const std::uint8_t* kinds, Chunk chunk) const override {
    constexpr std::array<decltype(&collect_bands<1>), max_bands> by_bands{collect_bands<1>, collect_bands<2>,
                                                                          collect_bands<3>};
    return by_bands.at(bands - 1)(piles, kinds, chunk);
  }

 private:
  using Plane = typename Isa::Plane;

  template <std::size_t Bands>
  static Piles distribute_bands(Chunk chunk, const std::uint8_t* kinds, Piles piles) {
    const std::uint8_t* bytes = chunk.bytes.data();
    for (const std::uint64_t mask : chunk.masks) {
      const std::size_t kind = *kinds++;
      const auto parts = split_into_bands<Bands>(mask);
      const Plane plane = Isa::expand(mask, bytes);
      bytes += std::popcount(mask);
      for (std::size_t band = 0; band < Bands; ++band) {
        std::uint8_t*& pile = piles[band * plane_kinds + kind];
        Isa::keep(parts[band], plane, std::exchange(pile, pile + std::popcount(parts[band])));
      }
    }
    return piles;
  }

  template <std::size_t Bands>
  static Piles collect_bands(Piles piles, const std::uint8_t* kinds, Chunk chunk) {
    std::uint8_t* bytes = chunk.bytes.data();
    for (const std::uint64_t mask : chunk.masks) {
      const std::size_t kind = *kinds++;
      const auto parts = split_into_bands<Bands>(mask);
      Plane plane{};
      for (std::size_t band = 0; band < Bands; ++band) {
        std::uint8_t*& pile = piles[band * plane_kinds + kind];
        plane = plane | Isa::expand(parts[band], pile);
        pile += std::popcount(parts[band]);
      }
      Isa::keep(mask, plane, bytes);
      bytes += std::popcount(mask);
    }
    return piles;
  }

  std::array<std::uint8_t, max_block_planes> along_bits_{};
};

}  // namespace tilecensus
