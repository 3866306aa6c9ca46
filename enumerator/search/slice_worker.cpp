#include "enumerator/search/slice_worker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "enumerator/search/stopwatch.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

RunSize with_slice(RunSize size, const PackedSlice& slice) {
  for (const PackedRun run : slice) {
    size = {size.blocks + run.blocks.size(), size.masks + run.masks.size(), size.bytes + run.bytes.size()};
  }
  return size;
}

SliceOutline outline_of(SliceId slice, RunSize size_of_its_like) {
  return {slice, size_of_its_like.bytes / std::max<std::size_t>(size_of_its_like.masks, 1)};
}

}  // namespace

SliceWorker::SliceWorker(const CodecTables& tables, RecordStore& store, FreeCores& cores, std::size_t width,
                         const Budget& budget)
    : layout_(tables.layout),
      kernel_(*tables.kernel),
      store_(store),
      cores_(cores),
      can_vote_(budget.can_vote),
      gathering_(layout_.blocks_per_slice(), width),
      run_(run_capacity(layout_)),
      codec_(tables),
      record_(budget.record_bytes) {}

PackedSlice SliceWorker::load(const RecordInfo& record, std::span<std::uint8_t> room) {
  if (record.stored_bytes > record_.bytes().size()) {
    throw_slices_too_large(layout_);
  }
  const Stopwatch reading;
  const std::span<std::uint8_t> bytes = record_.bytes().first(record.stored_bytes);
  store_.read(record.id, bytes);
  seconds_.io += reading.seconds();

  const std::scoped_lock core(cores_);
  const Stopwatch watch;
  if (is_voted(bytes) && !can_vote_) {
    throw_cannot_vote(layout_);
  }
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
  seconds_.codec += watch.seconds();
  return slice;
}

void SliceWorker::begin() {
  gathering_.clear();
  input_size_ = {};
}

void SliceWorker::add(const PackedSlice& input, const Route& route) {
  const std::scoped_lock core(cores_);
  const Stopwatch watch;
  gathering_.add(input, route);
  input_size_ = with_slice(input_size_, input);
  seconds_.kernel += watch.seconds();
}

RecordInfo SliceWorker::finish(RecordId id, Coding coding) {
  std::optional<RecordInfo> record = merge_and_encode(id, coding);
  if (!record && coding == Coding::voted) {
    record = merge_and_encode(id, Coding::small);  // A voted record may outgrow the buffer, but no other.
  }
  if (!record) {
    throw_slices_too_large(layout_);
  }
  const bool is_full = record->count == layout_.states_per_slice();
  return is_full ? RecordInfo{.id = id, .count = record->count} : *record;
}

std::optional<RecordInfo> SliceWorker::merge_and_encode(RecordId id, Coding coding) {
  const std::scoped_lock core(cores_);
  Stopwatch watch;
  RecordInfo record{.id = id};
  codec_.begin(outline_of(SliceId{id.index}, input_size_), coding, record_.bytes());
  seconds_.codec += watch.lap();
  for (std::span<const BlockId> blocks = gathering_.reached(); !blocks.empty();) {
    const auto [run, states] = kernel_.merge(gathering_, blocks, run_.whole());
    seconds_.kernel += watch.lap();
    const std::optional<std::size_t> length = codec_.add(run);
    seconds_.codec += watch.lap();
    if (!length) {
      return std::nullopt;
    }
    record.count += states;
    record.stored_bytes = *length;
    record.decoded_bytes += size_of(run).footprint();
    blocks = blocks.subspan(run.blocks.size());
  }
  return record;
}

std::optional<std::size_t> SliceWorker::encode(SliceId id, const PackedSlice& slice, Coding coding) {
  const std::scoped_lock core(cores_);
  const Stopwatch watch;
  codec_.begin(outline_of(id, with_slice({}, slice)), coding, record_.bytes());
  std::optional<std::size_t> length = 0;
  for (const PackedRun run : slice) {
    length = codec_.add(run);
  }
  seconds_.codec += watch.seconds();
  return length;
}

RecordInfo SliceWorker::recode(const RecordInfo& record, std::span<std::uint8_t> room, Coding coding) {
  const PackedSlice slice = load(record, room);
  std::optional<std::size_t> length = encode(SliceId{record.id.index}, slice, coding);
  if (!length && coding == Coding::voted) {
    length = encode(SliceId{record.id.index}, slice, Coding::small);
  }
  if (!length) {
    throw_slices_too_large(layout_);
  }
  RecordInfo recoded = record;
  recoded.stored_bytes = *length;
  return recoded;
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
