#include "enumerator/solve/tables/table_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "enumerator/puzzle/component.hpp"
#include "enumerator/search/block_search.hpp"
#include "enumerator/solve/tables/table_list.hpp"
#include "enumerator/solve/tables/table_writer.hpp"
#include "enumerator/status/stored_run.hpp"
#include "storage/records/run_files.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

using CensusCallback = std::function<void(const Census&)>;

/// Without a layout if a list of the solvable positions is the smaller table.
TableHeader planned_header(const Puzzle& puzzle, const LayoutSpec& layout) {
  const std::uint64_t states = Component(puzzle).size();
  const std::uint64_t mapped_bytes = TableMap(puzzle, layout).body_bytes();
  if (states <= most_listed_states && states * list_entry_bytes < mapped_bytes) {
    return {puzzle, std::nullopt, states * list_entry_bytes};
  }
  return {puzzle, layout, mapped_bytes};
}

void require_whole_search(const SearchOptions& options) {
  if (options.max_depth) {
    throw InputError("a distance table needs the whole search, so it cannot have a maximum depth");
  }
  if (options.engine != Engine::block) {
    throw InputError("only the block engine saves a distance table");
  }
  if (options.cluster.size() > 1) {
    throw InputError("a distance table cannot be saved across ranks: start one process");
  }
}

void require_clear_of_work_folders(const TableDraft& draft, const SearchOptions& options,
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
void require_no_other_owner(const TableDraft& draft, const SearchOptions& options, FileSystem& file_system) {
  const std::filesystem::path owner = draft.owner();
  const auto is_owner = [&](const std::filesystem::path& folder) {
    return file_system.resolve(folder) == owner;
  };
  std::shared_ptr<const StoredRun> run;
  try {
    run =
        owner.empty() || std::ranges::any_of(options.work_dirs, is_owner) ? nullptr : read_stored_run(owner);
  } catch (const Error&) {
    return;  // Whatever is there, it is no run that can go on.
  }
  if (run && run->table == draft.target()) {
    throw InputError(fmt::format("'{}' belongs to the run in '{}': resume that run, or remove one of the two",
                                 draft.folder().string(), owner.string()));
  }
}

bool holds_table_of(const Puzzle& puzzle, FileSystem& file_system, const std::filesystem::path& path) {
  try {
    return TableFile(file_system, path).header().puzzle == puzzle;
  } catch (const Error&) {
    return false;
  }
}

/// The search makes only the census of a small component. The list is freed before that starts.
void write_list(TableDraft& draft, const TableHeader& header) {
  draft.start(header);
  const std::vector<std::uint64_t> entries =
      list_component(header.puzzle, header.body_bytes / list_entry_bytes);
  const std::unique_ptr<File> file = draft.open();
  file->write(to_bytes(header).size(),
              {reinterpret_cast<const std::uint8_t*>(entries.data()), header.body_bytes}, {});
  file->close();
}

/// The next depth erases it as it goes.
bool latest_ball_is_whole(const BlockSearch& search) {
  const SearchState& state = search.state();
  const std::size_t depth = state.next_depth() - 1;
  const Ball ball = search.context().share.own_ball(depth);
  return !state.complete && std::ranges::all_of(search.context().share.outputs(depth), [&](SliceId slice) {
    return ball[slice].count == state.slice_counts[slice];
  });
}

/// The table may be ahead of the search's checkpoint, or one depth behind it.
bool can_catch_up(const TableWriter& writer, const BlockSearch& search) {
  const std::size_t next_depth = search.state().next_depth();
  return writer.next_depth() >= next_depth ||
         (writer.next_depth() + 1 == next_depth && latest_ball_is_whole(search));
}

Census search_and_write(BlockSearch& search, TableWriter& writer, TableDraft& draft,
                        const TableHeader& header) {
  const SearchContext& context = search.context();
  const auto commit = [&] {
    if (context.setup.resources.medium == Medium::disk) {
      writer.commit();
    }
  };
  if (search.state().next_depth() == 0) {
    draft.start(header);
    commit();
  } else if (!writer.resume() || !can_catch_up(writer, search)) {
    throw InputError(fmt::format(
        "the run in '{}' has reached depth {} without this table, and keeps no earlier depths: save the "
        "table from an empty work folder",
        context.setup.folders.front().string(), search.state().next_depth() - 1));
  }
  if (const auto folders = context.store.folders(); !folders.empty() && !search.state().complete) {
    draft.set_owner(folders.front());
    search.set_notes(table_notes(draft.target(), folders.front()));
  }

  // The table is durable before the search goes on, since that erases the ball.
  const auto catch_up = [&] {
    if (writer.next_depth() < search.state().next_depth()) {
      writer.add_ball(context.workers, context.share.own_ball(writer.next_depth()));
      commit();
    }
  };
  catch_up();
  return search.run(catch_up);
}

}  // namespace

Census build_table(const Puzzle& puzzle, const SearchOptions& options, const std::filesystem::path& table,
                   const SearchSettings& settings, const CensusCallback& on_census) {
  if (table.empty()) {
    throw InputError("the table needs a file name");
  }
  if (puzzle.cells() > max_cells) {
    throw InputError(
        fmt::format("the puzzle has {} cells, and a table takes up to {} cells", puzzle.cells(), max_cells));
  }
  require_whole_search(options);
  FileSystem& file_system = *settings.disk.file_system;
  TableDraft draft(settings.disk.file_system, table);
  require_clear_of_work_folders(draft, options, file_system);
  const bool has_notes = draft.notes().has_value();
  if (has_notes) {
    require_no_other_owner(draft, options, file_system);
  }
  const bool is_saved = !has_notes && holds_table_of(puzzle, file_system, table);
  // Before the search opens, so that a refusal leaves no work folder.
  const TableHeader planned = planned_header(puzzle, layout_for(puzzle, options, settings));
  if (!planned.layout) {
    Resources(options).require_memory(program_bytes + listing_bytes(planned.body_bytes / list_entry_bytes));
  }
  if (!has_notes && !is_saved) {
    draft.make_room(planned);
  }

  OpenSearch opened = open_search(puzzle, options, settings);
  if (!opened.store) {
    return opened.stopped_census();
  }
  if (opened.state.complete && is_saved) {
    TableFile(file_system, table).check_all_pages();
    return BlockSearch(std::move(opened)).run();
  }
  TableHeader header = planned_header(puzzle, opened.state.layout);
  std::optional<TableWriter> writer;
  if (header.layout) {
    writer.emplace(TableMap(puzzle, *header.layout), header, draft);
  } else {
    write_list(draft, header);
  }
  BlockSearch search(std::move(opened));
  Census census = writer ? search_and_write(search, *writer, draft, header) : search.run();
  if (!census.complete()) {
    return census;
  }
  if (on_census) {
    on_census(census);
  }
  if (writer) {
    writer->check(census);
  }
  header.radius = static_cast<std::uint32_t>(census.histogram.size() - 1);
  draft.publish(header);
  return census;
}

Census enumerate_with_table(const Puzzle& puzzle, const SearchOptions& options,
                            const std::filesystem::path& table, const CensusCallback& on_census) {
  return build_table(puzzle, options, table, {}, on_census);
}

}  // namespace tilecensus
