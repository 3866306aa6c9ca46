#include "enumerator/text/positions/cells.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "tilecensus/text.hpp"

namespace tilecensus::reading {
namespace {

constexpr std::size_t hex_digits = 16;

bool is_tile(const Token& cell) {
  return cell.kind != Kind::word && (cell.kind != Kind::letter || cell.number < hex_digits);
}

/// The cells of "413705826" or "4-1-3". A long word may have one slip, and still is seldom a count or a date.
Cells parts_of(const Token& word, bool may_be_position) {
  Cells parts = may_be_position && word.text.size() >= 6 ? characters_of(word) : Cells();
  if (parts.size() >= 6 && missing_tiles(parts) <= (parts.size() < 8 ? 0 : 1)) {
    return parts;
  }
  parts = dashed_parts(word);
  return parts.size() > 2 ? parts : Cells();  // Two could be cells run together round a blank.
}

/// If distinct tiles have no other blank, it is a lone "b" or "e", or else the number of cells.
std::vector<std::uint32_t> numbers_of(Tokens cells, Tiles tiles) {
  const bool lacks_blank = tiles == Tiles::distinct && std::ranges::count(cells, 0U, &Token::number) == 0;
  const bool has_lone_letter = count_of(Kind::letter, cells) == 1;
  std::vector<std::uint32_t> numbers;
  numbers.reserve(cells.size());
  for (const Token& cell : cells) {
    const bool is_blank =
        lacks_blank && (has_lone_letter ? has_only(cell.text, "bBeE") && cell.kind == Kind::letter
                                        : cell.number == cells.size());
    const std::uint32_t tile = is_tile(cell) ? cell.number : std::numeric_limits<std::uint32_t>::max();
    numbers.push_back(is_blank ? 0 : tile);
  }
  return numbers;
}

/// The column that a short row skips, if its cells line up with those of a full row, on the left or the
/// right.
std::optional<std::ptrdiff_t> skipped_column(const Row& row, const Row& full) {
  for (const bool is_by_right : {true, false}) {
    const auto lines_up = [&](const Token& own, const Token& other) {
      return own.text.data() - row.line_text.data() +
                 (is_by_right ? std::ssize(own.text) - std::ssize(other.text) : 0) ==
             other.text.data() - full.line_text.data();
    };
    const auto [own, other] = std::ranges::mismatch(row.cells, full.cells, lines_up);
    // A row that merely stops short may have had its blank anywhere. Spaces must hold the place.
    const bool is_held = own != row.cells.end() || row.line_text.size() == full.line_text.size();
    if (is_held && std::equal(own, row.cells.end(), other + 1, lines_up)) {
      return own - row.cells.begin();
    }
  }
  return std::nullopt;
}

/// The cells in the columns that any row fills. A lone row keeps one empty field, if it needs a blank.
Cells rectangle_of(Rows rows) {
  const auto is_filled = [](const Token& cell) { return cell.kind != Kind::empty; };
  std::ptrdiff_t begin = std::numeric_limits<std::ptrdiff_t>::max();
  std::ptrdiff_t end = 0;
  bool has_blank = false;
  for (const Row& row : rows) {
    begin = std::min(begin, std::ranges::find_if(row.cells, is_filled) - row.cells.begin());
    end = std::max(end, row.cells.rend() - std::find_if(row.cells.rbegin(), row.cells.rend(), is_filled));
    has_blank = has_blank || std::ranges::any_of(row.cells, is_written_blank);
  }
  if (rows.size() == 1 && !has_blank && count_of(Kind::empty, rows[0].cells) == 1) {
    return rows[0].cells;
  }
  const Row& full = *std::ranges::max_element(rows, {}, [](const Row& row) { return row.cells.size(); });
  Cells cells;
  cells.reserve(std::min(rows.size() * full.cells.size(), max_side));
  for (const Row& row : rows) {
    const std::uint32_t line = row.cells.front().line;
    const std::ptrdiff_t present = std::min(end, std::ssize(row.cells));
    const auto first = cells.insert(cells.end(), row.cells.begin() + begin, row.cells.begin() + present);
    if (present == end) {
      continue;
    }
    if (has_blank || present + 1 < end) {
      reject_line(line, "row {} has {} cells, but row {} has {}", &row - rows.data() + 1, present - begin,
                  &full - rows.data() + 1, end - begin);
    }
    const auto column =
        row.line_text.empty() || full.line_text.empty() ? std::nullopt : skipped_column(row, full);
    if (column < begin) {
      reject_line(
          line, "row {} has {} cells, not {}, and nothing shows which column holds the blank: write it as 0",
          &row - rows.data() + 1, present - begin, end - begin);
    }
    cells.insert(first + column.value_or(0) - begin, {.text = "", .kind = Kind::empty, .line = line});
  }
  return cells;
}

}  // namespace

Cells cells_of(Tokens tokens) {
  Cells cells;
  cells.reserve(tokens.size());
  const char separator = separator_of(tokens);
  bool is_field_empty = true;
  for (const Token& token : tokens) {
    if (token.mark == separator && std::exchange(is_field_empty, true)) {
      cells.push_back({.text = token.text.substr(0, 0), .kind = Kind::empty, .line = token.line});
    } else if (token.kind != Kind::mark) {
      const Cells parts = parts_of(token, cells.size() < least_cells);
      const Tokens added = parts.empty() ? Tokens(&token, 1) : parts;
      cells.insert(cells.end(), added.begin(), added.end());
      is_field_empty = false;
    }
  }
  if (is_field_empty && !cells.empty()) {
    cells.push_back({.text = tokens.back().text, .kind = Kind::empty, .line = tokens.back().line});
  }
  return cells;
}

Cells characters_of(const Token& word) {
  Cells cells;
  std::string_view rest = word.text;
  rest.remove_prefix(rest.size() > 2 * least_cells && folded(rest.substr(0, 2)) == "0x" ? 2 : 0);
  for (; !rest.empty(); rest.remove_prefix(cells.back().text.size())) {
    cells.push_back(typed(rest.substr(0, first_character(rest).size), word.line));
    if (!is_tile(cells.back()) || cells.size() > hex_digits) {
      return {};
    }
  }
  return cells;
}

std::size_t square_side(std::size_t cells) {
  return static_cast<std::size_t>(std::sqrt(static_cast<double>(cells)));
}

bool is_written_blank(const Token& cell) {
  return cell.number == 0 && (cell.kind == Kind::number || cell.kind == Kind::blank);
}

std::size_t missing_tiles(Tokens cells) {
  std::vector<char> is_missing(cells.size() + 1, 1);
  for (const std::size_t number : numbers_of(cells, Tiles::distinct)) {
    is_missing[std::min(number, cells.size())] = 0;
  }
  return static_cast<std::size_t>(std::count(is_missing.begin(), is_missing.end() - 1, 1));
}

bool is_surely_position(Tokens cells) {
  return cells.size() >= least_cells && std::ranges::any_of(cells, is_written_blank) &&
         missing_tiles(cells) == 0;
}

Grid grid_of(Rows rows, Tiles tiles) {
  for (const Row& row : rows) {
    for (const Token& cell : row.cells) {
      if (cell.kind == Kind::word && has_only(cell.text, "0123456789")) {
        reject_line(cell.line, "{} is ambiguous: put spaces between the tiles", excerpt(cell.text));
      }
      // Among alike tiles a letter could as well be a heading or a colour.
      if (!is_tile(cell) || (cell.kind == Kind::letter && tiles == Tiles::alike)) {
        reject_line(cell.line, "{} is neither a tile nor the blank{}", excerpt(cell.text),
                    cell.kind == Kind::letter ? ": write numbers, not letters" : "");
      }
    }
  }
  const Cells cells = rectangle_of(rows);
  const std::vector<std::uint32_t> numbers = numbers_of(cells, tiles);
  const bool names_rows = !rows.back().id.empty() && rows.back().id != rows.front().id;
  try {
    return {{numbers, tiles},
            {rows.size(), cells.size() / rows.size()},
            cells.front().line,
            names_rows ? "" : rows.front().id};
  } catch (const InputError& error) {
    // The fault is at the first number that is out of range or repeats another.
    std::vector<bool> seen(numbers.size());
    std::size_t place = 0;
    for (; tiles == Tiles::distinct && place + 1 < seen.size() && numbers[place] < seen.size() &&
           !seen[numbers[place]];
         ++place) {
      seen[numbers[place]] = true;
    }
    reject_line(cells[place].line, error.what());
  }
}

}  // namespace tilecensus::reading
