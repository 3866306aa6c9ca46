#include "storage/records/record_table.hpp"

#include <algorithm>
#include <utility>

namespace tilecensus {

std::vector<RecordInfo> RecordTable::list(std::optional<std::uint32_t> set) const {
  std::vector<RecordInfo> infos;
  for (auto [next, end] = entries_of_set(by_id_, set); next != end; ++next) {
    infos.push_back(next->second.info);
  }
  return infos;
}

std::vector<RecordInfo> RecordTable::of_file(FileNumber file) const {
  std::vector<RecordInfo> infos;
  for (const auto& [id, record] : by_id_) {
    if (record.file == file) {
      infos.push_back(record.info);
    }
  }
  return infos;
}

void RecordTable::add(const StoredRecord& record) {
  by_id_.emplace(record.info.id, record);
  changed_.push_back(record.info.id);
}

void RecordTable::erase(RecordId id) {
  by_id_.erase(id);
  changed_.push_back(id);
}

const std::vector<StoredRecord>& RecordTable::updated_row() {
  std::sort(changed_.begin(), changed_.end());
  changed_.erase(std::unique(changed_.begin(), changed_.end()), changed_.end());
  std::vector<StoredRecord> row;
  row.reserve(by_id_.size());
  auto old = row_.begin();
  for (const RecordId id : changed_) {
    for (; old != row_.end() && old->info.id <= id; ++old) {
      if (old->info.id != id) {
        row.push_back(*old);
      }
    }
    if (const auto found = by_id_.find(id); found != by_id_.end()) {
      row.push_back(found->second);
    }
  }
  row.insert(row.end(), old, row_.end());
  row_ = std::move(row);
  changed_.clear();
  return row_;
}

}  // namespace tilecensus
