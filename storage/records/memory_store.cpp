#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "storage/records/record_table.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// glibc keeps what is freed for the thread that allocated it, so with many threads the process would grow
/// far past what the store holds.
void return_freed_memory() {
#if defined(__GLIBC__)
  ::malloc_trim(0);
#endif
}

/// Bytes are copied and freed outside the lock.
class MemoryStore final : public RecordStore {
 public:
  explicit MemoryStore(std::uint64_t limit_bytes) : limit_bytes_(limit_bytes) {}

  [[nodiscard]] std::string state() const override {
    const std::scoped_lock lock(mutex_);
    return state_;
  }

  void set_state(std::string state) override {
    const std::scoped_lock lock(mutex_);
    state_ = std::move(state);
  }

  [[nodiscard]] std::vector<RecordInfo> list(std::optional<std::uint32_t> set) const override {
    const std::scoped_lock lock(mutex_);
    std::vector<RecordInfo> infos;
    for (auto [next, end] = entries_of_set(records_, set); next != end; ++next) {
      infos.push_back(next->second->info);
    }
    return infos;
  }

  [[nodiscard]] std::vector<RecordInfo> records_in_file_of(RecordId id) const override {
    const std::scoped_lock lock(mutex_);
    return {records_.at(id)->info};
  }

  void put(const RecordInfo& info, std::span<const std::uint8_t> bytes, Expiry /*expiry*/) override {
    auto record = std::make_shared<const Record>(Record{info, {bytes.begin(), bytes.end()}});
    const std::scoped_lock lock(mutex_);
    const auto old = records_.find(info.id);
    const bool replaces = old != records_.end();
    if (bytes.size() != info.stored_bytes || (replaces && !may_replace(info, old->second->info))) {
      throw std::invalid_argument(
          "a record needs its stated size, and a new id unless its content is the same");
    }
    if (bytes.size() > limit_bytes_ - usage_.bytes) {
      throw OutOfMemoryError(fmt::format(
          "the search outgrew the {} bytes of memory left for its sets; allow more, or give it a work folder",
          limit_bytes_));
    }
    const std::uint64_t replaced_bytes = replaces ? old->second->bytes.size() : 0;
    records_[info.id].swap(record);
    usage_.bytes += bytes.size();
    usage_.peak_bytes = std::max(usage_.peak_bytes, usage_.bytes);
    usage_.bytes -= replaced_bytes;
    freed_bytes_ += replaced_bytes;
  }

  void read(RecordId id, std::span<std::uint8_t> bytes) override {
    std::unique_lock lock(mutex_);
    const auto record = records_.at(id);
    lock.unlock();
    if (bytes.size() != record->bytes.size()) {
      throw std::invalid_argument("a record is read into a buffer of its stored size");
    }
    std::copy(record->bytes.begin(), record->bytes.end(), bytes.begin());
  }

  void prefetch(RecordId /*id*/) override {}

  void erase(RecordId id) override {
    constexpr std::uint64_t returns_per_limit = 8;
    std::unique_lock lock(mutex_);
    auto record = std::move(records_.at(id));
    records_.erase(id);
    usage_.bytes -= record->bytes.size();
    freed_bytes_ += record->bytes.size();
    const bool return_is_due = freed_bytes_ > limit_bytes_ / returns_per_limit;
    if (return_is_due) {
      freed_bytes_ = 0;
    }
    lock.unlock();
    record.reset();
    if (return_is_due) {
      return_freed_memory();
    }
  }

  void make_durable() override {}
  void commit() override {}

  [[nodiscard]] StoreUsage usage() const override {
    const std::scoped_lock lock(mutex_);
    return {usage_.bytes, usage_.peak_bytes, usage_.bytes};
  }

 private:
  struct Record {
    RecordInfo info;
    std::vector<std::uint8_t> bytes;
  };

  std::uint64_t limit_bytes_;
  mutable std::mutex mutex_;
  std::string state_;
  std::map<RecordId, std::shared_ptr<const Record>> records_;
  StoreUsage usage_;
  std::uint64_t freed_bytes_ = 0;  ///< since memory was last returned to the system
};

}  // namespace

std::unique_ptr<RecordStore> make_memory_store(std::uint64_t limit_bytes) {
  return std::make_unique<MemoryStore>(limit_bytes);
}

}  // namespace tilecensus
