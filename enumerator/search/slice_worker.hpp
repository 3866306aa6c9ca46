#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "enumerator/blocks/gathering.hpp"
#include "enumerator/blocks/vector_kernel.hpp"
#include "enumerator/codec/slice_codec.hpp"
#include "enumerator/search/budget.hpp"
#include "enumerator/search/free_cores.hpp"
#include "storage/memory_region.hpp"
#include "storage/record_store.hpp"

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
              const Budget& budget);

  /// Decodes a record into `room`, which must have its decoded size. Throws DamageError unless it holds as
  /// many states as were written.
  PackedSlice load(const RecordInfo& record, std::span<std::uint8_t> room);

  /// Making a slice: begin, add each input, finish, and store.
  void begin();
  void add(const PackedSlice& input, const Route& route);
  /// Packs and encodes the union of the inputs, and describes the record that it makes.
  RecordInfo finish(RecordId id, Coding coding);
  /// Loads a record into `room`, and encodes it again, for store.
  RecordInfo recode(const RecordInfo& record, std::span<std::uint8_t> room, Coding coding);
  /// Returns the record's bytes, which last until this worker's next call.
  std::span<const std::uint8_t> store(const RecordInfo& record, Expiry expiry);

  /// The time spent since the last call.
  StageSeconds take_seconds();

 private:
  /// Both give nothing if the record outgrows its buffer.
  std::optional<std::size_t> encode(SliceId id, const PackedSlice& slice, Coding coding);
  std::optional<RecordInfo> merge_and_encode(RecordId id, Coding coding);

  const Layout& layout_;
  const VectorKernel& kernel_;
  RecordStore& store_;
  FreeCores& cores_;
  bool can_vote_;
  RunSize input_size_;  ///< of all that was added
  Gathering gathering_;
  RunBuffer run_;
  SliceCodec codec_;
  MemoryRegion record_;
  StageSeconds seconds_;
};

}  // namespace tilecensus
