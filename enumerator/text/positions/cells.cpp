#include "enumerator/text/positions/cells.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <set>

namespace tilecensus::reading {
namespace {

constexpr std::size_t hex_digits = 16;

WrittenCell cell_of(const Token& token) {
  return {token.text.data(), token.number, static_cast<std::uint16_t>(token.text.size()), token.kind};
}

bool is_tile(const WrittenCell& cell) {
  return cell.kind != Kind::word && (cell.kind != Kind::letter || cell.number < hex_digits);
}

/// The cells in a word; none if it is a single cell. A long word may have a slip, and still is seldom a
/// count.
Cells parts_of(const Token& word) {
  constexpr std::size_t shortest_word = 8;
  if (word.text.size() >= shortest_word) {
    if (Cells parts = characters_of(word.text); !parts.empty() && missing_tiles(parts) <= parts.size() / 8) {
      return parts;
    }
  }
  Cells parts;
  std::ranges::transform(dashed_parts(word), std::back_inserter(parts), cell_of);
  return parts.size() > 2 ? parts : Cells();  // Two could be cells run together round a blank.
}

/// The cells of "412/530". A date such as "1/2/2024" or "25/12/24" has none.
Cells characters_round_slashes(Tokens tokens) {
  Cells cells;
  std::set<std::size_t> widths;
  for (std::size_t place = 0; place < tokens.size(); ++place) {
    if (has_mark(tokens.first(std::min(place + 2, tokens.size())).subspan(place > 0 ? place - 1 : 0), '/') &&
        tokens[place].kind != Kind::mark) {
      widths.insert(tokens[place].text.size());
      std::ranges::copy(characters_of(tokens[place].text), std::back_inserter(cells));
    }
  }
  return widths.size() == 1 && (*widths.begin() > 2 || is_surely_position(cells)) ? cells : Cells();
}

/// If distinct tiles have no other blank, it is a lone "b" or "e", or else the number of cells.
std::vector<std::uint32_t> numbers_of(CellSpan cells, Tiles tiles) {
  const bool lacks_blank = tiles == Tiles::distinct && std::ranges::none_of(cells, &WrittenCell::is_blank);
  const bool has_lone_letter = std::ranges::count(cells, Kind::letter, &WrittenCell::kind) == 1;
  std::vector<std::uint32_t> numbers;
  numbers.reserve(cells.size());
  for (const WrittenCell& cell : cells) {
    const bool may_be_blank = has_lone_letter ? has_any_of(cell.text(), "bBeE") : cell.number == cells.size();
    const std::uint32_t tile = is_tile(cell) ? cell.number : std::numeric_limits<std::uint32_t>::max();
    numbers.push_back(lacks_blank && may_be_blank ? 0 : tile);
  }
  return numbers;
}

/// Adds the blank to a row whose cells line up with those of a full row, but for one that spaces replace.
void fill_hole(Row& row, const Row& full) {
  for (const bool is_by_right :
       {false, true}) {  // The left ends of the cells may line up, or the right ones.
    const auto column = [&](const WrittenCell& cell, const Row& owner) {
      return static_cast<std::size_t>(cell.start - owner.line_text.data() +
                                      (is_by_right ? cell.length - 1 : 0));
    };
    const auto lines_up = [&](auto own, auto other) { return column(own, row) == column(other, full); };
    const auto [own, hole] = std::ranges::mismatch(row.cells, full.cells, lines_up);
    const std::string_view rest = row.line_text.substr(std::min(column(*hole, full), row.line_text.size()));
    if (rest.starts_with(' ') && std::equal(own, row.cells.end(), hole + 1, lines_up)) {
      row.cells.emplace(own);
      return;
    }
  }
}

/// The cells in the columns that any row fills. A lone row keeps one empty field, if it needs a blank.
Cells rectangle_of(Rows rows) {
  const Cells& first = rows.front().cells;
  if (rows.size() == 1 && std::ranges::count_if(first, &WrittenCell::is_blank) == 1) {
    return first;
  }
  const Row& full = *std::ranges::max_element(rows, {}, [](const Row& row) { return row.cells.size(); });
  std::ptrdiff_t begin = std::ssize(full.cells);
  std::ptrdiff_t end = 0;
  for (Row& row : rows) {
    if (row.cells.size() + 1 == full.cells.size() && !row.line_text.empty() && !full.line_text.empty()) {
      fill_hole(row, full);
    }
    const std::ptrdiff_t margin = row.filled().data() - row.cells.data();
    begin = std::min(begin, margin);
    end = std::max(end, margin + std::ssize(row.filled()));
  }
  Cells cells;
  for (const Row& row : rows) {
    if (std::ssize(row.cells) < end) {
      reject_line(row.line, "row {} has {} cells, but row {} has {}: write every tile, and the blank as 0",
                  &row - rows.data() + 1, std::ssize(row.cells) - begin, &full - rows.data() + 1,
                  end - begin);
    }
    cells.insert(cells.end(), row.cells.begin() + begin, row.cells.begin() + end);
  }
  return cells;
}

void require_tile(const WrittenCell& cell, Tiles tiles, std::size_t line) {
  if (cell.kind == Kind::word && has_only(cell.text(), "0123456789")) {
    reject_line(line, "{} is ambiguous: put spaces between the tiles", excerpt(cell.text()));
  }
  // Among alike tiles a letter could as well be a heading or a colour.
  if (!is_tile(cell) || (cell.kind == Kind::letter && tiles == Tiles::alike)) {
    reject_line(line, "{} is neither a tile nor the blank{}", excerpt(cell.text()),
                cell.kind == Kind::letter ? ": write numbers, not letters" : "");
  }
}

}  // namespace

CellSpan Row::filled() const {
  const auto is_filled = [](const WrittenCell& cell) { return cell.kind != Kind::empty; };
  const auto end = std::find_if(cells.rbegin(), cells.rend(), is_filled).base();
  return {std::find_if(cells.begin(), end, is_filled), end};
}

Cells cells_of(Tokens tokens) {
  Cells cells;
  cells.reserve(tokens.size() - count_of(Kind::mark, tokens));
  const char separator = separator_of(tokens);
  bool is_field_empty = true;
  for (const Token& token : tokens) {
    if (token.mark == separator) {
      if (is_field_empty) {
        cells.push_back({token.text.data()});
      }
      is_field_empty = true;
    } else if (token.kind != Kind::mark) {
      const Cells parts = parts_of(token);
      cells.insert(cells.end(), parts.begin(), parts.end());
      if (parts.empty()) {
        cells.push_back(cell_of(token));
      }
      is_field_empty = false;
    }
  }
  if (is_field_empty && !cells.empty()) {
    cells.push_back({tokens.back().text.data()});
  }
  return cells;
}

Cells characters_of(std::string_view word) {
  Cells cells;
  word.remove_prefix(word.size() > 2 * least_cells && folded(word.substr(0, 2)) == "0x" ? 2 : 0);
  for (; !word.empty(); word.remove_prefix(cells.back().length)) {
    cells.push_back(cell_of(typed(word.substr(0, first_character(word).size), 0)));
    if (!is_tile(cells.back()) || cells.size() > hex_digits) {
      return {};
    }
  }
  return cells;
}

std::size_t missing_tiles(CellSpan cells) {
  std::vector<char> is_missing(cells.size() + 1, 1);
  for (const std::size_t number : numbers_of(cells, Tiles::distinct)) {
    is_missing[std::min(number, cells.size())] = 0;
  }
  return static_cast<std::size_t>(std::count(is_missing.begin(), is_missing.end() - 1, 1));
}

bool is_surely_position(CellSpan cells) {
  return cells.size() >= least_cells && std::ranges::any_of(cells, &WrittenCell::is_blank) &&
         missing_tiles(cells) == 0;
}

std::size_t count_tiles(Tokens tokens) {
  Cells cells = cells_of(tokens);
  std::erase_if(cells, [](const WrittenCell& cell) { return cell.kind == Kind::empty; });
  const auto tiles = static_cast<std::size_t>(std::ranges::count_if(cells, is_tile));
  const std::size_t surplus = tiles - std::min(tiles, cells.size() - tiles);
  return surplus > least_cells ? surplus : std::max(surplus, characters_round_slashes(tokens).size());
}

bool is_prose(Tokens tokens) {
  if (!is_title(tokens, 3)) {
    return false;
  }
  const auto is_data = [](const Token& word) {
    const bool is_error_cell = word.text.starts_with('#') && has_letter(word.text);  // such as #N/A
    return is_error_cell || !parts_of(word).empty();
  };
  const bool is_hex_row = tokens.size() == 1 && !characters_of(tokens[0].text).empty();
  return !is_hex_row && std::ranges::none_of(tokens, is_data) && characters_round_slashes(tokens).empty();
}

Position position_in(Rows rows, Tiles tiles) {
  for (const Row& row : rows) {
    std::ranges::for_each(row.cells, [&](const WrittenCell& cell) { require_tile(cell, tiles, row.line); });
  }
  const std::vector<std::uint32_t> numbers = numbers_of(rectangle_of(rows), tiles);
  try {
    return {numbers, tiles};
  } catch (const InputError& error) {
    std::set<std::uint32_t> seen;
    std::size_t fault = 0;  // the first number that is out of range or repeats another
    while (fault + 1 < numbers.size() && numbers[fault] < numbers.size() &&
           seen.insert(numbers[fault]).second) {
      ++fault;
    }
    reject_line(rows[fault * rows.size() / numbers.size()].line, "{}", error.what());
  }
}

}  // namespace tilecensus::reading
