#pragma once

#include <cstdint>
#include <memory>

#include "storage/records/record_store.hpp"

namespace tilecensus {

/// A store that keeps nothing past its own life. put() throws OutOfMemoryError rather than hold more than
/// `limit_bytes` of records.
std::unique_ptr<RecordStore> make_memory_store(std::uint64_t limit_bytes);

}  // namespace tilecensus
