// Solves by IDA*. It starts with small pattern databases, and builds the large ones when those prove too
// slow.
#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <utility>

#include "enumerator/search/resources.hpp"
#include "enumerator/solve/cache.hpp"
#include "enumerator/solve/databases/ida_star.hpp"
#include "enumerator/solve/labelling.hpp"
#include "storage/system/checksum.hpp"
#include "storage/system/memory_region.hpp"
#include "storage/system/thread_arena.hpp"
#include "tilecensus/files.hpp"
#include "tilecensus/solvability.hpp"

namespace tilecensus {
namespace {

/// More would spare a few nodes, but no time.
constexpr std::size_t filtered_paths = 30'000;

/// A database's file is this line, and then its entries.
std::vector<std::uint8_t> database_header(const Puzzle& board, const DatabaseSpec& spec,
                                          std::uint64_t checksum) {
  constexpr unsigned version = 1;  // Raise it with any change to the entries or their order.
  const std::string line = fmt::format("{} {}; {}; cells {:x}; checksum {:016x}\n", database_magic, version,
                                       to_string(board), spec.home, checksum);
  return {line.begin(), line.end()};
}

/// A file is used only if it is exactly what this release would write. It is copied into memory, where no
/// later change can reach it.
CacheEntry entry_of(const Puzzle& board, const DatabaseSpec& spec, std::optional<PatternDatabase>& database) {
  const auto read = [&](const std::filesystem::path& path) {
    const std::unique_ptr<File> file = posix_file_system()->open(path, Access::read);
    std::vector<std::uint8_t> header = database_header(board, spec, 0);
    if (!file || file->size() != header.size() + spec.bytes() || file->read(0, header) != header.size()) {
      return false;
    }
    const auto entries = std::make_shared<MemoryRegion>(spec.bytes());
    if (file->read(header.size(), entries->bytes()) == spec.bytes() &&
        header == database_header(board, spec, checksum_of(entries->bytes()))) {
      database = PatternDatabase(spec, {entries, entries->bytes().data()});
    }
    return database.has_value();
  };
  return {fmt::format("tilecensus-{}-{:x}.database", short_name(board), spec.home), read};
}

void write_database(Draft& draft, const Puzzle& board, const PatternDatabase& database) {
  draft.start(0);
  const std::unique_ptr<File> file = draft.open();
  file->write(0, database_header(board, database.spec(), checksum_of(database.entries())),
              database.entries());
  file->close();
}

class DatabaseMethod final : public Method {
 public:
  DatabaseMethod(const Puzzle& puzzle, const SolverOptions& options, DatabaseSizes sizes)
      : Method(puzzle, options),
        labelled_(puzzle.with_goal(labelled_goal(puzzle.goal()))),
        solvability_(labelled_),
        sizes_(sizes),
        resources_(options.threads, options.memory_bytes),
        threads_(resources_.threads),
        filter_(labelled_, filtered_paths) {
    find_large();
  }

  void solve(std::span<Task* const> tasks, Effort effort,
             const std::function<void(Task&)>& on_solved) override {
    std::vector<Task*> open(tasks.begin(), tasks.end());
    if (effort == Effort::little && !heuristic_) {
      build_small();
    }
    const bool builds = effort == Effort::any && !has_large_;
    if (builds) {
      build_large();
    }
    // The easy positions come first, so that a stop finds them answered.
    if (effort == Effort::little || builds) {
      search(open, Effort::little, on_solved);
    }
    if (effort == Effort::any) {
      search(open, Effort::any, on_solved);
    }
  }

 private:
  [[nodiscard]] DatabasePlan plan_within_memory(std::uint64_t placements, DatabasePlan::Source source) const {
    constexpr std::uint64_t filter_bytes = 8 << 20;
    constexpr std::uint64_t thread_bytes = 2 << 20;
    const std::uint64_t other_bytes = program_bytes + filter_bytes + resources_.threads * thread_bytes;
    const std::size_t fewest_tiles = tiles_within(labelled_, sizes_.small_placements);
    for (std::size_t tiles = tiles_within(labelled_, placements);; --tiles) {
      DatabasePlan plan(labelled_, tiles);
      const std::uint64_t bytes = other_bytes + plan.memory_bytes(source);
      if (tiles == fewest_tiles || bytes <= resources_.memory_bytes) {
        resources_.require_memory(bytes);
        return plan;
      }
    }
  }

  /// Takes the large databases if the cache has them all.
  void find_large() {
    const DatabasePlan plan = plan_within_memory(sizes_.large_placements, DatabasePlan::Source::cache);
    std::vector<PatternDatabase> databases;
    for (const DatabaseSpec& spec : plan.databases) {
      std::optional<PatternDatabase> database;
      if (!find_in_cache(options_, entry_of(plan.board, spec, database))) {
        return;
      }
      databases.push_back(database.value());
    }
    heuristic_.emplace(labelled_, plan, databases);
    has_large_ = true;
  }

  void build_small() {
    const DatabasePlan plan = plan_within_memory(sizes_.small_placements, DatabasePlan::Source::build);
    std::vector<PatternDatabase> databases;
    threads_.run([&] {
      for (const DatabaseSpec& spec : plan.databases) {
        databases.push_back(build_database(spec, [&](std::size_t) { throw_if_stopped(options_.stop); }));
      }
    });
    heuristic_.emplace(labelled_, plan, databases);
  }

  void build_large() {
    const DatabasePlan plan = plan_within_memory(sizes_.large_placements, DatabasePlan::Source::build);
    std::vector<PatternDatabase> databases;
    for (const DatabaseSpec& spec : plan.databases) {
      std::optional<PatternDatabase> database;
      const auto report = [&](std::size_t depth) {
        throw_if_stopped(options_.stop);
        options_.on_progress(
            {SolverProgress::Stage::database, databases.size(), plan.databases.size(), depth});
      };
      const std::uint64_t bytes = database_header(plan.board, spec, 0).size() + spec.bytes();
      find_or_build(options_, entry_of(plan.board, spec, database), bytes, [&](Draft* draft) {
        if (!database) {
          options_.on_note(fmt::format("building pattern database {} of {} ({})", databases.size() + 1,
                                       plan.databases.size(), format_size(spec.bytes())));
          threads_.run([&] { database = build_database(spec, report); });
        }
        if (draft != nullptr) {
          write_database(*draft, plan.board, database.value());
        }
      });
      databases.push_back(database.value());
    }
    heuristic_.emplace(labelled_, plan, databases);
    has_large_ = true;
  }

  /// Each thread takes the next task, and sets it to null if it solves it. One that finds none left helps
  /// with the others'.
  void search(std::span<Task*> tasks, Effort effort, const std::function<void(Task&)>& on_solved) {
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

  /// Whether it finds the solution. Once the large databases are sure to be built, all tasks of a call
  /// together get the nodes of one easy position.
  bool deepen(Task& task, Effort effort, std::size_t tasks, const std::stop_token& stop) {
    constexpr std::uint64_t easy_positions_per_build = 50;
    std::vector<Position> starts = all_labellings(task.position, puzzle_.goal());
    std::erase_if(starts, [&](const Position& start) { return !solvability_.check(start).solvable; });
    ida_star(labelled_, filter_, heuristic_.value(), starts, task, stop, [&](std::uint64_t nodes) {
      options_.on_progress({.depth = task.answer.lower_bound});
      const bool will_build =
          (all_nodes_ += nodes) > easy_positions_per_build * sizes_.easy_nodes || has_given_up_;
      return effort == Effort::any || nodes <= sizes_.easy_nodes / (will_build && !has_large_ ? tasks : 1);
    });
    if (!task.answer.solution) {
      has_given_up_ = true;
    }
    return task.answer.solution.has_value();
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

std::unique_ptr<Method> make_database_method(const Puzzle& puzzle, const SolverOptions& options,
                                             DatabaseSizes sizes) {
  return std::make_unique<DatabaseMethod>(puzzle, options, sizes);
}

}  // namespace tilecensus
