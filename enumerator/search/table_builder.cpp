#include "enumerator/search/table_builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "enumerator/puzzle/component.hpp"
#include "enumerator/search/balls.hpp"
#include "enumerator/search/table_list.hpp"
#include "enumerator/search/table_painter.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

void publish_table(TableDraft& draft, TableHeader header, const Census& census) {
  header.radius = static_cast<std::uint32_t>(census.histogram.size() - 1);
  draft.publish(header);
}

/// Without a layout if a list of the solvable positions is the smaller table.
TableHeader planned_header(const Puzzle& puzzle, const LayoutSpec& layout) {
  const std::uint64_t states = Component(puzzle).size();
  const std::uint64_t ranked_bytes = TableMap(puzzle, layout).body_bytes();
  if (states <= most_listed_states && states * list_entry_bytes < ranked_bytes) {
    return {puzzle, std::nullopt, states * list_entry_bytes};
  }
  return {puzzle, layout, ranked_bytes};
}

Census search_and_list(BlockSearch& search, TableDraft& draft, const TableHeader& header) {
  draft.start(header);
  Census census = search.run();
  if (census.complete()) {
    const std::unique_ptr<File> file = draft.open();
    file->write(to_bytes(header).size(), list_component(header.puzzle), {});
    file->close();
    publish_table(draft, header, census);
  }
  return census;
}

/// The next depth erases it as it goes.
bool latest_ball_is_whole(BlockSearch& search) {
  if (search.state().complete) {
    return false;
  }
  Workshop& workshop = search.workshop();
  const std::size_t depth = search.next_depth() - 1;
  const Ball ball = stored_ball(workshop.store(), workshop.layout(), depth);
  return std::ranges::all_of(workshop.schedule().outputs(depth), [&](SliceId slice) {
    return ball[index_of(slice)].count == search.state().slice_counts[index_of(slice)];
  });
}

/// The table may be ahead of the search's checkpoint, or one depth behind it.
bool can_catch_up(const TablePainter& painter, BlockSearch& search) {
  return painter.next_depth() >= search.next_depth() ||
         (painter.next_depth() + 1 == search.next_depth() && latest_ball_is_whole(search));
}

Census search_and_paint(BlockSearch& search, const SearchOptions& options, TableDraft& draft,
                        const TableHeader& header) {
  const TableMap map(header.puzzle, search.state().layout);
  TablePainter painter(map, header, draft);
  const auto commit = [&] {
    if (!options.work_dirs.empty()) {
      painter.commit();
    }
  };
  if (search.next_depth() == 0) {
    draft.start(header);
    commit();
  } else if (!painter.resume() || !can_catch_up(painter, search)) {
    throw InputError(fmt::format(
        "the run in '{}' has reached depth {} without this table, and keeps no earlier depths: save the "
        "table from an empty work folder",
        options.work_dirs.front().string(), search.next_depth() - 1));
  }

  // The table is durable before the search goes on, since that erases the ball.
  const auto catch_up = [&] {
    if (painter.next_depth() < search.next_depth()) {
      painter.paint(search.workshop());
      commit();
    }
  };
  catch_up();
  Census census = search.run(catch_up);
  if (census.complete()) {
    const bool fills_layout = census.states() == map.layout().slices() * map.layout().states_per_slice();
    if (fills_layout && !painter.agrees_with(census.histogram)) {
      throw DamageError(fmt::format(
          "the unfinished table in '{}' disagrees with the histogram: start again in an empty folder",
          draft.folder().string()));
    }
    publish_table(draft, header, census);
  }
  return census;
}

bool holds_table_of(const Puzzle& puzzle, FileSystem& file_system, const std::filesystem::path& path) {
  try {
    return TableFile(file_system, path).header().puzzle == puzzle;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Census enumerate_with_table(const Puzzle& puzzle, const SearchOptions& options,
                            const std::filesystem::path& table, const SearchSettings& settings) {
  if (table.empty()) {
    throw InputError("the table needs a file name");
  }
  if (options.max_depth) {
    throw InputError("a distance table needs the whole search, so it cannot have a maximum depth");
  }
  if (options.engine != Engine::block) {
    throw InputError("only the block engine saves a distance table");
  }
  TableDraft draft(settings.disk.file_system, table);
  const bool has_notes = draft.notes().has_value();
  const bool is_saved = !has_notes && holds_table_of(puzzle, *settings.disk.file_system, table);
  if (!has_notes && !is_saved) {
    // Before the search opens, so that a refusal leaves no work folder.
    draft.make_room(planned_header(puzzle, layout_for(puzzle, options, settings)));
  }
  const std::unique_ptr<BlockSearch> search = BlockSearch::open(puzzle, options, settings);
  if (!search) {
    return enumerate(puzzle, options);  // The stop request stands, so this only reports the checkpoint.
  }
  if (search->state().complete && is_saved) {
    return search->run();
  }
  const TableHeader header = planned_header(puzzle, search->state().layout);
  return header.layout ? search_and_paint(*search, options, draft, header)
                       : search_and_list(*search, draft, header);
}

}  // namespace tilecensus
