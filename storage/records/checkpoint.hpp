#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "storage/records/record_store.hpp"

namespace tilecensus {

/// Drawn at random when a run is founded. It is in the name of every file that the store may delete.
enum class RunId : std::uint64_t {};
enum class FileNumber : std::uint64_t { none = 0, first = 1 };

constexpr std::uint64_t checkpoint_magic = 0x0a54'504b'4843'4354;  // "TCCHKPT\n"
constexpr std::uint32_t checkpoint_version = 1;
constexpr std::uint64_t most_checkpoint_bytes = std::uint64_t{2} << 30;

struct FrontierFile {
  FileNumber number = FileNumber::none;
  std::uint32_t folder = 0;
  std::uint64_t length = 0;  ///< up to the end of the last whole record

  bool operator==(const FrontierFile&) const = default;
};

/// A record and its place. An empty record has no place.
struct StoredRecord {
  RecordInfo info;
  FileNumber file = FileNumber::none;
  std::uint64_t offset = 0;    ///< of the header
  std::uint64_t checksum = 0;  ///< of the payload

  bool operator==(const StoredRecord&) const = default;
};

/// A store at one instant.
struct Checkpoint {
  RunId run{};
  std::uint64_t sequence = 0;  ///< 0 while the run is being founded
  FileNumber next_file = FileNumber::first;
  std::uint64_t peak_bytes = 0;       ///< the most that the files ever held
  std::uint64_t peak_live_bytes = 0;  ///< the same, without erased records
  std::string state = {};
  std::vector<std::filesystem::path> folders = {};  ///< the first holds the checkpoint
  std::vector<FrontierFile> files = {};             ///< in order of number
  std::vector<StoredRecord> records = {};           ///< in order of id

  bool operator==(const Checkpoint&) const = default;
};

/// A little more than a checkpoint takes with this many files and records in all, unless its paths are long.
std::size_t ample_checkpoint_bytes(const std::string& state, std::size_t entries);

std::vector<std::uint8_t> encode_checkpoint(const Checkpoint& checkpoint);

/// Throws DamageError, or InputError for an intact checkpoint of an unknown version; both name `source`.
/// In the result, every record lies within a listed file and every file in a listed folder.
Checkpoint decode_checkpoint(std::span<const std::uint8_t> bytes, const std::filesystem::path& source);

/// Throws the DamageError for a file of a run, with advice. `fault` is a clause, such as "it is missing".
[[noreturn]] void throw_damage(const std::filesystem::path& file, const std::string& fault);

}  // namespace tilecensus
