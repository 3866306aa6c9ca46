#include "enumerator/codec/record_streams.hpp"

#include <algorithm>

namespace tilecensus {
namespace {

/// A Huffman table takes as long to build as some kilobytes take to code.
constexpr std::size_t least_compressed_bytes = 512;

}  // namespace

void RecordWriter::number(std::size_t value) {
  const auto word = static_cast<std::uint32_t>(value);
  append({reinterpret_cast<const std::uint8_t*>(&word), sizeof word});
}

void RecordWriter::stream(std::span<const std::uint8_t> content, bool compress) {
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

void RecordWriter::append(std::span<const std::uint8_t> bytes) {
  fits_ = fits_ && bytes.size() <= space_.size() - size_;
  if (fits_) {
    std::ranges::copy(bytes, space_.data() + size_);
    size_ += bytes.size();
  }
}

std::size_t RecordReader::number(std::size_t most) {
  std::uint32_t word = 0;
  std::ranges::copy(take(sizeof word), reinterpret_cast<std::uint8_t*>(&word));
  sound_ = sound_ && word <= most;
  return sound_ ? word : 0;
}

std::span<std::uint8_t> RecordReader::stream(std::span<std::uint8_t> space) {
  const std::span<std::uint8_t> content = space.first(number(space.size()));
  const std::span<const std::uint8_t> stored = take(number(content.size()));
  if (stored.size() == content.size()) {
    std::ranges::copy(stored, content.data());
  } else {
    sound_ = sound_ && zstd_.decompress(stored, content);
  }
  return content;
}

std::span<const std::uint8_t> RecordReader::take(std::size_t size) {
  sound_ = sound_ && size <= rest_.size();
  const std::span<const std::uint8_t> taken = rest_.first(sound_ ? size : 0);
  rest_ = rest_.subspan(taken.size());
  return taken;
}

}  // namespace tilecensus
