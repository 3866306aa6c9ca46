#pragma once

// The fields that the stored formats are made of: little-endian integers, texts, and a closing checksum.

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "storage/records/record_store.hpp"
#include "storage/system/checksum.hpp"

namespace tilecensus {

static_assert(std::endian::native == std::endian::little, "integers are stored as they lie in memory");

/// What is wrong with some bytes. Whoever knows the file that they came from turns it into a DamageError.
class FormatFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require_format(bool holds, const char* fault) {
  if (!holds) {
    throw FormatFault(fault);
  }
}

class FieldWriter {
 public:
  explicit FieldWriter(std::size_t expected_bytes) : bytes_(expected_bytes) {}

  void u32(std::uint32_t value) { append(&value, sizeof value); }
  void u64(std::uint64_t value) { append(&value, sizeof value); }

  void text(std::string_view value) {
    u64(value.size());
    append(value.data(), value.size());
  }

  void record_info(const RecordInfo& info) {
    u32(info.id.set);
    u32(info.id.index);
    u64(info.stored_bytes);
    u64(info.count);
    u64(info.decoded_bytes);
  }

  /// The fields, followed by their checksum.
  [[nodiscard]] std::vector<std::uint8_t> seal() && {
    u64(checksum_of(std::span(bytes_).first(size_)));
    bytes_.resize(size_);
    return std::move(bytes_);
  }

 private:
  void append(const void* data, std::size_t size) {
    if (size > bytes_.size() - size_) {
      bytes_.resize(2 * (size_ + size));
    }
    if (size > 0) {
      std::memcpy(&bytes_[size_], data, size);
      size_ += size;
    }
  }

  std::vector<std::uint8_t> bytes_;
  std::size_t size_ = 0;
};

/// Reads what FieldWriter sealed. Throws FormatFault on a wrong checksum, and rather than pass the end.
class FieldReader {
 public:
  explicit FieldReader(std::span<const std::uint8_t> sealed) : rest_(sealed) {
    require_format(sealed.size() >= sizeof(std::uint64_t), "it is cut short");
    const auto fields = take(sealed.size() - sizeof(std::uint64_t));
    require_format(u64() == checksum_of(fields), "a checksum is wrong");
    rest_ = fields;
  }

  std::uint32_t u32() { return integer<std::uint32_t>(); }
  std::uint64_t u64() { return integer<std::uint64_t>(); }

  std::string text() {
    const auto bytes = take(u64());
    return {bytes.begin(), bytes.end()};
  }

  RecordInfo record_info() {
    return {
        .id = {.set = u32(), .index = u32()}, .stored_bytes = u64(), .count = u64(), .decoded_bytes = u64()};
  }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::span<const std::uint8_t> take(std::uint64_t size) {
    require_format(size <= rest_.size(), "a field runs past the end");
    const auto taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  template <typename Integer>
  Integer integer() {
    Integer value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  std::span<const std::uint8_t> rest_;
};

}  // namespace tilecensus
