// Solves by IDA*. It starts with small pattern databases, and builds the large ones when those prove too
// slow.
#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "enumerator/puzzle/labelling.hpp"
#include "enumerator/search/resources.hpp"
#include "enumerator/solve/cache.hpp"
#include "enumerator/solve/databases/bounded_search.hpp"
#include "enumerator/solve/method.hpp"
#include "storage/system/checksum.hpp"
#include "storage/system/thread_arena.hpp"
#include "tilecensus/files.hpp"
#include "tilecensus/solvability.hpp"

namespace tilecensus {
namespace {

/// More would spare a few nodes, but no time.
constexpr std::size_t filtered_paths = 30'000;
constexpr std::uint64_t split_nodes = 2048;  ///< for each thread: many batches

/// The most tiles that have no more than so many placements, with the blank's cell where that counts.
std::size_t tiles_within(const Puzzle& puzzle, std::uint64_t placements) {
  std::size_t placed = 0;
  for (std::uint64_t count = puzzle.cells(); count <= placements && placed < puzzle.cells(); ++placed) {
    count *= puzzle.cells() - placed - 1;
  }
  const std::size_t tiles = puzzle.metric() == Metric::single_tile ? placed : placed - 1;
  return std::min({tiles, TileOrders::most_tiles, puzzle.cells() - 1});
}

/// Every way to tell the alike tiles apart. Each tile in turn keeps its label, or exchanges it with one of
/// the earlier tiles that are like it.
std::vector<Position> all_labellings(const Position& position, const Position& goal) {
  std::vector labellings{relabelled(position, goal, labelled_goal(goal))};
  for (Cell cell = 0; cell < position.cells(); ++cell) {
    const std::size_t count = labellings.size();
    for (Cell earlier = 0; earlier < cell; ++earlier) {
      for (std::size_t index = 0; index < count && position[earlier] == position[cell]; ++index) {
        labellings.emplace_back(labellings[index]).exchange(earlier, cell);
      }
    }
  }
  return labellings;
}

/// A database's file is this line, and then its entries.
std::vector<std::uint8_t> database_header(const Puzzle& board, CellSet home, std::uint64_t checksum) {
  constexpr unsigned version = 1;  // Raise it with any change to the entries or their order.
  const std::string line = fmt::format("{} {}; {}; cells {:x}; checksum {:016x}\n", database_magic, version,
                                       to_string(board), home, checksum);
  return {line.begin(), line.end()};
}

/// A file is used only if it is exactly what this release would write. It is copied into memory, where no
/// later change can reach it. Each piece is summed while it is still in the CPU's cache.
CacheEntry cache_entry_of(const Puzzle& board, PatternDatabase& database) {
  const auto read = [&](const std::filesystem::path& path) {
    constexpr std::size_t piece_bytes = 128 << 10;
    const std::unique_ptr<File> file = posix_file_system()->open(path, Access::read);
    std::vector<std::uint8_t> header = database_header(board, database.home(), 0);
    if (!file || file->size() != header.size() + database.bytes() || file->read(0, header) != header.size()) {
      return false;
    }
    auto entries = std::make_unique<MemoryRegion>(database.bytes());
    RunningChecksum checksum;
    for (std::size_t done = 0; done < database.bytes(); done += piece_bytes) {
      const auto piece = entries->bytes().subspan(done, std::min(piece_bytes, database.bytes() - done));
      checksum.add(piece.first(file->read(header.size() + done, piece)));
    }
    if (header == database_header(board, database.home(), checksum.value())) {
      database.set_entries(std::move(entries));
    }
    return !database.entries().empty();
  };
  return {fmt::format("tilecensus-{}-{:x}.database", short_name(board), database.home()), read};
}

class DatabaseMethod final : public SolveMethod {
 public:
  DatabaseMethod(const Puzzle& puzzle, const SolverOptions& options, DatabaseSizes sizes)
      : SolveMethod(puzzle, options),
        labelled_(puzzle.with_goal(labelled_goal(puzzle.goal()))),
        solvability_(labelled_),
        sizes_(sizes),
        resources_(options.threads, options.memory_bytes),
        threads_(resources_.threads),
        filter_(labelled_, filtered_paths) {
    Heuristic large = plan_within_memory(sizes_.large_placements, Source::cache);
    has_large_ = std::ranges::all_of(large.databases(), [&](PatternDatabase& database) {
      return find_in_cache(options_, cache_entry_of(large.board(), database));
    });
    if (has_large_) {
      heuristic_ = std::move(large);
    }
  }

  void solve(std::span<PendingPosition* const> tasks, Effort effort,
             const std::function<void(PendingPosition&)>& on_solved) override {
    std::vector<PendingPosition*> open(tasks.begin(), tasks.end());
    if (effort == Effort::any && !has_large_) {
      build_large();
      // The easy positions come first, so that a stop finds them answered.
      search(open, Effort::little, on_solved);
    } else if (!heuristic_) {
      build_small();
    }
    search(open, effort, on_solved);
  }

 private:
  enum class Source { cache, build };

  /// With the largest sets whose databases can be kept, and got one after another.
  [[nodiscard]] Heuristic plan_within_memory(std::uint64_t placements, Source source) const {
    constexpr std::uint64_t filter_bytes = 8 << 20;
    constexpr std::uint64_t thread_bytes = 2 << 20;
    const std::size_t fewest_tiles = tiles_within(labelled_, sizes_.small_placements);
    for (std::size_t tiles = tiles_within(labelled_, placements);; --tiles) {
      Heuristic plan(labelled_, tiles);
      std::uint64_t bytes = program_bytes + filter_bytes + resources_.threads * thread_bytes;
      std::uint64_t largest_build = 0;
      for (const PatternDatabase& database : plan.databases()) {
        bytes += database.bytes() + database.graph().table_bytes();
        largest_build = std::max(largest_build, source == Source::build ? database.build_bytes() : 0);
      }
      if (tiles == fewest_tiles || bytes + largest_build <= resources_.memory_bytes) {
        resources_.require_memory(bytes + largest_build);
        return plan;
      }
    }
  }

  void build_small() {
    Heuristic small = plan_within_memory(sizes_.small_placements, Source::build);
    for (PatternDatabase& database : small.databases()) {
      threads_.run([&] { database.build([&](std::size_t) { throw_if_stopped(options_.stop); }); });
    }
    heuristic_ = std::move(small);
  }

  void build_large() {
    Heuristic large = plan_within_memory(sizes_.large_placements, Source::build);
    SolverProgress progress{.stage = SolverProgress::Stage::database, .total = large.databases().size()};
    const auto report = [&](std::size_t depth) {
      throw_if_stopped(options_.stop);
      progress.depth = depth;
      options_.on_progress(progress);
    };
    for (PatternDatabase& database : large.databases()) {
      const std::uint64_t bytes =
          database_header(large.board(), database.home(), 0).size() + database.bytes();
      find_or_build(options_, cache_entry_of(large.board(), database), bytes, [&](Draft* draft) {
        if (database.entries().empty()) {
          options_.on_note(fmt::format("building pattern database {} of {} ({})", progress.done + 1,
                                       progress.total, format_size(database.bytes())));
          threads_.run([&] { database.build(report); });
        }
        if (draft != nullptr) {
          const std::unique_ptr<File> file = draft->start(0);
          file->write(0, database_header(large.board(), database.home(), checksum_of(database.entries())),
                      database.entries());
          file->close();
        }
      });
      ++progress.done;
    }
    heuristic_ = std::move(large);
    has_large_ = true;
  }

  /// Each thread takes the next task, and sets it to null if it solves it. One that finds none left helps
  /// with the others'.
  void search(std::span<PendingPosition*> tasks, Effort effort,
              const std::function<void(PendingPosition&)>& on_solved) {
    // A thread that fails stops the others first: TBB skips their work, and they must not take it for done.
    std::stop_source stop;
    const std::stop_callback pass_on(options_.stop, [&] { stop.request_stop(); });
    std::atomic<std::size_t> next = 0;
    const auto work = [&](std::size_t /*thread*/) {
      try {
        for (std::size_t index = next++; index < tasks.size() && !stop.stop_requested(); index = next++) {
          if (tasks[index] != nullptr && deepen(*tasks[index], effort, tasks.size(), stop.get_token())) {
            on_solved(*std::exchange(tasks[index], nullptr));
          }
        }
      } catch (...) {
        stop.request_stop();
        throw;
      }
    };
    threads_.run([&] { tbb::parallel_for(std::size_t{0}, resources_.threads, work); });
  }

  /// Once the large databases are sure to be built, all tasks of a call together get the nodes of one easy
  /// position.
  bool is_hard(std::uint64_t nodes, std::size_t tasks) {
    constexpr std::uint64_t easy_positions_per_build = 50;
    const bool will_build =
        (all_nodes_ += nodes) > easy_positions_per_build * sizes_.easy_nodes || has_given_up_;
    return nodes > sizes_.easy_nodes / (will_build && !has_large_ ? tasks : 1);
  }

  /// IDA*: searches all labellings for a solution of one length after another, from the least that the
  /// databases allow. Says whether it found one. Otherwise it has only raised the lower bound.
  bool deepen(PendingPosition& task, Effort effort, std::size_t tasks, const std::stop_token& stop) {
    const auto is_wide = [&](std::uint64_t width) { return width >= resources_.threads * split_nodes; };
    // If distances alternate, every bound has the parity of the distance.
    const std::size_t step = heuristic_.value().databases().front().graph().alternates() ? 2 : 1;
    std::vector<Position> starts = all_labellings(task.position, puzzle_.goal());
    std::erase_if(starts, [&](const Position& start) { return !solvability_.check(start).solvable; });
    std::vector<BoundedSearch> parts;
    parts.emplace_back(labelled_, filter_, heuristic_.value(), starts);
    std::size_t& length = task.answer.lower_bound;
    length = std::max(length, parts.front().first_bound());
    for (std::uint64_t nodes = 0; effort == Effort::any || !is_hard(nodes, tasks); length += step) {
      options_.on_progress({.depth = length});
      while (task.split_depth && parts.size() < resources_.threads) {
        parts.push_back(parts.front());
      }
      Iteration iteration{.length = length, .split_depth = task.split_depth.value_or(0), .stop = stop};
      // A thread that waits here must not take up another position, which could keep it for hours.
      tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(std::size_t{0}, parts.size(),
                          [&](std::size_t part) { parts[part].run(iteration); });
      });
      if (iteration.solution || stop.stop_requested()) {
        task.answer.solution = std::move(iteration.solution);
        return task.answer.solution.has_value();
      }
      nodes = iteration.nodes;
      // Split at the first depth that is wide enough. Every part has seen all nodes down to there.
      const std::vector<std::uint64_t>& widths = parts.front().widths();
      const auto wide = std::ranges::find_if(widths, is_wide);
      if (wide != widths.end()) {
        task.split_depth = wide - widths.begin();
      }
    }
    has_given_up_ = true;
    return false;
  }

  Puzzle labelled_;  ///< the puzzle with the labelled goal
  Solvability solvability_;
  DatabaseSizes sizes_;
  Resources resources_;
  ThreadArena threads_;
  MoveFilter filter_;
  std::optional<Heuristic> heuristic_;
  bool has_large_ = false;
  std::atomic<std::uint64_t> all_nodes_ = 0;
  std::atomic<bool> has_given_up_ = false;
};

}  // namespace

std::unique_ptr<SolveMethod> make_database_method(const Puzzle& puzzle, const SolverOptions& options,
                                                  DatabaseSizes sizes) {
  return std::make_unique<DatabaseMethod>(puzzle, options, sizes);
}

}  // namespace tilecensus
