#include "enumerator/text/positions/values.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace tilecensus::reading {
namespace {

/// The number of cells that a field fills, unless it is words.
std::size_t tiles_in(Tokens field) {
  const Cells cells = is_prose(field) ? Cells() : cells_of(field);
  return cells.size() - count_of(Kind::empty, cells);
}

bool is_in_quotes(Tokens value) {
  return value.size() > 2 && value.front().mark == '"' && value.back().mark == '"' &&
         !has_mark(value.subspan(1, value.size() - 2), '"');
}

/// A value with no brackets: rows between slashes or separators, a field among others, or else one row.
void add_plain(Tokens value, std::string id, std::string_view line_text, Reader& reader) {
  const char separator = separator_of(value);
  Fields fields = separator == ' ' ? Fields() : cut_at(separator, value);
  std::erase_if(fields, std::ranges::empty);
  const auto is_row = [](Tokens field) { return tiles_in(field) > 1; };
  const auto row = std::ranges::find_if(fields, is_row);
  const auto rows = static_cast<std::size_t>(std::ranges::count_if(fields, is_row));
  // A lone comma may only group the digits of a count.
  const bool are_all_rows = rows > 1 && rows == fields.size() &&
                            (separator != ',' || tiles_in(fields.front()) == tiles_in(fields.back()));
  if (rows == 1 &&
      (has_mark(*row, '/') ? tiles_in(*row) >= least_cells || fields.size() == 2 || is_prose(fields[0])
                           : tiles_in(*row) >= std::max(least_cells, fields.size()))) {
    add_plain(*row, row == fields.begin() ? id : std::string(text_of(fields.front())), line_text, reader);
  } else if (are_all_rows && line_text.empty()) {
    std::ranges::for_each(fields, [&](Tokens field) { add_plain(field, id, "", reader); });
    reader.block.end();
  } else if (is_in_quotes(value)) {
    add_plain(value.subspan(1, value.size() - 2), id, line_text, reader);
  } else if (has_mark(value, '/') || are_all_rows) {
    std::vector<Row> grid;
    for (const Tokens part : has_mark(value, '/') ? cut_at('/', value) : fields) {
      if (!without_marks(part).empty()) {
        grid.push_back({cells_of(part), "", std::exchange(id, "")});
      }
    }
    if (!grid.empty()) {
      reader.block.add_position(std::move(grid));
    }
  } else {
    reader.block.add({cells_of(value), line_text, std::move(id)});
  }
}

/// Each innermost list is a row, or else each holds one cell of a row. Only words may stand round them.
void add_lists(Tokens value, std::string id, Reader& reader) {
  Fields lists;
  std::vector<bool> ends_block;
  const Token* open = nullptr;
  for (const Token& token : value) {
    if (token.mark == ')' && open != nullptr) {
      lists.emplace_back(std::exchange(open, nullptr) + 1, &token);
      ends_block.push_back(false);
    } else if (token.mark == ')' && !lists.empty()) {
      ends_block.back() = true;
    }
    open = token.mark == '(' ? &token : open;
  }
  std::size_t numbers = count_of(Kind::number, value);
  std::ranges::for_each(lists, [&](Tokens list) { numbers -= count_of(Kind::number, list); });
  if (numbers > 0) {
    reject_line(value.front().line,
                "a number stands outside the lists, or a second position beside the first");
  }
  if (lists.size() > 1 && !ends_block.back() &&
      std::ranges::all_of(lists, [](Tokens list) { return cells_of(list).size() <= 1; })) {
    Row row{{}, "", std::move(id)};
    std::ranges::for_each(lists, [&](Tokens list) {
      row.cells.push_back(cells_of(list).empty() ? typed("_", value.front().line) : cells_of(list).front());
    });
    reader.block.add(std::move(row));
    return;
  }
  for (std::size_t index = 0; index < lists.size(); ++index) {
    add_plain(lists[index], std::exchange(id, ""), "", reader);
    if (ends_block[index]) {
      reader.block.end();
    }
  }
}

/// A field of unknown name may hold the position, but not a second one.
const Field* sole_position(std::span<const Field> fields, const Field* position, std::uint32_t line) {
  for (const Field& field : fields) {
    const bool is_unknown = field.name.role == Role::unclear ||
                            (field.name.role <= Role::position && field.name.position_precedence == 0);
    if (is_unknown && field.name.id_precedence == 0 &&
        is_surely_position(without_marks(cells_of(field.value)))) {
      if (std::exchange(position, &field) != nullptr || field.name.role == Role::unclear) {
        reject_line(line, "{} may hold a second position: name it 'goal', or remove it",
                    excerpt(field.label));
      }
    }
  }
  return position;
}

/// The short name of a topology or a metric, of which `words` may be a longer one.
std::string short_name(Tokens words) {
  std::string name;
  std::ranges::for_each(words, [&](const Token& word) { name += folded(word.text); });
  std::erase_if(name, [](char letter) { return letter == '-' || letter == '_'; });
  if (is_one_of(name, {"singletile", "singletilemetric", "multitile", "multitilemetric"})) {
    return name.substr(0, 1) + "tm";
  }
  return is_one_of(name, {"flat", "grid", "rectangle", "no", "none", "false"}) ? "plane" : name;
}

}  // namespace

void reject_fact(std::size_t line, std::string_view label, std::string_view value, Role role) {
  const std::string names = role == Role::topology ? fmt::to_string(fmt::join(topology_names, ", "))
                                                   : fmt::to_string(fmt::join(metric_names, ", "));
  const std::string_view examples = role == Role::goal ? "first, last, snail, a position" : "2x3, 3";
  reject_line(line, "{} {} is not understood: write it like one of {}", trimmed(excerpt(label), "'"),
              excerpt(value), role >= Role::topology ? names : examples);
}

bool is_run_together(Tokens value) {
  const Cells words = without_marks(value.first(std::min<std::size_t>(value.size(), 4)));
  return words.size() == 1 && words[0].text.size() >= least_cells && has_only(words[0].text, "0123456789");
}

bool is_prose(Tokens tokens) {
  const auto is_row = [](const Token& word) {  // of hex digits, as "9abc" and "fedc" are, but not "Feb"
    return !characters_of(word).empty() &&
           (has_digit(word.text) || word.text == folded(word.text) || has_only(word.text, "ABCDEFX_.-*"));
  };
  if (!is_title(tokens, 3)) {
    return false;
  }
  const Cells words = without_marks(tokens);
  const auto holds_position = [](const Token& word) { return cells_of({&word, 1}).size() >= least_cells; };
  if (std::ranges::any_of(words, holds_position) ||
      (std::ranges::all_of(words, is_row) && cut_at(' ', tokens).size() == 1 &&
       separator_of(tokens) == ' ')) {
    return false;
  }
  // Rows that run together look like a date: "412/530".
  Cells cells;
  for (auto slash = tokens.begin() + 1; slash + 1 < tokens.end(); ++slash) {
    if (slash->mark == '/' && (slash - 1)->text.size() == (slash + 1)->text.size()) {
      std::ranges::copy(cells.empty() ? characters_of(*(slash - 1)) : Cells(), std::back_inserter(cells));
      std::ranges::copy(characters_of(*(slash + 1)), std::back_inserter(cells));
    } else if (slash->mark == '/') {
      return true;
    }
  }
  return cells.size() < least_cells || missing_tiles(cells) > (cells.size() < 8 ? 0 : 1);
}

bool Reader::state_fact(Role role, Tokens value, std::uint32_t line) {
  block.end();
  const Cells words = without_marks(value);
  const std::string name = short_name(words);
  const std::optional<StatedSize> size = only_size(value) ? only_size(value) : size_in(value);
  if (role == Role::goal && goal_named(name) != nullptr) {
    document.state_goal({.line = line, .named = goal_named(name)});
  } else if (role == Role::topology && find_topology(name)) {
    document.state(&Facts::topology, find_topology(name), line);
  } else if (role == Role::metric && find_metric(name)) {
    document.state(&Facts::metric, find_metric(name), line);
  } else if (role == Role::size && size && words.size() <= 5 && count_of(Kind::number, words) <= 2) {
    document.state_size(*size, line);
  } else if ((role == Role::rows || role == Role::columns) && size && size->number > 0) {
    document.state_size(
        role == Role::rows ? StatedSize{.rows = size->number} : StatedSize{.columns = size->number}, line);
  } else {
    return false;
  }
  return true;
}

void Reader::add_value(Tokens value, std::string id, std::string_view line_text) {
  const auto open = std::ranges::find(value, '(', &Token::mark);
  const Cells before = without_marks({value.begin(), open});
  if (open == value.end()) {
    add_plain(value, std::move(id), line_text, *this);
  } else if (before.size() == 1 && before[0].kind == Kind::number) {
    add_lists({open, value.end()}, std::string(before[0].text), *this);
  } else {
    add_lists(value, std::move(id), *this);
  }
}

const Field* Reader::read_record(std::span<const Field> fields, std::uint32_t line,
                                 const std::function<void(const Field&)>& add) {
  const Field* position = nullptr;
  for (const Field& field : fields) {
    const Role role = field.name.role;
    if (field.name.position_precedence == 0 && !is_fact(role)) {
      continue;
    }
    const bool has_tiles = has_mark(field.value, '/') || without_marks(cells_of(field.value)).size() > 1 ||
                           is_run_together(field.value);
    const bool is_size = field.name.position_precedence > 0 && count_of(Kind::number, field.value) == 0 &&
                         only_size(field.value);
    if (role == Role::goal && (has_tiles || count_of(Kind::number, field.value) > 0)) {
      document.goal_line = line;
      add(field);
      block.end();
    } else if (is_size) {
      state_fact(Role::size, field.value, line);
    } else if (is_fact(role)) {
      const bool is_left_empty = field.value.empty() && role >= Role::topology;  // as it is for a graph
      if (!is_left_empty && !state_fact(role, field.value, line)) {
        reject_fact(line, field.label, field.text, role);
      }
    } else if (has_tiles &&
               (position == nullptr || field.name.position_precedence > position->name.position_precedence)) {
      position = &field;
    }
  }
  return sole_position(fields, position, line);
}

std::string id_in(std::span<const Field> fields, const Field* position) {
  const auto precedence = [&](const Field& field) {
    return &field == position || (field.name.position_precedence > 0 && size_in(field.value))
               ? 0
               : field.name.id_precedence;
  };
  const auto best = std::ranges::max_element(fields, {}, precedence);
  return best != fields.end() && precedence(*best) > 0 ? best->text : "";
}

}  // namespace tilecensus::reading
