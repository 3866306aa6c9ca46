#include "tilecensus/files.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <random>

#include "storage/system/file_system.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {

void replace_file(const std::filesystem::path& path, std::string_view text) {
  // A killed process leaves its draft, and process ids repeat.
  const std::filesystem::path draft = fmt::format("{}.{:08x}.tmp", path.string(), std::random_device()());
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  try {
    replace_through_draft(*posix_file_system(), draft, path, bytes);
  } catch (const StorageError&) {
    std::remove(draft.c_str());
    throw;
  }
}

std::string format_size(std::uint64_t bytes) {
  constexpr std::array units{"B", "kB", "MB", "GB", "TB", "PB", "EB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 999.5; ++unit) {
    amount /= 1000;
  }
  const int decimals = amount < 9.995 ? 2 : 1;
  return fmt::format("{:.{}f} {}", amount, unit == 0 || amount >= 99.95 ? 0 : decimals, units.at(unit));
}

}  // namespace tilecensus
