// The orderings of one class of up to four tiles, as planes of eight lanes.
//
// A class's slots are its cells in reading order, and its members are its tiles. Four members pair up as
// {0,1} and {2,3}. The plane tells which slots hold a pair, and the lane tells the rest. So whatever
// permutes the slots takes a whole plane to a whole plane. A smaller class has one plane, with lanes to
// spare. So has a class with alike tiles.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace tilecensus {

inline constexpr std::size_t max_class_size = 4;
inline constexpr std::size_t lanes_per_plane = 8;
inline constexpr std::size_t max_class_planes = 3;
inline constexpr std::size_t quartet_count = 24;

/// A permutation of 0..3. A smaller class leaves the upper entries in place.
using Quartet = std::array<std::uint8_t, max_class_size>;

inline constexpr Quartet identity_quartet{0, 1, 2, 3};

/// A quartet by its lexicographic index, read as "the tile in slot s goes to slot quartet[s]".
enum class SlotPermutation : std::uint8_t { identity = 0 };

constexpr SlotPermutation to_slot_permutation(const Quartet& quartet) {
  std::size_t index = 0;
  for (std::size_t slot = 0; slot < max_class_size; ++slot) {
    index *= max_class_size - slot;
    for (std::size_t later = slot + 1; later < max_class_size; ++later) {
      index += quartet[later] < quartet[slot] ? 1 : 0;
    }
  }
  return static_cast<SlotPermutation>(index);
}

/// One permutation, then another.
SlotPermutation compose(SlotPermutation first, SlotPermutation second);

/// The entry at `from` goes to `to`, and those between close the gap.
template <class List>
List shifted(List list, std::size_t from, std::size_t to) {
  while (from != to) {
    const std::size_t next = from < to ? from + 1 : from - 1;
    std::swap(list[from], list[next]);
    from = next;
  }
  return list;
}

/// The same, for the tile in a slot.
SlotPermutation slot_cycle(std::size_t from, std::size_t to);

/// The class of an axis. The number of an ordering is lanes_per_plane * plane + lane.
class AxisClass {
 public:
  /// The members are in ascending order. Alike tiles all have the member number of the first, and fit an axis
  /// only if `lanes` is within lanes_per_plane.
  AxisClass(std::size_t of_size, Quartet members);
  AxisClass() : AxisClass(0, identity_quartet) {}

  /// An ordering has members[s] in slot s.
  [[nodiscard]] std::size_t number_of(const Quartet& members) const { return numbers_[digits_of(members)]; }
  [[nodiscard]] const Quartet& ordering(std::size_t plane, std::size_t lane) const {
    return orderings_[lanes_per_plane * plane + lane];
  }

  std::size_t size;
  std::size_t planes = 1;
  std::size_t lanes = 0;  ///< in use in each plane

 private:
  static std::size_t digits_of(const Quartet& members) {
    return 64U * members[0] + 16U * members[1] + 4U * members[2] + members[3];
  }

  std::array<Quartet, quartet_count> orderings_{};
  std::array<std::uint8_t, 256> numbers_{};  ///< by digits_of()
};

/// Where one plane goes. Unused lanes stay where they are.
struct LaneShuffle {
  std::size_t target_plane = 0;
  std::array<std::uint8_t, lanes_per_plane> to{};    ///< by source lane
  std::array<std::uint8_t, lanes_per_plane> from{};  ///< by target lane

  [[nodiscard]] bool keeps_lanes() const;
  /// A byte with a bit for each lane, shuffled.
  [[nodiscard]] std::uint8_t applied_to(unsigned lanes) const;
};

/// The effect of permuting the slots and renaming the members. `renaming` must keep pairs as pairs.
LaneShuffle lane_shuffle(const AxisClass& axis, std::size_t plane, SlotPermutation permutation,
                         const Quartet& renaming);

}  // namespace tilecensus
