#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "enumerator/codec/slice_codec.hpp"
#include "enumerator/kernels/block_sources.hpp"
#include "enumerator/kernels/vector_kernel.hpp"
#include "enumerator/search/memory_budget.hpp"
#include "storage/records/record_store.hpp"
#include "storage/system/free_cores.hpp"
#include "storage/system/memory_region.hpp"

namespace tilecensus {

struct StageSeconds {
  double kernel = 0;
  double codec = 0;
  double io = 0;
};

/// One thread's buffers, and the two things that it does with them: load a slice, and make one.
class SliceWorker {
 public:
  SliceWorker(const CodecTables& tables, RecordStore& store, FreeCores& cores, std::size_t width,
              const MemoryBudget& budget);

  /// Decodes a record into `buffer`, which must have its decoded size. Throws DamageError unless it holds as
  /// many states as were written.
  PackedSlice load(const RecordInfo& record, std::span<std::uint8_t> buffer);

  /// Making a slice: begin, add each input, finish, and store.
  void begin();
  void add(const PackedSlice& input, const Route& route);
  /// Packs and encodes the union of the inputs, and describes the record that it makes.
  RecordInfo finish(RecordId id, Coding coding);
  /// Loads a record into `buffer`, and encodes it again, for store. Nothing unless that makes it smaller.
  std::optional<RecordInfo> recode(const RecordInfo& record, std::span<std::uint8_t> buffer, Coding coding);
  /// Returns the record's bytes, which last until this worker's next call.
  std::span<const std::uint8_t> store(const RecordInfo& record, Expiry expiry);

  /// The time spent since the last call.
  StageSeconds take_seconds();

 private:
  std::span<const std::uint8_t> read(const RecordInfo& record);
  PackedSlice decode(const RecordInfo& record, std::span<const std::uint8_t> bytes,
                     std::span<std::uint8_t> buffer);
  /// Nothing if the record outgrows its buffer.
  std::optional<RecordInfo> merge_and_encode(RecordId id, Coding coding);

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
  StageSeconds seconds_;
};

}  // namespace tilecensus
