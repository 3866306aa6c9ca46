#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "storage/records/checkpoint.hpp"

namespace tilecensus {

/// Where the ids of one set, or else of all, begin and end in a map.
template <class Value>
auto entries_of_set(const std::map<RecordId, Value>& by_id, std::optional<std::uint32_t> set) {
  return std::pair(by_id.lower_bound({set.value_or(0), 0}),
                   by_id.upper_bound({set.value_or(UINT32_MAX), UINT32_MAX}));
}

/// Records by id. Every commit wants them all in a row, and few change between two commits, so the row is
/// patched: walking the tree would miss the cache at each record.
class RecordTable {
 public:
  [[nodiscard]] std::size_t size() const { return by_id_.size(); }
  [[nodiscard]] bool contains(RecordId id) const { return by_id_.contains(id); }
  [[nodiscard]] const StoredRecord& at(RecordId id) const { return by_id_.at(id); }
  [[nodiscard]] std::vector<RecordInfo> list(std::optional<std::uint32_t> set) const;
  [[nodiscard]] std::vector<RecordInfo> of_file(FileNumber file) const;

  void add(const StoredRecord& record);
  void erase(RecordId id);
  /// All records, in order of id.
  [[nodiscard]] const std::vector<StoredRecord>& updated_row();

 private:
  std::map<RecordId, StoredRecord> by_id_;
  std::vector<StoredRecord> row_;
  std::vector<RecordId> changed_;  ///< since the row was updated
};

}  // namespace tilecensus
