#pragma once

#include <cstdint>
#include <memory>
#include <span>

struct XXH3_state_s;

namespace tilecensus {

/// XXH3, 64 bits, seed 0.
std::uint64_t checksum_of(std::span<const std::uint8_t> bytes);

/// The same checksum, of bytes that come in pieces.
class RunningChecksum {
 public:
  RunningChecksum();

  void add(std::span<const std::uint8_t> bytes);
  [[nodiscard]] std::uint64_t value() const;

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

}  // namespace tilecensus
