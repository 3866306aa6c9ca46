#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "enumerator/search/layer_step.hpp"
#include "enumerator/search/outlook.hpp"
#include "enumerator/search/search_state.hpp"
#include "enumerator/search/stopwatch.hpp"
#include "enumerator/search/workshop.hpp"
#include "storage/disk_store.hpp"

namespace tilecensus {

/// What a caller within the library may choose beyond the public options.
struct SearchSettings {
  /// A work folder is resumed only for the same puzzle and purpose.
  std::string purpose = "run";
  /// For a new search. By default, the one that the options ask for.
  std::optional<LayoutSpec> layout;
  /// The folders, the limit and the hooks are filled in from the options.
  DiskStoreOptions disk;
  /// The other ranks, if any. Each makes the same calls on a BlockSearch of its own, and gets the same
  /// results.
  std::shared_ptr<Peers> peers = std::make_shared<Peers>();
  /// The ranks among which the free space is shared. open() counts them.
  std::size_t ranks_on_disk = 1;
  /// Called when a depth ends, before the options' on_progress.
  std::function<void(const TeamReport&)> on_team_report;
  /// Likewise. It covers what was coded since the search was opened.
  std::function<void(const MixReport&)> on_mix_report;
  /// A slice with less packed input is too small to gain from a vote.
  std::uint64_t least_voted_bytes = usual_least_voted_bytes;
};

/// The layout with which a new search starts.
LayoutSpec layout_for(const Puzzle& puzzle, const SearchOptions& options,
                      const SearchSettings& settings = {});

/// The one layer loop: a search from the goal, a depth at a time, with its store and its saved state.
class BlockSearch {
 public:
  /// Starts a search, or resumes the one in the work folders. Nothing if it was stopped while it checked
  /// them.
  static std::unique_ptr<BlockSearch> open(const Puzzle& puzzle, const SearchOptions& options,
                                           const SearchSettings& settings = {});

  BlockSearch(SearchState state, SearchOptions options, std::unique_ptr<RecordStore> store,
              SearchSettings settings = {});

  /// Searches the next depth, and returns the states that it found. If a stop was requested, it commits and
  /// returns nothing.
  std::optional<std::uint64_t> step();

  /// Steps until a layer is empty, max_depth is done, or a stop is requested. It commits in each case.
  /// `after_depth` is called after each step, while the latest ball is whole.
  Census run(const std::function<void()>& after_depth = {});

  /// Makes the next depth add a position's component to the search: the position, or else a neighbour of
  /// the right colour. Only between depths, and only without a mirror or halving. The notes are saved with
  /// it.
  void add_seed(const Position& position, std::string notes);

  /// Saves the owner's notes with the state. Only between depths.
  void set_notes(std::string notes);

  /// Marks the search complete, and erases its records. A second call erases what a crash left.
  void close();

  [[nodiscard]] const SearchState& state() const { return state_; }
  /// The depth that step() searches next; the latest ball is the one before.
  [[nodiscard]] std::size_t next_depth() const { return state_.by_blank.size(); }
  /// For the functions of ball_reader.hpp.
  [[nodiscard]] Workshop& workshop() { return workshop_; }

 private:
  bool make_ball();
  void count_ball();
  void settle();
  void note_settled();
  void retain_for_antipodes();
  void list_antipodes();
  void erase_balls_before(std::size_t depth);
  [[nodiscard]] MixPlan next_mix();
  void count_codings();
  [[nodiscard]] std::vector<Coding> codings() const;
  [[nodiscard]] std::uint64_t room_bytes() const;

  void refit_outlook();
  void note_progress(double share_done);
  void report(std::optional<DepthReport> finished);
  void account();
  void save();

  SearchState state_;
  SearchOptions options_;
  SearchSettings settings_;
  std::unique_ptr<RecordStore> store_;
  Workshop workshop_;
  MixReport mix_report_;  ///< of the unfinished depth
  /// Set while run() wants antipodes. Only a hint of when the end is near: an empty layer decides that.
  std::optional<std::uint64_t> component_size_;
  /// Both are set by run(), since the forecast knows only a search from the goal.
  std::optional<StateSpace> space_;
  std::optional<Outlook> outlook_;

  /// Whether the latest ball is durable on all ranks. Until it is, the state is not saved.
  bool settled_ = true;

  Stopwatch since_account_;
  Stopwatch since_report_;
  Stopwatch since_save_;
  double cpu_at_account_;
};

/// enumerate(), with settings.
Census enumerate(const Puzzle& puzzle, const SearchOptions& options, const SearchSettings& settings);

}  // namespace tilecensus
