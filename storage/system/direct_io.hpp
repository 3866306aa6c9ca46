// Transfers that bypass the system's file cache. When the files are far larger than the memory, that cache
// never hits, and filling and emptying it costs as much CPU time as the search itself.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <list>
#include <mutex>
#include <span>
#include <utility>

#include "storage/system/memory_region.hpp"

namespace tilecensus {

/// Each call returns how many bytes it moved, from the first. It reports no error: the caller moves the rest
/// in the ordinary way, which works on any file system, and meets the error if there is one.
class DirectIo {
 public:
  /// Writes start at multiples of this, and leave out a last part that is shorter.
  static constexpr std::size_t alignment = 4096;
  /// The memory that each thread takes while it is in a call.
  static constexpr std::size_t buffer_bytes = std::size_t{4} << 20;

  std::size_t read(int descriptor, std::uint64_t offset, std::span<std::uint8_t> bytes) {
    std::size_t done = 0;
    in_direct_mode(descriptor, [&](std::span<std::uint8_t> buffer) {
      while (done < bytes.size()) {
        const std::size_t lead = (offset + done) % alignment;
        const std::size_t wanted = std::min(lead + bytes.size() - done, buffer.size());
        const std::size_t padded = (wanted + alignment - 1) / alignment * alignment;
        const auto position = static_cast<off_t>(offset + done - lead);
        if (std::cmp_less(::pread(descriptor, buffer.data(), padded, position), wanted)) {
          break;
        }
        std::memcpy(&bytes[done], &buffer[lead], wanted - lead);
        done += wanted - lead;
      }
    });
    return done;
  }

  std::size_t write(int descriptor, std::uint64_t offset, std::span<const std::uint8_t> bytes) {
    std::size_t done = 0;
    in_direct_mode(descriptor, [&](std::span<std::uint8_t> buffer) {
      while (bytes.size() - done >= alignment) {
        const std::size_t size = std::min((bytes.size() - done) / alignment * alignment, buffer.size());
        std::memcpy(buffer.data(), &bytes[done], size);
        const auto position = static_cast<off_t>(offset + done);
        if (std::cmp_not_equal(::pwrite(descriptor, buffer.data(), size, position), size)) {
          break;
        }
        done += size;
      }
    });
    return done;
  }

 private:
  /// Lends `transfer` an aligned buffer for the bytes to pass through, if the file has a direct mode.
  void in_direct_mode(int descriptor, const auto& transfer) {
    std::list<MemoryRegion> lent;
    std::unique_lock lock(mutex_);
    if (idle_buffers_.empty()) {
      idle_buffers_.emplace_front(buffer_bytes);
    }
    lent.splice(lent.begin(), idle_buffers_, idle_buffers_.begin());
    lock.unlock();
    const int flags = ::fcntl(descriptor, F_GETFL);
    if (flags >= 0 && ::fcntl(descriptor, F_SETFL, flags | O_DIRECT) == 0) {
      transfer(lent.front().bytes());
      ::fcntl(descriptor, F_SETFL, flags);
    }
    lock.lock();
    idle_buffers_.splice(idle_buffers_.begin(), lent);
  }

  std::mutex mutex_;
  std::list<MemoryRegion> idle_buffers_;
};

}  // namespace tilecensus
