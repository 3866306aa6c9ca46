// A distance table's file: a header, a body, and a checksum for each page of the body.
// docs/formats.md specifies the bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "enumerator/layout/layout_spec.hpp"
#include "storage/system/file_system.hpp"
#include "storage/system/memory_region.hpp"

namespace tilecensus {

inline constexpr std::uint64_t table_magic = 0x454c'4241'5443'5489;  // "\x89TCTABLE"

struct TableHeader {
  Puzzle puzzle;
  /// Where the body keeps each state. Without a layout, the body lists them.
  std::optional<LayoutSpec> layout;
  std::uint64_t body_bytes = 0;
  std::uint32_t radius = 0;
};

/// The header as it is stored. The radius does not change its length.
std::string to_bytes(const TableHeader& header);

/// The size of the whole file.
std::uint64_t table_file_bytes(const TableHeader& header);

/// Adds the header and the checksums to a file that has its body in place.
void seal_table(File& file, const TableHeader& header);

std::string cached_table_name(const Puzzle& puzzle);

/// Nothing if the file ends first.
std::optional<std::uint64_t> word_at(File& file, std::uint64_t offset);

/// Reads a body a page at a time, and checks each page that it reads. Since nothing is mapped, a file that
/// changes meanwhile is only a damaged one.
class TableFile {
 public:
  /// It keeps up to `kept_bytes` of pages. Throws InputError if there is no table of this version at `path`,
  /// and DamageError for a damaged one.
  TableFile(FileSystem& file_system, std::filesystem::path path, std::uint64_t kept_bytes = 0);

  [[nodiscard]] const TableHeader& header() const { return header_; }

  /// One of the body's 64-bit words.
  std::uint64_t word(std::uint64_t index);

  void check_all_pages();
  [[noreturn]] void throw_damage(const std::string& fault) const;

 private:
  TableHeader parse_header();
  std::span<const std::uint8_t> page(std::uint64_t number);

  std::filesystem::path path_;
  std::unique_ptr<File> file_;
  std::string header_bytes_;  ///< as they are stored
  TableHeader header_;
  /// A page can be kept only in the slot that its number's low bits name.
  std::vector<std::optional<std::uint64_t>> page_in_slot_;
  MemoryRegion slots_;
};

}  // namespace tilecensus
