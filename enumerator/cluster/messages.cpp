#include "enumerator/cluster/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <new>
#include <string>
#include <utility>

#include "storage/records/fields.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// The kind, the record's description, the body's checksum and the seal.
constexpr std::size_t message_header_bytes = 4 + 32 + 8 + 8;

template <class Type>
struct ErrorOf {
  static bool describes(const std::exception& error) { return dynamic_cast<const Type*>(&error) != nullptr; }
  static std::exception_ptr make(const std::string& text) { return std::make_exception_ptr(Type(text)); }
};

struct ErrorType {
  bool (*describes)(const std::exception&);
  std::exception_ptr (*make)(const std::string&);
};

template <class... Types>
constexpr std::array<ErrorType, sizeof...(Types)> list_of_errors() {
  return {ErrorType{ErrorOf<Types>::describes, ErrorOf<Types>::make}...};
}

/// Each comes before its base. The last stands for all else.
constexpr auto error_types = list_of_errors<InputError, DamageError, OutOfSpaceError, StorageError,
                                            OutOfMemoryError, CheckError, StoppedError, Error>();

}  // namespace

std::shared_ptr<const Bytes> encode_message(const Message& message) {
  FieldWriter header(message_header_bytes);
  header.u32(static_cast<std::uint32_t>(message.kind));
  header.record_info(message.record);
  header.u64(checksum_of(message.body));
  const Bytes sealed = std::move(header).seal();
  auto bytes = std::make_shared<Bytes>(sealed.size() + message.body.size());
  std::ranges::copy(message.body, std::ranges::copy(sealed, bytes->begin()).out);
  return bytes;
}

Message decode_message(const Delivery& delivery) {
  const std::span bytes(delivery.message);
  try {
    require_format(bytes.size() >= message_header_bytes, "it is cut short");
    FieldReader header(bytes.first(message_header_bytes));
    const Message message{.kind = static_cast<MessageKind>(header.u32()),
                          .record = header.record_info(),
                          .body = bytes.subspan(message_header_bytes)};
    require_format(header.u64() == checksum_of(message.body), "a checksum is wrong");
    return message;
  } catch (const FormatFault& fault) {
    throw StorageError(fmt::format("a message from rank {} was damaged on its way ({}): test the network",
                                   delivery.sender, fault.what()));
  }
}

Bytes encode_failure(const std::exception_ptr& failure, std::size_t rank) {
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
  Bytes body(text.begin(), text.end());
  body.push_back(type);
  return body;
}

std::exception_ptr decode_failure(std::span<const std::uint8_t> body) {
  return error_types.at(body.back()).make(std::string(body.begin(), body.end() - 1));
}

}  // namespace tilecensus
