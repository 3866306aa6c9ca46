#include "enumerator/text/positions/columns.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace tilecensus::reading {

namespace {

/// A labelled value in one field, words that fill one field or follow a gap, or a new header.
bool is_no_row(Tokens tokens, Tokens first_field, bool follows_gap) {
  const bool is_one_field = text_of(first_field).size() == text_of(bare(tokens)).size();
  return (is_one_field && has_mark(tokens, ':')) ||
         (is_prose(tokens) &&
          (is_one_field || follows_gap || (count_of(Kind::number, tokens) == 0 && header_in(tokens))));
}

}  // namespace

std::optional<Header> header_in(Tokens title) {
  if (title.size() > max_side * max_side) {
    return std::nullopt;
  }
  Header header{separator_of(title), {}, {}};
  std::map<std::string, std::map<std::pair<std::size_t, std::string>, std::size_t>> families;
  bool names_position = false;
  for (const Tokens field : cut_at(header.separator, title)) {
    const std::string_view label = text_of(field);
    std::string stem(label);
    if (std::erase_if(stem, [](char letter) { return letter >= '0' && letter <= '9'; }) > 0 &&
        has_letter(stem)) {
      families[stem].emplace(std::pair(label.size(), label), header.columns.size());
    }
    const Name name = name_of(label, title.front().line);
    names_position = names_position || (header.separator != ' ' && name.position_precedence > 0);
    header.has_facts = header.has_facts || is_fact(name.role) || name.role == Role::unclear;
    header.columns.push_back({name, label, {}, ""});
  }
  for (const auto& [stem, family] : families) {
    if (family.size() >= least_cells && header.numbered.size() >= least_cells) {
      reject_line(title.front().line,
                  "two positions stand side by side: give each one column, and name a goal 'goal'");
    }
    if (family.size() > std::max<std::size_t>(header.numbered.size(), names_position ? 3 : 1)) {
      header.numbered.clear();
      std::ranges::for_each(family, [&](const auto& column) { header.numbered.push_back(column.second); });
    }
  }
  const bool is_header = names_position || !header.numbered.empty() ||
                         (header.has_facts && header.separator != ' ' && count_of(Kind::number, title) == 0);
  return is_header && without_marks(title).size() > 1 ? std::optional(header) : std::nullopt;
}

bool read_row(std::optional<Header>& current, const Statement& line, bool follows_gap, Reader& reader) {
  Header& header = current.value();
  const Tokens tokens = line.tokens;
  const Fields values = cut_at(header.separator, tokens);
  std::vector<Field>& fields = header.columns;
  if (header.numbered.empty() && !has_digit(folded(line.text)) &&
      (has_mark(tokens, '(') || !has_letter(line.text))) {
    return true;  // It gives the columns' units.
  }
  const bool is_total = is_one_of(folded(text_of(values[0])), {"total", "totals", "sum"});
  if (is_no_row(tokens, values[0], follows_gap)) {
    return false;
  }
  if (values.size() > fields.size() && !bare({values[fields.size() - 1].end(), tokens.end()}).empty() &&
      !is_total) {
    if (header.has_facts || !header.numbered.empty()) {
      reject_line(line.number, "there are more cells than headings");
    }
    return false;
  }
  for (std::size_t column = 0; column < fields.size(); ++column) {
    fields[column].value = column < values.size() ? values[column] : Tokens();
    fields[column].text = text_of(fields[column].value);
  }
  Row row{{}, "", id_in(fields, nullptr)};
  for (const std::size_t column : header.numbered) {
    const Tokens value = std::exchange(fields[column].value, {});
    row.cells.push_back(value.empty() ? Token{"", Kind::empty, 0, 0, line.number}
                                      : typed(text_of(value), line.number));
  }
  const auto add = [&](const Field& field) { reader.add_value(field.value, id_in(fields, &field), ""); };
  const auto read_fields = [&] {
    const Field* const position = reader.read_record(fields, line.number, add);
    if (!row.cells.empty() && !is_total) {
      reader.block.add(std::move(row));
    } else if (position != nullptr) {
      add(*position);
    } else if (!is_total) {
      reject_line(line.number, "no column of this row holds a position");
    }
  };
  if (std::ranges::all_of(fields, [](const Field& field) { return field.name.role > Role::goal; })) {
    reader.read_record(fields, line.number, add);  // They are facts about what follows.
    current.reset();
  } else if (!header.has_facts && !header.numbered.empty()) {
    read_fields();  // The rows may be those of a grid.
  } else {
    reader.document.within_scope([&] {
      read_fields();
      reader.block.end();
    });
  }
  return true;
}

}  // namespace tilecensus::reading
