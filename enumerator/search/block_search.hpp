#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "enumerator/search/pass_runner.hpp"
#include "enumerator/search/progress_meter.hpp"
#include "enumerator/search/store_budget.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {

/// A stop was requested while the work folders were checked.
class StoppedWhileOpening : public StoppedError {
 public:
  explicit StoppedWhileOpening(Census so_far)
      : StoppedError("the search was stopped"), census(std::move(so_far)) {}

  Census census;
};

/// The one layer loop: it makes one ball after another, counts each, and saves where it stands.
/// In a cluster, every rank makes the same calls on a BlockSearch of its own, and gets the same results.
class BlockSearch {
 public:
  /// Starts a search, or resumes the one in the work folders. Bad options are refused before a folder is
  /// made. Throws StoppedWhileOpening.
  BlockSearch(const Puzzle& puzzle, const SearchOptions& options, const SearchSettings& settings = {});

  /// Makes the next pass, and returns the states that its last depth found. If a stop was requested, it
  /// commits and returns nothing.
  std::optional<std::uint64_t> step();

  /// Steps until a layer is empty, max_depth is done, or a stop is requested. It commits in each case.
  /// `after_pass` is called after each step, while the latest ball is whole.
  Census run(const std::function<void()>& after_pass = {});

  /// Makes the next depth add a position's component to the search: the position, or else a neighbour of
  /// the right colour. Only between depths, and only without symmetry or halving. The owner's state is saved
  /// with it, and the finished depths are forgotten.
  void add_seed(const Position& position, std::string owner_state);
  /// Makes the balls of that depth and later outlive the steps that read them, for as long as a layer needs
  /// them. That ball must be still to come, or kept already.
  void keep_balls_from(std::size_t depth);
  /// Saves a text of the caller's with the state. Only between depths.
  void set_owner_state(std::string owner_state);
  /// Marks the search complete, and erases its records. A second call erases what a crash left.
  void close();

  [[nodiscard]] const SearchState& state() const { return state_; }
  /// For reading the stored balls.
  [[nodiscard]] const SearchContext& context() const { return context_; }

 private:
  /// Sets `setup_`, and gives `state_` what the folders hold.
  std::unique_ptr<RecordStore> open_store(SearchOptions options, const SearchSettings& settings);
  [[nodiscard]] CodingPolicy coding_policy() const;
  std::optional<MixReport> make_ball(const PassPlan& plan);
  DepthReport count_ball(std::size_t depth, Ball ball);
  void keep_balls_near_the_end();
  void erase_balls_before(std::size_t depth);
  void settle();
  void save();
  void commit();

  std::unique_ptr<const SearchSetup> setup_;
  SearchState state_;
  std::unique_ptr<RecordStore> store_;
  StoreBudget store_budget_;
  SearchContext context_;
  ProgressMeter meter_;

  /// Whether the latest ball is durable on all ranks. Until it is, the state is not saved.
  bool settled_ = true;
  Stopwatch since_save_;
  static constexpr double least_seconds_between_saves = 5;
  double seconds_between_saves_ = least_seconds_between_saves;
};

/// enumerate() with the block engine.
Census run_block_search(const Puzzle& puzzle, const SearchOptions& options,
                        const SearchSettings& settings = {});

}  // namespace tilecensus
