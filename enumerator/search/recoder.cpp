#include "enumerator/search/recoder.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "enumerator/checkpoint/balls.hpp"

namespace tilecensus {
namespace {

constexpr std::uint64_t buffer_alignment = 64;

/// Enough for any one of the records, stored or decoded.
std::uint64_t buffer_size_for(std::span<const RecordInfo> records) {
  std::uint64_t bytes = 1;
  for (const RecordInfo& record : records) {
    bytes = std::max({bytes, record.stored_bytes, record.decoded_bytes});
  }
  return (bytes + buffer_alignment - 1) / buffer_alignment * buffer_alignment;
}

}  // namespace

/// What will stay the longest goes first: the latest ball, and in each ball the slices that are read last.
void Recoder::shrink_to(std::uint64_t live_bytes) {
  std::map<std::uint32_t, std::multimap<Expiry, RecordInfo, std::greater<>>, std::greater<>> sets;
  for (const RecordInfo& record : store_.list()) {
    if (record.stored_bytes > 0) {
      sets[record.id.set].emplace(expiry_of_(slice_of(record)), record);
    }
  }
  for (const auto& [set, by_expiry] : sets) {
    std::vector<RecordInfo> records;
    std::ranges::transform(by_expiry, std::back_inserter(records),
                           [](const auto& entry) { return entry.second; });
    shrink_set(records, live_bytes);
  }
  exhausted_ = !is_enough(live_bytes);
}

void Recoder::shrink_set(std::span<const RecordInfo> records, std::uint64_t live_bytes) {
  const std::uint64_t buffer_bytes = buffer_size_for(records);
  const std::size_t threads = std::min(workers_.budget().threads, workers_.cache().size() / buffer_bytes);
  workers_.run_tasks(records.size(), threads, buffer_bytes,
                     [&](std::size_t index, std::span<std::uint8_t> buffer) {
                       if (!is_enough(live_bytes)) {
                         rewrite_file(take_file_of(records[index].id, buffer_bytes), buffer);
                       }
                     });
}

bool Recoder::is_enough(std::uint64_t live_bytes) const {
  return store_.usage().live_bytes <= live_bytes || stop_.stop_requested();
}

/// The records that share a file with this one, except those that were taken before. One that has just
/// come from another rank may be too large.
std::vector<RecordInfo> Recoder::take_file_of(RecordId id, std::uint64_t buffer_bytes) {
  const std::scoped_lock lock(mutex_);
  if (taken_.contains(id)) {
    return {};
  }
  std::vector<RecordInfo> records = store_.records_in_file_of(id);
  std::erase_if(records, [&](const RecordInfo& record) {
    return buffer_size_for({&record, 1}) > buffer_bytes || !taken_.insert(record.id).second;
  });
  return records;
}

/// If no record shrinks, the file stays.
void Recoder::rewrite_file(std::span<const RecordInfo> records, std::span<std::uint8_t> buffer) {
  std::vector<RecordInfo> unchanged;
  for (const RecordInfo& record : records) {
    if (!recode(record, buffer)) {
      unchanged.push_back(record);
    }
  }
  if (unchanged.size() == records.size()) {
    return;
  }
  for (const RecordInfo& record : unchanged) {
    const std::span<std::uint8_t> bytes = buffer.first(record.stored_bytes);
    store_.read(record.id, bytes);
    store_.put(record, bytes, expiry_of_(slice_of(record)));
  }
}

/// Replaces the record if that makes it smaller.
bool Recoder::recode(const RecordInfo& record, std::span<std::uint8_t> buffer) {
  SliceWorker& worker = workers_.worker();
  const Coding coding = plan_.worthwhile(plan_.codings.back(), record.decoded_bytes);
  const std::optional<RecordInfo> recoded = worker.recode(record, buffer.first(record.decoded_bytes), coding);
  if (recoded) {
    worker.store(*recoded, expiry_of_(slice_of(record)));
  }
  return recoded.has_value();
}

}  // namespace tilecensus
