#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "storage/system/file_system.hpp"

namespace tilecensus {

/// Names a record: one member of a numbered set.
struct RecordId {
  std::uint32_t set = 0;
  std::uint32_t index = 0;

  auto operator<=>(const RecordId&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// What the store tells of a record without reading it. Only the owner gives meaning to the last two.
/// It is stored as it lies in memory, so its fields and their order must stay.
struct RecordInfo {
  RecordId id;
  std::uint64_t stored_bytes = 0;
  std::uint64_t count = 0;
  std::uint64_t decoded_bytes = 0;

  bool operator==(const RecordInfo&) const = default;
};

/// Whether two records may differ only in how their content is stored.
inline bool may_replace(const RecordInfo& one, const RecordInfo& other) {
  return one.stored_bytes > 0 && other.stored_bytes > 0 && one.count == other.count &&
         one.decoded_bytes == other.decoded_bytes;
}

/// When a record is expected to be erased, on a scale from the first of its set to the last. Like records
/// share files.
enum class Expiry : std::uint16_t { first = 0, last = 0xffff };

/// Where a store keeps its records.
enum class Medium : std::uint8_t { memory, disk };

struct StoreUsage {
  std::uint64_t bytes = 0;       ///< held now, including erased records whose space is not yet free
  std::uint64_t peak_bytes = 0;  ///< the most ever held, in this process or an earlier one
  std::uint64_t live_bytes = 0;  ///< of the records that are not erased
  /// The most that the checkpoint, its next draft and the labels take. Of the others, only the peak has this.
  std::uint64_t checkpoint_bytes = 0;
};

constexpr std::size_t most_folders = 16;

/// What a store on disk must keep to.
struct DiskLimits {
  std::uint64_t bytes = unlimited_bytes;  ///< for all its files, and `other_bytes`
  std::uint64_t other_bytes = 0;
  std::array<std::uint64_t, most_folders> reserves = {};  ///< by folder, the bytes to leave free
};

/// Records, and one opaque text that says what they mean. Every method may be called from any thread.
///
/// The invariant: after a crash, a durable store reopens as it was at one instant of its life, no older
/// than its last commit. An owner whose every instant is consistent (put the output, then erase the
/// input) needs no more than that. The store commits by itself, beside the callers.
class RecordStore {
 public:
  virtual ~RecordStore() = default;

  /// Empty in a new store. It is for whoever reopens the store, so only a durable one keeps it.
  [[nodiscard]] virtual std::string state() const { return {}; }
  virtual void set_state(std::string&& /*state*/) {}

  /// The records of one set, or else of all, in order of id.
  [[nodiscard]] virtual std::vector<RecordInfo> list(std::optional<std::uint32_t> set) const = 0;
  [[nodiscard]] std::vector<RecordInfo> list() const { return list(std::nullopt); }

  /// The records that must all go before this one's space is free, with itself. It must have bytes.
  [[nodiscard]] virtual std::vector<RecordInfo> records_in_file_of(RecordId id) const = 0;

  /// Adds a record; `bytes` has info.stored_bytes bytes, perhaps none. It may wait for the disk. The id is
  /// new, or that of a record which it may_replace and nobody is reading. It does so in one instant.
  virtual void put(const RecordInfo& info, std::span<const std::uint8_t> bytes, Expiry expiry) = 0;
  /// Fills `bytes`, which has the record's stored size. Throws DamageError unless it is what was put.
  virtual void read(RecordId id, std::span<std::uint8_t> bytes) = 0;
  /// A hint that the record will soon be read.
  virtual void prefetch(RecordId /*id*/) {}
  virtual void erase(RecordId id) = 0;

  /// Returns once all that was done before the call is durable.
  virtual void make_durable() {}
  /// The same, and it gives back the space of erased records, which later ones could have reused.
  virtual void commit() {}

  [[nodiscard]] virtual StoreUsage usage() const = 0;
  /// Where its files are, if it has any.
  [[nodiscard]] virtual std::vector<std::filesystem::path> folders() const { return {}; }
  /// Only while no other thread is in a call.
  virtual void set_limits(const DiskLimits& /*limits*/) {}
};

/// A store that keeps nothing past its own life. put() throws OutOfMemoryError rather than hold more than
/// `limit_bytes` of records.
std::unique_ptr<RecordStore> make_memory_store(std::uint64_t limit_bytes);

// For the stores themselves, which keep their records in a map, each with its `info`.

template <class Record>
std::vector<RecordInfo> list_records(const std::map<RecordId, Record>& records,
                                     std::optional<std::uint32_t> set) {
  std::vector<RecordInfo> infos;
  const auto end = records.upper_bound({set.value_or(UINT32_MAX), UINT32_MAX});
  for (auto next = records.lower_bound({set.value_or(0), 0}); next != end; ++next) {
    infos.push_back(next->second.info);
  }
  return infos;
}

/// Throws unless put() may take these arguments. Returns whether it replaces a record.
template <class Record>
bool check_put(const std::map<RecordId, Record>& records, const RecordInfo& info, std::size_t bytes) {
  const auto old = records.find(info.id);
  if (bytes != info.stored_bytes || (old != records.end() && !may_replace(info, old->second.info))) {
    throw std::invalid_argument(
        "a record needs its stated size, and a new id unless its content is the same");
  }
  return old != records.end();
}

}  // namespace tilecensus
