#include "enumerator/search/messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <new>
#include <string>
#include <utility>

#include "storage/fields.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// The subject, the record's description, the body's checksum and the seal.
constexpr std::size_t letter_header_bytes = 4 + 32 + 8 + 8;

struct ErrorType {
  bool (*describes)(const std::exception&);
  std::exception_ptr (*make)(const std::string&);
};

template <class Type>
constexpr ErrorType error_type{
    [](const std::exception& error) { return dynamic_cast<const Type*>(&error) != nullptr; },
    [](const std::string& text) { return std::make_exception_ptr(Type(text)); }};

/// Each comes before its base. The last stands for all else.
constexpr std::array error_types{
    error_type<InputError>,   error_type<DamageError>,      error_type<OutOfSpaceError>,
    error_type<StorageError>, error_type<OutOfMemoryError>, error_type<CheckError>,
    error_type<Error>};

}  // namespace

std::shared_ptr<const Message> seal_letter(const Letter& letter) {
  FieldWriter header(letter_header_bytes);
  header.u32(static_cast<std::uint32_t>(letter.subject));
  header.record_info(letter.record);
  header.u64(checksum_of(letter.body));
  const Message sealed = std::move(header).seal();
  auto message = std::make_shared<Message>(sealed.size() + letter.body.size());
  std::ranges::copy(letter.body, std::ranges::copy(sealed, message->begin()).out);
  return message;
}

Letter open_letter(const Delivery& delivery) {
  const std::span bytes(delivery.message);
  try {
    require_format(bytes.size() >= letter_header_bytes, "it is cut short");
    FieldReader header(bytes.first(letter_header_bytes));
    const Letter letter{.subject = static_cast<Subject>(header.u32()),
                        .record = header.record_info(),
                        .body = bytes.subspan(letter_header_bytes)};
    require_format(header.u64() == checksum_of(letter.body), "a checksum is wrong");
    return letter;
  } catch (const FormatFault& fault) {
    throw StorageError(fmt::format("a message from rank {} was damaged on its way ({}): test the network",
                                   delivery.sender, fault.what()));
  }
}

Message encode_failure(const std::exception_ptr& failure, std::size_t rank) {
  std::uint8_t type = 0;
  std::string text = rank == 0 ? "" : fmt::format("rank {}: ", rank);
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    while (type + 1U < error_types.size() && !error_types.at(type).describes(error)) {
      ++type;
    }
    text += dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
  }
  Message body(text.begin(), text.end());
  body.push_back(type);
  return body;
}

std::exception_ptr decode_failure(std::span<const std::uint8_t> body) {
  return error_types.at(body.back()).make(std::string(body.begin(), body.end() - 1));
}

}  // namespace tilecensus
