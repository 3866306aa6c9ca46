// The balls of a search as records: the set is the depth, and the index is the slice.
//
// A slice that a pass makes in memory alone leaves a *count record*, which has its sizes but no bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "enumerator/layout/layout.hpp"
#include "storage/records/record_store.hpp"
#include "tilecensus/census.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {

inline RecordId record_id(std::size_t depth, SliceId slice) {
  return {static_cast<std::uint32_t>(depth), static_cast<std::uint32_t>(slice)};
}

/// Added to a depth, it gives the set of that depth's count records.
inline constexpr std::uint32_t count_sets = 1U << 31U;

inline bool is_count_record(const RecordInfo& record) {
  return record.id.set >= count_sets;
}

inline std::size_t depth_of(const RecordInfo& record) {
  return record.id.set % count_sets;
}

/// The last depth from `first` on of which the store has a slice. A pass that has begun must go so far.
inline std::optional<std::size_t> deepest_stored(const RecordStore& store, std::size_t first) {
  for (std::size_t depth = first + max_pass_length; depth-- > first;) {
    if (!store.list(static_cast<std::uint32_t>(depth)).empty()) {
      return depth;
    }
  }
  return std::nullopt;
}

inline SliceId slice_of(const RecordInfo& record) {
  return SliceId{record.id.index};
}

/// The records of one ball, in ascending order of slice. An empty slice has none, and a full one has no
/// bytes.
class Ball {
 public:
  Ball() = default;
  explicit Ball(std::vector<RecordInfo> records) : records_(std::move(records)), slices_(records_.size()) {
    if (!std::ranges::is_sorted(records_, {}, slice_of)) {
      std::ranges::sort(records_, {}, slice_of);
    }
    std::ranges::transform(records_, slices_.begin(), slice_of);
  }

  [[nodiscard]] std::span<const RecordInfo> records() const { return records_; }

  /// A slice's record, or one with a count of 0.
  [[nodiscard]] RecordInfo operator[](SliceId slice) const {
    const std::optional<std::size_t> index = find(slice);
    return index ? records_[*index] : RecordInfo();
  }

  /// The index of a slice's record, if it has one.
  [[nodiscard]] std::optional<std::size_t> find(SliceId slice) const {
    const std::size_t count = count_through(slice);
    return count > 0 && slices_[count - 1] == slice ? std::optional(count - 1) : std::nullopt;
  }

  /// How many of the records are of this slice or an earlier one.
  [[nodiscard]] std::size_t count_through(SliceId slice) const {
    return std::ranges::upper_bound(slices_, slice) - slices_.begin();
  }

 private:
  std::vector<RecordInfo> records_;
  std::vector<SliceId> slices_;  ///< theirs, which are quicker to search
};

inline Ball stored_ball(const RecordStore& store, const Layout& layout, std::size_t depth) {
  std::vector<RecordInfo> records = store.list(static_cast<std::uint32_t>(depth));
  if (!records.empty() && records.back().id.index >= layout.slices()) {
    throw DamageError("the checkpoint has a slice that its layout has not: start again in an empty folder");
  }
  return Ball(std::move(records));
}

inline Ball counted_ball(const RecordStore& store, const Layout& layout, std::size_t depth) {
  return stored_ball(store, layout, count_sets + depth);
}

struct SliceCount {
  SliceId slice{};
  std::uint64_t states = 0;
};

/// For each slice, its states in the latest finished ball of its colour.
struct SliceCounts {
  [[nodiscard]] std::uint64_t operator[](SliceId slice) const {
    const auto found = std::ranges::lower_bound(entries, slice, {}, &SliceCount::slice);
    return found != entries.end() && found->slice == slice ? found->states : 0;
  }

  /// In ascending order, without the empty slices.
  std::vector<SliceCount> entries;
};

}  // namespace tilecensus
