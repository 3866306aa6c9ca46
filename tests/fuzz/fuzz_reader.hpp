#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "tilecensus/errors.hpp"

namespace tilecensus {

inline void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

/// What the reader makes of the bytes, or nothing if it refuses them as it should: in one line.
template <typename Reader>
auto read_or_refuse(const std::uint8_t* data, std::size_t size, const Reader& read)
    -> std::optional<decltype(read(std::string_view()))> {
  try {
    return read(std::string_view(reinterpret_cast<const char*>(data), size));
  } catch (const InputError& error) {
    require(std::string_view(error.what()).find('\n') == std::string_view::npos);
    return std::nullopt;
  }
}

}  // namespace tilecensus
