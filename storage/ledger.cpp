#include "storage/ledger.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "storage/frontier_file.hpp"

namespace tilecensus {
namespace {

// Erased records take up room in two ways. In live files they wait for their neighbours, which fine ranges of
// expiry and short files keep to about a hundredth of a set. In dead files they wait for a commit. Writers
// stall when the two together exceed a few steps.
constexpr std::uint64_t most_expiry_ranges = 64;
constexpr std::uint64_t least_files_per_set = 32;
constexpr std::uint64_t steps_per_set = 40;
constexpr std::uint64_t steps_of_slack = 3;
constexpr std::uint64_t least_step_in_checkpoints = 4;

std::uint64_t bytes_on_disk(const RecordInfo& info) {
  return info.stored_bytes == 0 ? 0 : record_header_bytes + info.stored_bytes;
}

}  // namespace

Ledger::Ledger(const Checkpoint& checkpoint, std::uint64_t least_commit_bytes)
    : head_(checkpoint), least_commit_bytes_(std::max<std::uint64_t>(least_commit_bytes, 1)) {
  head_.files.clear();
  head_.records.clear();
  for (const FrontierFile& file : checkpoint.files) {
    files_[file.number] = {.file = file, .takes = std::nullopt, .committed_length = file.length};
    bytes_ += file.length;
  }
  for (const StoredRecord& record : checkpoint.records) {
    add(record);
  }
  has_changes_ = false;
}

void Ledger::set_state(std::string state) {
  head_.state = std::move(state);
  has_changes_ = true;
}

std::vector<RecordInfo> Ledger::list() const {
  std::vector<RecordInfo> infos;
  infos.reserve(records_.size());
  for (const auto& [id, record] : records_) {
    infos.push_back(record.info);
  }
  return infos;
}

Ledger::Claim Ledger::claim(const RecordInfo& info, Expiry expiry, bool needs_new_file) {
  const Cohort cohort = cohort_of(info.id, expiry);
  const std::uint64_t full_length = std::max(least_commit_bytes_, live_bytes_ / least_files_per_set);
  auto found = std::find_if(files_.begin(), files_.end(), [&](const auto& entry) {
    const LiveFile& candidate = entry.second;
    return candidate.takes == cohort && !candidate.claimed && candidate.file.length < full_length;
  });
  const bool exists = found != files_.end() && !needs_new_file;
  if (!exists) {
    const FileNumber number = head_.next_file;
    head_.next_file = FileNumber{static_cast<std::uint64_t>(number) + 1};
    found = files_.emplace(number, LiveFile{.file = {.number = number}, .takes = cohort}).first;
  }
  found->second.claimed = true;
  bytes_ += bytes_on_disk(info);
  head_.peak_bytes = std::max(head_.peak_bytes, bytes_);
  return {.file = found->second.file, .bytes = bytes_on_disk(info), .exists = exists};
}

void Ledger::fill(const Claim& claim, const StoredRecord& record) {
  LiveFile& live = files_.at(claim.file.number);
  live.file = claim.file;
  live.file.length += claim.bytes;
  live.claimed = false;
  written_bytes_ += claim.bytes;
  add(record);
}

void Ledger::abandon(const Claim& claim) {
  bytes_ -= claim.bytes;
  if (!claim.exists) {
    files_.erase(claim.file.number);
    return;
  }
  LiveFile& live = files_.at(claim.file.number);
  live.file = claim.file;
  live.claimed = false;
  live.takes.reset();
  retire_if_dead(claim.file.number);
}

void Ledger::add_empty(const RecordInfo& info) {
  add({.info = info});
}

void Ledger::erase(RecordId id) {
  const StoredRecord erased = records_.at(id);
  records_.erase(id);
  live_bytes_ -= bytes_on_disk(erased.info);
  has_changes_ = true;
  if (erased.file != FileNumber::none) {
    --files_.at(erased.file).records;
    retire_if_dead(erased.file);
  }
}

bool Ledger::commit_is_due() const {
  // Below the peak there is room to commit less often, and files that die young are then never synced.
  const std::uint64_t headroom = head_.peak_live_bytes - live_bytes_;
  return std::max(written_bytes_, held_bytes_) >= std::max(commit_step(), headroom / 2) ||
         (held_bytes_ > 0 && is_overfull());
}

Ledger::Commit Ledger::begin_commit() {
  ++head_.sequence;
  Commit commit{.checkpoint = head_,
                .grown_files = {},
                .folder_has_new_file = std::vector<bool>(head_.folders.size()),
                .released_files = std::exchange(held_, {})};
  for (auto& [number, live] : files_) {
    if (live.records == 0) {
      continue;
    }
    commit.checkpoint.files.push_back(live.file);
    if (live.committed_length == 0) {
      commit.folder_has_new_file[live.file.folder] = true;
    }
    if (live.committed_length < live.file.length) {
      commit.grown_files.push_back(live.file);
      live.committed_length = live.file.length;
    }
  }
  commit.checkpoint.records.reserve(records_.size());
  for (const auto& [id, record] : records_) {
    commit.checkpoint.records.push_back(record);
  }
  written_bytes_ = 0;
  held_bytes_ = 0;
  has_changes_ = false;
  return commit;
}

void Ledger::end_commit(const Commit& commit, std::uint64_t checkpoint_bytes) {
  loose_.insert(loose_.end(), commit.released_files.begin(), commit.released_files.end());
  checkpoint_bytes_ = checkpoint_bytes;
}

bool Ledger::is_overfull() const {
  const std::uint64_t step = commit_step();
  return dead_bytes_ >= step && bytes_ > head_.peak_live_bytes &&
         (bytes_ - head_.peak_live_bytes) / steps_of_slack >= step;
}

std::optional<FrontierFile> Ledger::next_loose_file() const {
  return loose_.empty() ? std::nullopt : std::optional(loose_.front());
}

void Ledger::forget_next_loose_file() {
  bytes_ -= loose_.front().length;
  dead_bytes_ -= loose_.front().length;
  loose_.pop_front();
}

std::vector<FrontierFile> Ledger::unneeded_files() const {
  std::vector<FrontierFile> unneeded(loose_.begin(), loose_.end());
  for (const auto& [number, live] : files_) {
    if (live.committed_length == 0) {
      unneeded.push_back(live.file);
    }
  }
  return unneeded;
}

Ledger::Cohort Ledger::cohort_of(RecordId id, Expiry expiry) const {
  constexpr std::uint64_t expiries = static_cast<std::uint64_t>(Expiry::last) + 1;
  const std::uint64_t ranges =
      std::bit_floor(std::clamp<std::uint64_t>(2 * live_bytes_ / least_commit_bytes_, 1, most_expiry_ranges));
  return {.set = id.set, .ranges = ranges, .range = static_cast<std::uint64_t>(expiry) * ranges / expiries};
}

std::uint64_t Ledger::commit_step() const {
  return std::max({least_commit_bytes_, head_.peak_live_bytes / steps_per_set,
                   least_step_in_checkpoints * checkpoint_bytes_});
}

void Ledger::add(const StoredRecord& record) {
  records_.emplace(record.info.id, record);
  if (record.file != FileNumber::none) {
    ++files_.at(record.file).records;
  }
  live_bytes_ += bytes_on_disk(record.info);
  head_.peak_live_bytes = std::max(head_.peak_live_bytes, live_bytes_);
  has_changes_ = true;
}

void Ledger::retire_if_dead(FileNumber number) {
  const LiveFile& live = files_.at(number);
  if (live.records > 0 || live.claimed) {
    return;
  }
  dead_bytes_ += live.file.length;
  if (live.committed_length == 0) {
    loose_.push_back(live.file);
  } else {
    held_.push_back(live.file);
    held_bytes_ += live.file.length;
    has_changes_ = true;
  }
  files_.erase(number);
}

}  // namespace tilecensus
