// The last resort when a store is nearly full: code what it holds again, more tightly.
//
// Space comes back only in whole files, so the records of a file are all replaced together, and those that
// cannot shrink are copied. Each replacement is one instant of the store, so a crash loses nothing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <mutex>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "enumerator/search/search_context.hpp"

namespace tilecensus {

class Recoder {
 public:
  /// It codes with the smallest of the plan's codings.
  Recoder(const SearchContext& context, const MixPlan& plan, std::function<Expiry(SliceId)> expiry_of)
      : context_(context), plan_(plan), expiry_of_(std::move(expiry_of)) {}

  /// Recodes until the live records take no more than this, and returns false if nothing is left that would
  /// shrink. It overwrites the workers' cache, and nobody else may read or erase records meanwhile.
  bool shrink_to(std::uint64_t live_bytes) {
    const auto is_enough = [&] {
      return context_.store.usage().live_bytes <= live_bytes || context_.setup.options.stop.stop_requested();
    };
    WorkerPool& workers = context_.workers;
    std::vector<std::pair<std::pair<std::uint32_t, Expiry>, RecordId>> by_lifetime;
    std::uint64_t buffer_bytes = plane_bytes;
    for (const RecordInfo& record : context_.store.list()) {
      if (record.stored_bytes > 0 && space_for(record) <= workers.cache().size()) {
        by_lifetime.push_back({{record.id.set, expiry_of_(slice_of(record))}, record.id});
        buffer_bytes = std::max(buffer_bytes, space_for(record));
      }
    }
    // What will stay the longest goes first: the latest ball, and in each ball the slices that are read last.
    std::ranges::stable_sort(by_lifetime, std::greater(), [](const auto& entry) { return entry.first; });
    const std::size_t threads = std::min(workers.budget().threads, workers.cache().size() / buffer_bytes);
    workers.run_tasks(by_lifetime.size(), threads, buffer_bytes,
                      [&](std::size_t index, std::span<std::uint8_t> buffer) {
                        if (!is_enough()) {
                          rewrite_file(take_file_of(by_lifetime[index].second, buffer_bytes), buffer);
                        }
                      });
    return is_enough();
  }

 private:
  /// Stored or decoded, in whole planes.
  static std::uint64_t space_for(const RecordInfo& record) {
    return (std::max(record.stored_bytes, record.decoded_bytes) + plane_bytes - 1) / plane_bytes *
           plane_bytes;
  }

  /// The records that share a file with this one, except those that were taken before. One that has just
  /// come from another rank may be too large.
  std::vector<RecordInfo> take_file_of(RecordId id, std::uint64_t buffer_bytes) {
    const std::scoped_lock lock(mutex_);
    if (taken_.contains(id)) {
      return {};
    }
    std::vector<RecordInfo> records = context_.store.records_in_file_of(id);
    std::erase_if(records, [&](const RecordInfo& record) {
      return space_for(record) > buffer_bytes || !taken_.insert(record.id).second;
    });
    return records;
  }

  /// If no record shrinks, the file stays.
  void rewrite_file(std::span<const RecordInfo> records, std::span<std::uint8_t> buffer) {
    SliceWorker& worker = context_.workers.worker();
    std::vector<RecordInfo> unchanged;
    for (const RecordInfo& record : records) {
      const Coding coding = plan_.worthwhile(plan_.codings.back(), record.decoded_bytes);
      if (const auto recoded = worker.recode(record, buffer.first(record.decoded_bytes), coding)) {
        worker.store(*recoded, expiry_of_(slice_of(record)));
      } else {
        unchanged.push_back(record);
      }
    }
    if (unchanged.size() == records.size()) {
      return;
    }
    for (const RecordInfo& record : unchanged) {
      const std::span<std::uint8_t> bytes = buffer.first(record.stored_bytes);
      context_.store.read(record.id, bytes);
      context_.store.put(record, bytes, expiry_of_(slice_of(record)));
    }
  }

  const SearchContext& context_;
  const MixPlan& plan_;
  std::function<Expiry(SliceId)> expiry_of_;
  std::mutex mutex_;
  std::set<RecordId> taken_;
};

}  // namespace tilecensus
