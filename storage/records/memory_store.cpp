#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "storage/records/record_store.hpp"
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

  [[nodiscard]] std::vector<RecordInfo> list(std::optional<std::uint32_t> set) const override {
    const std::scoped_lock lock(mutex_);
    return list_records(records_, set);
  }

  [[nodiscard]] std::vector<RecordInfo> records_in_file_of(RecordId id) const override {
    const std::scoped_lock lock(mutex_);
    return {records_.at(id).info};
  }

  void put(const RecordInfo& info, std::span<const std::uint8_t> bytes, Expiry /*expiry*/) override {
    Record record{info, std::make_shared<const std::vector<std::uint8_t>>(bytes.begin(), bytes.end())};
    const std::scoped_lock lock(mutex_);
    check_put(records_, info, bytes.size());
    if (bytes.size() > limit_bytes_ - usage_.bytes) {
      throw OutOfMemoryError(fmt::format(
          "the search outgrew the {} bytes of memory left for its sets; allow more, or give it a work folder",
          limit_bytes_));
    }
    usage_.bytes += bytes.size();
    usage_.peak_bytes = std::max(usage_.peak_bytes, usage_.bytes);
    std::swap(records_[info.id], record);
    count_as_freed(record.info);
  }

  void read(RecordId id, std::span<std::uint8_t> bytes) override {
    std::unique_lock lock(mutex_);
    const Record record = records_.at(id);
    lock.unlock();
    if (bytes.size() != record.info.stored_bytes) {
      throw std::invalid_argument("a record is read into a buffer of its stored size");
    }
    // GCC 12 compiles std::ranges::copy to a loop over single bytes.
    std::copy(record.bytes->begin(), record.bytes->end(), bytes.begin());
  }

  void erase(RecordId id) override {
    constexpr std::uint64_t returns_per_limit = 8;
    Record record;  // It outlives the lock.
    std::unique_lock lock(mutex_);
    record = std::move(records_.at(id));
    records_.erase(id);
    count_as_freed(record.info);
    if (freed_bytes_ > limit_bytes_ / returns_per_limit) {
      freed_bytes_ = 0;
      lock.unlock();
      record.bytes.reset();
      return_freed_memory();
    }
  }

  [[nodiscard]] StoreUsage usage() const override {
    const std::scoped_lock lock(mutex_);
    return {usage_.bytes, usage_.peak_bytes, usage_.bytes};
  }

 private:
  struct Record {
    RecordInfo info;
    std::shared_ptr<const std::vector<std::uint8_t>> bytes;
  };

  void count_as_freed(const RecordInfo& info) {
    usage_.bytes -= info.stored_bytes;
    freed_bytes_ += info.stored_bytes;
  }

  std::uint64_t limit_bytes_;
  mutable std::mutex mutex_;
  std::map<RecordId, Record> records_;
  StoreUsage usage_;
  std::uint64_t freed_bytes_ = 0;  ///< since memory was last returned to the system
};

}  // namespace

std::unique_ptr<RecordStore> make_memory_store(std::uint64_t limit_bytes) {
  return std::make_unique<MemoryStore>(limit_bytes);
}

}  // namespace tilecensus
