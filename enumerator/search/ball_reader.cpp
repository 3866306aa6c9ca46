#include "enumerator/search/ball_reader.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <iterator>
#include <set>

#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

/// A stored slice, whose blocks are asked for in ascending order.
class SliceCursor {
 public:
  SliceCursor(Workshop& workshop, const RecordInfo& record, std::span<std::uint8_t> room)
      : kernel_(workshop.kernel()), is_full_(record.count == workshop.layout().states_per_slice()) {
    if (record.decoded_bytes > room.size()) {
      throw_slices_too_large(workshop.layout());
    }
    if (record.count > 0 && !is_full_) {
      runs_ = workshop.worker().load(record, room);
    }
  }

  /// Moves on to a block, and returns its occupancy.
  Occupancy seek(BlockId block) {
    while (run_ < runs_.size() && runs_[run_].blocks[entry_].id < block) {
      if (++entry_ == runs_[run_].blocks.size()) {
        entry_ = 0;
        ++run_;
      }
    }
    const bool is_listed = run_ < runs_.size() && runs_[run_].blocks[entry_].id == block;
    const Occupancy unlisted = is_full_ ? Occupancy::full() : Occupancy();
    current_ = is_listed ? runs_[run_].blocks[entry_] : PackedBlock{.id = block, .occupancy = unlisted};
    return current_.occupancy;
  }

  /// The bits of the block that was sought.
  const BlockBits& bits() {
    const bool has_bytes = current_.occupancy.planes() != 0;
    const PackedRun no_bytes{.blocks = {}, .masks = {}, .bytes = {slack_.data(), 0}};
    kernel_.unpack(has_bytes ? runs_[run_] : no_bytes,
                   has_bytes ? current_ : PackedBlock{current_.id, current_.occupancy}, bits_);
    return bits_;
  }

 private:
  BlockBits bits_{};
  std::array<std::uint8_t, packed_slack> slack_{};
  const VectorKernel& kernel_;
  bool is_full_;
  PackedSlice runs_;
  std::size_t run_ = 0;
  std::size_t entry_ = 0;
  PackedBlock current_;
};

/// The cache in equal, aligned parts.
std::span<std::uint8_t> cache_part(const Workshop& workshop, std::size_t part, std::size_t parts) {
  const std::size_t size = workshop.cache().size() / parts / plane_bytes * plane_bytes;
  return workshop.cache().subspan(part * size, size);
}

void for_each_cursor(Workshop& workshop, std::span<const RecordInfo> records,
                     const std::function<void(SliceId, SliceCursor&)>& use) {
  const std::size_t threads = workshop.budget().threads;
  std::atomic<std::size_t> next = 0;
  const auto take_records = [&](std::size_t thread) {
    for (std::size_t index = next++; index < records.size(); index = next++) {
      if (records[index].count > 0) {
        SliceCursor cursor(workshop, records[index], cache_part(workshop, thread, threads));
        use(SliceId{records[index].id.index}, cursor);
      }
    }
  };
  workshop.run([&] { tbb::parallel_for(std::size_t{0}, threads, take_records); });
}

/// Calls `visit` with the address of each state that is in `later` and not in `earlier`, until it says to
/// stop.
void visit_gained(Workshop& workshop, SliceId slice, const RecordInfo& earlier, const RecordInfo& later,
                  const std::function<bool(Address)>& visit) {
  workshop.run([&] {
    SliceCursor before(workshop, earlier, cache_part(workshop, 0, 2));
    SliceCursor after(workshop, later, cache_part(workshop, 1, 2));
    bool goes_on = true;
    for (std::uint32_t index = 0; goes_on && index < workshop.layout().blocks_per_slice(); ++index) {
      const BlockId block{index};
      if (before.seek(block) == Occupancy::full() || after.seek(block) == Occupancy()) {
        continue;
      }
      const BlockBits& old_bits = before.bits();
      const BlockBits& new_bits = after.bits();
      for (std::size_t word = 0; word < workshop.layout().shape().planes() * plane_words; ++word) {
        const std::size_t plane = word / plane_words;
        const std::uint64_t gained =
            new_bits[plane].words[word % plane_words] & ~old_bits[plane].words[word % plane_words];
        for_each_bit(gained, [&](std::size_t bit) {
          goes_on = goes_on && visit({slice, block, static_cast<BitId>(64 * word + bit)});
        });
      }
    }
  });
}

std::vector<Position> gather_positions(Workshop& workshop, const std::set<Position>& own) {
  std::vector<Rank> numbers;
  std::ranges::transform(own, std::back_inserter(numbers),
                         [](const Position& position) { return rank(position); });
  std::vector<Position> all;
  for (const std::vector<Rank>& part : workshop.team().peers().gather(numbers)) {
    for (const Rank number : part) {
      all.push_back(unrank(number, workshop.layout().puzzle().cells()));
    }
  }
  return all;
}

}  // namespace

void visit_blocks(Workshop& workshop, std::size_t depth, const BlockVisitor& visit) {
  const Ball ball = workshop.team().own_ball(depth);
  for_each_cursor(workshop, ball, [&](SliceId slice, SliceCursor& cursor) {
    for (std::uint32_t block = 0; block < workshop.layout().blocks_per_slice(); ++block) {
      if (cursor.seek(BlockId{block}) != Occupancy()) {
        visit(slice, BlockId{block}, cursor.bits());
      }
    }
  });
}

void decode_records(Workshop& workshop, std::span<const RecordInfo> records) {
  for_each_cursor(workshop, records, [](SliceId /*slice*/, SliceCursor& /*cursor*/) {});
}

std::optional<Position> first_missing(Workshop& workshop, std::size_t depth) {
  const Layout& layout = workshop.layout();
  const Ball ball = workshop.team().own_ball(depth);
  const RecordInfo full{.id = {}, .count = layout.states_per_slice()};
  std::set<Position> missing;
  for (const SliceId slice : workshop.team().outputs(depth)) {
    if (missing.empty() && ball[index_of(slice)].count < full.count) {
      visit_gained(workshop, slice, ball[index_of(slice)], full, [&](Address address) {
        missing.insert(layout.position(address));
        return false;
      });
    }
  }
  const std::vector<Position> found = gather_positions(workshop, missing);
  const auto slice_of = [&](const Position& position) { return layout.address(position).slice; };
  return found.empty() ? std::nullopt : std::optional(std::ranges::min(found, {}, slice_of));
}

std::vector<Position> first_gained(Workshop& workshop, const Ball& earlier, const Ball& later,
                                   std::size_t limit) {
  const Layout& layout = workshop.layout();
  std::set<Position> first;
  const auto admit = [&](const Position& position) {
    first.insert(position);
    if (first.size() > limit) {
      first.erase(std::prev(first.end()));
    }
  };
  const auto consider = [&](Address address) {
    const Position position = layout.position(address);
    admit(position);
    admit(layout.mirrored(position));
    return true;
  };
  for (std::uint32_t slice = 0; slice < later.size(); ++slice) {
    if (later[slice].count > earlier[slice].count) {
      visit_gained(workshop, SliceId{slice}, earlier[slice], later[slice], consider);
    }
  }
  std::ranges::for_each(gather_positions(workshop, first), admit);
  return {first.begin(), first.end()};
}

}  // namespace tilecensus
