#include <algorithm>
#include <map>
#include <utility>

#include "enumerator/text/positions/reader.hpp"

namespace tilecensus::reading {
namespace {

Fields fields_up_to_margin(char separator, Tokens tokens) {
  Fields fields = cut_at(separator, tokens);
  while (fields.size() > 1 && fields.back().empty()) {
    fields.pop_back();
  }
  return fields;
}

bool gives_totals(const Fields& values) {
  return is_one_of(folded(text_of(values[0])), {"total", "totals", "sum"}) &&
         std::ranges::none_of(values, [](Tokens value) { return count_tiles(value) >= least_cells; });
}

bool gives_units(const Statement& line) {
  return !has_digit(folded(line.text)) && (has_mark(line.tokens, '(') || !has_letter(line.text));
}

}  // namespace

std::optional<Table> Table::under(Tokens title) {
  if (title.size() > max_side * max_side || without_marks(title).size() < 2) {
    return std::nullopt;
  }
  Table table;
  table.separator_ = separator_of(title);
  // Names that differ only in their digits, with the shorter first, and their columns.
  std::map<std::string, std::map<std::pair<std::size_t, std::string_view>, std::size_t>> families;
  bool names_fact = false;
  for (const Tokens field : cut_at(table.separator_, title)) {
    const std::string_view label = text_of(field);
    std::string stem(label);
    if (std::erase_if(stem, [](char letter) { return letter >= '0' && letter <= '9'; }) > 0 &&
        has_letter(stem)) {
      families[stem].emplace(std::pair(label.size(), label), table.columns_.size());
    }
    const Name name = table.separator_ == ' ' ? Name() : name_of(label, title[0].line);
    table.names_position_ |= name.role == Role::position;
    names_fact |= name.role >= Role::unclear && !has_digit(text_of(title));
    table.columns_.push_back({name, label, {}});
  }
  for (const auto& [stem, family] : families) {
    if (family.size() >= least_cells && table.numbered_.size() >= least_cells) {
      reject_line(title[0].line,
                  "two positions stand side by side: give each one column, and name a goal 'goal'");
    }
    if (family.size() > std::max<std::size_t>(table.numbered_.size(), table.names_position_ ? 3 : 1)) {
      table.numbered_.clear();
      std::ranges::for_each(family, [&](const auto& column) { table.numbered_.push_back(column.second); });
    }
  }
  table.names_position_ |= !table.numbered_.empty();
  return table.names_position_ || names_fact ? std::optional(table) : std::nullopt;
}

bool Table::read_row(const Statement& line, bool follows_gap, Reader& reader) {
  Fields values = fields_up_to_margin(separator_, line.tokens);
  const bool is_note = is_prose(line.tokens) && (follows_gap || values.size() == 1 || under(line.tokens));
  if (columns_.empty() || is_note || (values.size() == 1 && has_mark(line.tokens, ':'))) {
    return false;
  }
  const bool may_be_tiles = !numbered_.empty() && reader.document.tiles == Tiles::alike;
  if (gives_totals(values) || (gives_units(line) && !may_be_tiles)) {
    return true;
  }
  if (values.size() > columns_.size()) {
    if (numbered_.empty() &&
        std::ranges::none_of(columns_, [](auto& column) { return column.name.role >= Role::ending; })) {
      return false;  // One name may head all the tiles of a list.
    }
    reject_line(line.number, "there are more cells than headings");
  }
  values.resize(columns_.size());
  std::vector<Token> tiles;
  for (const std::size_t column : numbered_) {
    const std::string_view text = text_of(std::exchange(values[column], {}));
    tiles.push_back(text.empty() ? Token{.text = "", .kind = Kind::empty} : typed(text, line.number));
  }
  std::vector<Field> fields;
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    fields.push_back({columns_[column].name, columns_[column].label, values[column]});
  }
  if (count_of(Kind::empty, tiles) < tiles.size()) {
    fields.push_back({{Role::position, 10}, "", {}});
  }
  const bool has_position =
      reader.read_record(fields, line.number, [&](const Field& field, std::string_view id) {
        if (field.label.empty() && field.value.empty()) {
          reader.add_row({cells_of(tiles), line.number, id});  // It may be one row of a grid.
        } else {
          reader.add_value(field.value, id);
          reader.end_block();
        }
      });
  if (!has_position && names_position_) {
    reject_line(line.number, "no column of this row holds a position");
  }
  if (!has_position) {
    columns_.clear();  // A table of facts has one row.
  }
  return true;
}

}  // namespace tilecensus::reading
