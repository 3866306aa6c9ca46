// From named values to facts and rows.
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "enumerator/text/positions/reader.hpp"

namespace tilecensus::reading {
namespace {

/// The words run together, and "multi-tile" as "mtm".
std::string short_name(Tokens value) {
  std::string name;
  std::ranges::for_each(without_marks(value), [&](const Token& word) { name += folded(word.text); });
  std::erase_if(name, [](char letter) { return letter == '-' || letter == '_'; });
  const bool is_metric = is_one_of(name, {"singletile", "singletilemetric", "multitile", "multitilemetric"});
  return is_metric ? name.substr(0, 1) + "tm" : name;
}

/// The role of a field's name, as far as its value bears it out.
Role role_of(const Field& field) {
  const Role role = field.name.role;
  if (role == Role::position && !field.label.empty()) {
    if (is_size_word(field.value)) {
      return Role::size;
    }
    return has_tiles(field.value) ? role : Role::result;
  }
  if (role == Role::ending || role == Role::unclear) {
    const Role meant = role == Role::ending ? Role::goal : role;
    return has_tiles(field.value) || names_fact(field.value) ? meant : Role::result;
  }
  const bool is_left_empty = is_fact(role) && role != Role::goal && field.value.empty();
  const bool is_unknown = role == Role::none && !is_surely_position(cells_of(field.value));
  return is_left_empty || is_unknown ? Role::result : role;
}

/// Of two fields with tiles, one must have a known name that takes precedence over the other's.
bool are_rivals(const Field& field, const Field* other) {
  return other != nullptr &&
         (field.name.role != other->name.role || field.name.precedence == other->name.precedence);
}

[[noreturn]] void reject_fact(const Field& field, Role role, std::size_t line) {
  std::string examples = role == Role::goal ? "first, last, snail, a position" : "2x3, 3";
  if (role == Role::topology) {
    examples = fmt::to_string(fmt::join(topology_names, ", "));
  } else if (role == Role::metric) {
    examples = fmt::to_string(fmt::join(metric_names, ", "));
  }
  reject_line(line, "{} {} is not understood: write it like one of {}", trimmed(excerpt(field.label), "'"),
              excerpt(field.text), examples);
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

bool Reader::state_fact(Role role, Tokens value, std::uint32_t line) {
  end_block();
  const std::string name = short_name(value);
  const std::optional<Shape> size = only_size(value);
  const bool is_number = size && without_marks(value).size() == 1 && !is_size_word(value);
  if (role == Role::goal && goal_named(name) != nullptr) {
    document.goal_line = 0;
    document.state(&Facts::goal, Grid{.line = line, .named = goal_named(name)}, line);
  } else if (role == Role::topology && find_topology(name)) {
    document.state(&Facts::topology, find_topology(name), line);
  } else if (role == Role::metric && find_metric(name)) {
    document.state(&Facts::metric, find_metric(name), line);
  } else if (size && (role == Role::size || (is_number && (role == Role::rows || role == Role::columns)))) {
    document.state_size({role == Role::columns ? 0 : size->rows, role == Role::rows ? 0 : size->columns},
                        line);
  } else {
    return false;
  }
  return true;
}

bool Reader::read_record(Record fields, std::uint32_t line, const AddField& add) {
  const Field* position = nullptr;
  const Field* id = nullptr;
  std::vector<std::pair<Role, const Field*>> facts;
  for (const Field& field : fields) {
    const Role role = role_of(field);
    if (role == Role::unclear || (role <= Role::position && are_rivals(field, position))) {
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
      } else if (!state_fact(role, field->value, line)) {
        reject_fact(*field, role, line);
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

}  // namespace tilecensus::reading
