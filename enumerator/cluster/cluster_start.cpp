#include "enumerator/cluster/cluster_start.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "enumerator/cluster/rank_folders.hpp"
#include "enumerator/cluster/redistribute.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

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

struct FoundState {
  SearchState state;  ///< without the slices' counts, which may be millions
  const RecordStore* store;
};

class ClusterStart {
 public:
  ClusterStart(Communicator& communicator, SearchState& state, const DiskStoreOptions& disk)
      : communicator_(communicator), state_(state), disk_(disk) {}

  bool run(RecordStore* store, const std::stop_token& stop) {
    stores_.push_back(store);
    read_state_of(store, communicator_.rank());
    open_former_ranks();
    if (!communicator_.all(std::ranges::count(stores_, nullptr) == 0)) {
      return false;
    }
    adopt_most_advanced();
    // The state may name a folder only once that holds the state, and must name it while it holds records.
    save_everywhere(state_.ranks);
    save_everywhere(std::max(state_.ranks, communicator_.size()));
    if (!redistribute(communicator_, state_, stores_, stop)) {
      return false;
    }
    communicator_.meet();
    save_everywhere(communicator_.size());
    return true;
  }

 private:
  [[nodiscard]] std::string folder_name(std::size_t rank) const {
    return rank_folder(disk_.folders.front(), rank).string();
  }

  void read_state_of(const RecordStore* store, std::size_t folder) {
    if (store != nullptr && !store->state().empty()) {
      SearchState state = state_from_text(store->state());
      state.slice_counts = {};
      found_.emplace(folder, FoundState{std::move(state), store});
    }
  }

  /// Each folder beyond the ranks' own goes to one of the ranks that can see it.
  void open_former_ranks() {
    const auto seen = communicator_.gather(disk_.folders.empty()
                                               ? std::vector<std::size_t>()
                                               : visible_ranks(disk_.folders.front(), *disk_.file_system));
    std::map<std::size_t, std::vector<std::size_t>> finders;
    for (std::size_t rank = 0; rank < seen.size(); ++rank) {
      for (const std::size_t folder : seen[rank]) {
        finders[folder].push_back(rank);
      }
    }
    for (const auto& [folder, ranks] : finders) {
      if (folder >= communicator_.size() && ranks[folder % ranks.size()] == communicator_.rank()) {
        DiskStoreOptions former = disk_;
        former.folders = rank_folders(disk_.folders, folder);
        former.accept = [&, name = folder_name(folder)](const std::string& text) {
          require_same_search(state_from_text(text), state_, name);
        };
        former_.push_back(open_disk_store(former));
        stores_.push_back(former_.back().get());
        read_state_of(stores_.back(), folder);
      }
    }
  }

  void adopt_most_advanced() {
    std::vector<Standing> own;
    for (const auto& [folder, found] : found_) {
      const SearchState& state = found.state;
      own.push_back({folder, communicator_.rank(), state.complete, state.next_depth(), state.revision});
    }
    std::vector<Standing> standings;
    for (const std::vector<Standing>& part : communicator_.gather(own)) {
      standings.insert(standings.end(), part.begin(), part.end());
    }
    if (standings.empty()) {
      return;
    }
    const Standing best = *std::ranges::max_element(standings, &Standing::is_behind);
    const std::string text = best.finder == communicator_.rank() ? found_.at(best.folder).store->state() : "";
    state_ = state_from_text(communicator_.gather_texts(text).at(best.finder));
    if (best.finder != communicator_.rank()) {
      state_.unfinished = {.wall_seconds = state_.unfinished.wall_seconds};  // The rest is the finder's work.
    }
    require_every_folder(standings);
    for (const auto& [folder, found] : found_) {
      if (found.state.layout != state_.layout) {
        throw InputError(fmt::format("{} and {} belong to different runs, with different layouts",
                                     folder_name(folder), folder_name(best.folder)));
      }
    }
    communicator_.meet();
  }

  void require_every_folder(const std::vector<Standing>& standings) const {
    if (state_.complete || state_.next_depth() == 0) {
      return;
    }
    for (std::size_t folder = 0; folder < state_.ranks; ++folder) {
      if (std::ranges::find(standings, folder, &Standing::folder) == standings.end()) {
        throw InputError(
            fmt::format("the run is shared among {} ranks, but the part in {} is not where {} can read it: "
                        "start the same ranks on the same hosts, or copy that folder",
                        state_.ranks, folder_name(folder),
                        folder < communicator_.size() ? fmt::format("rank {}", folder) : "any rank"));
      }
    }
  }

  void save_everywhere(std::size_t ranks) {
    state_.ranks = ranks;
    if (const std::string text = to_text(state_);
        !disk_.folders.empty() && text != stores_.front()->state()) {
      stores_.front()->set_state(text);
      stores_.front()->commit();
    }
    communicator_.meet();
  }

  Communicator& communicator_;
  SearchState& state_;
  const DiskStoreOptions& disk_;
  std::vector<std::unique_ptr<RecordStore>> former_;
  std::vector<RecordStore*> stores_;         ///< this rank's own, and then the former ranks'
  std::map<std::size_t, FoundState> found_;  ///< by folder
};

}  // namespace

void require_one_job(Communicator& communicator, const std::string& description) {
  const std::vector<std::string> jobs = communicator.gather_texts(description);
  for (std::size_t rank = 1; rank < jobs.size(); ++rank) {
    if (jobs[rank] != jobs.front()) {
      throw InputError(
          fmt::format("rank 0 was asked for {}, but rank {} for {}", jobs.front(), rank, jobs[rank]));
    }
  }
}

bool start_together(Communicator& communicator, SearchState& state, RecordStore* store,
                    const DiskStoreOptions& disk, const std::stop_token& stop) {
  return ClusterStart(communicator, state, disk).run(store, stop);
}

}  // namespace tilecensus
