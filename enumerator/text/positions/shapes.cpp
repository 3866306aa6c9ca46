// A shape accounts for every cell of its rows, or throws InputError. The shapes are stacked grids (a list is
// a grid of one row or column), grids with headings, and lists among ids and results. It takes the test for a
// permutation to tell them apart, so alike tiles have only the first.
#include "enumerator/text/positions/shapes.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

namespace tilecensus::reading {
namespace {

using Grids = std::vector<Grid>;

/// So many rows of a long block are read before the rest comes. Most heights of a grid divide this number.
constexpr std::size_t early_rows = 5040;
/// More cells than this are not kept waiting.
constexpr std::size_t most_cells = max_text_items;

constexpr std::string_view side_by_side =
    "positions stand side by side: put one below the other, and label a goal 'goal:'";

/// Nothing if the rows do not have the shape.
template <typename Read>
std::optional<Grids> attempt(const Read& read) {
  try {
    return read();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Whether the cells count up as headings do: from 0, from 1 or from a letter.
bool counts_up(Tokens cells) {
  const auto breaks_off = [](const Token& cell, const Token& next) {
    return next.kind != cell.kind || next.number != cell.number + 1;
  };
  return cells.size() > 1 && (cells[0].number <= 1 || cells[0].kind == Kind::letter) &&
         std::ranges::adjacent_find(cells, breaks_off) == cells.end();
}

/// Rows that are each one word of the same length, as "412" and "530" are, with those taken apart. A column
/// has a blank.
std::optional<std::vector<Row>> taken_apart(Rows rows) {
  std::vector<Row> apart;
  for (const Row& row : rows) {
    if (row.cells.size() > count_of(Kind::empty, row.cells) + 1) {
      return std::nullopt;
    }
    const Cells words = without_marks(row.cells);
    apart.push_back({characters_of(words.front()), {}, row.id});
    if (is_written_blank(words[0]) ||
        apart.back().cells.size() != std::max<std::size_t>(apart[0].cells.size(), 2)) {
      return std::nullopt;
    }
  }
  return apart;
}

/// Alike tiles show no fault by themselves, so anything that may be a heading, a size or a second board is
/// refused.
void require_plain_alike_grids(Rows rows, const Grids& grids) {
  const Cells top = without_marks(rows.front().cells);
  const Shape rest{rows.size() - 1, top.size()};
  if (rest.rows > 1 && std::ranges::none_of(top, is_written_blank) &&
      ((counts_up(top) && rest.rows == rest.columns) || only_size(top) == StatedSize::of(rest))) {
    reject_line(
        top.front().line,
        "the first row may be tiles, a heading or a size: remove it, or put slashes between the rows");
  }
  const auto in_order = [](const Grid& grid) {
    return arranged_as(grid.position, Position::ordered(grid.shape.cells()));
  };
  for (const Grid& grid : grids) {
    const bool is_plain_list = grid.shape.rows == 1 && !contains(trimmed(rows.front().line_text), "   ");
    if (!is_plain_list && (grid.shape != grids[0].shape || in_order(grid) != in_order(grids[0]))) {
      reject_line(grid.line,
                  "there is a second blank among other tiles: leave out headings, and put an empty line "
                  "between boards");
    }
  }
}

/// Grids of one shape. Each has one blank, and if its tiles are distinct, one 1 and one 2: of those, one may
/// be a slip.
Grids stacked_grids(Rows rows, const Document& document) {
  if (const std::optional<std::vector<Row>> apart = taken_apart(rows)) {
    return stacked_grids(*apart, document);
  }
  std::array<std::size_t, 3> counts{};
  for (const Row& row : rows) {
    for (std::uint32_t tile = 0; tile < counts.size(); ++tile) {
      const auto is_tile = [&](const Token& cell) {
        return tile == 0 || document.is_alike() ? is_written_blank(cell) : cell.number == tile;
      };
      counts.at(tile) += std::ranges::any_of(row.cells, is_tile) ? 1 : 0;
    }
  }
  std::ranges::sort(counts);
  const std::size_t height = (rows.size() - 1) / std::max<std::size_t>(counts[1], 1) + 1;
  if (rows.size() % height != 0) {
    reject_line(rows.back().cells.front().line,
                "the {} rows up to here do not make {} grids of one shape, each with one blank", rows.size(),
                counts[1]);
  }
  Grids grids;
  for (std::size_t first = 0; first < rows.size(); first += height) {
    grids.push_back(grid_of(rows.subspan(first, height), document.facts.tiles));
    document.require_fit(grids.back());
  }
  if (document.is_alike() && !document.board() && !rows.front().line_text.empty()) {
    require_plain_alike_grids(rows, grids);
  }
  return grids;
}

/// The rows without a first column that counts up; none if they have no such column.
std::vector<Row> without_side_headings(Rows rows) {
  std::vector<Row> inner;
  Cells side;
  for (const Row& row : rows) {
    const auto heading =
        std::ranges::find_if(row.cells, [](const Token& cell) { return cell.kind != Kind::empty; });
    side.push_back(*heading);
    inner.push_back({{heading + 1, row.cells.end()}, row.line_text, std::string(heading->text)});
  }
  const auto has_tiles = [](const Row& row) { return !without_marks(row.cells).empty(); };
  return counts_up(side) && std::ranges::all_of(inner, has_tiles) ? inner : std::vector<Row>();
}

/// Grids below a row of headings, beside a column of them, or both.
std::optional<Grids> grids_with_headings(Rows rows, const Document& document) {
  const Cells top = without_marks(rows.front().cells);
  const Rows below = counts_up(top) ? rows.subspan(1) : Rows();
  for (const std::vector<Row>& inner :
       {std::vector(below.begin(), below.end()), without_side_headings(below), without_side_headings(rows)}) {
    std::optional<Grids> grids =
        inner.empty() ? std::nullopt : attempt([&] { return stacked_grids(inner, document); });
    if (grids && top.size() - grids->front().shape.columns <= 1) {
      return grids;
    }
  }
  return std::nullopt;
}

/// Whether a list ends before the cell `next`: at a word, a wider gap or another separator.
bool is_set_apart(Tokens list, const Token& next) {
  const std::string_view gap = text_between(list.back(), next);
  const auto is_as_wide = [&](const Token& left, const Token& right) {
    return text_between(left, right).size() >= gap.size();
  };
  return next.kind == Kind::word || std::ranges::adjacent_find(list, is_as_wide) == list.end() ||
         trimmed(gap, " ") != trimmed(text_between(list[list.size() - 2], list.back()), " ");
}

/// The length of the list that opens the cells, or 0. What follows must not be the rest of a larger square.
std::size_t list_length(Tokens cells, const Document& document) {
  const std::size_t stated =
      document.board().value_or(document.facts.size.value_or(document.facts.hint).shape()).cells();
  const std::size_t side = square_side(cells.size());
  for (const std::size_t length : std::initializer_list<std::size_t>{stated, side * side, 25, 16, 9}) {
    if (length > cells.size() || !is_surely_position(cells.first(length))) {
      continue;
    }
    const std::size_t larger = std::min(cells.size(), (square_side(length) + 1) * (square_side(length) + 1));
    const bool goes_on = larger >= length + least_cells && missing_tiles(cells.first(larger)) <= 1;
    for (std::size_t first = length; first <= length + 2 && first < cells.size(); ++first) {
      const Cells word =
          first == length || cells[length].kind != Kind::number ? characters_of(cells[first]) : Cells();
      if ((first + length <= cells.size() && is_surely_position(cells.subspan(first, length))) ||
          (word.size() == length && is_surely_position(word))) {
        reject_line(cells[first].line, side_by_side);
      }
    }
    return goes_on ? 0 : length;
  }
  return 0;
}

/// The lists that follow so many ids in the first rows, and how much shows that the rest is no longer list
/// with a slip.
std::pair<Grids, std::size_t> lists_among_extras(Rows rows, std::size_t ids, const Document& document) {
  Grids lists;
  std::size_t evidence = 0;
  for (const Row& row : rows) {
    const Cells all = without_marks(row.cells);
    const Tokens cells = Tokens(all).subspan(ids);
    const Tokens list = cells.first(list_length(cells, document));
    if (list.empty()) {
      break;
    }
    if (list.size() == cells.size()) {
      evidence += ids > 0 && (missing_tiles(all) > 0 || document.board()) ? 2 : 0;
    } else {
      evidence += is_set_apart(list, cells[list.size()])
                      ? 3
                      : std::min({missing_tiles(all), 2 * missing_tiles(cells), std::size_t{2}});
    }
    const Row bare{{list.begin(), list.end()},
                   {},
                   std::string(trimmed(row.id + " " + std::string(ids > 0 ? all[0].text : ""), " ."))};
    lists.push_back(grid_of({&bare, 1}, Tiles::distinct));
  }
  return {evidence > 1 ? lists : Grids(), evidence};
}

/// Throws InputError if the rows hold each tile of a board several times, as their sum shows.
void refuse_side_by_side(Rows rows) {
  std::size_t count = 0;
  std::size_t sum = 0;
  std::size_t highest = 0;
  for (const Row& row : rows) {
    for (const Token& cell : row.cells) {
      count += cell.kind == Kind::word || cell.kind == Kind::empty ? 0 : 1;
      sum += cell.number;
      highest = std::max<std::size_t>(highest, cell.number);
    }
  }
  if (highest + 1 >= least_cells && count > highest + 1 && count % (highest + 1) == 0 &&
      2 * sum == count * highest && (rows.size() == 1 || !is_surely_position(rows.front().cells))) {
    reject_line(rows.front().cells.front().line, side_by_side);
  }
}

Grids read_paragraph(Rows rows, const Document& document) {
  const auto plain = [&] { return stacked_grids(rows, document); };
  if (document.is_alike() || rows.front().line_text.empty()) {
    return plain();
  }
  if (std::optional<Grids> grids = attempt(plain)) {
    return *std::move(grids);
  }
  if (std::optional<Grids> grids = grids_with_headings(rows, document)) {
    return *std::move(grids);
  }
  refuse_side_by_side(rows);
  auto best = lists_among_extras(rows, 0, document);
  auto other = lists_among_extras(rows, 1, document);
  if (std::pair(other.first.size(), other.second) > std::pair(best.first.size(), best.second)) {
    std::swap(best, other);
  }
  if (other.first.size() == rows.size() && other.second == best.second) {
    reject_line(rows.front().cells.front().line,
                "the first number may be an id or a tile: put a colon after an id");
  }
  if (!best.first.empty() && best.first.size() < rows.size()) {
    const Row& odd = rows[best.first.size()];
    reject_line(odd.cells.front().line,
                "this is no list of {} tiles like those above: one is missing, wrong or twice",
                best.first.back().shape.cells());
  }
  return best.first.empty() ? plain() : best.first;
}

/// Gaps part the positions. If that fails, they may be empty rows within them.
Grids read_rows(Rows rows, const Document& document) {
  Grids grids;
  for (Rows rest = rows; !rest.empty();) {
    const Rows paragraph(rest.begin(), std::ranges::find_if(rest.subspan(1), &Row::follows_gap));
    try {
      std::ranges::move(read_paragraph(paragraph, document), std::back_inserter(grids));
    } catch (const InputError&) {
      if (std::optional<Grids> whole = paragraph.size() < rows.size()
                                           ? attempt([&] { return read_paragraph(rows, document); })
                                           : std::nullopt) {
        return *std::move(whole);
      }
      throw;
    }
    rest = rest.subspan(paragraph.size());
  }
  return grids;
}

}  // namespace

std::optional<StatedSize> Block::size_in_row(const Row& row) const {
  return document_.is_alike() || row.line_text.empty() || !row.id.empty() ? std::nullopt
                                                                          : only_size(row.cells);
}

void Block::add(Row row) {
  const std::size_t filled = row.cells.size() - count_of(Kind::empty, row.cells);
  row.follows_gap = std::exchange(is_at_gap_, filled == 0);
  if (is_at_gap_) {
    return;
  }
  // A size line is shorter than the row below it, by more than a hole for the blank would make it.
  const std::optional<StatedSize> size = rows_.empty() ? std::nullopt : size_in_row(rows_.back());
  if (size && filled > without_marks(rows_.back().cells).size() + (has_blank_ && rows_.size() > 1 ? 0 : 1)) {
    const std::size_t line = rows_.back().cells.front().line;
    rows_.pop_back();
    end();
    document_.state_size(*size, line);
  }
  has_blank_ = has_blank_ || std::ranges::any_of(row.cells, is_written_blank);
  cells_ += row.cells.size();
  rows_.push_back(std::move(row));
  if (rows_.size() == 2 * early_rows) {
    const auto gap = std::find_if(rows_.begin() + early_rows, rows_.end(), std::mem_fn(&Row::follows_gap));
    const Rows front(rows_.begin(), gap == rows_.end() ? rows_.begin() + early_rows : gap);
    if (const std::optional<Grids> grids = attempt([&] { return read_rows(front, document_); })) {
      document_.add(*grids);
      rows_.erase(rows_.begin(), rows_.begin() + std::ssize(front));
      cells_ = 0;
    }
  }
  if (cells_ > most_cells) {
    end();
  }
}

void Block::end() {
  const std::vector<Row> rows = std::exchange(rows_, {});
  has_blank_ = false;
  cells_ = 0;
  // Up to two first rows may give a count and a size, if they are no tiles. A lone number is never a tile.
  for (std::size_t sizes = 0; sizes < std::min<std::size_t>(rows.size(), 2) && size_in_row(rows[sizes]);
       ++sizes) {
    if (sizes == 0 && (rows.size() > 1 || rows[0].cells.size() > 1) &&
        attempt([&] { return read_rows(rows, document_); })) {
      break;
    }
    if (const std::optional<Grids> grids =
            attempt([&] { return read_rows(Rows(rows).subspan(sizes + 1), document_); })) {
      for (const Row& row : Rows(rows).first(sizes + 1)) {
        document_.state_size(size_in_row(row).value_or(StatedSize()), row.cells.front().line);
      }
      document_.add(*grids);
      return;
    }
  }
  document_.add(read_rows(rows, document_));
}

void Block::add_position(std::vector<Row> rows) {
  end();
  if (std::optional<std::vector<Row>> apart = taken_apart(rows)) {
    rows = *std::move(apart);
  }
  Cells& first = rows.front().cells;
  Cells& last = rows.back().cells;
  const std::size_t width = rows[rows.size() > 2 ? 1 : 0].cells.size();
  if (!document_.is_alike()) {
    refuse_side_by_side(rows);
    if (first.size() == width + 1 && first.back().kind != Kind::empty) {
      rows.front().id = trimmed(first.front().text, ".-*");
      first.erase(first.begin());
    }
  }
  if (width > 1 && last.size() > width && is_title(Tokens(last).subspan(width), least_cells)) {
    last.resize(width);  // A remark follows.
  }
  document_.add({grid_of(rows, document_.facts.tiles)});
}

}  // namespace tilecensus::reading
