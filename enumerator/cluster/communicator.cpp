#include "enumerator/cluster/communicator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <new>
#include <utility>

#include "storage/records/fields.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

struct Message {
  MessageKind kind;
  RecordInfo record;
  std::span<const std::uint8_t> body;
};

std::shared_ptr<const Bytes> encode_message(const Message& message) {
  constexpr std::size_t ample_header_bytes = 64;
  FieldWriter fields(ample_header_bytes + message.body.size());
  fields.write(message.kind, message.record);
  fields.bytes(message.body);
  return std::make_shared<Bytes>(std::move(fields).seal());
}

/// The body points into the delivery.
Message decode_message(const Delivery& delivery) {
  try {
    FieldReader fields(delivery.message);
    return {.kind = fields.read<MessageKind>(), .record = fields.read<RecordInfo>(), .body = fields.bytes()};
  } catch (const FormatFault& fault) {
    throw StorageError(fmt::format("a message from rank {} was damaged on its way ({}): test the network",
                                   delivery.sender, fault.what()));
  }
}

/// A failure travels as its text and the index of its type. No bytes stand for no failure.
template <class... Types>
struct FailureCodec {
  /// The text names the rank, unless it is rank 0, which does the printing.
  static Bytes encode(const std::exception_ptr& failure, std::size_t rank) {
    try {
      if (failure) {
        std::rethrow_exception(failure);
      }
      return {};
    } catch (const std::exception& error) {
      std::string text = rank == 0 ? "" : fmt::format("rank {}: ", rank);
      text += dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
      const std::array is_of_type{(dynamic_cast<const Types*>(&error) != nullptr)...};
      text +=
          static_cast<char>(std::find(is_of_type.begin(), is_of_type.end() - 1, true) - is_of_type.begin());
      return {text.begin(), text.end()};
    }
  }

  static std::exception_ptr decode(std::span<const std::uint8_t> body) {
    if (body.empty()) {
      return nullptr;
    }
    const std::string text(body.begin(), body.end() - 1);
    return std::array{std::make_exception_ptr(Types(text))...}.at(body.back());
  }
};

/// Each type comes before its base. The last stands for all else.
using Failures = FailureCodec<InputError, DamageError, OutOfSpaceError, StorageError, OutOfMemoryError,
                              CheckError, StoppedError, Error>;

}  // namespace

Communicator::Communicator(std::unique_ptr<Network> network)
    : network_(std::move(network)),
      placement_(network_->placement()),
      peers_(placement_.ranks),
      server_(&Communicator::serve, this) {}

std::stop_token Communicator::share_stop(std::stop_token own) {
  if (size() == 1) {
    return own;
  }
  if (own.stop_requested()) {
    stop_.request_stop();
  }
  const Lock lock(mutex_);
  own_stop_ = std::move(own);
  return stop_.get_token();
}

void Communicator::post(std::span<const std::size_t> ranks, const RecordInfo& record,
                        std::span<const std::uint8_t> bytes) {
  if (ranks.empty()) {
    return;
  }
  Lock lock(mutex_);
  news_.wait(lock, [&] { return queued_bytes_ + transit_bytes_ <= backlog_limit_; });
  // The space is claimed before the copy is made, so that many threads cannot all take the last of it.
  queued_bytes_ += bytes.size();
  lock.unlock();
  const auto message = encode_message({MessageKind::record, record, bytes});
  lock.lock();
  for (const std::size_t rank : ranks) {
    outbox_.emplace_back(rank, message);
    queued_bytes_ += message->size();
    posted_bytes_ += message->size();
  }
  queued_bytes_ -= bytes.size();
  outbox_filled_.notify_one();
}

bool Communicator::exchange(const Receiver& receive, const std::function<bool()>& work) {
  set_receiver(&receive);
  try {
    meet();
    const bool done = all(work());
    set_receiver(nullptr);
    return done;
  } catch (...) {
    set_receiver(nullptr);
    throw;
  }
}

std::exception_ptr Communicator::leave(const std::exception_ptr& failure) {
  if (!server_.joinable()) {
    return failure;
  }
  Lock lock(mutex_);
  // Another's failure is passed on as it came, since its own word may reach some ranks later than this one.
  const Bytes reason = Failures::encode(failure, threw_for_peer_ ? 0 : rank());
  tell_all(lock, MessageKind::leave, reason);
  peers_[rank()].has_left = true;
  lock.unlock();
  server_.join();

  peers_[rank()].failure = Failures::decode(reason);
  const auto failed = std::ranges::find_if(peers_, [](const Peer& peer) { return peer.failure != nullptr; });
  return failed == peers_.end() ? nullptr : failed->failure;
}

std::vector<std::string> Communicator::gather_texts(std::string_view own) {
  Lock lock(mutex_);
  peers_[rank()].parts.emplace_back(own);
  tell_all(lock, MessageKind::part, {reinterpret_cast<const std::uint8_t*>(own.data()), own.size()});
  std::vector<std::string> parts;
  for (Peer& peer : peers_) {
    news_.wait(lock, [&] {
      throw_any_failure(lock);
      return !peer.parts.empty() || peer.has_left;
    });
    if (peer.parts.empty()) {
      throw InputError(fmt::format("rank {} ended early: give all ranks the same command", parts.size()));
    }
    parts.push_back(std::move(peer.parts.front()));
    peer.parts.pop_front();
  }
  return parts;
}

void Communicator::throw_any_failure(const Lock& /*lock*/) {
  if (peers_[rank()].failure) {
    std::rethrow_exception(peers_[rank()].failure);
  }
  for (const Peer& peer : peers_) {
    if (peer.failure) {
      threw_for_peer_ = true;
      std::rethrow_exception(peer.failure);
    }
  }
}

void Communicator::tell_all(const Lock& /*lock*/, MessageKind kind, std::span<const std::uint8_t> body) {
  if (size() == 1 || peers_[rank()].has_left) {
    return;
  }
  const auto bytes = encode_message({kind, {}, body});
  for (std::size_t other = 0; other < size(); ++other) {
    if (other != rank()) {
      outbox_.emplace_back(other, bytes);
      queued_bytes_ += bytes->size();
    }
  }
  outbox_filled_.notify_one();
}

void Communicator::set_receiver(const Receiver* receiver) {
  const Lock lock(receiver_mutex_);
  receiver_ = receiver;
}

/// MPI's own waits spin, which would take a core from the search. This naps instead, longer and longer.
void Communicator::serve() {
  constexpr std::chrono::microseconds shortest_nap{50};
  constexpr std::chrono::microseconds longest_nap_in_transit{400};
  constexpr std::chrono::microseconds longest_nap{2000};
  std::chrono::microseconds nap = shortest_nap;
  Lock lock(mutex_);
  while (!std::ranges::all_of(peers_, &Peer::has_left) || queued_bytes_ + transit_bytes_ > 0) {
    if (own_stop_.stop_requested() && !std::exchange(stop_is_told_, true)) {
      stop_.request_stop();
      tell_all(lock, MessageKind::stop);
    }
    auto outgoing = std::exchange(outbox_, {});
    lock.unlock();
    std::uint64_t sent_bytes = 0;
    for (auto& [rank, message] : outgoing) {
      sent_bytes += message->size();
      network_->send(rank, std::move(message));
    }
    const std::optional<Delivery> delivery = network_->poll();
    if (delivery) {
      handle(*delivery);
    }
    lock.lock();
    queued_bytes_ -= sent_bytes;
    const std::uint64_t in_transit_before = std::exchange(transit_bytes_, network_->bytes_in_transit());
    if (delivery || sent_bytes > 0 || transit_bytes_ != in_transit_before) {
      news_.notify_all();
      nap = shortest_nap;
    } else {
      outbox_filled_.wait_for(lock, nap, [&] { return !outbox_.empty(); });
      nap = std::min(2 * nap, transit_bytes_ > 0 ? longest_nap_in_transit : longest_nap);
    }
  }
}

void Communicator::handle(const Delivery& delivery) {
  try {
    const Message message = decode_message(delivery);
    if (message.kind == MessageKind::record) {
      const Lock lock(receiver_mutex_);
      // Without a receiver this rank has failed, and a resume will bring the record again.
      if (receiver_ != nullptr) {
        (*receiver_)(message.record, message.body);
      }
      return;
    }
    const Lock lock(mutex_);
    Peer& sender = peers_.at(delivery.sender);
    if (message.kind == MessageKind::part) {
      sender.parts.emplace_back(message.body.begin(), message.body.end());
    } else if (message.kind == MessageKind::leave) {
      sender.has_left = true;
      sender.failure = Failures::decode(message.body);
    }
    if (message.kind == MessageKind::stop || sender.failure) {
      stop_.request_stop();
    }
  } catch (...) {
    set_receiver(nullptr);
    const Lock lock(mutex_);
    if (!peers_[rank()].failure) {
      peers_[rank()].failure = std::current_exception();
    }
    stop_.request_stop();
  }
}

}  // namespace tilecensus
