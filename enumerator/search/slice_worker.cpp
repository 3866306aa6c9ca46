#include "enumerator/search/slice_worker.hpp"

#include <fmt/core.h>

#include <utility>

#include "enumerator/search/budget.hpp"
#include "enumerator/search/stopwatch.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {

SliceWorker::SliceWorker(const Layout& layout, const VectorKernel& kernel, RecordStore& store,
                         std::size_t width, std::uint64_t record_bytes)
    : layout_(layout),
      kernel_(kernel),
      store_(store),
      gathering_(layout.blocks_per_slice(), width),
      run_(run_capacity(layout)),
      codec_(layout, kernel),
      record_(record_bytes) {}

PackedSlice SliceWorker::load(const RecordInfo& record, std::span<std::uint8_t> room) {
  if (record.stored_bytes > record_.bytes().size()) {
    throw_slices_too_large(layout_);
  }
  Stopwatch watch;
  const std::span<std::uint8_t> bytes = record_.bytes().first(record.stored_bytes);
  store_.read(record.id, bytes);
  seconds_.io += watch.lap();

  PackedSlice slice = codec_.decode(bytes, room).value_or(PackedSlice());
  std::uint64_t states = 0;
  for (const PackedRun run : slice) {
    states += kernel_.count(run);
  }
  if (states != record.count) {
    throw DamageError(
        fmt::format("slice {} of depth {} does not decode to the {} states that were written: test this "
                    "machine's memory, "
                    "and start again in an empty folder",
                    record.id.index, record.id.set, record.count));
  }
  seconds_.codec += watch.lap();
  return slice;
}

void SliceWorker::begin() {
  gathering_.clear();
}

void SliceWorker::add(const PackedSlice& input, const Route& route) {
  const Stopwatch watch;
  gathering_.add(input, route);
  seconds_.kernel += watch.seconds();
}

RecordInfo SliceWorker::finish(RecordId id, Coding coding) {
  Stopwatch watch;
  RecordInfo record{.id = id};
  BlockId next{};
  for (std::span<const BlockId> blocks = gathering_.reached(); !blocks.empty();) {
    const auto [run, states] = kernel_.merge(gathering_, blocks, run_.whole());
    seconds_.kernel += watch.lap();
    const auto length = codec_.encode(run, next, coding, record_.bytes().subspan(record.stored_bytes));
    if (!length) {
      throw_slices_too_large(layout_);
    }
    seconds_.codec += watch.lap();
    record.count += states;
    record.stored_bytes += *length;
    record.decoded_bytes += size_of(run).footprint();
    next = static_cast<BlockId>(index_of(run.blocks.back().id) + 1);
    blocks = blocks.subspan(run.blocks.size());
  }
  const bool is_full = record.count == layout_.states_per_slice();
  return is_full ? RecordInfo{.id = id, .count = record.count} : record;
}

std::span<const std::uint8_t> SliceWorker::store(const RecordInfo& record, Expiry expiry) {
  const Stopwatch watch;
  const std::span<const std::uint8_t> bytes = record_.bytes().first(record.stored_bytes);
  store_.put(record, bytes, expiry);
  seconds_.io += watch.seconds();
  return bytes;
}

StageSeconds SliceWorker::take_seconds() {
  return std::exchange(seconds_, {});
}

}  // namespace tilecensus
