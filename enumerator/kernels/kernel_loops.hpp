// The kernel's loops, written once over an instruction set.
#pragma once

#include "enumerator/kernels/isa/isa.hpp"
#include "enumerator/kernels/vector_kernel.hpp"

namespace tilecensus {

template <class Isa>
class KernelLoops final : public VectorKernel {
 public:
  explicit KernelLoops(const BlockShape& shape)
      : flips_{PlaneBits{}, shape.used_lanes()},
        moves_(shape.renamings.size()),
        planes_(shape.planes()),
        all_planes_(shape.all_planes()),
        block_states_(shape.states()),
        is_wide_(shape.is_wide()),
        wide_(shape) {
    for (std::size_t symmetry = 0; symmetry < moves_.size(); ++symmetry) {
      const AxisRenaming& renaming = shape.renamings[symmetry];
      Moves& moves = moves_[symmetry];
      moves.exchanges_axes = renaming.exchanges_axes;
      fill(moves.bits, shape, bit_axis, renaming);
      fill(moves.bytes, shape, byte_axis, renaming);
      fill(moves.words, shape, word_axis, renaming);
    }
  }

  [[nodiscard]] Merged merge(const BlockSources& block_sources, std::span<const BlockId> blocks,
                             Chunk space) const override {
    constexpr std::size_t lookahead = 4;
    const std::size_t most_blocks = std::min(blocks.size(), space.blocks.size());
    BlockBits sum{};
    ChunkSize size;
    std::uint64_t states = 0;
    while (size.blocks < most_blocks && size.masks + planes_ <= space.masks.size() &&
           size.bytes + planes_ * plane_bytes <= space.bytes.size()) {
      const auto sources_ahead = [&](std::size_t steps) {
        return block_sources.sources(blocks[std::min(size.blocks + steps, blocks.size() - 1)]);
      };
      __builtin_prefetch(sources_ahead(2 * lookahead).data());
      const auto coming = sources_ahead(lookahead);
      prefetch_starts(coming);
      const BlockId block = blocks[size.blocks];
      Packing packing{.occupancy = Occupancy::full(), .states = block_states_};
      if (!block_sources.is_full(block)) {
        packing = merge_block(block_sources.sources(block), coming, sum, space.masks.data() + size.masks,
                              space.bytes.data() + size.bytes);
      }
      space.blocks[size.blocks++] = {block, packing.occupancy, static_cast<std::uint32_t>(size.masks),
                                     static_cast<std::uint32_t>(size.bytes)};
      size.masks += std::popcount(packing.occupancy.planes());
      size.bytes += packing.bytes;
      states += packing.states;
    }
    return {{space.blocks.first(size.blocks), space.masks.first(size.masks), space.bytes.first(size.bytes)},
            states};
  }

  [[nodiscard]] ChunkSize index(Chunk chunk) const override {
    // Running totals are made in a loop of their own, since a loop for each block would mispredict its end.
    constexpr std::size_t batch = 1024;
    std::array<std::uint32_t, batch> bytes_before;  // NOLINT(*-member-init): written before it is read
    ChunkSize size;
    for (std::size_t start = 0; start <= chunk.masks.size(); start += batch) {
      const std::size_t end = std::min(start + batch, chunk.masks.size());
      for (std::size_t mask = start; mask < end; ++mask) {
        bytes_before[mask - start] = static_cast<std::uint32_t>(size.bytes);
        size.bytes += std::popcount(chunk.masks[mask]);
      }
      if (end - start < batch) {
        bytes_before[end - start] = static_cast<std::uint32_t>(size.bytes);
      }
      const std::size_t last_known = std::min(start + batch - 1, end);
      for (; size.blocks < chunk.blocks.size() && size.masks <= last_known; ++size.blocks) {
        PackedBlock& block = chunk.blocks[size.blocks];
        block.first_mask = static_cast<std::uint32_t>(size.masks);
        block.first_byte = bytes_before[size.masks - start];
        size.masks += std::popcount(block.occupancy.planes());
      }
    }
    return size;
  }

  [[nodiscard]] std::uint64_t count(Chunk chunk) const override {
    std::uint64_t states = 0;
    for (std::size_t first = 0; first < chunk.blocks.size();) {
      const bool inverted = chunk.blocks[first].occupancy.inverted();
      std::size_t end = first + 1;
      while (end < chunk.blocks.size() && chunk.blocks[end].occupancy.inverted() == inverted) {
        ++end;
      }
      const std::size_t first_byte = chunk.blocks[first].first_byte;
      const std::size_t end_byte =
          end < chunk.blocks.size() ? chunk.blocks[end].first_byte : chunk.bytes.size();
      const std::uint64_t bits = count_bits(chunk.bytes.data() + first_byte, end_byte - first_byte);
      states += inverted ? (end - first) * block_states_ - bits : bits;
      first = end;
    }
    return states;
  }

  void unpack(Chunk chunk, const PackedBlock& block, BlockBits& bits) const override {
    const Plane flip = flip_for(block.occupancy.inverted());
    const std::uint64_t* masks = chunk.masks.data() + block.first_mask;
    const std::uint8_t* bytes = chunk.bytes.data() + block.first_byte;
    for (std::size_t plane = 0; plane < planes_; ++plane) {
      const std::uint64_t mask = (block.occupancy.planes() >> plane & 1U) != 0 ? *masks++ : 0;
      Isa::store(&bits[plane], Isa::expand(mask, bytes) ^ flip);
      bytes += std::popcount(mask);
    }
  }

 private:
  using Plane = typename Isa::Plane;

  /// A number for each plane of a block, padded to a vector's length.
  using PlaneNumbers = std::array<std::uint8_t, 32>;

  /// What one slot permutation on one axis does to each plane of a block.
  template <class Shuffle>
  struct AxisMove {
    std::array<Shuffle, max_block_planes> shuffles;
    PlaneNumbers target_offsets;  ///< those of the three axes add up to the target plane
  };

  template <class Shuffle>
  using AxisMoves = std::array<AxisMove<Shuffle>, quartet_count>;

  /// Those that follow one symmetry. An exchange of the axes comes last, so then the shuffle of the bytes
  /// serves the target's word axis.
  struct Moves {
    AxisMoves<typename Isa::BitShuffle> bits;
    AxisMoves<typename Isa::ByteShuffle> bytes;
    AxisMoves<typename Isa::WordShuffle> words;
    bool exchanges_axes;
  };

  struct Packing {
    Occupancy occupancy;
    std::size_t states = 0;
    std::size_t bytes = 0;
  };

  template <class Shuffle>
  static void fill(AxisMoves<Shuffle>& moves, const BlockShape& shape, std::size_t source_axis,
                   const AxisRenaming& renaming) {
    const std::size_t target_axis = image_axis(source_axis, renaming.exchanges_axes);
    for (std::size_t index = 0; index < quartet_count; ++index) {
      for (std::size_t plane = 0; plane < shape.planes(); ++plane) {
        const LaneShuffle shuffle =
            lane_shuffle(shape.axes[source_axis], shape.plane_along(source_axis, plane),
                         static_cast<SlotPermutation>(index), renaming.members[source_axis]);
        moves[index].shuffles[plane].set(shuffle);
        moves[index].target_offsets[plane] =
            static_cast<std::uint8_t>(shuffle.target_plane * shape.plane_stride(target_axis));
      }
    }
  }

  static std::uint64_t count_bits(const std::uint8_t* bytes, std::size_t size) {
    typename Isa::Tally tally;
    for (; size >= plane_bytes; size -= plane_bytes, bytes += plane_bytes) {
      tally.add(Isa::load(bytes));
    }
    tally.add(Isa::expand(first_bytes(size), bytes));
    return tally.total();
  }

  static void prefetch_starts(std::span<const Source> sources) {
    for (const Source& source : sources) {
      __builtin_prefetch(source.masks);
      __builtin_prefetch(source.masks + plane_words);
      __builtin_prefetch(source.bytes);
      __builtin_prefetch(source.bytes + plane_bytes);
    }
  }

  [[nodiscard]] Plane flip_for(bool inverted) const { return Isa::load(&flips_[inverted ? 1 : 0]); }

  /// ORs the states of one source into `sum`, and returns the planes that it wrote. As it goes, it prefetches
  /// as far into `coming`: otherwise it would mostly wait for memory. Inlined, it runs out of registers.
  template <bool ExchangesAxes>
  [[gnu::noinline]] PlaneSet add_source(const Moves& moves, const Source& source, const Source& coming,
                                        BlockBits& sum) const {
    const auto& bit_move = moves.bits[index_of(source.reordering[bit_axis])];
    const auto& byte_move = moves.bytes[index_of(source.reordering[image_axis(byte_axis, ExchangesAxes)])];
    const auto& word_move = moves.words[index_of(source.reordering[image_axis(word_axis, ExchangesAxes)])];
    PlaneNumbers targets;
    for (std::size_t plane = 0; plane < targets.size(); ++plane) {
      targets[plane] =
          bit_move.target_offsets[plane] + byte_move.target_offsets[plane] + word_move.target_offsets[plane];
    }
    const Plane flip = flip_for(source.occupancy.inverted());
    const std::uint64_t* masks = source.masks;
    const std::uint8_t* const bytes = source.bytes;
    const std::uint8_t* const coming_bytes = coming.bytes + 2 * plane_bytes;
    __builtin_prefetch(coming.masks + 2 * plane_words);

    // Each target is looked up a turn early. Where a CPU may not let loads pass a store of unknown address,
    // as in many virtual machines, that look-up would otherwise set the pace.
    constexpr PlaneSet end_marker = PlaneSet{1} << max_block_planes;
    PlaneSet planes = source.occupancy.planes() | end_marker;
    std::size_t next_target = targets[std::countr_zero(planes)];
    std::size_t offset = 0;
    PlaneSet written = 0;
    while (planes != end_marker) {
      const std::size_t index = std::countr_zero(planes);
      planes &= planes - 1;
      const std::size_t target = std::exchange(next_target, targets[std::countr_zero(planes)]);
      const std::uint64_t mask = *masks++;
      Plane plane = Isa::expand_shuffled(mask, bytes + offset, bit_move.shuffles[index],
                                         byte_move.shuffles[index], word_move.shuffles[index]);
      __builtin_prefetch(coming_bytes + offset);
      offset += std::popcount(mask);
      if constexpr (ExchangesAxes) {
        plane = Isa::transposed(plane);
      }
      Isa::store(&sum[target], Isa::load(&sum[target]) | (plane ^ flip));
      written |= PlaneSet{1} << target;
    }
    return written;
  }

  [[gnu::noinline]] void add_wide_source(const Source& source, PlaneBits& sum) const {
    PlaneBits plane;
    Isa::store(&plane, Isa::expand(*source.masks, source.bytes));
    wide_.apply(source.reordering, plane);
    const Plane states = Isa::load(&plane) ^ flip_for(source.occupancy.inverted());
    Isa::store(&sum, Isa::load(&sum) | states);
  }

  /// Packs some planes of `sum`. The others must be empty, or full if the block is to be inverted.
  template <bool ClearsThem>
  Packing pack(BlockBits& sum, PlaneSet planes, bool inverted, std::uint64_t* masks,
               std::uint8_t* bytes) const {
    const Plane flip = flip_for(inverted);
    typename Isa::Tally tally;
    PlaneSet non_zero = 0;
    std::size_t size = 0;
    for (; planes != 0; planes &= planes - 1) {
      const int index = std::countr_zero(planes);
      const Plane plane = Isa::load(&sum[index]) ^ flip;
      if constexpr (ClearsThem) {
        Isa::store(&sum[index], flip_for(false));
      }
      tally.add(plane);
      const std::uint64_t mask = Isa::squeeze(plane, bytes + size);
      size += std::popcount(mask);
      const auto is_kept = static_cast<PlaneSet>(mask != 0);
      *masks = mask;
      masks += is_kept;
      non_zero |= is_kept << index;
    }
    const std::size_t bits = tally.total();
    return {
        .occupancy = {non_zero, inverted}, .states = inverted ? block_states_ - bits : bits, .bytes = size};
  }

  /// `sum` is scratch space that is zero before and after.
  Packing merge_block(std::span<const Source> sources, std::span<const Source> coming, BlockBits& sum,
                      std::uint64_t* masks, std::uint8_t* bytes) const {
    PlaneSet written = 0;
    PlaneSet unfilled = all_planes_;  // The planes that an inverted source leaves out are full.
    bool inverted = false;
    for (std::size_t index = 0; index < sources.size(); ++index) {
      const Source& source = sources[index];
      const Source& ahead = index < coming.size() ? coming[index] : source;
      PlaneSet planes = 1;
      if (is_wide_) {
        add_wide_source(source, sum.front());
      } else {
        const Moves& moves = moves_[index_of(source.reordering.symmetry())];
        planes = moves.exchanges_axes ? add_source<true>(moves, source, ahead, sum)
                                      : add_source<false>(moves, source, ahead, sum);
      }
      written |= planes;
      unfilled &= source.occupancy.inverted() ? planes : all_planes_;
      inverted |= source.occupancy.inverted();
    }
    if (!inverted && 2 * static_cast<std::size_t>(std::popcount(written)) <= planes_) {
      return pack<true>(sum, written, false, masks, bytes);  // It cannot be over half full.
    }
    Packing packing = pack<false>(sum, inverted ? unfilled : written, inverted, masks, bytes);
    if (!inverted && 2 * packing.states > block_states_) {
      packing = pack<false>(sum, all_planes_, true, masks, bytes);
    }
    const Plane zero = flip_for(false);
    for (std::size_t plane = 0; plane < planes_; ++plane) {
      Isa::store(&sum[plane], zero);
    }
    return packing;
  }

  std::array<PlaneBits, 2> flips_;  ///< XORed in: nothing, or all used lanes
  std::vector<Moves> moves_;        ///< by SymmetryId
  std::size_t planes_;
  PlaneSet all_planes_;
  std::size_t block_states_;
  bool is_wide_;
  WideShuffles wide_;
};

}  // namespace tilecensus
