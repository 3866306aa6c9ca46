// How large the next ball will be, and how many bytes it may take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "enumerator/checkpoint/balls.hpp"
#include "enumerator/layout/schedule.hpp"
#include "storage/records/record_store.hpp"
#include "tilecensus/census.hpp"

namespace tilecensus {

/// The packed size of the ball after these, or 0 if they do not tell.
double next_packed_bytes(std::span<const DepthReport> finished);

/// How the bytes of the latest balls lie along the slices, judged by the slices' counts. All ranks know
/// those.
class BallProfile {
 public:
  BallProfile(const Layout& layout, const Schedule& schedule, const SliceCounts& counts);
  /// For slices that are all alike. Of very many, it takes an even sample.
  BallProfile(const Layout& layout, const Schedule& schedule);

  /// The part of a depth's ball that lies in the chosen slices. All of it, if that colour has no ball yet.
  [[nodiscard]] double fraction_of(const std::function<bool(SliceId)>& is_chosen, std::size_t depth) const;
  /// An input stays until its last reader is made. So while one ball replaces another of the same size, the
  /// two take more than one, by up to this fraction.
  [[nodiscard]] double lingering_fraction() const;
  /// The most of a ball that has been read once and will be read again, which is what the cache would keep.
  [[nodiscard]] double cached_fraction() const;

 private:
  struct WeighedSlice {
    SliceId slice{};
    double weight = 0;
  };

  /// When an input adds its weight to a sum, which it leaves after its last reader.
  enum class Entry : std::uint8_t { at_first_reader, as_readers_are_made };

  [[nodiscard]] double largest_sum(std::span<const WeighedSlice> inputs, Entry entry) const;
  [[nodiscard]] double largest_sum(Entry entry) const;

  const Layout& layout_;
  const Schedule& schedule_;
  std::vector<std::vector<WeighedSlice>> by_phase_;
};

/// The fraction of a layout's slices that are stored: a little over half with a mirror, and otherwise all.
double stored_fraction_of(const Layout& layout);

/// What the disk store holds beyond its live records.
double slack_bytes(double live_bytes);

/// The most that the live records should take in a store of this size.
double live_capacity(double store_bytes, Medium medium);

/// The budget of a ball that replaces its like.
double steady_budget(double live_capacity, double lingering_fraction);

/// The budget of a ball that joins others which are kept. It shares what is free with `balls_after` more,
/// each of which is `growth` times the one before.
double budget_among_kept(double free_bytes, double growth, std::size_t balls_after);

}  // namespace tilecensus
