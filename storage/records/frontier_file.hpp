#pragma once

// A frontier file is a row of records, each a header and a payload.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "storage/records/checkpoint.hpp"
#include "storage/system/file_system.hpp"

namespace tilecensus {

constexpr std::uint32_t record_magic = 0x4352'4354;  // "TCRC"
constexpr std::uint32_t record_version = 1;
constexpr std::uint64_t record_header_bytes = 80;

/// Whether a record that starts at `offset` ends within `length`. No sum here can overflow.
constexpr bool record_fits(std::uint64_t offset, std::uint64_t stored_bytes, std::uint64_t length) {
  return offset <= length && record_header_bytes <= length - offset &&
         stored_bytes <= length - offset - record_header_bytes;
}

/// A header repeats the record's entry in the checkpoint, so that no record passes for another.
std::vector<std::uint8_t> encode_record_header(RunId run, const StoredRecord& record);
/// Throws FormatFault.
StoredRecord decode_record_header(RunId run, std::span<const std::uint8_t> bytes);

/// Reads the payload into `bytes`, which has its size. Throws DamageError unless it is intact.
void read_payload(File& file, const StoredRecord& record, std::span<std::uint8_t> bytes);

/// Checks every committed byte, of erased records too, in bounded memory. `records` are the others, in any
/// order. Throws DamageError. Returns false if `cancelled`, which may be empty, said to stop first.
bool check_frontier_file(File& file, RunId run, const FrontierFile& committed,
                         std::vector<StoredRecord> records, const std::function<bool()>& cancelled);

}  // namespace tilecensus
