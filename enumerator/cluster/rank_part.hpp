// One rank's part in a search. A process that works alone has the whole of it, and all this costs it nothing.
//
// A rank makes the slices that it owns, and posts each at once to the ranks that will read it in the next
// depth. They keep it in their own stores, so a depth finds all its inputs at home, and the transfers overlap
// with the work. A ball is *settled* once every rank has committed all of it that it made and received. Only
// then may a rank erase any of it, or save a state that counts it, so a crash never loses what is needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "enumerator/checkpoint/balls.hpp"
#include "enumerator/cluster/communicator.hpp"
#include "enumerator/cluster/partition.hpp"
#include "tilecensus/census.hpp"

namespace tilecensus {

/// What a depth cost for being shared.
struct SharingCosts {
  std::uint64_t sent_bytes = 0;  ///< by all ranks
  double mean_cpu_seconds = 0;   ///< of a rank
  double most_cpu_seconds = 0;
};

class RankPart {
 public:
  RankPart(Communicator& communicator, const Layout& layout, const Schedule& schedule, RecordStore& store);

  [[nodiscard]] Communicator& communicator() const { return communicator_; }
  [[nodiscard]] bool owns(SliceId slice) const { return partition_.owner(slice) == communicator_.rank(); }
  /// This rank's part of the schedule's outputs.
  [[nodiscard]] std::vector<SliceId> outputs(std::size_t depth) const;
  /// The last of this rank's outputs that reads a slice, or the first of all slices if none does.
  [[nodiscard]] SliceId last_reader(SliceId slice) const;
  /// The stored slices of a ball that this rank owns.
  [[nodiscard]] Ball own_ball(std::size_t depth) const;
  [[nodiscard]] const RankLoad& load() const { return load_; }
  /// What the other ranks' stores held when the last depth ended.
  [[nodiscard]] StoreUsage others_usage() const { return others_usage_; }

  /// Sends a new record to the other ranks that will read it.
  void post(const RecordInfo& record, std::span<const std::uint8_t> bytes) const;

  // Every rank must make the following calls.

  /// Returns once the latest ball is settled.
  void settle() const;
  /// Describes all ranks' slices of a ball that was just made.
  [[nodiscard]] Ball whole_ball(std::size_t depth) const;
  /// The positions that all ranks give.
  [[nodiscard]] std::vector<Position> gather(const std::set<Position>& own) const;
  /// Adds the other ranks' costs since the last call to this rank's.
  SharingCosts pool_costs(DepthReport& report, Usage& usage);

 private:
  Communicator& communicator_;
  const Layout& layout_;
  const Schedule& schedule_;
  RecordStore& store_;
  Partition partition_;
  RankLoad load_;

  StoreUsage others_usage_;
  double cpu_at_pooling_;
  std::uint64_t posted_at_pooling_;
};

}  // namespace tilecensus
