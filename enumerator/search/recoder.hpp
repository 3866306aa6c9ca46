// The last resort when a store is nearly full: code what it holds again, more tightly.
//
// Space comes back only in whole files, so the records of a file are all replaced together, and those that
// cannot shrink are copied. Each replacement is one instant of the store, so a crash loses nothing.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <set>
#include <span>
#include <stop_token>
#include <utility>
#include <vector>

#include "enumerator/search/workshop.hpp"

namespace tilecensus {

class Recoder {
 public:
  struct Order {
    Coding coding = Coding::small;
    std::uint64_t least_voted_bytes = 0;  ///< a slice that packs to less is coded `small`, not `voted`
    std::function<Expiry(SliceId)> expiry_of;
    std::stop_token stop;
  };

  Recoder(Workshop& workshop, Order order) : workshop_(workshop), order_(std::move(order)) {}

  /// Recodes until the live records take no more than this, or nothing is left that would shrink. It
  /// overwrites the workshop's cache, and nobody else may read or erase records meanwhile.
  void shrink_to(std::uint64_t live_bytes);

  /// Whether the last call tried every record, and still fell short.
  [[nodiscard]] bool is_exhausted() const { return exhausted_; }

 private:
  void shrink_set(std::span<const RecordInfo> records, std::uint64_t live_bytes);
  [[nodiscard]] bool is_enough(std::uint64_t live_bytes) const;
  std::vector<RecordInfo> take_file_of(RecordId id, std::uint64_t room_bytes);
  void rewrite_file(std::span<const RecordInfo> records, std::span<std::uint8_t> room);
  bool recode(const RecordInfo& record, std::span<std::uint8_t> room);
  std::span<const std::uint8_t> read(const RecordInfo& record, std::span<std::uint8_t> room);

  Workshop& workshop_;
  Order order_;
  bool exhausted_ = false;

  std::mutex mutex_;
  std::set<RecordId> taken_;
};

}  // namespace tilecensus
