#include "enumerator/cluster/redistribute.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "enumerator/checkpoint/balls.hpp"
#include "enumerator/cluster/partition.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// About so much lies on a rank's disk twice before the originals are erased.
constexpr std::uint64_t round_bytes_per_rank = std::uint64_t{1} << 28;

/// A record in one store.
struct Copy {
  RecordInfo record;
  std::size_t rank = 0;
  std::size_t store = 0;  ///< 0 is the rank's own
};

/// Where a record is, and where it should be.
struct RecordPlaces {
  std::vector<Copy> copies;
  std::set<std::size_t> wanted_by;

  [[nodiscard]] std::vector<std::size_t> lacking() const {
    std::set<std::size_t> ranks = wanted_by;
    for (const Copy& copy : copies) {
      if (copy.store == 0) {
        ranks.erase(copy.rank);
      }
    }
    return {ranks.begin(), ranks.end()};
  }
};

class Redistribution {
 public:
  Redistribution(Communicator& communicator, const SearchState& state, std::span<RecordStore* const> stores)
      : communicator_(communicator),
        state_(state),
        stores_(stores),
        layout_(state.puzzle, state.layout),
        schedule_(layout_),
        partition_(layout_, schedule_, communicator.size()) {
    take_stock();
    if (!state.complete) {
      want_outputs();
      want_inputs();
      want_kept_balls();
    }
  }

  bool run(const std::stop_token& stop) {
    std::vector<const RecordPlaces*> in_place;
    std::vector<const RecordPlaces*> to_send;
    for (const auto& [id, record] : records_) {
      (record.lacking().empty() ? in_place : to_send).push_back(&record);
    }
    // Erasing comes first, since a full disk may be why the run stopped.
    erase_unwanted(in_place);

    std::vector<const RecordPlaces*> round;
    std::uint64_t bytes = 0;
    for (const RecordPlaces* record : to_send) {
      round.push_back(record);
      bytes += record->copies.front().record.stored_bytes * record->lacking().size();
      if (bytes >= round_bytes_per_rank * communicator_.size()) {
        if (!carry_out(round, stop)) {
          return false;
        }
        round.clear();
        bytes = 0;
      }
    }
    return carry_out(round, stop);
  }

 private:
  [[nodiscard]] std::size_t next_depth() const { return state_.next_depth(); }

  void take_stock() {
    std::vector<Copy> own;
    for (std::size_t store = 0; store < stores_.size(); ++store) {
      for (const RecordInfo& record : stores_[store]->list()) {
        own.push_back({record, communicator_.rank(), store});
      }
    }
    for (const std::vector<Copy>& copies : communicator_.gather(own)) {
      for (const Copy& copy : copies) {
        records_[copy.record.id].copies.push_back(copy);
      }
    }
  }

  void want_outputs() {
    for (auto& [id, record] : records_) {
      if (id.set == next_depth()) {
        const std::vector<std::size_t> readers = partition_.other_readers(SliceId{id.index});
        record.wanted_by.insert(readers.begin(), readers.end());
        record.wanted_by.insert(partition_.owner(SliceId{id.index}));
        depth_has_begun_ = true;
      }
    }
  }

  void want_inputs() {
    for (const SliceCount& input : state_.slice_counts.entries) {
      if (schedule_.is_output(input.slice, next_depth() - 1)) {
        for (const SliceId reader : schedule_.inputs(input.slice)) {
          if (!records_.contains(record_id(next_depth(), reader))) {
            want_from_latest_ball(input, partition_.owner(reader));
          }
        }
      }
    }
  }

  /// Antipodes are read from their owners. Until a depth begins, the search may yet decide to keep its
  /// inputs.
  void want_kept_balls() {
    for (auto& [id, record] : records_) {
      const bool is_kept = state_.kept_from && *state_.kept_from <= id.set && id.set < next_depth();
      if (is_kept || (id.set + 1 == next_depth() && !depth_has_begun_)) {
        record.wanted_by.insert(partition_.owner(SliceId{id.index}));
      }
    }
  }

  void want_from_latest_ball(SliceCount input, std::size_t rank) {
    const auto found = records_.find(record_id(next_depth() - 1, input.slice));
    const auto is_counted = [&](const Copy& copy) { return copy.record.count == input.states; };
    if (found == records_.end() || !std::ranges::all_of(found->second.copies, is_counted)) {
      throw DamageError(
          fmt::format("no rank has slice {} of depth {} as it was counted, so a rank's folder is stale: "
                      "restore all of them from one copy, or start again in an empty folder",
                      index_of(input.slice), next_depth() - 1));
    }
    found->second.wanted_by.insert(rank);
  }

  bool carry_out(const std::vector<const RecordPlaces*>& round, const std::stop_token& stop) {
    const auto keep = [&](const RecordInfo& record, std::span<const std::uint8_t> bytes) {
      const std::uint64_t expiry = std::uint64_t{record.id.index} * index_of(Expiry::last) / layout_.slices();
      stores_.front()->put(record, bytes, static_cast<Expiry>(expiry));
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
    stores_.front()->commit();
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
    stores_[source.store]->read(source.record.id, bytes);
    if (std::erase(ranks, communicator_.rank()) > 0) {
      keep(source.record, bytes);
    }
    communicator_.post(ranks, source.record, bytes);
  }

  void erase_unwanted(const std::vector<const RecordPlaces*>& round) {
    for (const RecordPlaces* record : round) {
      for (const Copy& copy : record->copies) {
        if (copy.rank == communicator_.rank() &&
            (copy.store != 0 || !record->wanted_by.contains(copy.rank))) {
          stores_[copy.store]->erase(copy.record.id);
        }
      }
    }
    std::ranges::for_each(stores_, &RecordStore::commit);
  }

  Communicator& communicator_;
  const SearchState& state_;
  std::span<RecordStore* const> stores_;
  Layout layout_;
  Schedule schedule_;
  Partition partition_;
  std::map<RecordId, RecordPlaces> records_;
  bool depth_has_begun_ = false;
};

}  // namespace

bool redistribute(Communicator& communicator, const SearchState& state, std::span<RecordStore* const> stores,
                  const std::stop_token& stop) {
  return Redistribution(communicator, state, stores).run(stop);
}

}  // namespace tilecensus
