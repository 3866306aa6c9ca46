#include "enumerator/cluster/cluster_start.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "enumerator/checkpoint/balls.hpp"
#include "enumerator/cluster/partition.hpp"
#include "enumerator/cluster/rank_folders.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// By folder, the stores that a rank has open: its own, and any of ranks that are no more.
using Stores = std::map<std::size_t, RecordStore*>;

/// About so much lies on a rank's disk twice before the originals are erased.
constexpr std::uint64_t round_bytes_per_rank = std::uint64_t{1} << 28;

/// A record in one store.
struct Copy {
  RecordInfo record;
  std::size_t rank = 0;
  std::size_t folder = 0;  ///< the rank that the store's folder is named after
};

/// Where a record is, and where it should be.
struct RecordPlaces {
  std::vector<Copy> copies;
  std::set<std::size_t> wanted_by;

  [[nodiscard]] std::vector<std::size_t> lacking() const {
    std::set<std::size_t> ranks = wanted_by;
    for (const Copy& copy : copies) {
      if (copy.folder == copy.rank) {
        ranks.erase(copy.rank);
      }
    }
    return {ranks.begin(), ranks.end()};
  }
};

/// What a crash leaves is this: for each output of the next depth, some store holds the output, or each of
/// its inputs is in some store. A redistribution keeps that true, since it erases a record only after its
/// copies are durable. It does not ask how the records came to lie where they do, so it serves alike for
/// those that were on their way when a rank died, for another number of ranks, and after one that was cut
/// short.
class Redistribution {
 public:
  Redistribution(Communicator& communicator, const SearchState& state, const Stores& stores)
      : communicator_(communicator),
        state_(state),
        stores_(stores),
        layout_(state.puzzle, state.layout),
        schedule_(layout_),
        partition_(layout_, schedule_, communicator.size()) {
    take_stock();
    if (!state.complete) {
      want_outputs_and_kept_balls();
      want_inputs();
    }
  }

  /// Leaves the stores of former ranks empty. False if a stop was requested.
  bool run(const std::stop_token& stop) {
    Round in_place;
    std::vector<Round> rounds(1);
    std::uint64_t bytes = 0;
    for (const auto& [id, record] : records_) {
      const std::size_t receivers = record.lacking().size();
      (receivers == 0 ? in_place : rounds.back()).push_back(&record);
      bytes += record.copies.front().record.stored_bytes * receivers;
      if (bytes >= round_bytes_per_rank * communicator_.size()) {
        rounds.emplace_back();
        bytes = 0;
      }
    }
    // Erasing comes first, since a full disk may be why the run stopped.
    erase_unwanted(in_place);
    return std::ranges::all_of(rounds, [&](const Round& round) { return carry_out(round, stop); });
  }

 private:
  using Round = std::vector<const RecordPlaces*>;

  void take_stock() {
    std::vector<Copy> own;
    for (const auto& [folder, store] : stores_) {
      for (const RecordInfo& record : store->list()) {
        own.push_back({record, communicator_.rank(), folder});
      }
    }
    for (const Copy& copy : communicator_.gather(own)) {
      records_[copy.record.id].copies.push_back(copy);
    }
  }

  /// Antipodes are read from their owners. Until a depth begins, the search may yet decide to keep its
  /// inputs.
  void want_outputs_and_kept_balls() {
    const bool depth_has_begun =
        std::ranges::any_of(records_, [&](const auto& entry) { return entry.first.set == next_depth_; });
    for (auto& [id, record] : records_) {
      const bool is_kept = state_.kept_from && *state_.kept_from <= id.set && id.set < next_depth_;
      if (id.set == next_depth_ || is_kept || (id.set + 1 == next_depth_ && !depth_has_begun)) {
        record.wanted_by.insert(partition_.owner(SliceId{id.index}));
      }
      if (id.set == next_depth_) {
        const std::vector<std::size_t> readers = partition_.other_readers(SliceId{id.index});
        record.wanted_by.insert(readers.begin(), readers.end());
      }
    }
  }

  void want_inputs() {
    for (const SliceCount& input : state_.slice_counts.entries) {
      if (schedule_.is_output(input.slice, next_depth_ - 1)) {
        for (const SliceId reader : schedule_.inputs(input.slice)) {
          if (!records_.contains(record_id(next_depth_, reader))) {
            want_from_latest_ball(input, partition_.owner(reader));
          }
        }
      }
    }
  }

  void want_from_latest_ball(SliceCount input, std::size_t rank) {
    const auto found = records_.find(record_id(next_depth_ - 1, input.slice));
    const auto is_counted = [&](const Copy& copy) { return copy.record.count == input.states; };
    if (found == records_.end() || !std::ranges::all_of(found->second.copies, is_counted)) {
      throw DamageError(
          fmt::format("no rank has slice {} of depth {} as it was counted, so a rank's folder is stale: "
                      "restore all of them from one copy, or start again in an empty folder",
                      index_of(input.slice), next_depth_ - 1));
    }
    found->second.wanted_by.insert(rank);
  }

  bool carry_out(const Round& round, const std::stop_token& stop) {
    RecordStore& own = *stores_.at(communicator_.rank());
    const auto keep = [&](const RecordInfo& record, std::span<const std::uint8_t> bytes) {
      const std::uint64_t expiry = std::uint64_t{record.id.index} * index_of(Expiry::last) / layout_.slices();
      own.put(record, bytes, static_cast<Expiry>(expiry));
    };
    const bool all_sent = communicator_.exchange(keep, [&] {
      for (const RecordPlaces* record : round) {
        if (stop.stop_requested()) {
          return false;
        }
        send_where_lacking(*record, keep);
      }
      return true;
    });
    own.commit();
    communicator_.meet();
    if (all_sent) {
      erase_unwanted(round);
    }
    return all_sent;
  }

  void send_where_lacking(const RecordPlaces& record, const Communicator::Receiver& keep) {
    const Copy& source = record.copies.front();
    std::vector<std::size_t> ranks = record.lacking();
    if (source.rank != communicator_.rank()) {
      return;
    }
    std::vector<std::uint8_t> bytes(source.record.stored_bytes);
    stores_.at(source.folder)->read(source.record.id, bytes);
    if (std::erase(ranks, communicator_.rank()) > 0) {
      keep(source.record, bytes);
    }
    communicator_.post(ranks, source.record, bytes);
  }

  void erase_unwanted(const Round& round) {
    for (const RecordPlaces* record : round) {
      for (const Copy& copy : record->copies) {
        if (copy.rank == communicator_.rank() &&
            (copy.folder != copy.rank || !record->wanted_by.contains(copy.rank))) {
          stores_.at(copy.folder)->erase(copy.record.id);
        }
      }
    }
    std::ranges::for_each(stores_, &RecordStore::commit, &Stores::value_type::second);
  }

  Communicator& communicator_;
  const SearchState& state_;
  const std::size_t next_depth_ = state_.next_depth();
  const Stores& stores_;
  Layout layout_;
  Schedule schedule_;
  Partition partition_;
  std::map<RecordId, RecordPlaces> records_;
};

/// How far the state in one rank's folder has come.
struct Standing {
  std::size_t folder = 0;  ///< the rank that it is named after
  std::size_t finder = 0;  ///< the rank that has opened it
  bool complete = false;
  std::size_t depths = 0;
  std::size_t revision = 0;

  /// Among equals the lowest folder counts, since it is never left out when there are fewer ranks.
  [[nodiscard]] bool is_behind(const Standing& other) const {
    return std::tie(complete, depths, revision, other.folder) <
           std::tie(other.complete, other.depths, other.revision, folder);
  }
};

std::string folder_name(const DiskStoreOptions& disk, std::size_t rank) {
  return rank_folder(disk.folders.front(), rank).string();
}

/// By folder, the stores beyond the ranks' own that this rank takes on. Each goes to one that can see it.
std::map<std::size_t, std::unique_ptr<RecordStore>> open_former_ranks(Communicator& communicator,
                                                                      const SearchState& state,
                                                                      const DiskStoreOptions& disk) {
  std::vector<Standing> seen;
  if (!disk.folders.empty()) {
    for (const std::size_t folder : visible_ranks(disk.folders.front(), *disk.file_system)) {
      seen.push_back({.folder = folder, .finder = communicator.rank()});
    }
  }
  std::map<std::size_t, std::vector<std::size_t>> finders;
  for (const Standing& found : communicator.gather(seen)) {
    finders[found.folder].push_back(found.finder);
  }
  std::map<std::size_t, std::unique_ptr<RecordStore>> stores;
  for (const auto& [folder, ranks] : finders) {
    if (folder >= communicator.size() && ranks[folder % ranks.size()] == communicator.rank()) {
      DiskStoreOptions former = disk;
      former.folders = rank_folders(disk.folders, folder);
      former.accept = [&, name = folder_name(disk, folder)](const std::string& text) {
        require_same_search(state_from_text(text), state, name);
      };
      stores[folder] = open_disk_store(former);
    }
  }
  return stores;
}

void adopt_most_advanced(Communicator& communicator, SearchState& state, const Stores& stores,
                         const DiskStoreOptions& disk) {
  std::vector<Standing> own;
  std::map<std::size_t, LayoutSpec> layouts;
  for (const auto& [folder, store] : stores) {
    if (const std::string text = store->state(); !text.empty()) {
      const SearchState found = state_from_text(text);
      own.push_back({folder, communicator.rank(), found.complete, found.next_depth(), found.revision});
      layouts.emplace(folder, found.layout);
    }
  }
  const std::vector<Standing> standings = communicator.gather(own);
  if (standings.empty()) {
    return;
  }
  const Standing best = *std::ranges::max_element(standings, &Standing::is_behind);
  const std::string text = best.finder == communicator.rank() ? stores.at(best.folder)->state() : "";
  state = state_from_text(communicator.gather_texts(text).at(best.finder));
  if (best.finder != communicator.rank()) {
    state.unfinished = {.wall_seconds = state.unfinished.wall_seconds};  // The rest is the finder's work.
  }
  const std::size_t needed_folders = state.complete || state.next_depth() == 0 ? 0 : state.ranks;
  for (std::size_t folder = 0; folder < needed_folders; ++folder) {
    if (std::ranges::find(standings, folder, &Standing::folder) == standings.end()) {
      throw InputError(
          fmt::format("the run is shared among {} ranks, but the part in {} is not where {} can read it: "
                      "start the same ranks on the same hosts, or copy that folder",
                      state.ranks, folder_name(disk, folder),
                      folder < communicator.size() ? fmt::format("rank {}", folder) : "any rank"));
    }
  }
  for (const auto& [folder, layout] : layouts) {
    if (layout != state.layout) {
      throw InputError(fmt::format("{} and {} belong to different runs, with different layouts",
                                   folder_name(disk, folder), folder_name(disk, best.folder)));
    }
  }
  communicator.meet();
}

}  // namespace

bool start_together(Communicator& communicator, SearchState& state, RecordStore* store,
                    const DiskStoreOptions& disk, const std::stop_token& stop) {
  const auto former_stores = open_former_ranks(communicator, state, disk);
  Stores stores{{communicator.rank(), store}};
  for (const auto& [folder, former] : former_stores) {
    stores[folder] = former.get();
  }
  if (!communicator.all(std::ranges::count(stores, nullptr, &Stores::value_type::second) == 0)) {
    return false;
  }
  adopt_most_advanced(communicator, state, stores, disk);

  const auto save_everywhere = [&](std::size_t ranks) {
    state.ranks = ranks;
    if (std::string text = to_text(state); !disk.folders.empty() && text != store->state()) {
      store->set_state(std::move(text));
      store->commit();
    }
    communicator.meet();
  };
  // The state may name a folder only once that holds the state, and must name it while it holds records.
  save_everywhere(state.ranks);
  save_everywhere(std::max(state.ranks, communicator.size()));
  if (!Redistribution(communicator, state, stores).run(stop)) {
    return false;
  }
  communicator.meet();
  save_everywhere(communicator.size());
  return true;
}

}  // namespace tilecensus
