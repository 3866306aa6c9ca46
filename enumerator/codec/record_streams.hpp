// A record is a row of 32-bit numbers and of streams. A stream is some bytes, stored as they are or by zstd.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "enumerator/kernels/packed.hpp"
#include "storage/system/zstd.hpp"

namespace tilecensus {

/// Space for a stream, followed by slack.
template <class Element>
class StreamBuffer {
 public:
  explicit StreamBuffer(std::size_t capacity) : elements_(capacity + packed_slack) {}

  [[nodiscard]] Element* data() { return elements_.data(); }
  [[nodiscard]] std::span<Element> whole() { return first(elements_.size() - packed_slack); }
  [[nodiscard]] std::span<Element> first(std::size_t size) { return std::span(elements_).first(size); }

 private:
  std::vector<Element> elements_;
};

/// Once a write has not fitted, it does nothing more.
class RecordWriter {
 public:
  RecordWriter(std::span<std::uint8_t> space, Zstd& zstd) : space_(space), zstd_(zstd) {}

  void number(std::size_t value);
  void stream(std::span<const std::uint8_t> content, bool compress);

  /// Nothing if the space was too small.
  [[nodiscard]] std::optional<std::size_t> size() const {
    return fits_ ? std::optional(size_) : std::nullopt;
  }

 private:
  void append(std::span<const std::uint8_t> bytes);

  std::span<std::uint8_t> space_;
  Zstd& zstd_;
  std::size_t size_ = 0;
  bool fits_ = true;
};

/// Once a read has failed, the others give nothing.
class RecordReader {
 public:
  RecordReader(std::span<const std::uint8_t> record, Zstd& zstd) : rest_(record), zstd_(zstd) {}

  std::size_t number(std::size_t most);
  /// Returns the part of `space` that the stream filled.
  std::span<std::uint8_t> stream(std::span<std::uint8_t> space);

  [[nodiscard]] bool sound() const { return sound_; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::span<const std::uint8_t> take(std::size_t size);

  std::span<const std::uint8_t> rest_;
  Zstd& zstd_;
  bool sound_ = true;
};

}  // namespace tilecensus
