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

#include "enumerator/forecast/coding_mix.hpp"
#include "enumerator/search/worker_pool.hpp"

namespace tilecensus {

class Recoder {
 public:
  /// It codes with the smallest of the plan's codings.
  Recoder(RecordStore& store, WorkerPool& workers, const MixPlan& plan,
          std::function<Expiry(SliceId)> expiry_of, std::stop_token stop)
      : store_(store),
        workers_(workers),
        plan_(plan),
        expiry_of_(std::move(expiry_of)),
        stop_(std::move(stop)) {}

  /// Recodes until the live records take no more than this, or nothing is left that would shrink. It
  /// overwrites the workers' cache, and nobody else may read or erase records meanwhile.
  void shrink_to(std::uint64_t live_bytes);

  /// Whether the last call tried every record, and still fell short.
  [[nodiscard]] bool is_exhausted() const { return exhausted_; }

 private:
  void shrink_set(std::span<const RecordInfo> records, std::uint64_t live_bytes);
  [[nodiscard]] bool is_enough(std::uint64_t live_bytes) const;
  std::vector<RecordInfo> take_file_of(RecordId id, std::uint64_t buffer_bytes);
  void rewrite_file(std::span<const RecordInfo> records, std::span<std::uint8_t> buffer);
  bool recode(const RecordInfo& record, std::span<std::uint8_t> buffer);

  RecordStore& store_;
  WorkerPool& workers_;
  const MixPlan& plan_;
  std::function<Expiry(SliceId)> expiry_of_;
  std::stop_token stop_;
  bool exhausted_ = false;

  std::mutex mutex_;
  std::set<RecordId> taken_;
};

}  // namespace tilecensus
