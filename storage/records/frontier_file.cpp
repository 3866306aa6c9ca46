#include "storage/records/frontier_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "storage/records/fields.hpp"
#include "storage/system/checksum.hpp"

namespace tilecensus {
namespace {

void read_exactly(File& file, std::uint64_t offset, std::span<std::uint8_t> bytes) {
  require_format(file.read(offset, bytes) == bytes.size(), "it is cut short");
}

std::uint64_t checksum_of_payload(File& file, const StoredRecord& record, std::span<std::uint8_t> buffer) {
  RunningChecksum checksum;
  for (std::uint64_t done = 0; done < record.info.stored_bytes; done += buffer.size()) {
    const auto piece = buffer.first(std::min<std::uint64_t>(buffer.size(), record.info.stored_bytes - done));
    read_exactly(file, record.offset + record_header_bytes + done, piece);
    checksum.add(piece);
  }
  return checksum.value();
}

[[noreturn]] void throw_record_damage(const File& file, const FormatFault& fault, std::uint64_t offset) {
  throw_damage(file.name(), fmt::format("{} (record at byte {})", fault.what(), offset));
}

}  // namespace

std::vector<std::uint8_t> encode_record_header(RunId run, const StoredRecord& record) {
  FieldWriter writer(record_header_bytes);
  writer.write(record_magic, record_version, run, record.info, record.file, record.offset, record.checksum);
  return std::move(writer).seal();
}

StoredRecord decode_record_header(RunId run, std::span<const std::uint8_t> bytes) {
  FieldReader reader(bytes);
  require_format(reader.u32() == record_magic, "it is not a frontier file");
  require_format(reader.u32() == record_version, "its format version is not the checkpoint's");
  require_format(RunId{reader.u64()} == run, "it belongs to another run");
  return {.info = reader.read<RecordInfo>(),
          .file = FileNumber{reader.u64()},
          .offset = reader.u64(),
          .checksum = reader.u64()};
}

void read_payload(File& file, const StoredRecord& record, std::span<std::uint8_t> bytes) {
  try {
    read_exactly(file, record.offset + record_header_bytes, bytes);
    require_format(checksum_of(bytes) == record.checksum, "a checksum is wrong");
  } catch (const FormatFault& fault) {
    throw_record_damage(file, fault, record.offset);
  }
}

bool check_frontier_file(File& file, RunId run, const FrontierFile& committed,
                         std::vector<StoredRecord> records, const std::function<bool()>& cancelled) {
  constexpr std::uint64_t most_buffer_bytes = std::uint64_t{256} << 10;
  const std::uint64_t length = committed.length;
  if (const std::uint64_t size = file.size(); size < length) {
    throw_damage(file.name(), fmt::format("it is cut short, to {} of {} bytes", size, length));
  }
  std::ranges::sort(records, {}, &StoredRecord::offset);
  auto awaited = records.begin();
  std::vector<std::uint8_t> buffer(std::min(length, most_buffer_bytes));
  std::uint64_t offset = 0;
  try {
    while (offset < length) {
      if (cancelled && cancelled()) {
        return false;
      }
      std::array<std::uint8_t, record_header_bytes> header{};
      read_exactly(file, offset, header);
      const StoredRecord record = decode_record_header(run, header);
      require_format(record.file == committed.number && record.offset == offset,
                     "its content belongs elsewhere");
      require_format(record_fits(offset, record.info.stored_bytes, length), "a record runs past the end");
      if (awaited != records.end() && awaited->offset <= offset) {
        require_format(*awaited == record, "it is stale, or the checkpoint is");
        ++awaited;
      }
      require_format(checksum_of_payload(file, record, buffer) == record.checksum, "a checksum is wrong");
      offset += record_header_bytes + record.info.stored_bytes;
    }
    require_format(awaited == records.end(), "it is stale, or the checkpoint is");
  } catch (const FormatFault& fault) {
    throw_record_damage(file, fault, offset);
  }
  return true;
}

}  // namespace tilecensus
