#include "enumerator/text/decoding.hpp"

#include <iconv.h>
#include <magic.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <type_traits>

#include "enumerator/text/words.hpp"
#include "tilecensus/text.hpp"

namespace tilecensus::reading {
namespace {

constexpr std::string_view unknown_character = "\ufffd";

/// The name for iconv. Windows-1252 takes in ASCII and Latin-1.
std::string encoding_of(std::string_view bytes) {
  // libmagic calls a text binary if it has a control character, such as the end mark of DOS, or only one
  // byte.
  std::string sample = fmt::format("{} ", bytes);
  std::ranges::replace_if(
      sample, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  const std::size_t size = sample.size();  // Left to itself, it looks at the first 64 KiB.
  const std::unique_ptr<magic_set, void (*)(magic_t)> magic(
      magic_open(MAGIC_MIME_ENCODING | MAGIC_NO_CHECK_SOFT |
                 (MAGIC_NO_CHECK_BUILTIN & ~MAGIC_NO_CHECK_ENCODING)),
      magic_close);
  const bool is_ready = magic && magic_load(magic.get(), "/dev/null") == 0 &&  // The test needs no database.
                        magic_setparam(magic.get(), MAGIC_PARAM_ENCODING_MAX, &size) == 0;
  const char* const name = is_ready ? magic_buffer(magic.get(), sample.data(), size) : nullptr;
  if (name == nullptr) {
    throw std::runtime_error("libmagic could not tell the encoding of the text");
  }
  return is_one_of(name, {"utf-8", "utf-16le", "utf-16be"}) ? name : "windows-1252";
}

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
  iconv_t opened = iconv_open("utf-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw InputError(
        fmt::format("this system cannot read the encoding {}: save the text as UTF-8", encoding));
  }
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  std::array<char, 65536> piece;
  char* input = const_cast<char*>(bytes.data());  // iconv only reads it.
  for (std::size_t input_left = bytes.size(); input_left > 0;) {
    char* output = piece.data();
    std::size_t output_left = piece.size();
    iconv(converter.get(), &input, &input_left, &output, &output_left);
    const bool is_at_bad_byte = input_left > 0 && errno != E2BIG;
    text.append(piece.data(), output);
    if (is_at_bad_byte) {
      text += unknown_character;
      ++input;
      --input_left;
    }
  }
  return text;
}

/// What stands for a character that is not printable ASCII.
std::string_view cleaned_character(std::string_view character) {
  if (contains("\x1a\ufeff\u00ad\u200b\u200e\u200f\u2060", character)) {
    return "";  // The end mark of DOS, and what has no width.
  }
  if (contains("\r\n\u0085\u2028\u2029", character)) {
    return "\n";
  }
  if (character < "\t") {
    throw InputError("this is binary data, not text: save it as plain text or CSV");
  }
  // Control characters must not reach a terminal.
  const std::string_view shown = character < "\u00a0" ? unknown_character : character;
  return contains("\f\v", character) ? " " : shown;
}

}  // namespace

std::string cleaned(std::string_view text) {
  std::string clean;
  clean.reserve(text.size());
  for (char previous = ' '; !text.empty();) {
    const char lead = text.front();
    const bool is_printable = (lead >= ' ' && lead <= '~') || lead == '\t';
    const std::size_t size = is_printable ? 1 : first_character(text).size;
    if (is_printable) {
      clean += lead;
    } else if (lead != '\0' && (lead != '\n' || previous != '\r')) {  // Zero bytes are padding.
      clean += cleaned_character(text.substr(0, size));
    }
    previous = lead == '\0' ? previous : lead;
    text.remove_prefix(size);
  }
  return clean;
}

std::string decoded(std::string_view bytes) {
  if (bytes.size() > max_text_bytes) {
    throw InputError(fmt::format("the text is too long: the limit is {} MiB", max_text_bytes >> 20U));
  }
  std::string text = cleaned(to_utf8(bytes, encoding_of(bytes)));
  if (static_cast<std::size_t>(std::ranges::count(text, '\n')) > max_text_lines) {
    throw InputError(fmt::format("the text is too long: the limit is {} lines", max_text_lines));
  }
  return text;
}

}  // namespace tilecensus::reading
