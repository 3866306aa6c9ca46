// From named values, such as the rows of a table, to facts and rows.
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "enumerator/text/positions/reader.hpp"

namespace tilecensus::reading {
namespace {

/// The words run together, with "multi-tile" as "mtm" and "blank first" as "first".
std::string short_name(Tokens value) {
  std::string name;
  std::ranges::for_each(without_marks(value), [&](const Token& word) { name += folded(word.text); });
  std::erase_if(name, [](char letter) { return letter == '-' || letter == '_'; });
  if (name.starts_with("singletile") || name.starts_with("multitile")) {
    return name.substr(0, 1) + "tm";
  }
  return name.starts_with("blank") ? name.substr(5) : name;
}

/// The role of a field's name, as far as its value bears it out.
Role role_of(const Field& field) {
  const Role role = field.name.role;
  if (role == Role::position && !field.label.empty()) {
    if (is_size_word(field.value)) {
      return Role::size;
    }
    // "Puzzle: 2024" and "Puzzle: 8-puzzle" are titles.
    const bool is_number =
        field.value.size() == 1 && field.text.size() < 6 && !is_surely_position(characters_of(field.text));
    const bool is_title = field.name.precedence == 1 && (is_number || contains(field.text, "puzzle"));
    return has_tiles(field.value) && !is_title ? role : Role::result;
  }
  if (role == Role::ending || role == Role::unclear) {
    const Role meant = role == Role::ending ? Role::goal : role;
    return has_tiles(field.value) || names_fact(field.value) ? meant : Role::result;
  }
  const bool is_left_empty = is_fact(role) && role != Role::goal && field.value.empty();
  const bool is_unknown = role == Role::none && !is_surely_position(cells_of(field.value));
  const bool is_aim = folded(field.label) == "target" && field.value.size() <= 2 &&
                      count_of(Kind::number, field.value) == 1 &&
                      !has_tiles(field.value);  // "target: 50 moves"
  return is_left_empty || is_unknown || is_aim ? Role::result : role;
}

void state_fact(const Field& field, Role role, std::uint32_t line, Document& document) {
  const std::string name = short_name(field.value);
  const auto topology = find_topology(is_one_of(name, {"flat", "planar", "no", "none"}) ? "plane" : name);
  const std::optional<Shape> size = only_size(field.value);
  const bool is_number = without_marks(field.value).size() == 1 && !is_size_word(field.value);
  if (role == Role::goal && goal_named(name) != nullptr) {
    document.goal_line = 0;
    document.state(&Facts::goal, Grid{.line = line, .named = goal_named(name)}, line);
  } else if (role == Role::topology && topology) {
    document.state(&Facts::topology, topology, line);
  } else if (role == Role::metric && find_metric(name)) {
    document.state(&Facts::metric, find_metric(name), line);
  } else if (size && (role == Role::size || (is_number && role < Role::goal))) {
    document.state_size({role == Role::columns ? 0 : size->rows, role == Role::rows ? 0 : size->columns},
                        line);
  } else {
    const std::map<Role, std::string> examples{
        {Role::goal, "first, last, snail, a position"},
        {Role::topology, fmt::to_string(fmt::join(topology_names, ", "))},
        {Role::metric, fmt::to_string(fmt::join(metric_names, ", "))}};
    reject_line(line, "{} {} is not understood: write it like one of {}", trimmed(excerpt(field.label), "'"),
                excerpt(field.text), examples.contains(role) ? examples.at(role) : "2x3, 3");
  }
}

}  // namespace

bool has_tiles(Tokens value) {
  const std::vector<Token> words = without_marks(value.first(std::min(value.size(), least_cells)));
  const bool is_lone_word =
      words.size() == 1 && words[0].text.size() >= least_cells && has_digit(words[0].text);
  const bool is_lone_blank = words.size() == 1 && words[0].text == "0";
  return is_lone_word || is_lone_blank || count_tiles(value) > 1;
}

bool names_fact(Tokens value) {
  const std::string name = short_name(value);
  return goal_named(name) != nullptr || find_topology(name) || find_metric(name);
}

void Reader::within_scope(const std::function<void()>& read) {
  end_block();
  document.within_scope([&] {
    read();
    end_block();
  });
}

bool Reader::read_record(Record fields, std::uint32_t line, const AddField& add) {
  const Field* position = nullptr;
  const Field* id = nullptr;
  std::vector<std::pair<Role, const Field*>> facts;
  for (const Field& field : fields) {
    const Role role = role_of(field);
    // Of two fields with tiles, one must have a known name that takes precedence over the other's.
    const bool is_rival =
        role <= Role::position && position != nullptr &&
        (field.name.role != position->name.role || field.name.precedence == position->name.precedence);
    if (role == Role::unclear || is_rival) {
      reject_line(line, "{} may hold a second position or a goal: name it 'goal', or remove it",
                  excerpt(field.label));
    }
    const Field*& best = role == Role::id ? id : position;
    if (role <= Role::id && (best == nullptr || field.name.precedence > best->name.precedence)) {
      best = &field;
    } else if (is_fact(role)) {
      facts.emplace_back(role, &field);
    }
  }
  const std::string_view id_text = id ? id->text : "";
  const auto state_facts = [&] {
    for (const auto& [role, field] : facts) {
      end_block();
      if (role == Role::goal && has_tiles(field->value)) {
        document.goal_line = line;
        add(*field, "");
      } else {
        state_fact(*field, role, line, document);
      }
    }
  };
  if (position == nullptr) {
    state_facts();
  } else if (facts.empty()) {
    add(*position, id_text);
  } else {
    within_scope([&] {
      state_facts();
      end_block();
      add(*position, id_text);
    });
  }
  return position != nullptr;
}

/// Each innermost list is a row or a position. Only words may stand round them.
void Reader::add_lists(Tokens value, std::string_view id) {
  const auto lists = static_cast<std::size_t>(std::ranges::count(value, ')', &Token::mark));
  if (lists > 1 && value.size() <= 3 * lists && value.back().mark == ')' && value[0].mark == '(' &&
      value[1].mark != '(') {
    std::vector<Token> row(value.begin(), value.end() - 1);  // In "[7][ ][5]", each list is a cell.
    std::erase_if(row, [](const Token& token) { return token.mark == '('; });
    std::ranges::for_each(row, [](Token& token) { token.mark = token.mark == ')' ? '|' : token.mark; });
    return add_row({cells_of(row), value[0].line, id});
  }
  auto start = value.begin();  // just after the latest bracket
  int depth = 0;
  for (auto token = start; token != value.end(); ++token) {
    if (token->mark != '(' && token->mark != ')' && token + 1 != value.end()) {
      continue;
    }
    const Tokens inner(start, token->kind == Kind::mark ? token : token + 1);
    const bool is_list = token->mark == ')' && start != value.begin() && (start - 1)->mark == '(';
    if (is_list && (depth > 1 || inner.size() > 1 || value.size() == 3)) {
      add_value(inner, std::exchange(id, ""));
    } else if (count_of(Kind::number, inner) > 0) {
      reject_line(token->line, "a number stands outside the lists, or a second position beside the first");
    } else if (token->mark == ')') {
      end_block();
    }
    depth += token->mark == '(' ? 1 : -1;
    start = token + 1;
  }
}

void Reader::add_value(Tokens value, std::string_view id, std::string_view line_text) {
  if (has_mark(value, '(')) {
    return add_lists(value, id);
  }
  const char separator = separator_of(value);
  Fields fields = cut_at(separator == ' ' ? ',' : separator, value);
  std::erase_if(fields, std::ranges::empty);
  const auto is_row = [&](Tokens field) { return field.size() < value.size() && count_tiles(field) > 1; };
  const auto row = std::ranges::find_if(fields, is_row);
  const auto rows = static_cast<std::size_t>(std::count_if(row, fields.end(), is_row));
  // A lone comma may only group the digits of a count.
  const bool are_rows = rows > 1 && rows == fields.size() &&
                        (separator != ',' || count_tiles(fields.front()) == count_tiles(fields.back()));
  if (rows == 1 && count_tiles(*row) >= std::max(least_cells, fields.size())) {
    add_value(*row, row == fields.begin() || !id.empty() ? id : text_of(fields.front()), line_text);
  } else if (are_rows && line_text.empty()) {
    std::ranges::for_each(fields, [&](Tokens field) { add_value(field, id); });
    end_block();
  } else if (has_mark(value, '/')) {
    add_grid(cut_at('/', fields.size() == 1 ? fields[0] : value), id);
  } else if (are_rows) {
    add_grid(fields, id);
  } else if (!value.empty()) {
    add_row({cells_of(value), value.front().line, id, line_text});
  }
}

std::optional<Table> Table::under(Tokens title) {
  const bool has_index = title.size() == 2 && title[0].mark == ',';  // as pandas saves one column
  if (title.size() > max_side * max_side || (without_marks(title).size() < 2 && !has_index)) {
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
  if (!std::exchange(has_rows_, true) && separator_ != ' ' && !has_mark(line.tokens, separator_)) {
    columns_.clear();  // The header was a title with a comma.
  }
  Fields values = cut_at(separator_, line.tokens);
  while (values.size() > 1 && values.back().empty()) {
    values.pop_back();
  }
  const bool is_note = is_prose(line.tokens) && (follows_gap || values.size() == 1 || under(line.tokens));
  if (columns_.empty() || is_note || (values.size() == 1 && has_mark(line.tokens, ':'))) {
    return false;
  }
  const bool may_be_tiles = !numbered_.empty() && reader.document.tiles == Tiles::alike;
  const bool gives_totals =
      is_one_of(folded(text_of(values[0])), {"total", "totals", "sum"}) &&
      std::ranges::none_of(values, [](Tokens value) { return count_tiles(value) >= least_cells; });
  const bool gives_units =
      !has_digit(folded(line.text)) && (has_mark(line.tokens, '(') || !has_letter(line.text));
  if (gives_totals || (gives_units && !may_be_tiles)) {
    return true;
  }
  if (separator_ == ' ' && values.size() == columns_.size() + 1 && !may_be_tiles) {
    values.erase(values.begin());  // R and pandas print no heading above the rows' names.
  }
  if (values.size() > columns_.size()) {
    if (numbered_.empty() &&
        std::ranges::none_of(columns_, [](auto& column) { return column.name.role >= Role::ending; })) {
      return false;  // One name may head all the tiles of a list.
    }
    reject_line(line.number, "there are more cells than headings");
  }
  add_row(values, line.number, reader);
  return true;
}

void Table::add_row(Fields values, std::uint32_t line, Reader& reader) {
  values.resize(columns_.size());
  std::vector<Token> tiles;
  for (const std::size_t column : numbered_) {
    const std::string_view text = text_of(std::exchange(values[column], {}));
    tiles.push_back(text.empty() ? Token{.text = "", .kind = Kind::empty} : typed(text, line));
  }
  std::vector<Field> fields;
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    fields.push_back({columns_[column].name, columns_[column].label, values[column]});
  }
  if (count_of(Kind::empty, tiles) < tiles.size()) {
    fields.push_back({{Role::position, 10}, "", {}});
  }
  const auto add = [&](const Field& field, std::string_view id) {
    if (field.label.empty() && field.value.empty()) {
      return reader.add_row({cells_of(tiles), line, id});  // It may be one row of a grid.
    }
    reader.add_value(field.value, id);
    reader.end_block();
  };
  if (!reader.read_record(fields, line, add)) {
    if (names_position_) {
      reject_line(line, "no column of this row holds a position");
    }
    columns_.clear();  // A table of facts has one row.
  }
}

}  // namespace tilecensus::reading
