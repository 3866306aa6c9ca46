#include "tilecensus/compression.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// In the order of Compression.
constexpr std::array<std::string_view, 4> compression_names{"auto", "fast", "small", "smallest"};

}  // namespace

std::string to_string(Compression compression) {
  return std::string(compression_names.at(static_cast<std::size_t>(compression)));
}

Compression parse_compression(std::string_view name) {
  for (std::size_t index = 0; index < compression_names.size(); ++index) {
    if (name == compression_names[index]) {
      return static_cast<Compression>(index);
    }
  }
  throw InputError(
      fmt::format("the compression must be one of {}, not '{}'", fmt::join(compression_names, ", "), name));
}

}  // namespace tilecensus
