// A record is a row of 32-bit numbers and of streams. A stream is some bytes, stored as they are or by zstd.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "enumerator/codec/coding.hpp"
#include "enumerator/kernels/byte_kernel.hpp"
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

  void number(std::size_t value) {
    const auto word = static_cast<std::uint32_t>(value);
    append({reinterpret_cast<const std::uint8_t*>(&word), sizeof word});
  }

  void stream(std::span<const std::uint8_t> content, bool compress) {
    // A Huffman table takes as long to build as some kilobytes take to code.
    constexpr std::size_t least_compressed_bytes = 512;
    number(content.size());
    const std::size_t frame_start = size_ + sizeof(std::uint32_t);
    if (compress && fits_ && content.size() >= least_compressed_bytes && frame_start < space_.size()) {
      const auto frame_size = zstd_.compress(content, space_.subspan(frame_start));
      if (frame_size && *frame_size < content.size()) {
        number(*frame_size);
        size_ += *frame_size;
        return;
      }
    }
    number(content.size());
    append(content);
  }

  /// Nothing if the space was too small.
  [[nodiscard]] std::optional<std::size_t> size() const {
    return fits_ ? std::optional(size_) : std::nullopt;
  }

 private:
  void append(std::span<const std::uint8_t> bytes) {
    fits_ = fits_ && bytes.size() <= space_.size() - size_;
    if (fits_) {
      std::copy(bytes.begin(), bytes.end(), space_.data() + size_);
      size_ += bytes.size();
    }
  }

  std::span<std::uint8_t> space_;
  Zstd& zstd_;
  std::size_t size_ = 0;
  bool fits_ = true;
};

/// Once a read has failed, the others give nothing.
class RecordReader {
 public:
  RecordReader(std::span<const std::uint8_t> record, Zstd& zstd) : rest_(record), zstd_(zstd) {}

  std::size_t number(std::size_t most) {
    std::uint32_t word = 0;
    std::ranges::copy(take(sizeof word), reinterpret_cast<std::uint8_t*>(&word));
    sound_ = sound_ && word <= most;
    return sound_ ? word : 0;
  }

  /// Returns the part of `space` that the stream filled.
  std::span<std::uint8_t> stream(std::span<std::uint8_t> space) {
    const std::span<std::uint8_t> content = space.first(number(space.size()));
    const std::span<const std::uint8_t> stored = take(number(content.size()));
    if (stored.size() == content.size()) {
      std::copy(stored.begin(), stored.end(), content.data());
    } else {
      sound_ = sound_ && zstd_.decompress(stored, content);
    }
    return content;
  }

  [[nodiscard]] bool sound() const { return sound_; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::span<const std::uint8_t> take(std::size_t size) {
    sound_ = sound_ && size <= rest_.size();
    const std::span<const std::uint8_t> taken = rest_.first(sound_ ? size : 0);
    rest_ = rest_.subspan(taken.size());
    return taken;
  }

  std::span<const std::uint8_t> rest_;
  Zstd& zstd_;
  bool sound_ = true;
};

/// Stores words that are mostly zero bytes as two streams: a mask for each word, and the other bytes.
class SparseWords {
 public:
  SparseWords(const ByteKernel& kernel, std::size_t most_words)
      : kernel_(kernel), masks_(most_words), kept_(most_words * sizeof(std::uint64_t)) {}

  void write(std::span<const std::uint64_t> words, Coding coding, RecordWriter& writer) {
    const std::size_t kept = kernel_.squeeze(words, masks_.data(), kept_.data());
    writer.stream(masks_.first(words.size()), coding >= Coding::fast);
    writer.stream(kept_.first(kept), coding >= Coding::small);
  }

  [[nodiscard]] bool read(RecordReader& reader, std::span<std::uint64_t> words) {
    const auto masks = reader.stream(masks_.first(words.size()));
    const auto kept = reader.stream(kept_.first(words.size_bytes()));
    return reader.sound() && masks.size() == words.size() && kernel_.expand(masks.data(), kept, words);
  }

 private:
  const ByteKernel& kernel_;
  StreamBuffer<std::uint8_t> masks_;
  StreamBuffer<std::uint8_t> kept_;
};

}  // namespace tilecensus
