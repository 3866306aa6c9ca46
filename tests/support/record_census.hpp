// Tells what a version 1 payload contains, by docs/formats.md and with none of the codec's code.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <vector>

#include "storage/system/zstd.hpp"

namespace tilecensus {

struct RecordCensus {
  /// By a chunk's number of bands.
  std::array<std::size_t, 4> chunks{};
  std::array<std::size_t, 4> inverted_blocks{};
  std::array<std::size_t, 4> filled_piles{};
  std::size_t full_blocks = 0;
  std::size_t long_gaps = 0;

  void add(std::span<const std::uint8_t> payload) {
    while (!payload.empty()) {
      add_chunk(payload);
    }
  }

 private:
  using Rest = std::span<const std::uint8_t>;

  static Rest take(Rest& rest, std::size_t size) {
    if (size > rest.size()) {
      throw std::runtime_error("the payload is cut short");
    }
    const Rest taken = rest.first(size);
    rest = rest.subspan(size);
    return taken;
  }

  static std::uint32_t take_number(Rest& rest) {
    std::uint32_t value = 0;
    std::memcpy(&value, take(rest, sizeof value).data(), sizeof value);
    return value;
  }

  static std::vector<std::uint8_t> take_stream(Rest& rest) {
    std::vector<std::uint8_t> content(take_number(rest));
    const Rest stored = take(rest, take_number(rest));
    if (stored.size() == content.size()) {
      return {stored.begin(), stored.end()};
    }
    if (!Zstd().decompress(stored, content)) {
      throw std::runtime_error("a stream is no zstd frame");
    }
    return content;
  }

  void add_chunk(Rest& rest) {
    take(rest, 3 * sizeof(std::uint32_t));  // blocks, masks and bytes
    std::array<std::size_t, 4> steps_by_kind{};
    for (const std::uint8_t step : take_stream(rest)) {
      ++steps_by_kind[step % 4];
    }
    take_stream(rest);  // plane sets
    take_stream(rest);  // word masks
    take_stream(rest);  // byte masks
    const std::size_t bands = take_number(rest);
    ++chunks.at(bands);
    inverted_blocks[bands] += steps_by_kind[1];
    full_blocks += steps_by_kind[2];
    long_gaps += steps_by_kind[3];
    for (std::size_t pile = 0; pile < (bands == 0 ? 1 : 6 * bands); ++pile) {
      filled_piles[bands] += take_stream(rest).empty() ? 0 : 1;
    }
  }
};

}  // namespace tilecensus
