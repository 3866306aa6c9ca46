// One rank's part in a search. A process that works alone has the whole of it, and all this costs it nothing.
//
// A rank makes the slices that it owns, and posts each at once to the ranks that will read it in the next
// depth. They keep it in their own stores, so a depth finds all its inputs at home, and the transfers overlap
// with the work. A ball is *settled* once every rank has committed all of it that it made and received. Only
// then may a rank erase any of it, or save a state that counts it, so a crash never loses what is needed.
#pragma once

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>
#include <vector>

#include "enumerator/cluster/communicator.hpp"
#include "enumerator/cluster/partition.hpp"
#include "enumerator/layout/routes.hpp"
#include "enumerator/search/worker_pool.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {

struct SearchContext {
  [[nodiscard]] bool owns(SliceId slice) const { return partition.owner(slice) == communicator.rank(); }

  [[nodiscard]] std::vector<SliceId> own_outputs(std::size_t depth) const {
    std::vector<SliceId> slices = setup.schedule.outputs(depth);
    std::erase_if(slices, [&](SliceId slice) { return !owns(slice); });
    return slices;
  }

  /// The stored slices of a ball that this rank owns.
  [[nodiscard]] Ball own_ball(std::size_t depth) const {
    Ball ball = stored_ball(store, setup.layout, depth);
    if (communicator.size() == 1) {
      return ball;
    }
    std::vector<RecordInfo> own;
    std::ranges::copy_if(ball.records(), std::back_inserter(own),
                         [&](const RecordInfo& record) { return owns(slice_of(record)); });
    return Ball(std::move(own));
  }

  // Every rank must make the following calls.

  /// Returns once the latest ball is settled.
  void settle() const {
    store.make_durable();
    communicator.meet();
  }

  /// The positions that all ranks give.
  [[nodiscard]] std::vector<Position> gather(const std::set<Position>& own) const {
    std::vector<Rank> lehmer_ranks;
    std::ranges::transform(own, std::back_inserter(lehmer_ranks), rank);
    std::vector<Position> all;
    for (const Rank lehmer_rank : communicator.gather(lehmer_ranks)) {
      all.push_back(unrank(lehmer_rank, setup.layout.puzzle().goal()));
    }
    return all;
  }

  const SearchSetup& setup;
  RecordStore& store;
  Communicator& communicator = setup.options.cluster.communicator();
  Routes routes = Routes(setup.layout);
  Partition partition = Partition(setup.layout, setup.schedule, communicator.size());
  RankLoad load = partition.heaviest_load();
  mutable WorkerPool workers = WorkerPool(setup, store);  ///< even to read a ball takes their buffers
};

}  // namespace tilecensus
