#pragma once

// The fields that the stored formats are made of: little-endian integers, texts, and a closing checksum.

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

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

/// What is stored as it lies in memory: an integer, an enumeration, or a struct of them without padding.
template <class Value>
concept FixedField = std::has_unique_object_representations_v<Value>;

class FieldWriter {
 public:
  explicit FieldWriter(std::size_t expected_bytes) : bytes_(expected_bytes) {}

  void write(const FixedField auto&... values) { (append(&values, sizeof values), ...); }
  void u32(std::uint32_t value) { write(value); }
  void u64(std::uint64_t value) { write(value); }

  void text(std::string_view value) {
    u64(value.size());
    append(value.data(), value.size());
  }

  void bytes(std::span<const std::uint8_t> value) {
    u64(value.size());
    append(value.data(), value.size());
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

  template <FixedField Value>
  Value read() {
    Value value{};
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  std::uint32_t u32() { return read<std::uint32_t>(); }
  std::uint64_t u64() { return read<std::uint64_t>(); }
  std::span<const std::uint8_t> bytes() { return take(u64()); }

  std::string text() {
    const auto characters = bytes();
    return {characters.begin(), characters.end()};
  }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::span<const std::uint8_t> take(std::uint64_t size) {
    require_format(size <= rest_.size(), "a field runs past the end");
    const auto taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  std::span<const std::uint8_t> rest_;
};

}  // namespace tilecensus
