#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "enumerator/blocks/routes.hpp"
#include "enumerator/search/budget.hpp"
#include "enumerator/search/schedule.hpp"
#include "enumerator/search/slice_worker.hpp"
#include "enumerator/search/team.hpp"

namespace tilecensus {

/// All that lasts from depth to depth and is not saved: tables, threads and their buffers.
class Workshop {
 public:
  Workshop(const Puzzle& puzzle, const LayoutSpec& spec, const SearchOptions& options, RecordStore& store,
           std::shared_ptr<Peers> peers = std::make_shared<Peers>());
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;
  ~Workshop();

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] const Budget& budget() const { return budget_; }
  [[nodiscard]] const Routes& routes() const { return routes_; }
  [[nodiscard]] const VectorKernel& kernel() const { return *codec_tables_.kernel; }
  [[nodiscard]] RecordStore& store() const { return store_; }
  [[nodiscard]] Team& team() { return team_; }
  /// The memory for decoded slices.
  [[nodiscard]] std::span<std::uint8_t> cache() const { return cache_.bytes(); }

  /// Runs `job` so that the TBB algorithms in it use this workshop's threads.
  void run(const std::function<void()>& job);
  /// The calling thread's own worker. Only within run().
  SliceWorker& worker();
  /// The time that all workers have spent since the last call.
  StageSeconds take_seconds();

 private:
  struct Threads;

  Layout layout_;
  Schedule schedule_;
  Budget budget_;
  Routes routes_;
  CodecTables codec_tables_;
  RecordStore& store_;
  Team team_;
  MemoryRegion cache_;
  FreeCores cores_;
  std::vector<std::unique_ptr<SliceWorker>> workers_;
  std::unique_ptr<Threads> threads_;
};

}  // namespace tilecensus
