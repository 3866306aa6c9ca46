// How large the next ball will be, and how many bytes it may take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "enumerator/search/schedule.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus {

/// The packed size of the ball after these, or 0 if they do not tell.
double next_packed_bytes(std::span<const DepthReport> finished);

/// How the bytes of the latest balls lie along the slices, judged by the slices' counts. All ranks know
/// those.
class BallProfile {
 public:
  BallProfile(const Layout& layout, const Schedule& schedule, std::span<const std::uint64_t> slice_counts);

  /// The part of a depth's ball that lies in these slices.
  [[nodiscard]] double share_of(std::span<const SliceId> slices, std::size_t depth) const;
  /// An input stays until its last reader is made. So while one ball replaces another of the same size, the
  /// two take more than one, by up to this share.
  [[nodiscard]] double lingering_share() const;

 private:
  [[nodiscard]] double weight_of(std::span<const SliceId> slices) const;
  [[nodiscard]] double lingering_share(std::size_t depth) const;

  const Schedule& schedule_;
  std::vector<double> weights_;
};

/// The budget of a ball that joins others which are kept. It shares what is free with `balls_after` more,
/// each of which is `growth` times the one before.
double budget_among_kept(double free_bytes, double growth, std::size_t balls_after);

}  // namespace tilecensus
