#include "enumerator/checkpoint/balls.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "tilecensus/errors.hpp"

namespace tilecensus {

Ball::Ball(std::vector<RecordInfo> records) : records_(std::move(records)) {
  if (!std::ranges::is_sorted(records_, {}, slice_of)) {
    std::ranges::sort(records_, {}, slice_of);
  }
  slices_.reserve(records_.size());
  std::ranges::transform(records_, std::back_inserter(slices_), slice_of);
}

RecordInfo Ball::operator[](SliceId slice) const {
  const std::optional<std::size_t> index = find(slice);
  return index ? records_[*index] : RecordInfo();
}

std::optional<std::size_t> Ball::find(SliceId slice) const {
  const std::size_t count = count_through(slice);
  return count > 0 && slices_[count - 1] == slice ? std::optional(count - 1) : std::nullopt;
}

std::size_t Ball::count_through(SliceId slice) const {
  return std::ranges::upper_bound(slices_, slice) - slices_.begin();
}

void Ball::replace(const RecordInfo& record) {
  records_[count_through(slice_of(record)) - 1] = record;
}

Ball stored_ball(const RecordStore& store, const Layout& layout, std::size_t depth) {
  std::vector<RecordInfo> records = store.list(static_cast<std::uint32_t>(depth));
  if (!records.empty() && records.back().id.index >= layout.slices()) {
    throw DamageError("the checkpoint has a slice that its layout has not: start again in an empty folder");
  }
  return Ball(std::move(records));
}

}  // namespace tilecensus
