// From passages to positions: their shapes, and the goal of each.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <string>

#include "enumerator/text/plain_text.hpp"
#include "enumerator/text/positions/extras.hpp"
#include "enumerator/text/positions/grid.hpp"
#include "enumerator/text/positions/json_positions.hpp"
#include "enumerator/text/positions/latex.hpp"
#include "enumerator/text/positions/passages.hpp"
#include "tilecensus/text.hpp"

namespace tilecensus {
namespace {

using Positions = std::vector<WrittenPosition>;

/// What is known of a shape before the rows are read.
struct Expectation {
  std::optional<Shape> shape;  ///< the one that they must have
  bool is_from_size_line = false;
  StatedSize stated;
  bool is_on_graph = false;
  bool is_goal = false;  ///< then a bare list need not be a square
  Tiles tiles = Tiles::distinct;
};

/// A goal, and how many positions come before it.
struct WrittenGoal {
  std::size_t place = 0;
  std::string name;
  std::optional<WrittenPosition> written;
  bool is_bare_list = false;  ///< then it takes the shape of the positions
};

std::optional<std::string> past_side_limit(Shape shape) {
  if (std::max(shape.rows, shape.columns) <= max_side) {
    return std::nullopt;
  }
  return fmt::format("board {0} is too large: the limit is {1}x{1}", to_string(shape), max_side);
}

/// A graph is read as one row, so the words for one row name no board.
std::string expected_size(Shape shape, bool is_from_size_line) {
  if (shape.rows == 1 && !is_from_size_line) {
    return fmt::format("the puzzle is one list of {} cells", shape.cells());
  }
  const std::string_view source = is_from_size_line ? "the size line says" : "the board is";
  return fmt::format("{} {}, of {} cells", source, to_string(shape), shape.cells());
}

WrittenPosition shaped(Rows rows, Shape shape, const Expectation& expected) {
  const std::size_t line = rows.front().line;
  if (const std::optional<std::string> cause = past_side_limit(shape)) {
    reject_line(line, *cause);
  }
  if (expected.stated.is_binding && !expected.stated.allows(shape)) {
    reject_line(line, "the position is {}, which is not the stated size", to_string(shape));
  }
  const bool names_rows = !rows.back().id.empty() && rows.back().id != rows.front().id;
  return {position_of(rows, expected.tiles), shape, line, {}, std::string(names_rows ? "" : rows.front().id)};
}

/// Cells that show no shape, in one row or one column.
WrittenPosition read_bare_list(Rows rows, const Expectation& expected) {
  const std::size_t cells = rows.size() * rows.front().cells.size();
  const Shape square = largest_square(cells);
  const bool is_one_row = expected.is_on_graph || (expected.is_goal && square.cells() != cells);
  const Shape usual = is_one_row ? Shape{1, cells} : square;
  const Shape shape = expected.shape.value_or(expected.stated.shape_for(cells).value_or(usual));
  if (shape.cells() == cells) {
    return shaped(rows, shape, expected);
  }
  if (expected.shape) {
    reject_line(rows.front().line, "{}, but the position has {}",
                expected_size(shape, expected.is_from_size_line), cells);
  }
  throw UnknownShapeError(fmt::format("line {}: {} cells make no square: put a slash between the rows",
                                      rows.front().line, cells));
}

WrittenPosition read_grid(Rows rows, const Expectation& expected) {
  drop_margins(rows);
  fill_hole(rows);
  const Shape shape{rows.size(), rows.front().cells.size()};
  if (expected.shape && expected.shape != shape) {
    reject_line(rows.front().line, "{}, but the position has {} rows of {}",
                expected_size(*expected.shape, expected.is_from_size_line), shape.rows, shape.columns);
  }
  return shaped(rows, shape, expected);
}

void read_table(Rows rows, const Expectation& expected, Positions& positions) {
  drop_margins(rows);
  rows = without_headings(rows);
  if (std::ranges::all_of(rows, [](const Row& row) { return row.cells.size() == 1; })) {
    positions.push_back(read_bare_list(rows, expected));
  } else if (is_one_position_a_row(rows)) {
    drop_other_columns(rows, expected.shape);
    for (Row& row : rows) {
      drop_margins({&row, 1});
      positions.push_back(read_bare_list({&row, 1}, expected));
    }
  } else {
    for (const std::size_t height = rows_in_each_grid(rows); !rows.empty(); rows = rows.subspan(height)) {
      positions.push_back(read_grid(rows.first(height), expected));
    }
  }
}

/// Alike tiles give no sign of which numbers are extras, so all are cells. Each position has one blank.
Positions read_alike_table(Rows rows, const Expectation& expected) {
  drop_margins(rows);
  const std::size_t blanks = rows_with_tile(rows, 0);
  const std::size_t height = blanks > 0 && rows.size() % blanks == 0 ? rows.size() / blanks : rows.size();
  Positions positions;
  for (; !rows.empty(); rows = rows.subspan(height)) {
    const Rows own = rows.first(height);
    const bool is_list =
        height == 1 || std::ranges::all_of(own, [](const Row& row) { return row.cells.size() == 1; });
    positions.push_back(is_list ? read_bare_list(own, expected) : read_grid(own, expected));
  }
  return positions;
}

Expectation with_size(Expectation expected, Shape size, std::size_t line) {
  if (expected.shape && expected.shape != size) {
    reject_line(line, "{}, but the size line says {}",
                expected_size(*expected.shape, expected.is_from_size_line), to_string(size));
  }
  expected.shape = size;
  expected.is_from_size_line = true;
  return expected;
}

Positions read_passage(Passage& passage, std::optional<Shape> board) {
  Rows rows = passage.rows;
  const StatedSize& stated = passage.facts.size;
  Expectation expected{.shape = board, .stated = stated};
  expected.is_on_graph = passage.facts.puzzle.is_on_graph;
  expected.tiles = passage.facts.puzzle.tiles;
  expected.is_goal = passage.starts_with_goal && rows.size() == 1;
  if (stated.is_binding && stated.shape.cells() > 0) {
    expected = with_size(expected, stated.shape, rows.front().line);
  }
  if (passage.has_slashes) {
    const std::size_t width = rows.back().cells.size();
    const bool has_id = rows.size() > 2 && rows[1].cells.size() == width && rows[0].cells.size() == width + 1;
    // Among alike tiles, nothing would tell an id from a tile too many.
    if (has_id && !rows[0].cells.back().empty() && expected.tiles == Tiles::distinct) {
      rows[0].take_id();
    }
    return {read_grid(rows, expected)};
  }
  if (expected.tiles == Tiles::alike) {
    return read_alike_table(rows, expected);
  }
  // A size line governs the rows up to the next.
  Positions positions;
  for (bool opens_passage = true; !rows.empty(); opens_passage = false) {
    const std::optional<Shape> size = size_line(rows, opens_passage);
    const Expectation sized = size ? with_size(expected, *size, rows.front().line) : expected;
    rows = rows.subspan(size ? 1 : 0);
    std::size_t count = 1;
    while (count < rows.size() && !size_line(rows.subspan(count), false)) {
      ++count;
    }
    read_table(rows.first(count), sized, positions);
    rows = rows.subspan(count);
  }
  return positions;
}

/// Takes out a lone number that opens the text, unless it is a cell. It counts the positions, or is a size.
std::optional<Row> take_opening_number(std::vector<Passage>& passages) {
  if (passages.empty() || passages[0].rows.empty() || passages[0].has_slashes) {
    return std::nullopt;
  }
  std::vector<Row>& rows = passages[0].rows;
  Row first = rows.front();
  std::erase(first.cells, "");
  if (first.cells.size() != 1 || whole_number(first.cells[0]).value_or(0) == 0) {
    return std::nullopt;
  }
  const bool stands_alone = rows.size() == 1 && passages.size() > 1;
  if (!stands_alone && !size_line(rows, true) && !size_line(Rows(rows).subspan(1), true)) {
    return std::nullopt;
  }
  rows.erase(rows.begin());
  return first;
}

void check_opening_number(const Row& row, const Positions& positions) {
  const std::size_t number = whole_number(row.cells.front()).value_or(0);
  const Shape shape = positions.front().shape;
  if (number != positions.size() && shape != Shape{number, number} && number != shape.cells()) {
    reject_line(row.line,
                "the size line says {0}x{0} but the position has {1} rows of {2}; nor "
                "are there {0} positions",
                number, shape.rows, shape.columns);
  }
}

Position goal_for(const WrittenPosition& start, const WrittenGoal& goal) {
  if (!goal.written) {
    return arranged_as(start.position, parse_goal(goal.name, start.shape));
  }
  const WrittenPosition& written = *goal.written;
  if (written.shape.cells() != start.shape.cells() || (written.shape != start.shape && !goal.is_bare_list)) {
    reject_line(written.line, "the goal is {} but the position at line {} is {}", to_string(written.shape),
                start.line, to_string(start.shape));
  }
  return written.position;
}

/// One goal is for all positions. Of several, each is for those after it if the text opens with a goal, and
/// otherwise for those before it.
void assign_goals(const std::vector<WrittenGoal>& goals, Positions& positions) {
  const bool goals_lead = goals.front().place == 0;
  const bool leaves_some_out = (goals.back().place == positions.size()) == goals_lead;
  const auto repeated = std::ranges::adjacent_find(goals, {}, &WrittenGoal::place);
  if (goals.size() > 1 && (leaves_some_out || repeated != goals.end())) {
    reject_line(positions.back().line,
                "the goals and the positions do not alternate: give one goal, or one for each");
  }
  auto goal = goals.begin();
  for (std::size_t place = 0; place < positions.size(); ++place) {
    if (goal + 1 != goals.end() && place == (goals_lead ? goal + 1 : goal)->place) {
      ++goal;
    }
    positions[place].stated.goal = goal_for(positions[place], *goal);
  }
}

Positions read_lines(std::span<const TextLine> lines, std::optional<Shape> board,
                     const StatedPuzzle& stated) {
  std::vector<Passage> passages = passages_of(lines, stated);
  const std::optional<Row> opening_number = take_opening_number(passages);
  Positions positions;
  std::vector<WrittenGoal> goals;
  for (Passage& passage : passages) {
    if (!passage.goal_name.empty()) {
      goals.push_back({.place = positions.size(), .name = passage.goal_name, .written = {}});
    }
    bool is_goal = passage.starts_with_goal;
    for (WrittenPosition& written : passage.rows.empty() ? Positions() : read_passage(passage, board)) {
      written.stated = passage.facts.puzzle;
      if (std::exchange(is_goal, false)) {
        goals.push_back({positions.size(), "", std::move(written), passage.rows.size() == 1});
      } else {
        positions.push_back(std::move(written));
      }
    }
    passage = {};
  }
  if (positions.empty() && goals.size() == 1 && goals.front().written) {
    return {*goals.front().written};  // The text is a goal and nothing else.
  }
  if (positions.empty()) {
    throw InputError("no position found: write one like '1 2 3/4 5 6/7 8 0'");
  }
  if (opening_number) {
    check_opening_number(*opening_number, positions);
  }
  if (!goals.empty()) {
    assign_goals(goals, positions);
  }
  return positions;
}

Positions read_json_positions(const std::vector<JsonDocument>& documents, std::optional<Shape> board,
                              Tiles tiles) {
  Positions positions;
  for (const JsonDocument& document : documents) {
    for (JsonRecord& record : json_records(document)) {
      record.stated.tiles = std::max(record.stated.tiles, tiles);
      Positions found = read_lines(lines_of(record.text, document.line), board, record.stated);
      if (found.size() == 1) {
        found.front().id = record.id;
      }
      std::ranges::move(found, std::back_inserter(positions));
    }
  }
  return positions;
}

}  // namespace

std::vector<WrittenPosition> read_positions(std::string_view text, std::optional<Shape> board, Tiles tiles) {
  if (const std::optional<std::string> cause = board ? past_side_limit(*board) : std::nullopt) {
    throw InputError(*cause);
  }
  std::string plain = plain_text(text);
  if (plain.find("\\begin{") != std::string::npos) {
    plain = without_latex(plain);
  }
  const std::vector<TextLine> lines = lines_of(plain);
  const std::vector<JsonDocument> documents = json_documents(lines);
  StatedPuzzle stated;
  stated.tiles = tiles;
  Positions positions =
      documents.empty() ? read_lines(lines, board, stated) : read_json_positions(documents, board, tiles);
  // A stray 0, 1 or dash would pass for a board of one cell.
  const auto stray = std::ranges::find(positions, Shape{1, 1}, &WrittenPosition::shape);
  if (stray != positions.end() && positions.size() > 1) {
    reject_line(stray->line,
                "a single cell stands apart from the positions: remove it, or make it a # comment");
  }
  return positions;
}

void for_each_position(std::string_view text, std::optional<Shape> board, Tiles tiles,
                       const std::function<void(WrittenPosition)>& take) {
  for (WrittenPosition& written : read_positions(text, board, tiles)) {
    take(std::move(written));
  }
}

}  // namespace tilecensus
