#include "storage/records/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "storage/records/fields.hpp"
#include "storage/records/frontier_file.hpp"
#include "tilecensus/errors.hpp"

// No count that is read sizes a table: tables grow as their entries are read, so the input bounds them.

namespace tilecensus {
namespace {

void read_folder_table(FieldReader& reader, Checkpoint& checkpoint) {
  const std::uint64_t count = reader.u64();
  require_format(count >= 1 && count <= most_folders, "its number of folders is impossible");
  while (checkpoint.folders.size() < count) {
    checkpoint.folders.emplace_back(reader.text());
  }
}

void read_file_table(FieldReader& reader, Checkpoint& checkpoint) {
  FileNumber previous = FileNumber::none;
  for (std::uint64_t left = reader.u64(); left > 0; --left) {
    const FrontierFile file{
        .number = FileNumber{reader.u64()}, .folder = reader.u32(), .length = reader.u64()};
    require_format(previous < file.number && file.number < checkpoint.next_file,
                   "its files are out of order");
    require_format(file.folder < checkpoint.folders.size(), "a file is in no folder");
    checkpoint.files.push_back(file);
    previous = file.number;
  }
}

void read_record_table(FieldReader& reader, Checkpoint& checkpoint) {
  for (std::uint64_t left = reader.u64(); left > 0; --left) {
    StoredRecord record{.info = reader.read<RecordInfo>()};
    require_format(checkpoint.records.empty() || checkpoint.records.back().info.id < record.info.id,
                   "its records are out of order");
    if (record.info.stored_bytes > 0) {
      record.file = FileNumber{reader.u64()};
      record.offset = reader.u64();
      record.checksum = reader.u64();
      const auto file = std::ranges::lower_bound(checkpoint.files, record.file, {}, &FrontierFile::number);
      require_format(file != checkpoint.files.end() && file->number == record.file, "a record is in no file");
      require_format(record_fits(record.offset, record.info.stored_bytes, file->length),
                     "a record runs past the end of its file");
    }
    checkpoint.records.push_back(record);
  }
}

}  // namespace

std::size_t ample_checkpoint_bytes(const std::string& state, std::size_t entries) {
  constexpr std::size_t ample_entry_bytes = 64;
  return state.size() + ample_entry_bytes * (most_folders + entries);
}

std::vector<std::uint8_t> encode_checkpoint(const Checkpoint& checkpoint) {
  const std::size_t entries = checkpoint.files.size() + checkpoint.records.size();
  FieldWriter writer(ample_checkpoint_bytes(checkpoint.state, entries));
  writer.write(checkpoint_magic, checkpoint_version, checkpoint.run, checkpoint.sequence);
  writer.write(checkpoint.next_file, checkpoint.peak_bytes, checkpoint.peak_live_bytes);
  writer.text(checkpoint.state);
  writer.u64(checkpoint.folders.size());
  for (const auto& folder : checkpoint.folders) {
    writer.text(folder.native());
  }
  writer.u64(checkpoint.files.size());
  for (const FrontierFile& file : checkpoint.files) {
    writer.write(file.number, file.folder, file.length);
  }
  writer.u64(checkpoint.records.size());
  for (const StoredRecord& record : checkpoint.records) {
    writer.write(record.info);
    if (record.info.stored_bytes > 0) {
      writer.write(record.file, record.offset, record.checksum);
    }
  }
  auto bytes = std::move(writer).seal();
  if (bytes.size() > most_checkpoint_bytes) {
    throw StorageError(fmt::format("a checkpoint of {} records is past the format's limit of {} bytes",
                                   checkpoint.records.size(), most_checkpoint_bytes));
  }
  return bytes;
}

Checkpoint decode_checkpoint(std::span<const std::uint8_t> bytes, const std::filesystem::path& source) {
  try {
    // The checksum comes first, so that a flipped bit is never taken for another version.
    FieldReader reader(bytes);
    require_format(reader.u64() == checkpoint_magic, "it is not a checkpoint");
    if (const std::uint32_t version = reader.u32(); version != checkpoint_version) {
      throw InputError(fmt::format(
          "{} has format version {}, and this release reads version {}; use the release that wrote it",
          source.string(), version, checkpoint_version));
    }
    Checkpoint checkpoint{.run = RunId{reader.u64()},
                          .sequence = reader.u64(),
                          .next_file = FileNumber{reader.u64()},
                          .peak_bytes = reader.u64(),
                          .peak_live_bytes = reader.u64(),
                          .state = reader.text()};
    require_format(checkpoint.next_file != FileNumber::none, "its next file has no number");
    read_folder_table(reader, checkpoint);
    read_file_table(reader, checkpoint);
    read_record_table(reader, checkpoint);
    require_format(reader.at_end(), "it goes on past its last record");
    return checkpoint;
  } catch (const FormatFault& fault) {
    throw_damage(source, fault.what());
  }
}

void throw_damage(const std::filesystem::path& file, const std::string& fault) {
  throw DamageError(fmt::format(
      "{} is damaged: {}; restore the run's folders from a copy, or empty them to start the run again",
      file.string(), fault));
}

}  // namespace tilecensus
