#include "storage/records/ledger.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "storage/records/frontier_file.hpp"

namespace tilecensus {
namespace {

// Erased records in live files wait for their neighbours, which fine ranges of expiry keep to about a
// hundredth of a set.
constexpr std::uint64_t most_expiry_ranges = 64;

std::uint64_t bytes_on_disk(const RecordInfo& info) {
  return info.stored_bytes == 0 ? 0 : record_header_bytes + info.stored_bytes;
}

std::uint64_t in_whole_pages(std::uint64_t bytes) {
  constexpr std::uint64_t page_bytes = 4096;
  return (bytes + page_bytes - 1) / page_bytes * page_bytes;
}

}  // namespace

Ledger::Ledger(const Checkpoint& checkpoint, std::uint64_t least_commit_bytes)
    : head_(checkpoint), least_commit_bytes_(std::max<std::uint64_t>(least_commit_bytes, 1)) {
  head_.files.clear();
  for (const FrontierFile& file : checkpoint.files) {
    files_[file.number] = {
        .file = file, .takes = std::nullopt, .committed_length = file.length, .size = file.length};
    bytes_ += file.length;
  }
  for (const StoredRecord& record : checkpoint.records) {
    add(record);
  }
  changed_ids_.clear();
  has_changes_ = false;
}

void Ledger::set_state(std::string state) {
  head_.state = std::move(state);
  has_changes_ = true;
}

StoreUsage Ledger::usage() const {
  const std::uint64_t draft = next_checkpoint_bytes();
  const std::uint64_t labels = head_.folders.size() * ample_checkpoint_bytes({}, 0);
  return {bytes_, head_.peak_bytes, live_bytes_, std::max(checkpoint_bytes_, draft) + draft + labels};
}

Ledger::Claim Ledger::claim(const RecordInfo& info, Expiry expiry, bool needs_new_file) {
  const ExpiryGroup group = group_of(info.id, expiry);
  Claim claim;
  if (const auto taker = takers_.find(group); taker != takers_.end() && !needs_new_file) {
    claim.file = file(taker->second);
    claim.exists = true;
    takers_.erase(taker);
  } else {
    claim.file.number = head_.next_file;
    head_.next_file = FileNumber{static_cast<std::uint64_t>(claim.file.number) + 1};
    if (!needs_new_file && !spares_.empty()) {
      claim.spare = spares_.back();  // The newest is the likeliest to be in the page cache.
      claim.file.folder = claim.spare->folder;
      spare_bytes_ -= claim.spare->length;
      spares_.pop_back();
    }
    files_[claim.file.number] = {
        .file = claim.file, .takes = group, .size = claim.spare ? claim.spare->length : 0};
  }
  claim.bytes = bytes_on_disk(info);
  LiveFile& live = files_.at(claim.file.number);
  live.claimed = true;
  const std::uint64_t size = std::max(live.size, live.file.length + claim.bytes);
  claim.new_space_bytes = in_whole_pages(size) - in_whole_pages(live.size);
  bytes_ += size - std::exchange(live.size, size);
  head_.peak_bytes = std::max(head_.peak_bytes, bytes_ + usage().checkpoint_bytes);
  if (!claim.exists || bytes_ - cleanup_bytes_ > pacing().shed_above) {
    shed_excess();
  }
  return claim;
}

void Ledger::fill(const Claim& claim, const StoredRecord& record) {
  if (records_.contains(record.info.id)) {
    erase(record.info.id);
  }
  LiveFile& live = files_.at(claim.file.number);
  live.file = claim.file;
  live.file.length += claim.bytes;
  written_bytes_ += claim.bytes;
  all_written_bytes_ += claim.bytes;
  live.filled_at = all_written_bytes_;
  add(record);
  release(live);
}

void Ledger::abandon(const Claim& claim) {
  LiveFile& live = files_.at(claim.file.number);
  bytes_ -= live.size - live.file.length;
  if (claim.exists) {
    live.file = claim.file;
    live.size = live.file.length;
    live.takes.reset();
    release(live);
    return;
  }
  files_.erase(claim.file.number);
  if (claim.spare) {
    bytes_ += claim.spare->length;
    add_spare(*claim.spare);
  }
}

void Ledger::add(const StoredRecord& record) {
  records_.emplace(record.info.id, record);
  changed_ids_.push_back(record.info.id);
  if (record.file != FileNumber::none) {
    ++files_.at(record.file).records;
  }
  live_bytes_ += bytes_on_disk(record.info);
  head_.peak_live_bytes = std::max(head_.peak_live_bytes, live_bytes_);
  has_changes_ = true;
}

void Ledger::erase(RecordId id) {
  const StoredRecord erased = records_.at(id);
  records_.erase(id);
  changed_ids_.push_back(id);
  live_bytes_ -= bytes_on_disk(erased.info);
  has_changes_ = true;
  if (erased.file != FileNumber::none) {
    if (LiveFile& live = files_.at(erased.file); --live.records == 0 && !live.claimed) {
      withdraw(live);
      retire(live);
    }
  }
}

void Ledger::seal(FileNumber number) {
  LiveFile& live = files_.at(number);
  withdraw(live);
  live.takes.reset();
}

bool Ledger::commit_is_due() const {
  // Below the peak there is space to commit less often, and files that die young are then never synced.
  const std::uint64_t headroom = head_.peak_live_bytes - live_bytes_;
  return std::max(written_bytes_, held_bytes_) >= std::max(pacing().step, headroom / 2) ||
         (held_bytes_ > 0 && is_overfull());
}

Ledger::Commit Ledger::begin_commit() {
  ++head_.sequence;
  update_head_records();
  Commit commit{.checkpoint = head_, .released_files = std::exchange(held_, {})};
  for (auto& [number, live] : files_) {
    if (live.records == 0) {
      continue;
    }
    commit.checkpoint.files.push_back(live.file);
    if (live.committed_length == 0) {
      commit.folders_with_new_files.insert(live.file.folder);
    }
    if (live.committed_length < live.file.length) {
      commit.grown_files.push_back(live.file);
      live.committed_length = live.file.length;
    }
  }
  written_bytes_ = 0;
  held_bytes_ = 0;
  has_changes_ = false;
  return commit;
}

void Ledger::end_commit(const Commit& commit, std::uint64_t checkpoint_bytes) {
  checkpoint_bytes_ = checkpoint_bytes;
  for (const FrontierFile& file : commit.released_files) {
    dead_bytes_ -= file.length;
    add_spare(file);
  }
  shed_excess();
}

bool Ledger::can_reclaim() const {
  return dead_bytes_ + spare_bytes_ + cleanup_bytes_ > 0 ||
         std::ranges::any_of(files_, [](const auto& entry) { return entry.second.has_free_tail(); });
}

bool Ledger::is_overfull() const {
  const CommitPacing sizes = pacing();
  const bool cleanups_lag = cleanup_bytes_ > 0 && bytes_ > sizes.shed_above + sizes.step / 4;
  return cleanups_lag ||
         (spares_.empty() && dead_bytes_ + cleanup_bytes_ >= sizes.step && bytes_ > sizes.wait_above);
}

void Ledger::shed_all() {
  while (!spares_.empty()) {
    shed_oldest_spare();
  }
  for (auto& [number, live] : files_) {
    if (live.has_free_tail()) {
      shed_tail(live);
    }
  }
}

std::optional<Ledger::Cleanup> Ledger::next_cleanup() const {
  return cleanups_.empty() ? std::nullopt : std::optional(cleanups_.front());
}

void Ledger::finish_next_cleanup() {
  const Cleanup cleanup = cleanups_.front();
  cleanups_.pop_front();
  bytes_ -= cleanup.freed_bytes;
  cleanup_bytes_ -= cleanup.freed_bytes;
  if (cleanup.file.length > 0) {
    LiveFile& live = files_.at(cleanup.file.number);
    live.size = live.file.length;
    release(live);
  }
}

std::vector<FrontierFile> Ledger::unneeded_files() const {
  std::vector<FrontierFile> unneeded(spares_.begin(), spares_.end());
  for (const Cleanup& cleanup : cleanups_) {
    if (cleanup.file.length == 0) {
      unneeded.push_back(cleanup.file);
    }
  }
  for (const auto& [number, live] : files_) {
    if (live.committed_length == 0) {
      unneeded.push_back(live.file);
    }
  }
  return unneeded;
}

Ledger::ExpiryGroup Ledger::group_of(RecordId id, Expiry expiry) const {
  constexpr std::uint64_t expiries = static_cast<std::uint64_t>(Expiry::last) + 1;
  const std::uint64_t ranges =
      std::bit_floor(std::clamp<std::uint64_t>(2 * live_bytes_ / least_commit_bytes_, 1, most_expiry_ranges));
  return {.set = id.set, .ranges = ranges, .range = static_cast<std::uint64_t>(expiry) * ranges / expiries};
}

CommitPacing Ledger::pacing() const {
  return pacing_for(head_.peak_live_bytes, checkpoint_bytes_, least_commit_bytes_);
}

/// Few records change between two commits, so the list is patched: walking the map would miss the cache at
/// each record.
void Ledger::update_head_records() {
  std::ranges::sort(changed_ids_);
  changed_ids_.erase(std::unique(changed_ids_.begin(), changed_ids_.end()), changed_ids_.end());
  const std::vector<StoredRecord> before = std::exchange(head_.records, {});
  head_.records.reserve(records_.size());
  auto old = before.begin();
  for (const RecordId id : changed_ids_) {
    for (; old != before.end() && old->info.id <= id; ++old) {
      if (old->info.id != id) {
        head_.records.push_back(*old);
      }
    }
    if (const auto found = records_.find(id); found != records_.end()) {
      head_.records.push_back(found->second);
    }
  }
  head_.records.insert(head_.records.end(), old, before.end());
  changed_ids_.clear();
}

/// Ends a claim. A file takes records until it has no tail, within reason, so that few need cutting.
void Ledger::release(LiveFile& live) {
  live.claimed = false;
  const std::uint64_t file_bytes = pacing().file_bytes;
  if (live.records == 0) {
    retire(live);
  } else if (live.takes && live.file.length < std::clamp(live.size, file_bytes, 2 * file_bytes)) {
    takers_.emplace(*live.takes, live.file.number);
  }
}

void Ledger::withdraw(const LiveFile& live) {
  std::erase_if(takers_, [&](const auto& taker) { return taker.second == live.file.number; });
}

void Ledger::retire(const LiveFile& live) {
  const FrontierFile dead{live.file.number, live.file.folder, live.size};
  const bool may_be_named = live.committed_length > 0;
  files_.erase(dead.number);
  if (may_be_named) {
    held_.push_back(dead);
    held_bytes_ += dead.length;
    dead_bytes_ += dead.length;
    has_changes_ = true;
  } else {
    add_spare(dead);
    shed_excess();
  }
}

void Ledger::add_spare(const FrontierFile& file) {
  if (file.length == 0) {
    add_cleanup({file, 0});
    return;
  }
  spares_.push_back(file);
  spare_bytes_ += file.length;
}

void Ledger::add_cleanup(const Cleanup& cleanup) {
  cleanups_.push_back(cleanup);
  cleanup_bytes_ += cleanup.freed_bytes;
}

/// Gives up what is least likely to be overwritten soon: idle tails, then spares, then any tails.
void Ledger::shed_excess() {
  const CommitPacing sizes = pacing();
  const auto exceeds = [&](std::uint64_t bound) { return bytes_ - cleanup_bytes_ > bound; };
  const auto shed_tails = [&](std::uint64_t bound, std::uint64_t least_idle_bytes) {
    for (auto next = files_.begin(); next != files_.end() && exceeds(bound); ++next) {
      if (LiveFile& live = next->second;
          live.has_free_tail() && all_written_bytes_ - live.filled_at >= least_idle_bytes) {
        shed_tail(live);
      }
    }
  };
  shed_tails(head_.peak_live_bytes, 2 * sizes.step);
  while (!spares_.empty() && (exceeds(sizes.shed_above) || spare_bytes_ > live_bytes_)) {
    shed_oldest_spare();
  }
  shed_tails(sizes.shed_above, 0);
}

void Ledger::shed_oldest_spare() {
  const FrontierFile spare = spares_.front();
  spares_.pop_front();
  spare_bytes_ -= spare.length;
  add_cleanup({{spare.number, spare.folder, 0}, spare.length});
}

void Ledger::shed_tail(LiveFile& live) {
  withdraw(live);
  live.claimed = true;
  add_cleanup({live.file, live.size - live.file.length});
}

}  // namespace tilecensus
