// Which rank makes which slices.
//
// Ranks own whole segments, since most moves stay within one. The work of a depth lies in the segments at a
// certain distance from the goal's, and travels outwards, so a rank with a compact region would idle for most
// of the search. Each rank therefore gets an equal fraction of the segments at every distance. Within that
// rule, segments are swapped between ranks until few moves cross from one rank to another.
//
// Nothing stored depends on the outcome: a resume takes each record to wherever it is needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "enumerator/layout/layout.hpp"
#include "enumerator/layout/schedule.hpp"

namespace tilecensus {

/// The most that falls to any one rank, as fractions of a ball, if all slices are of one size.
struct RankLoad {
  double made = 1;
  double held = 1;  ///< made or received
  double sent = 0;
};

class Partition {
 public:
  /// The same arguments give the same partition on every machine.
  Partition(const Layout& layout, const Schedule& schedule, std::size_t ranks);

  [[nodiscard]] std::size_t owner(SliceId slice) const {
    return owners_[index_of(slice) / slices_per_segment_];
  }
  /// The ranks that read a stored slice, but for its owner. Each is listed once.
  [[nodiscard]] std::vector<std::size_t> other_readers(SliceId slice) const;
  [[nodiscard]] RankLoad heaviest_load() const;

 private:
  const Layout& layout_;
  const Schedule& schedule_;
  std::size_t ranks_;
  std::size_t slices_per_segment_;
  std::vector<std::uint32_t> owners_;  ///< by segment
};

}  // namespace tilecensus
