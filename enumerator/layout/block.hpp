// A block: every ordering of three classes over their cells, one bit each, as up to 27 planes of 512 bits.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "enumerator/layout/orderings.hpp"

namespace tilecensus {

/// The three classes that have lanes. Their lanes are a byte's bits, a word's bytes and a plane's words.
inline constexpr std::size_t bit_axis = 0;
inline constexpr std::size_t byte_axis = 1;
inline constexpr std::size_t word_axis = 2;
inline constexpr std::size_t axis_count = 3;

/// Large groups of alike tiles fit no axis. Then the axes may stay empty, and the class after them is wide:
/// it holds several groups, and a block's bits are their orderings, in lexicographic order, in one plane.
inline constexpr std::size_t wide_class = axis_count;
inline constexpr std::size_t max_wide_slots = 16;
/// The most steps in a move, if a class is wide.
inline constexpr std::size_t max_wide_steps = 4;

inline constexpr std::size_t plane_words = 8;
inline constexpr std::size_t plane_bytes = 64;
inline constexpr std::size_t plane_bits = 512;
inline constexpr std::size_t max_block_planes = 27;

static_assert(std::endian::native == std::endian::little, "a word's first byte must be its lowest");

struct alignas(plane_bytes) PlaneBits {
  std::array<std::uint64_t, plane_words> words{};

  bool operator==(const PlaneBits&) const = default;
};

using BlockBits = std::array<PlaneBits, max_block_planes>;

/// A bit for each plane of a block.
using PlaneSet = std::uint32_t;

/// A block's index in its slice.
enum class BlockId : std::uint32_t {};

/// A bit's index in its block: 512 * plane + 64 * word + 8 * byte + bit.
enum class BitId : std::uint32_t {};

template <class Id>
constexpr std::size_t index_of(Id id) {
  return static_cast<std::size_t>(id);
}

/// The most symmetries that a layout uses, with the identity.
inline constexpr std::size_t max_symmetries = 16;

/// A symmetry's index among those of its layout.
enum class SymmetryId : std::uint8_t { identity = 0 };

/// What a symmetry does to the tiles of the axes. The bit axis is always its own image.
struct AxisRenaming {
  bool exchanges_axes = false;  ///< those of the bytes and the words
  /// By axis and member, the member of the image's axis.
  std::array<Quartet, axis_count> members{identity_quartet, identity_quartet, identity_quartet};
};

/// The axis that takes the place of this one.
constexpr std::size_t image_axis(std::size_t axis, bool exchanges_axes) {
  const bool is_exchanged = exchanges_axes && (axis == byte_axis || axis == word_axis);
  return is_exchanged ? byte_axis + word_axis - axis : axis;
}

/// What all blocks of a layout have in common.
struct BlockShape {
  std::array<AxisClass, axis_count> axes{};
  std::vector<AxisRenaming> renamings = {AxisRenaming()};  ///< by SymmetryId
  /// The sizes of the wide class's groups, and its orderings. None without such a class.
  std::vector<std::size_t> wide_groups;
  std::size_t wide_orderings = 0;

  [[nodiscard]] constexpr bool is_wide() const { return wide_orderings > 0; }

  /// How far apart two planes lie that differ by one along an axis.
  [[nodiscard]] constexpr std::size_t plane_stride(std::size_t axis) const {
    std::size_t stride = 1;
    for (std::size_t lower = 0; lower < axis; ++lower) {
      stride *= axes[lower].planes;
    }
    return stride;
  }
  [[nodiscard]] constexpr std::size_t plane_along(std::size_t axis, std::size_t plane) const {
    return plane / plane_stride(axis) % axes[axis].planes;
  }
  [[nodiscard]] constexpr std::size_t planes() const { return plane_stride(axis_count); }
  [[nodiscard]] constexpr PlaneSet all_planes() const { return (PlaneSet{1} << planes()) - 1; }
  [[nodiscard]] constexpr std::size_t lanes(std::size_t axis) const { return axes[axis].lanes; }
  [[nodiscard]] constexpr std::size_t states() const {
    return is_wide() ? wide_orderings : planes() * lanes(bit_axis) * lanes(byte_axis) * lanes(word_axis);
  }

  /// The bits of a plane that stand for states. The others are always zero.
  [[nodiscard]] constexpr PlaneBits used_lanes() const {
    const std::uint64_t used_bits = (std::uint64_t{1} << lanes(bit_axis)) - 1;
    PlaneBits used;
    for (std::size_t word = 0; word < lanes(word_axis); ++word) {
      for (std::size_t byte = 0; byte < lanes(byte_axis); ++byte) {
        used.words[word] |= used_bits << (8 * byte);
      }
    }
    for (std::size_t bit = 0; bit < wide_orderings; ++bit) {
      used.words[bit / 64] |= std::uint64_t{1} << bit % 64;
    }
    return used;
  }
};

/// In the wide class, the tile in one slot goes to another, and those between close the gap.
enum class SlotShift : std::uint8_t { none = 0 };

constexpr SlotShift slot_shift(std::size_t from, std::size_t to) {
  return from == to ? SlotShift::none : static_cast<SlotShift>(from * max_wide_slots + to);
}

/// How a move, or a symmetry, permutes the slots of each axis's class, or else of the wide class.
class Reordering {
 public:
  [[nodiscard]] SlotPermutation operator[](std::size_t axis) const {
    return static_cast<SlotPermutation>(bytes_ >> (8 * axis));
  }
  /// Follows what is there with a further permutation of one axis.
  void then(std::size_t axis, SlotPermutation permutation) {
    const SlotPermutation before = (*this)[axis];
    const SlotPermutation both =
        before == SlotPermutation::identity ? permutation : compose(before, permutation);
    bytes_ &= ~(0xffU << (8 * axis));
    bytes_ |= static_cast<std::uint32_t>(both) << (8 * axis);
  }

  /// For a wide class, each byte holds the shift of one step.
  void then(SlotShift shift) { bytes_ = bytes_ << 8U | static_cast<std::uint32_t>(shift); }
  template <class Visitor>
  void for_each_shift(Visitor visit) const {
    for (std::uint32_t rest = bytes_; rest != 0; rest <<= 8U) {
      if (const auto shift = static_cast<SlotShift>(rest >> 24U); shift != SlotShift::none) {
        visit(shift);
      }
    }
  }

  /// The symmetry whose renaming comes before the permutations. Not for a wide class.
  [[nodiscard]] SymmetryId symmetry() const { return static_cast<SymmetryId>(bytes_ >> symmetry_shift); }
  void set_symmetry(SymmetryId symmetry) { bytes_ |= static_cast<std::uint32_t>(symmetry) << symmetry_shift; }

 private:
  static constexpr unsigned symmetry_shift = 8 * axis_count;
  std::uint32_t bytes_ = 0;
};

/// Calls `visit` with the index of each set bit, from the lowest.
template <class Word, class Visitor>
void for_each_bit(Word word, Visitor visit) {
  for (; word != 0; word &= word - 1) {
    visit(static_cast<std::size_t>(std::countr_zero(word)));
  }
}

}  // namespace tilecensus
