// A distance table's file: a header, a body, and a checksum for each page of the body.
// docs/formats.md specifies the bytes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "enumerator/layout/layout_spec.hpp"
#include "storage/system/file_system.hpp"

namespace tilecensus {

inline constexpr std::uint64_t table_magic = 0x454c'4241'5443'5489;  // "\x89TCTABLE"
inline constexpr std::uint64_t table_page_bytes = 4096;

struct TableHeader {
  Puzzle puzzle;
  /// Where the body keeps each state. Without a layout, the body lists them.
  std::optional<LayoutSpec> layout;
  std::uint64_t body_bytes = 0;
  std::uint32_t radius = 0;
};

/// The header as it is stored. The radius does not change its length.
std::string to_bytes(const TableHeader& header);

/// Throws InputError unless the file is a table of a known version, and DamageError for a damaged header.
TableHeader read_table_header(File& file, const std::filesystem::path& path);

[[noreturn]] void throw_table_damage(const std::filesystem::path& path, const std::string& fault);

/// The size of the whole file.
std::uint64_t table_file_bytes(const TableHeader& header);

/// Adds the header and the checksums to a file that has its body in place.
void seal_table(File& file, const TableHeader& header);

std::string cached_table_name(const Puzzle& puzzle);

/// Nothing if the file ends first.
std::optional<std::uint64_t> word_at(File& file, std::uint64_t offset);

/// The memory of a text or a list of words, as a File reads and writes it.
template <class Container>
std::span<std::uint8_t> raw_bytes(Container& items) {
  return {reinterpret_cast<std::uint8_t*>(items.data()), items.size() * sizeof(items[0])};
}

}  // namespace tilecensus
