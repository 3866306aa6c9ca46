#include "enumerator/solve/tables/table_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>

#include "enumerator/puzzle/component.hpp"
#include "enumerator/search/block_search.hpp"
#include "enumerator/solve/tables/distance_table.hpp"
#include "enumerator/solve/tables/table_writer.hpp"
#include "enumerator/status/stored_run.hpp"
#include "storage/records/run_files.hpp"
#include "storage/system/disks.hpp"
#include "tilecensus/files.hpp"

namespace tilecensus {
namespace {

/// Without a layout if a list of the solvable positions is the smaller table.
TableHeader planned_header(const Puzzle& puzzle, const LayoutSpec& layout) {
  const std::uint64_t states = GoalComponent(puzzle).size();
  const std::uint64_t mapped_bytes = TableMap(puzzle, layout).body_bytes();
  if (states <= most_listed_states && states * list_entry_bytes < mapped_bytes) {
    return {puzzle, std::nullopt, states * list_entry_bytes};
  }
  return {puzzle, layout, mapped_bytes};
}

void require_clear_of_work_folders(const Draft& draft, const SearchOptions& options,
                                   FileSystem& file_system) {
  for (const std::filesystem::path& folder : options.work_dirs) {
    const std::filesystem::path resolved = file_system.resolve(folder);
    const auto is_within = [&](const std::filesystem::path& outer) {
      return std::ranges::mismatch(outer, resolved).in1 == outer.end();
    };
    if (is_within(draft.target()) || is_within(draft.folder()) ||
        draft.target() == resolved / checkpoint_name) {
      throw InputError(fmt::format("the table '{}' and the work folder '{}' need the same name: change one",
                                   draft.target().string(), folder.string()));
    }
  }
}

/// Starting again would wipe a draft that a stopped run elsewhere cannot do without.
void require_no_other_owner(const Draft& draft, const SearchOptions& options, FileSystem& file_system) {
  const std::filesystem::path owner = draft.checkpoint() ? draft.owner() : "";
  const auto is_owner = [&](const auto& folder) { return file_system.resolve(folder) == owner; };
  std::optional<RunStatus> run;
  try {
    run = owner.empty() || std::ranges::any_of(options.work_dirs, is_owner) ? std::nullopt
                                                                            : read_stored_run(owner);
  } catch (const Error&) {
    return;  // Whatever is there, it is no run that can go on.
  }
  if (run && run->table == draft.target()) {
    throw InputError(fmt::format("'{}' belongs to the run in '{}': resume that run, or remove one of the two",
                                 draft.folder().string(), owner.string()));
  }
}

/// A table may replace one of any version, however damaged, or an empty file.
void require_replaceable(FileSystem& file_system, const std::filesystem::path& path) {
  const std::unique_ptr<File> file = file_system.open(path, Access::read);
  std::error_code ignored;
  if (file ? file->size() > 0 && word_at(*file, 0) != table_magic
           : std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) {
    throw InputError(
        fmt::format("'{}' exists and is not a distance table, so it is not replaced", path.string()));
  }
}

bool holds_table_of(const Puzzle& puzzle, FileSystem& file_system, const std::filesystem::path& path) {
  try {
    const std::unique_ptr<File> file = file_system.open(path, Access::read);
    return file && read_table_header(*file, path).puzzle == puzzle;
  } catch (const Error&) {
    return false;
  }
}

/// The table may be ahead of the search's checkpoint. Or it may be one depth behind, if the next depth has
/// not begun to erase that ball.
bool can_catch_up(const TableWriter& writer, const BlockSearch& search) {
  const SearchState& state = search.state();
  const std::size_t depth = state.next_depth() - 1;
  if (writer.next_depth() != depth) {
    return writer.next_depth() > depth;
  }
  const Ball ball = search.context().own_ball(depth);
  return !state.complete && std::ranges::all_of(search.context().own_outputs(depth), [&](SliceId slice) {
    return ball[slice].count == state.slice_counts[slice];
  });
}

/// Runs the search, and fills the draft with a mapped body. A complete census goes to `on_census` before the
/// body is checked.
Census write_mapped_body(BlockSearch& search, const TableHeader& header, Draft& draft,
                         const OnCensus& on_census) {
  const SearchContext& context = search.context();
  const bool can_resume = context.setup.resources.medium == Medium::disk;
  TableWriter writer(header, draft);
  if (search.state().next_depth() == 0) {
    draft.start(table_file_bytes(header));
  } else if (!writer.resume() || !can_catch_up(writer, search)) {
    throw InputError(fmt::format(
        "the run in '{}' has reached depth {} without this table, and keeps no earlier depths: save the "
        "table from an empty work folder",
        context.setup.folders.front().string(), search.state().next_depth() - 1));
  }
  if (can_resume && !search.state().complete) {
    const std::filesystem::path owner = context.store.folders().front();
    writer.commit();
    draft.set_owner(owner);
    search.set_owner_state(table_owner_state(draft.target(), owner));
  }

  // The table is durable before the search goes on, since that erases the ball. A search that cannot resume
  // goes on without a table that has failed, so as not to lose its counts.
  std::exception_ptr failure;
  const auto catch_up = [&] {
    if (failure || writer.next_depth() >= search.state().next_depth()) {
      return;
    }
    try {
      writer.add_ball(context.workers, context.own_ball(writer.next_depth()));
    } catch (const StorageError&) {
      if (can_resume) {
        throw;
      }
      failure = std::current_exception();
    }
    if (can_resume) {
      writer.commit();
    }
  };
  catch_up();
  Census census = search.run(catch_up);
  if (census.complete()) {
    on_census(census);
    if (failure) {
      std::rethrow_exception(failure);
    }
    writer.check(census);
  }
  return census;
}

}  // namespace

std::uint64_t planned_table_bytes(const Puzzle& puzzle) {
  return table_file_bytes(planned_header(puzzle, layout_for(puzzle, {})));
}

Census write_table(const Puzzle& puzzle, SearchOptions options, Draft& draft, const SearchSettings& settings,
                   const OnCensus& on_census) {
  // The refusals come before the search opens, so that they leave no work folder.
  TableHeader header = planned_header(puzzle, layout_for(puzzle, options, settings));
  if (!header.layout) {
    Resources(options).require_memory(program_bytes + listing_bytes(header.body_bytes / list_entry_bytes));
  }
  FileSystem& file_system = *settings.disk.file_system;
  const auto require_space = [&] {
    require_disk_space(file_system, draft.folder(), "the table", table_file_bytes(header),
                       options.disk_limit_bytes);
  };
  const bool is_new = !draft.checkpoint();
  const bool is_saved = is_new && holds_table_of(puzzle, file_system, draft.target());
  if (is_new && !is_saved) {
    require_space();
  }
  options.other_disk_bytes += table_file_bytes(header);
  SearchSettings with_every_ball = settings;
  with_every_ball.stores_every_ball = true;
  Census census;
  try {
    BlockSearch search(puzzle, options, with_every_ball);
    if (is_saved && search.state().complete) {
      DistanceTable(draft.target(), 0, file_system).check_all_pages();
      return search.run();
    }
    if (is_saved) {
      require_space();
    }
    header = planned_header(puzzle, search.state().layout);
    census = header.layout ? write_mapped_body(search, header, draft, on_census) : search.run();
  } catch (const StoppedWhileOpening& stopped) {
    return stopped.census;
  }
  if (!census.complete()) {
    return census;
  }
  if (!header.layout) {
    on_census(census);
    const std::unique_ptr<File> file = draft.start(table_file_bytes(header));
    StateList entries = list_states(puzzle, header.body_bytes / list_entry_bytes, options.stop);
    file->write(to_bytes(header).size(), raw_bytes(entries), {});
    file->close();
  }
  header.radius = static_cast<std::uint32_t>(census.histogram.size() - 1);
  const std::unique_ptr<File> file = draft.open();
  seal_table(*file, header);
  file->close();
  return census;
}

Census build_table(const Puzzle& puzzle, const SearchOptions& options, const std::filesystem::path& table,
                   const SearchSettings& settings, const OnCensus& on_census) {
  if (table.empty()) {
    throw InputError("the table needs a file name");
  }
  if (puzzle.cells() > max_cells) {
    throw InputError(
        fmt::format("the puzzle has {} cells, and a table takes up to {} cells", puzzle.cells(), max_cells));
  }
  if (options.max_depth) {
    throw InputError("a distance table needs the whole search, so it cannot have a maximum depth");
  }
  if (options.engine != Engine::block) {
    throw InputError("--engine plain cannot save a distance table");
  }
  if (options.cluster.size() > 1) {
    throw InputError("a distance table cannot be saved across ranks: start one process");
  }
  FileSystem& file_system = *settings.disk.file_system;
  require_replaceable(file_system, table);
  Draft draft(settings.disk.file_system, table);
  require_clear_of_work_folders(draft, options, file_system);
  require_no_other_owner(draft, options, file_system);
  Census census = write_table(
      puzzle, options, draft, settings, on_census ? on_census : [](const Census&) {});
  if (census.complete() && file_system.open(draft.file(), Access::read)) {
    require_replaceable(file_system, table);
    draft.publish();
  }
  return census;
}

Census enumerate_with_table(const Puzzle& puzzle, const SearchOptions& options,
                            const std::filesystem::path& table, const OnCensus& on_census) {
  return build_table(puzzle, options, table, {}, on_census);
}

}  // namespace tilecensus
