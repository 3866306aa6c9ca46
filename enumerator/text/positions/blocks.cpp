// From a block of rows to positions. Rows are grids of one shape, one below the other, where a list is a grid
// of one row or column. If they are not, then sizes, headings, or ids and results are taken off. It takes the
// test for a permutation to tell those from tiles, so alike tiles have no such extras.
#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "enumerator/text/positions/reader.hpp"

namespace tilecensus::reading {
namespace {

constexpr std::string_view side_by_side =
    "positions stand side by side: put one below the other, and label a goal 'goal:'";

/// A row without so many ids or headings.
CellSpan cells_after(std::size_t ids, const Row& row) {
  return row.filled().subspan(std::min(ids, row.filled().size()));
}

Cells all_cells(Rows rows, std::size_t ids = 0) {
  Cells cells;
  for (const Row& row : rows) {
    std::ranges::copy(cells_after(ids, row), std::back_inserter(cells));
  }
  return cells;
}

/// A grid has one blank, and if its tiles are distinct, one 1 and one 2. Of those three, one may be a slip.
std::size_t count_grids(Rows rows, Tiles tiles, std::size_t ids = 0) {
  std::array<std::size_t, 3> counts{};
  for (const Row& row : rows) {
    const CellSpan cells = cells_after(ids, row);
    counts[0] += std::ranges::any_of(cells, &WrittenCell::is_blank) ? 1 : 0;
    for (const std::uint32_t tile : {1, 2}) {
      counts.at(tile) += std::ranges::count(cells, tile, &WrittenCell::number) > 0 ? 1 : 0;
    }
  }
  if (tiles == Tiles::distinct) {
    std::ranges::sort(counts, std::greater());
  }
  return counts.at(tiles == Tiles::distinct ? 1 : 0);
}

std::vector<Rows> grids_in(Rows rows, Tiles tiles, std::size_t ids = 0) {
  const std::size_t height = (rows.size() - 1) / std::max<std::size_t>(count_grids(rows, tiles, ids), 1) + 1;
  std::vector<Rows> grids;
  for (; !rows.empty(); rows = rows.subspan(grids.back().size())) {
    grids.push_back(rows.first(std::min(height, rows.size())));
  }
  return grids;
}

bool are_positions(Rows rows, std::size_t ids = 0) {
  return std::ranges::all_of(grids_in(rows, Tiles::distinct, ids), [&](Rows grid) {
    const Cells cells = all_cells(grid, ids);
    return cells.size() > 1 && missing_tiles(cells) == 0;
  });
}

/// Whether the rows are words of one length, as "412" and "530" are. A column of tiles has a blank.
bool run_together(Rows rows) {
  const std::size_t width = characters_of(rows[0].filled()[0].text()).size();
  return width > 1 && std::ranges::all_of(rows, [&](const Row& row) {
           const CellSpan cells = row.filled();
           return cells.size() == 1 && !cells[0].is_blank() && characters_of(cells[0].text()).size() == width;
         });
}

void take_words_apart(Rows rows) {
  if (run_together(rows)) {
    for (Row& row : rows) {
      row = {characters_of(row.filled()[0].text()), row.line, row.id};
    }
  }
}

/// Makes the first cell the row's id.
void take_id(Row& row) {
  const auto first = row.cells.begin() + (row.filled().data() - row.cells.data());
  row.id = row.id.empty() ? trimmed(first->text(), ".-*") : row.id;
  row.cells.erase(first);
}

/// The size that a row could be.
std::optional<Shape> size_of(const Row& row, Tiles tiles) {
  if (row.filled().size() > 3 || !row.id.empty()) {
    return std::nullopt;
  }
  const std::vector<Token> tokens = tokens_of(row.line_text, row.line);
  return tiles == Tiles::distinct || is_size_word(tokens) ? only_size(tokens) : std::nullopt;
}

bool opens_with_size(Rows rows, Tiles tiles) {
  if (rows.empty() || !size_of(rows[0], Tiles::distinct)) {
    return false;
  }
  const bool is_short = rows.size() == 1 || rows[0].filled().size() + 1 < rows[1].filled().size();
  if (!size_of(rows[0], tiles)) {  // A row of alike tiles, cut down to a 1, would pass for a count.
    return is_short && rows.size() > 1 && rows[0].filled()[0].number > 1;
  }
  return is_short || !(run_together(rows) || are_positions(rows));
}

/// Whether the cells count up as headings do: from 0, from 1 or from a letter.
bool counts_up(CellSpan cells) {
  const auto breaks_off = [](const WrittenCell& cell, const WrittenCell& next) {
    return next.kind != cell.kind || next.number != cell.number + 1;
  };
  return cells.size() > 1 && (cells[0].number <= 1 || cells[0].kind == Kind::letter) &&
         std::ranges::adjacent_find(cells, breaks_off) == cells.end();
}

/// Takes off a row of headings, a column of them, or both, if that leaves positions.
bool take_headings(Rows& rows) {
  const CellSpan top = rows[0].filled();
  const bool has_top = rows.size() > 1 && counts_up(top);
  for (const auto& [above, beside] : {std::pair(1U, 0U), {1U, 1U}, {0U, 1U}}) {
    if (above > 0 && !has_top) {
      continue;
    }
    const Rows inner = rows.subspan(above);
    Cells side;
    std::ranges::transform(inner, std::back_inserter(side), [](const Row& row) { return row.filled()[0]; });
    const bool fits = top.size() + 1 >= inner[0].filled().size() && (beside == 0 || counts_up(side));
    if (fits && are_positions(inner, beside)) {
      std::ranges::for_each(beside > 0 ? inner : Rows(), take_id);
      rows = inner;
      return true;
    }
  }
  return false;
}

/// The length of the list that follows so many ids, or 0. The rest must not look like more of its tiles.
std::size_t list_length(const Row& row, std::size_t ids, const Document& document) {
  const CellSpan cells = cells_after(ids, row);
  const std::size_t stated = document.board ? document.board->cells() : document.expected_cells;
  const std::size_t side = square_side(cells.size());
  for (const std::size_t length : std::array<std::size_t, 5>{stated, side * side, 25, 16, 9}) {
    if (length > cells.size() || !is_surely_position(cells.first(length))) {
      continue;
    }
    for (std::size_t next = length; next <= length + 2 && next + length <= cells.size(); ++next) {
      if (is_surely_position(cells.subspan(next, length))) {
        reject_line(row.line, side_by_side);
      }
    }
    const std::size_t larger = std::min(cells.size(), length + 2 * square_side(length) + 1);
    return larger >= length + 3 && missing_tiles(cells.first(larger)) <= 1 ? 0 : length;
  }
  return 0;
}

/// Takes the ids and results off lists. A row with no list keeps its results, and is refused later.
void take_ids_and_results(Rows rows, const Document& document) {
  const auto count_lists = [&](std::size_t ids) {
    return std::ranges::count_if(rows, [&](const Row& row) { return list_length(row, ids, document) > 0; });
  };
  const auto without_ids = count_lists(0);
  const auto with_ids = count_lists(1);
  if (with_ids == without_ids && with_ids > 0) {
    reject_line(rows[0].line, "the first number may be an id or a tile: put a colon after an id");
  }
  for (Row& row : rows) {
    if (with_ids > without_ids) {
      take_id(row);
    }
    const CellSpan list = row.filled().first(list_length(row, 0, document));
    // Only an id, a wider gap or other rows show that a last number is not one tile too many.
    const bool is_plain = rows.size() == 1 && row.id.empty() && row.filled().size() == list.size() + 1;
    if (!list.empty() && !(is_plain && row.filled().back().start == list.back().text().end() + 1)) {
      row.cells = Cells(list.begin(), list.end());
    }
  }
}

std::vector<std::uint32_t> sorted_numbers(Rows rows) {
  std::vector<std::uint32_t> numbers;
  std::ranges::transform(all_cells(rows), std::back_inserter(numbers), &WrittenCell::number);
  std::ranges::sort(numbers);
  return numbers;
}

/// Throws InputError if the rows hold each tile of a board several times.
void refuse_side_by_side(Rows rows) {
  const std::vector<std::uint32_t> numbers = sorted_numbers(rows.first(std::min(rows.size(), max_side)));
  const std::size_t copies = numbers.size() / (std::size_t{numbers.back()} + 1);
  for (std::size_t place = 0; place < numbers.size(); ++place) {
    if (copies < 2 || numbers[place] != place / copies) {
      return;
    }
  }
  reject_line(rows[0].line, side_by_side);
}

/// Alike tiles show no fault by themselves, so whatever may be a second board is refused. So is what may be a
/// heading or a size, unless a stated size settles it.
void require_plain_alike_grids(Rows rows, std::size_t stated_cells) {
  const std::vector<Rows> grids = grids_in(rows, Tiles::alike);
  for (const Rows grid : grids) {
    if (grids[0].size() > 1 && sorted_numbers(grid) != sorted_numbers(grids[0])) {
      reject_line(grid[0].line,
                  "there is a second blank among other tiles: leave out headings, and put an empty line "
                  "between boards");
    }
  }
  if (grids[0].size() == 1 || position_in(grids[0], Tiles::alike).cells() == stated_cells) {
    return;
  }
  const CellSpan top = rows[0].filled();
  const Shape rest{rows.size() - 1, top.size()};
  const bool may_be_heading = counts_up(top) && top[0].number == 1 && rest.rows == rest.columns;
  if (may_be_heading || (rest.rows > 1 && size_of(rows[0], Tiles::distinct) == rest)) {
    reject_line(rows[0].line, "this may be tiles, a heading or a size: remove it, or state the size");
  }
}

/// One tile a line is a list. Between slashes, it is a column.
void add_position(Rows rows, bool has_slashes, Document& document) {
  const bool names_rows = !rows.back().id.empty() && rows.back().id != rows[0].id;
  const Position position = position_in(rows, document.tiles);
  const bool is_list = position.cells() == rows.size() && !has_slashes;
  document.add(position, is_list ? 1 : rows.size(), rows[0].line, names_rows ? "" : rows[0].id);
}

void read_paragraph(Rows rows, Document& document) {
  // A count and a size may come first.
  for (int sizes = 0; sizes < 2 && opens_with_size(rows, document.tiles); ++sizes) {
    const Row& row = rows[0];
    const Shape size = size_of(row, Tiles::distinct).value_or(Shape());
    rows = rows.subspan(1);
    if (document.goal_line != 0) {
      document.facts().hint = size;  // A goal must match its positions anyway.
    } else if (row.filled().size() == 1 && row.filled()[0].kind == Kind::number) {
      document.state_number(size.rows, row.line);
    } else {
      document.state_size(size, row.line);
      break;
    }
  }
  if (rows.empty()) {
    return;
  }
  const bool may_have_extras = !rows[0].line_text.empty();
  take_words_apart(rows);
  const bool exceeds_board = document.board && rows[0].filled().size() == document.board->cells() + 1;
  if (may_have_extras && document.tiles == Tiles::alike && !document.board) {
    require_plain_alike_grids(rows, document.expected_cells);
  } else if (may_have_extras && document.tiles == Tiles::distinct &&
             (exceeds_board || !are_positions(rows)) && !take_headings(rows)) {
    if (grids_in(rows, Tiles::distinct)[0].size() == 1) {
      take_ids_and_results(rows, document);
    }
    refuse_side_by_side(are_positions(rows.first(1)) ? rows.first(1) : rows);
  }
  const std::vector<Rows> grids = grids_in(rows, document.tiles);
  for (const Rows grid : grids) {
    if (grid.size() < grids[0].size()) {
      reject_line(grid.back().line, "the {} rows up to here are not grids of one shape, each with one blank",
                  rows.size());
    }
    add_position(grid, /*has_slashes=*/false, document);
  }
}

}  // namespace

void Reader::add_row(Row row) {
  row.follows_gap = std::exchange(is_at_gap_, row.filled().empty());
  if (is_at_gap_) {
    return;
  }
  // A size parts two grids, as a gap does. A row with a hole is as wide as the next.
  if (!block_.empty() && block_.back().cells.size() < row.cells.size()) {
    Row& above = block_.back();
    above.follows_gap |=
        above.line_text.size() < trimmed(row.line_text).size() && size_of(above, document.tiles).has_value();
  }
  block_.push_back(std::move(row));
}

// Gaps part the positions, unless that leaves a paragraph without one. Then they are just empty rows.
void Reader::end_block() {
  std::vector<Rows> paragraphs;
  const auto is_size = [&](const Row& row) { return size_of(row, document.tiles).has_value(); };
  for (Rows rest = block_; !rest.empty(); rest = rest.subspan(paragraphs.back().size())) {
    const auto body = std::ranges::find_if_not(rest.first(rest.size() - 1), is_size);
    paragraphs.emplace_back(rest.begin(), std::ranges::find_if(body + 1, rest.end(), &Row::follows_gap));
  }
  const auto is_part_of_grid = [&](Rows rows) {
    return count_grids(rows, document.tiles) == 0 &&
           !(is_size(rows.back()) && rows.back().filled()[0].kind == Kind::word);
  };
  if (std::ranges::any_of(paragraphs, is_part_of_grid)) {
    paragraphs = {block_};
  }
  std::ranges::for_each(paragraphs, [&](Rows rows) { read_paragraph(rows, document); });
  block_.clear();
}

void Reader::add_grid(const Fields& parts, std::string_view id) {
  end_block();
  std::vector<Row> rows;
  for (const Tokens part : parts) {
    if (part.size() > count_of(Kind::mark, part)) {
      rows.push_back({cells_of(part), part.front().line, id});
    }
  }
  if (rows.empty()) {
    return;
  }
  if (rows.size() > 1 && rows[0].filled().size() == rows[1].cells.size() + 1 &&
      document.tiles == Tiles::distinct) {
    take_id(rows[0]);
  }
  rows.back().id = rows[0].id;
  take_words_apart(rows);
  add_position(rows, /*has_slashes=*/true, document);
}

}  // namespace tilecensus::reading
