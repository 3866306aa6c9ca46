#include <algorithm>

#include "enumerator/text/json.hpp"
#include "enumerator/text/positions/values.hpp"
#include "enumerator/text/tables/graph_reader.hpp"

namespace tilecensus::reading {
namespace {

/// An array of cells is a row, an array of rows is a block, and a string is written like a line of text.
void add_tiles(const Json& value, std::uint32_t line, Reader& reader) {
  const auto is_cell = [&](const Json& item) {
    return !item.is_structured() && cells_of(tokens_in(item, line)).size() <= 1;
  };
  if (value.is_string()) {
    for (Lexer lexer(value.get_ref<const std::string&>(), line); !lexer.is_done();) {
      reader.add_value(lexer.take_statement().tokens, "", "");
    }
  } else if (std::ranges::all_of(value, is_cell)) {
    Row row;
    for (const Json& item : value) {
      const Cells cell = without_marks(tokens_in(item, line));
      row.cells.push_back(cell.empty() ? typed("_", line) : cell.front());
    }
    reader.block.add(std::move(row));
  } else {
    std::ranges::for_each(value, [&](const Json& item) { add_tiles(item, line, reader); });
    reader.block.end();
  }
}

bool is_object_or_list_of_them(const Json& value) {
  return value.is_object() ||
         (value.is_array() && !value.empty() && is_object_or_list_of_them(value.front()));
}

/// The member that has an object's tiles, if it is named as a position.
const Json* tiles_member(const Json& object) {
  const auto& members = object.get_ref<const Json::object_t&>();
  const auto best = std::ranges::max_element(members, {}, [](const auto& member) {
    const bool has_tiles =
        member.second.is_array() || (member.second.is_string() && !only_size(tokens_in(member.second, 1)));
    return has_tiles ? position_precedence(member.first) : 0;
  });
  return best != members.end() && position_precedence(best->first) > 0 ? &best->second : nullptr;
}

struct JsonRecord {
  std::vector<Field> fields;
  std::vector<const Json*> values;
  std::deque<std::vector<Token>> tokens;
};

void add_field(const std::string& key, const Json& member, std::uint32_t line, JsonRecord& record) {
  const Name name = name_of(key, line);
  const Json* const value = name.role == Role::goal && member.is_object() ? tiles_member(member) : &member;
  // A flag such as "solved" is no goal, and "wrap": false says nothing.
  if (value != nullptr &&
      (value->is_null() || *value == false || (*value == true && name.role != Role::topology) ||
       (is_object_or_list_of_them(*value) && !is_fact(name.role)))) {
    return;
  }
  const Json& shown = value == nullptr ? member : *value;
  const std::string text = shown.is_string()   ? shown.get<std::string>()
                           : shown.is_number() ? shown.dump()
                                               : "";
  record.tokens.push_back(name.role == Role::none && name.id_precedence > 0 ? std::vector<Token>()
                                                                            : tokens_in(shown, line));
  record.fields.push_back({name, key, record.tokens.back(), text});
  record.values.push_back(&shown);
}

bool holds_positions(const Json& value) {
  return (value.is_object() && tiles_member(value) != nullptr) ||
         (value.is_structured() && std::ranges::any_of(value, holds_positions));
}

/// An object's members, with the facts of objects in it that hold no positions, such as "options".
void add_fields(const Json& object, bool only_facts, std::uint32_t line, JsonRecord& record) {
  for (const auto& [key, member] : object.get_ref<const Json::object_t&>()) {
    if (!only_facts || is_fact(role_of(key, Wording::name, line))) {
      add_field(key, member, line, record);
    }
    if (member.is_object() && role_of(key, Wording::name, line) == Role::none && !holds_positions(member)) {
      add_fields(member, true, line, record);
    }
  }
}

void read_value(const Json& value, std::uint32_t line, Reader& reader);

void read_object(const Json& object, std::uint32_t line, Reader& reader) {
  Document& document = reader.document;
  document.facts.is_result |= object.contains("schema");
  document.facts.is_on_graph |= object.contains("board") && object.at("board").is_null();
  document.facts.tiles =
      object.contains("alike") && object.at("alike") == true ? Tiles::alike : document.facts.tiles;
  if (object.contains("graph") && !object.at("graph").is_null()) {
    document.facts.graph = object.at("graph").is_array()
                               ? std::make_shared<Graph>(tables::graph_in_json(object, line))
                               : nullptr;
    document.facts.is_on_graph = true;
  }
  JsonRecord record;
  add_fields(object, false, line, record);
  const auto add = [&](const Field& field) {
    add_tiles(*record.values[static_cast<std::size_t>(&field - record.fields.data())], line, reader);
    reader.block.end();
  };
  const std::size_t before = document.positions();
  const Field* const position = reader.read_record(record.fields, line, add);
  if (position != nullptr) {
    add(*position);
  }
  for (const auto& [key, member] : object.get_ref<const Json::object_t&>()) {
    if (position == nullptr && is_object_or_list_of_them(member) &&
        role_of(key, Wording::name, line) != Role::goal) {
      read_value(member, line, reader);
    }
  }
  if (document.positions() == before + 1) {
    document.name_last_position(id_in(record.fields, position));
  }
}

void read_value(const Json& value, std::uint32_t line, Reader& reader) {
  if (value.is_object()) {
    reader.document.within_scope([&] { read_object(value, line, reader); });
  } else if (value.is_array()) {
    std::ranges::for_each(value, [&](const Json& item) { read_value(item, line, reader); });
  }
}

}  // namespace

void read_json(std::string_view text, Reader& reader) {
  for_each_json(text, [&](const Json& root, std::uint32_t line) {
    const std::size_t before = reader.document.positions();
    read_value(root, line, reader);
    if (reader.document.positions() == before) {
      reject_line(line, "the JSON has no \"position\"");
    }
  });
}

}  // namespace tilecensus::reading
