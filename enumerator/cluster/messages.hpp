// What ranks say to each other: a sealed header, which holds the body's checksum, and then the body.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>

#include "enumerator/cluster/network.hpp"
#include "storage/records/record_store.hpp"

namespace tilecensus {

enum class MessageKind : std::uint32_t {
  record,  ///< the body is the record as it is stored
  part,    ///< the sender's part of a gather
  stop,    ///< the sender was asked to stop
  leave,   ///< the sender's last message; a body is its failure
};

struct Message {
  MessageKind kind = MessageKind::part;
  RecordInfo record{};
  std::span<const std::uint8_t> body{};
};

std::shared_ptr<const Bytes> encode_message(const Message& message);

/// The body points into the delivery. Throws StorageError if a checksum is wrong.
Message decode_message(const Delivery& delivery);

/// An error's type and text. The text names the rank, unless it is rank 0, which does the printing.
Bytes encode_failure(const std::exception_ptr& failure, std::size_t rank);
std::exception_ptr decode_failure(std::span<const std::uint8_t> body);

}  // namespace tilecensus
