#include "enumerator/listing/layer_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "enumerator/listing/block_positions.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {

LayerReader::LayerReader(const SearchContext& context, std::size_t depth, std::uint64_t size)
    : context_(context), depth_(depth) {
  if (size == 0) {
    return;
  }
  const Layout& layout = context.setup.layout;
  const std::size_t period = context.setup.schedule.period();
  const Ball earlier = depth < period ? Ball() : context.part.own_ball(depth - period);
  const Ball later = context.part.own_ball(depth);
  for (const RecordInfo& record : later.records()) {
    const SliceId slice = slice_of(record);
    const SliceGain gain{earlier[slice], record};
    if (gain.later.count > gain.earlier.count) {
      slices_.push_back({.id = slice,
                         .gain = gain,
                         .positions_per_bit = layout.mirrored(slice) == slice ? 1U : 2U,
                         .first = this->size()});
      buffer_bytes_ = std::max(buffer_bytes_, gain.buffer_bytes());
    }
  }
  if (this->size() != size) {
    throw CheckError(
        fmt::format("depth {} has {} positions, but {} of them are stored", depth, size, this->size()));
  }
  if (buffer_bytes_ > workers().cache().size()) {
    workers().budget().throw_slices_too_large();
  }
}

void LayerReader::list(const Layer::Visitor& visit, std::uint64_t limit) const {
  BlockPositions positions(workers().layout());
  std::uint64_t next = 0;
  const auto list_block = [&](const LayerSlice& slice, BlockId block, GainedWords words) {
    throw_if_stopped();
    const bool with_images = slice.positions_per_bit == 2;
    positions.enter(slice.id, block, with_images);
    return for_each_gained_bit(words, [&](BitId bit) {
      positions.move_to(bit);
      visit(positions.position());
      if (++next < limit && with_images) {
        visit(positions.image());
        ++next;
      }
      return next < limit;
    });
  };
  workers().run([&] {
    for (auto slice = slices_.begin(); slice != slices_.end() && next < limit; ++slice) {
      visit_gained_blocks(workers(), slice->gain, workers().cache(),
                          [&](BlockId block, GainedWords words) { return list_block(*slice, block, words); });
      if (next != std::min(limit, slice->end())) {
        throw_miscounted(*slice);
      }
    }
  });
}

void LayerReader::throw_if_stopped() const {
  if (context_.setup.options.stop.stop_requested()) {
    throw StoppedError("the list was stopped before its end");
  }
}

void LayerReader::throw_miscounted(const LayerSlice& slice) const {
  throw CheckError(fmt::format("slice {} did not gain the positions that were counted at depth {}",
                               index_of(slice.id), depth_));
}

}  // namespace tilecensus
