#include "enumerator/text/tables/table.hpp"

#include <algorithm>

namespace tilecensus::reading::tables {
namespace {

/// A line without the separator is cut at its spaces.
TableRow row_of(const Statement& line, char separator) {
  TableRow row{line, {}};
  for (const Tokens field : cut_at(has_mark(line.tokens, separator) ? separator : ' ', line.tokens)) {
    row.cells.emplace_back(trimmed(folded(text_of(field)), " \t\"*,"));
  }
  return row;
}

/// The columns that have the first of the names that any has.
std::vector<std::size_t> columns_named(const TableRow& row, Choices names) {
  const auto* const name = std::ranges::find_first_of(names, row.cells);
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; name != names.end() && column < row.cells.size(); ++column) {
    if (row.cells[column] == *name) {
      columns.push_back(column);
    }
  }
  return columns;
}

}  // namespace

TextTable::TextTable(std::vector<Statement> lines, Choices first_names, Choices second_names) {
  std::erase_if(lines, [](const Statement& line) {
    return line.tokens.empty() ||
           (has_only(folded(line.text), "-+=*_:|,;\" \t") && trimmed(line.text) != "-");
  });
  char separator = ' ';  // The header decides, or else the first row.
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (!firsts.empty()) {
      rows.push_back(row_of(*line, separator));
      continue;
    }
    const Tokens name(line->tokens.begin(), std::ranges::find(line->tokens, '(', &Token::mark));
    const Tokens list = Tokens(line->tokens).subspan(name.size());
    if (!name.empty() && !list.empty() && count_of(Kind::number, name) == 0 &&
        (name.back().mark == ':' || (list.size() > 1 && list[1].mark == '('))) {
      line->tokens = std::vector(list.begin(), list.end());  // Code names a list, or passes it to a call.
      line->text = text_of(line->tokens);
    }
    separator = separator_of(line->tokens);
    const TableRow row = row_of(*line, separator);
    const std::vector<Token> words = without_marks(row.tokens);
    const Tokens opening = Tokens(words).first(std::min<std::size_t>(words.size(), 2));
    // A sentence may have both names too, but it is wider than the row below.
    const bool is_sentence =
        separator == ' ' && line + 1 != lines.end() && row_of(line[1], ' ').cells.size() < row.cells.size();
    if (!has_letter(row.text) || count_of(Kind::number, opening) == opening.size()) {
      const auto used = std::ranges::find_if_not(row.cells, &std::string::empty);
      firsts = {static_cast<std::size_t>(used - row.cells.begin())};
      seconds = {firsts[0] + 1};
      rows.push_back(row);
    } else if (!is_sentence && !columns_named(row, first_names).empty() &&
               !columns_named(row, second_names).empty()) {
      firsts = columns_named(row, first_names);
      seconds = columns_named(row, second_names);
      const auto last = std::ranges::find_if_not(row.cells.rbegin(), row.cells.rend(), &std::string::empty);
      headings = static_cast<std::size_t>(row.cells.rend() - last);
    } else {
      titles.push_back(row);
    }
    if (firsts.size() != seconds.size()) {
      reject_line(row.number, "the columns '{}' and '{}' must come in pairs", row.cells[firsts[0]],
                  row.cells[seconds[0]]);
    }
  }
}

std::vector<std::pair<std::string, std::string>> TextTable::pairs_in(TableRow row) const {
  row.cells.resize(std::max({row.cells.size(), headings, seconds.back() + 1}));
  std::vector<std::pair<std::string, std::string>> pairs;
  for (std::size_t pair = 0; pair < firsts.size(); ++pair) {
    if (firsts.size() == 1 || !row.cells[firsts[pair]].empty() || !row.cells[seconds[pair]].empty()) {
      pairs.emplace_back(std::exchange(row.cells[firsts[pair]], ""),
                         std::exchange(row.cells[seconds[pair]], ""));
    }
  }
  const auto is_number = [](std::string_view cell) { return exact_number(cell).has_value(); };
  if (std::ranges::any_of(std::span(row.cells).subspan(headings), is_number)) {
    reject_line(row.number, "{}",
                headings > 0 ? "there are more cells than headings: write numbers as plain digits"
                             : "with more than two columns, a header must name them");
  }
  return pairs;
}

}  // namespace tilecensus::reading::tables
