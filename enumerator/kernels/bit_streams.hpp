// Bits in a row, from the lowest of each byte. Both ends work on whole words or planes, so the bytes need
// slack.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tilecensus {

/// So many bits fit a word that starts at their first byte.
inline constexpr std::size_t most_bits_at_once = 56;

class BitWriter {
 public:
  explicit BitWriter(std::uint8_t* bytes) : next_(bytes) {}

  /// `bits` has no ones above the lowest `count`, which is at most 64.
  void put(std::uint64_t bits, std::size_t count) {
    if (count > most_bits_at_once) [[unlikely]] {
      put_at_once(bits & 0xffU, 8);
      bits >>= 8;
      count -= 8;
    }
    put_at_once(bits, count);
  }

  // For code that writes the bytes itself: where the next bit goes, and the bits before it in its byte.
  [[nodiscard]] std::uint64_t unfinished_bits() const { return unfinished_; }
  [[nodiscard]] std::uint8_t* byte() const { return next_; }
  [[nodiscard]] std::size_t bit() const { return filled_; }
  void skip(std::size_t count) {
    next_ += (filled_ + count) / 8;
    filled_ = (filled_ + count) % 8;
    unfinished_ = *next_;
  }

  /// After the last byte that holds a bit.
  [[nodiscard]] std::uint8_t* end() const { return next_ + (filled_ + 7) / 8; }

 private:
  void put_at_once(std::uint64_t bits, std::size_t count) {
    const std::uint64_t word = unfinished_ | bits << filled_;
    std::memcpy(next_, &word, sizeof word);
    filled_ += count;
    next_ += filled_ / 8;
    unfinished_ = word >> (filled_ & ~std::size_t{7});
    filled_ %= 8;
  }

  std::uint8_t* next_;
  std::uint64_t unfinished_ = 0;  ///< the bits of the byte at next_
  std::size_t filled_ = 0;        ///< how many those are
};

class BitReader {
 public:
  explicit BitReader(const std::uint8_t* bytes) : bytes_(bytes) {}

  /// The next `count` bits, at most 64, with any others above them.
  std::uint64_t take(std::size_t count) {
    std::uint64_t bits = word_at(position_);
    if (count > most_bits_at_once) [[unlikely]] {
      bits |= word_at(position_ + 8) << 8;
    }
    position_ += count;
    return bits;
  }

  // For code that reads the bytes itself: where the next bit is.
  [[nodiscard]] const std::uint8_t* byte() const { return bytes_ + position_ / 8; }
  [[nodiscard]] std::size_t bit() const { return position_ % 8; }
  void skip(std::size_t count) { position_ += count; }

  [[nodiscard]] std::size_t bytes_read() const { return (position_ + 7) / 8; }

 private:
  [[nodiscard]] std::uint64_t word_at(std::size_t position) const {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes_ + position / 8, sizeof word);
    return word >> position % 8;
  }

  const std::uint8_t* bytes_;
  std::size_t position_ = 0;
};

}  // namespace tilecensus
