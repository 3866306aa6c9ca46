// The other ranks, as one rank sees them: it posts them records, and gathers values from them.
//
// One thread serves the network, and handles each peer's messages in order. So when a gather returns, every
// record that was posted to this rank before that gather has been received.
//
// A rank that fails just leaves, and says why. That stops the others' work and makes their next gather throw
// the same error, so no rank waits for one that will never come.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "storage/records/record_store.hpp"

namespace tilecensus {

/// A process's place among those that search together.
struct RankPlacement {
  std::size_t rank = 0;
  std::size_t ranks = 1;
  std::size_t ranks_on_host = 1;  ///< that share its memory, itself included
  std::size_t ranks_on_cpus = 1;  ///< that share its CPUs, itself included
};

using Bytes = std::vector<std::uint8_t>;

struct Delivery {
  std::size_t sender = 0;
  Bytes message;
};

/// All that the search asks of MPI. Messages from one rank to another arrive in order. One thread makes all
/// calls, and none of them waits. If a rank dies, it is for the launcher to end the others.
class Network {
 public:
  virtual ~Network() = default;

  [[nodiscard]] virtual RankPlacement placement() const = 0;
  virtual void send(std::size_t rank, std::shared_ptr<const Bytes> message) = 0;
  /// Moves the transfers on, and returns a message if one has arrived.
  virtual std::optional<Delivery> poll() = 0;
  /// The size of the sent messages that their receivers have not taken, and of any that is arriving.
  [[nodiscard]] virtual std::uint64_t bytes_in_transit() const = 0;
};

enum class MessageKind : std::uint32_t {
  record,  ///< the body is the record as it is stored
  part,    ///< the sender's part of a gather
  stop,    ///< the sender was asked to stop
  leave,   ///< the sender's last message; a body is its failure
};

class Communicator {
 public:
  using Receiver = std::function<void(const RecordInfo&, std::span<const std::uint8_t>)>;

  /// A process that works alone. It has no thread, and its gathers return at once.
  Communicator() = default;
  explicit Communicator(std::unique_ptr<Network> network);
  ~Communicator() { leave(nullptr); }

  [[nodiscard]] const RankPlacement& placement() const { return placement_; }
  [[nodiscard]] std::size_t rank() const { return placement_.rank; }
  [[nodiscard]] std::size_t size() const { return placement_.ranks; }

  /// A token that stops when any rank's own does, or when a rank fails.
  std::stop_token share_stop(std::stop_token own);
  /// Makes post() wait while this much is on its way.
  void limit_backlog(std::uint64_t bytes) { backlog_limit_ = bytes; }

  /// Sends a record to other ranks. Only within exchange(), but from any thread.
  void post(std::span<const std::size_t> ranks, const RecordInfo& record,
            std::span<const std::uint8_t> bytes);
  [[nodiscard]] std::uint64_t posted_bytes() const { return posted_bytes_; }

  // Every rank must make the following calls in the same order.

  /// By rank, the text that it gave.
  std::vector<std::string> gather_texts(std::string_view own);

  /// The values that all ranks gave, from rank 0's on.
  template <class Value>
  std::vector<Value> gather(const std::vector<Value>& own) {
    static_assert(std::is_trivially_copyable_v<Value>);
    const std::string_view bytes(reinterpret_cast<const char*>(own.data()), own.size() * sizeof(Value));
    std::vector<Value> values;
    for (const std::string& part : gather_texts(bytes)) {
      const std::size_t count = part.size() / sizeof(Value);
      values.resize(values.size() + count);
      std::copy_n(part.data(), count * sizeof(Value),
                  reinterpret_cast<char*>(std::span(values).last(count).data()));
    }
    return values;
  }

  /// Whether it holds on every rank.
  bool all(bool holds) { return gather(Bytes(holds ? 0 : 1)).empty(); }
  void meet() { all(true); }

  /// Once all ranks are here, runs `work`, while `receive` takes the records posted to this rank. Returns
  /// when all have been received, with whether `work` returned true on every rank.
  bool exchange(const Receiver& receive, const std::function<bool()>& work);

  /// The last call, which a rank may make at any point. Waits until all have left, and returns the same to
  /// each: the failure with which the lowest rank left, if any did.
  std::exception_ptr leave(const std::exception_ptr& failure);

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Peer {
    std::deque<std::string> parts;
    bool has_left = false;
    std::exception_ptr failure;
  };

  void throw_any_failure(const Lock& lock);
  void tell_all(const Lock& lock, MessageKind kind, std::span<const std::uint8_t> body = {});
  void set_receiver(const Receiver* receiver);

  void serve();
  void handle(const Delivery& delivery);

  std::unique_ptr<Network> network_;
  RankPlacement placement_;
  std::stop_source stop_;
  std::atomic<std::uint64_t> backlog_limit_ = 1;
  std::atomic<std::uint64_t> posted_bytes_ = 0;

  std::mutex receiver_mutex_;
  const Receiver* receiver_ = nullptr;

  std::mutex mutex_;  ///< guards all below
  std::condition_variable news_;
  std::condition_variable outbox_filled_;
  std::vector<Peer> peers_ = std::vector<Peer>(1);                            ///< by rank, this one included
  std::vector<std::pair<std::size_t, std::shared_ptr<const Bytes>>> outbox_;  ///< a rank and its message
  std::stop_token own_stop_;
  std::uint64_t queued_bytes_ = 0;  ///< posted, and not yet counted in transit
  std::uint64_t transit_bytes_ = 0;
  bool stop_is_told_ = false;
  bool threw_for_peer_ = false;

  std::thread server_;
};

}  // namespace tilecensus
