#include "storage/system/checksum.hpp"

#include <xxhash.h>

#include <new>

// Some builds of libxxhash add variants that pick the widest vectors at run time. Elsewhere these are null.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] XXH64_hash_t XXH3_64bits_dispatch(const void* bytes, size_t size);
[[gnu::weak]] XXH_errorcode XXH3_64bits_update_dispatch(XXH3_state_t* state, const void* bytes, size_t size);
}
// NOLINTEND(readability-identifier-naming)

namespace tilecensus {

std::uint64_t checksum_of(std::span<const std::uint8_t> bytes) {
  const auto hash = XXH3_64bits_dispatch != nullptr ? XXH3_64bits_dispatch : XXH3_64bits;
  return hash(bytes.data(), bytes.size());
}

RunningChecksum::RunningChecksum()
    : state_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }) {
  if (!state_) {
    throw std::bad_alloc();
  }
  XXH3_64bits_reset(state_.get());
}

void RunningChecksum::add(std::span<const std::uint8_t> bytes) {
  const auto update =
      XXH3_64bits_update_dispatch != nullptr ? XXH3_64bits_update_dispatch : XXH3_64bits_update;
  update(state_.get(), bytes.data(), bytes.size());
}

std::uint64_t RunningChecksum::value() const {
  return XXH3_64bits_digest(state_.get());
}

}  // namespace tilecensus
