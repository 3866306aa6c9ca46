#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "enumerator/codec/slice_codec.hpp"
#include "enumerator/kernels/vector_kernel.hpp"
#include "enumerator/search/search_setup.hpp"
#include "storage/system/memory_region.hpp"
#include "storage/system/thread_arena.hpp"

namespace tilecensus {

/// A semaphore, for std::scoped_lock. A thread holds a core while it computes, and leaves it to a spare one
/// while it waits for the disk.
class FreeCores {
 public:
  explicit FreeCores(std::size_t count) : count_(count) {}

  void lock() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return count_ > 0; });
    --count_;
  }

  void unlock() {
    const std::scoped_lock lock(mutex_);
    ++count_;
    freed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  std::size_t count_;
};

/// Adds up the figures of a depth that threads and ranks share.
void add_work(DepthReport& sum, const DepthReport& part);

/// One thread's buffers, and the two things that it does with them: load a slice, and make one.
class SliceWorker {
 public:
  SliceWorker(const SearchSetup& setup, const CodecTables& tables, RecordStore& store, FreeCores& cores);

  /// Decodes a record into `buffer`, which must have its decoded size. Throws DamageError unless it holds as
  /// many states as were written.
  PackedSlice load(const RecordInfo& record, std::span<std::uint8_t> buffer);

  /// Making a slice: begin, add each input, finish, and store.
  void begin();
  void add(const PackedSlice& input, const Route& route);
  /// Packs and encodes the union of the inputs, and describes the record that it makes.
  RecordInfo finish(RecordId id, Coding coding);
  /// Or packs it into `memory` as `slice`, with no stored bytes. Nothing if it does not fit.
  std::optional<RecordInfo> finish_in(std::span<std::uint8_t> memory, RecordId id, PackedSlice& slice);
  /// Encodes such a slice, for store, and returns the record's length.
  std::uint64_t encode(SliceId id, const PackedSlice& slice, Coding coding);
  /// Loads a record into `buffer`, and encodes it again, for store. Nothing unless that makes it smaller.
  std::optional<RecordInfo> recode(const RecordInfo& record, std::span<std::uint8_t> buffer, Coding coding);
  /// Returns the record's bytes, which last until this worker's next call.
  std::span<const std::uint8_t> store(const RecordInfo& record, Expiry expiry);

  DepthReport spent;  ///< the seconds in each stage

 private:
  std::span<const std::uint8_t> read(const RecordInfo& record);
  PackedSlice decode(const RecordInfo& record, std::span<const std::uint8_t> bytes,
                     std::span<std::uint8_t> buffer);
  /// Gives each chunk of the union to `take`, which returns the record's length so far. Nothing if that does.
  std::optional<RecordInfo> merge(RecordId id, const std::function<std::optional<std::size_t>(Chunk)>& take);
  // These two give nothing if the record outgrows its buffer.
  std::optional<RecordInfo> merge_and_encode(RecordId id, Coding coding);
  std::optional<std::size_t> try_to_encode(SliceId id, const PackedSlice& slice, Coding coding);

  const Layout& layout_;
  const VectorKernel& kernel_;
  RecordStore& store_;
  FreeCores& cores_;
  const MemoryBudget& budget_;
  ChunkSize input_size_;  ///< of all that was added
  BlockSources block_sources_;
  ChunkBuffer chunk_;
  SliceCodec codec_;
  MemoryRegion record_;
};

/// The threads of a search, their buffers, and the memory for decoded slices that they share.
class WorkerPool {
 public:
  WorkerPool(const SearchSetup& setup, RecordStore& store);

  [[nodiscard]] const Layout& layout() const { return tables_.layout; }
  [[nodiscard]] const VectorKernel& kernel() const { return *tables_.kernel; }
  [[nodiscard]] const MemoryBudget& budget() const { return setup_.budget; }
  [[nodiscard]] std::span<std::uint8_t> cache() const { return cache_.bytes(); }

  /// Runs `job` so that the TBB algorithms in it use these threads. The spare ones join only once the store
  /// has outgrown the file cache.
  void run(const std::function<void()>& job);
  using BufferedTask = std::function<void(std::size_t task, std::span<std::uint8_t> buffer)>;
  /// Runs the tasks in about their order. Each of the threads has its own buffer, from the start of the
  /// cache.
  void run_tasks(std::size_t tasks, std::size_t threads, std::size_t buffer_bytes, const BufferedTask& work);
  /// The calling thread's own worker. Only within run().
  SliceWorker& worker();
  /// Adds the seconds that all workers have spent since the last call.
  void book_seconds(DepthReport& report);

 private:
  const SearchSetup& setup_;
  CodecTables tables_;
  RecordStore& store_;
  MemoryRegion cache_;
  FreeCores cores_;
  std::vector<std::unique_ptr<SliceWorker>> workers_;
  ThreadArena working_threads_;
  ThreadArena all_threads_;
};

}  // namespace tilecensus
