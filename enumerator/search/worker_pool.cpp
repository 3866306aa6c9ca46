#include "enumerator/search/worker_pool.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "storage/system/stopwatch.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

ChunkSize with_slice(ChunkSize size, const PackedSlice& slice) {
  for (const Chunk chunk : slice) {
    size = {size.blocks + chunk.blocks.size(), size.masks + chunk.masks.size(),
            size.bytes + chunk.bytes.size()};
  }
  return size;
}

SliceOutline outline_of(SliceId slice, ChunkSize size_of_its_like) {
  return {slice, size_of_its_like.bytes / std::max<std::size_t>(size_of_its_like.masks, 1)};
}

/// `attempt` gives nothing if the record outgrows its buffer. Then `small` stands in for a costly coding.
auto with_fallback(Coding coding, const MemoryBudget& budget, const auto& attempt) {
  auto result = attempt(coding);
  if (!result && is_costly(coding)) {
    result = attempt(Coding::small);
  }
  if (!result) {
    budget.throw_slices_too_large();
  }
  return *result;
}

}  // namespace

void add_work(DepthReport& sum, const DepthReport& part) {
  sum.decoded_bytes += part.decoded_bytes;
  sum.kernel_seconds += part.kernel_seconds;
  sum.codec_seconds += part.codec_seconds;
  sum.io_seconds += part.io_seconds;
}

SliceWorker::SliceWorker(const SearchSetup& setup, const CodecTables& tables, RecordStore& store,
                         FreeCores& cores)
    : layout_(tables.layout),
      kernel_(*tables.kernel),
      store_(store),
      cores_(cores),
      budget_(setup.budget),
      block_sources_(layout_.blocks_per_slice(), setup.schedule.width() + 1),  // The seed is one more input.
      chunk_(chunk_capacity(layout_)),
      codec_(tables),
      record_(budget_.record_bytes) {}

PackedSlice SliceWorker::load(const RecordInfo& record, std::span<std::uint8_t> buffer) {
  return decode(record, read(record), buffer);
}

std::span<const std::uint8_t> SliceWorker::read(const RecordInfo& record) {
  budget_.require_fit(record.stored_bytes, record_.bytes().size());
  const Stopwatch reading;
  const std::span<std::uint8_t> bytes = record_.bytes().first(record.stored_bytes);
  store_.read(record.id, bytes);
  spent.io_seconds += reading.seconds();
  return bytes;
}

PackedSlice SliceWorker::decode(const RecordInfo& record, std::span<const std::uint8_t> bytes,
                                std::span<std::uint8_t> buffer) {
  const std::scoped_lock core(cores_);
  const Stopwatch watch;
  if (is_costly(tagged_coding(bytes)) && !budget_.allows_costly) {
    throw OutOfMemoryError(
        fmt::format("this search has voted slices, as of the smallest compression, and no memory to read "
                    "them: give it more "
                    "memory or fewer threads; one thread needs {}",
                    format_budget(budget_.needed_for_costly)));
  }
  PackedSlice slice = codec_.decode(bytes, buffer).value_or(PackedSlice());
  std::uint64_t states = 0;
  for (const Chunk chunk : slice) {
    states += kernel_.count(chunk);
  }
  if (states != record.count) {
    throw DamageError(
        fmt::format("slice {} of depth {} does not decode to the {} states that were written: test this "
                    "machine's memory, and start again in an empty folder",
                    record.id.index, record.id.set, record.count));
  }
  spent.codec_seconds += watch.seconds();
  return slice;
}

void SliceWorker::begin() {
  block_sources_.clear();
  input_size_ = {};
}

void SliceWorker::add(const PackedSlice& input, const Route& route) {
  const std::scoped_lock core(cores_);
  const Stopwatch watch;
  block_sources_.add(input, route);
  input_size_ = with_slice(input_size_, input);
  spent.kernel_seconds += watch.seconds();
}

RecordInfo SliceWorker::finish(RecordId id, Coding coding) {
  return with_fallback(coding, budget_, [&](Coding tried) { return merge_and_encode(id, tried); });
}

std::optional<RecordInfo> SliceWorker::finish_in(std::span<std::uint8_t> memory, RecordId id,
                                                 PackedSlice& slice) {
  const std::scoped_lock core(cores_);
  return merge(id, [&](Chunk chunk) -> std::optional<std::size_t> {
    const std::size_t footprint = size_of(chunk).footprint();
    if (footprint > memory.size()) {
      return std::nullopt;
    }
    const Chunk copy = slice.emplace_back(chunk_in(memory.data(), size_of(chunk)));
    std::memcpy(copy.blocks.data(), chunk.blocks.data(), chunk.blocks.size_bytes());
    std::memcpy(copy.masks.data(), chunk.masks.data(), chunk.masks.size_bytes());
    std::memcpy(copy.bytes.data(), chunk.bytes.data(), chunk.bytes.size_bytes());
    memory = memory.subspan(footprint);
    return 0;
  });
}

std::optional<RecordInfo> SliceWorker::merge_and_encode(RecordId id, Coding coding) {
  const std::scoped_lock core(cores_);
  const Stopwatch watch;
  codec_.begin(outline_of(SliceId{id.index}, input_size_), coding, record_.bytes());
  spent.codec_seconds += watch.seconds();
  return merge(id, [&](Chunk chunk) { return codec_.add(chunk); });
}

std::optional<RecordInfo> SliceWorker::merge(RecordId id,
                                             const std::function<std::optional<std::size_t>(Chunk)>& take) {
  Stopwatch watch;
  RecordInfo record{.id = id};
  for (std::span<const BlockId> blocks = block_sources_.reached(); !blocks.empty();) {
    const auto [chunk, states] = kernel_.merge(block_sources_, blocks, chunk_.whole());
    spent.kernel_seconds += watch.lap();
    const std::optional<std::size_t> length = take(chunk);
    spent.codec_seconds += watch.lap();
    if (!length) {
      return std::nullopt;
    }
    record.count += states;
    record.stored_bytes = *length;
    record.decoded_bytes += size_of(chunk).footprint();
    blocks = blocks.subspan(chunk.blocks.size());
  }
  const bool is_full = record.count == layout_.states_per_slice();
  return is_full ? RecordInfo{.id = id, .count = record.count} : record;
}

std::optional<std::size_t> SliceWorker::try_to_encode(SliceId id, const PackedSlice& slice, Coding coding) {
  const std::scoped_lock core(cores_);
  const Stopwatch watch;
  codec_.begin(outline_of(id, with_slice({}, slice)), coding, record_.bytes());
  std::optional<std::size_t> length;
  for (const Chunk chunk : slice) {
    length = codec_.add(chunk);
  }
  spent.codec_seconds += watch.seconds();
  return length;
}

std::uint64_t SliceWorker::encode(SliceId id, const PackedSlice& slice, Coding coding) {
  return with_fallback(coding, budget_, [&](Coding tried) { return try_to_encode(id, slice, tried); });
}

std::optional<RecordInfo> SliceWorker::recode(const RecordInfo& record, std::span<std::uint8_t> buffer,
                                              Coding coding) {
  const std::span<const std::uint8_t> bytes = read(record);
  if (tagged_coding(bytes) >= coding) {
    return std::nullopt;
  }
  RecordInfo recoded = record;
  recoded.stored_bytes =
      try_to_encode(slice_of(record), decode(record, bytes, buffer), coding).value_or(record.stored_bytes);
  return recoded.stored_bytes < record.stored_bytes ? std::optional(recoded) : std::nullopt;
}

std::span<const std::uint8_t> SliceWorker::store(const RecordInfo& record, Expiry expiry) {
  const Stopwatch watch;
  const std::span<const std::uint8_t> bytes = record_.bytes().first(record.stored_bytes);
  store_.put(record, bytes, expiry);
  spent.io_seconds += watch.seconds();
  return bytes;
}

WorkerPool::WorkerPool(const SearchSetup& setup, RecordStore& store)
    : setup_(setup),
      tables_(setup.layout, setup.kernel),
      store_(store),
      cache_(budget().cache_bytes),
      cores_(budget().threads),
      workers_(budget().all_threads()),
      working_threads_(budget().threads),
      all_threads_(budget().all_threads()) {}

void WorkerPool::run(const std::function<void()>& job) {
  (store_.usage().bytes > setup_.settings.disk.cached_bytes() ? all_threads_ : working_threads_).run(job);
}

void WorkerPool::run_tasks(std::size_t tasks, std::size_t threads, std::size_t buffer_bytes,
                           const BufferedTask& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_tasks = [&](std::size_t thread) {
    for (std::size_t task = next++; task < tasks; task = next++) {
      work(task, cache().subspan(thread * buffer_bytes, buffer_bytes));
    }
  };
  run([&] { tbb::parallel_for(std::size_t{0}, threads, take_tasks); });
}

SliceWorker& WorkerPool::worker() {
  std::unique_ptr<SliceWorker>& worker = workers_.at(ThreadArena::thread_index());
  if (!worker) {
    worker = std::make_unique<SliceWorker>(setup_, tables_, store_, cores_);
  }
  return *worker;
}

void WorkerPool::book_seconds(DepthReport& report) {
  for (const std::unique_ptr<SliceWorker>& worker : workers_) {
    add_work(report, worker ? std::exchange(worker->spent, {}) : DepthReport());
  }
}

}  // namespace tilecensus
