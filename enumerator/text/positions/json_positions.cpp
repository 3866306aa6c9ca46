#include <algorithm>

#include "enumerator/text/positions/reader.hpp"
#include "enumerator/text/tables/table.hpp"

namespace tilecensus::reading {
namespace {

/// An array of cells is a row, an array of rows is a block, and a string is written like a line of text.
void add_tiles(const Json& value, std::uint32_t line, Reader& reader) {
  const auto is_cell = [&](const Json& item) {
    return !item.is_structured() && (!item.is_string() || !has_tiles(tokens_in(item, line)) || item == "0");
  };
  if (value.is_string()) {
    for (Lexer lexer(value.get_ref<const std::string&>(), line); !lexer.is_done();) {
      reader.add_value(lexer.take_statement().tokens);
    }
  } else if (std::ranges::all_of(value, is_cell)) {
    std::vector<Token> cells;
    for (const Json& item : value) {
      cells.push_back(item.is_string() ? typed(trimmed(item.get_ref<const std::string&>()), line)
                                       : tokens_in(item, line)[0]);
    }
    reader.add_row({cells_of(cells), line});
  } else {
    std::ranges::for_each(value, [&](const Json& item) { add_tiles(item, line, reader); });
    reader.end_block();
  }
}

/// An object as a record. The members of the objects in it, such as "options", count as its own.
struct Members {
  std::vector<Field> fields;
  std::vector<const Json*> values;  ///< one for each field
  std::vector<const Json*> lists;   ///< of objects
  std::deque<std::pair<std::vector<Token>, std::string>> contents;

  void add(const Json& object, std::uint32_t line) {
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
      const Name name = name_of(key, line);
      // A flag such as "solved" is no goal, and "wrap": false says nothing.
      if (name.role == Role::result || value.is_null() || value == false ||
          (value == true && !is_fact(name.role)) || (value.is_object() && add_inner(value, name, line))) {
        continue;
      }
      if (value.is_array() && !value.empty() && value[0].is_object() && name.role < Role::ending) {
        lists.push_back(&value);
      } else {
        const std::string shown = value.is_array() ? "[...]" : value.dump();
        const auto& [tokens, text] = contents.emplace_back(
            tokens_in(value, line), value.is_string() ? value.get<std::string>() : shown);
        fields.push_back({name, key, tokens, text});
        values.push_back(&value);
      }
    }
  }

  /// The tiles in "goal": {"tiles": ...} are the goal. Gives false for a fact that no member states.
  bool add_inner(const Json& object, Name name, std::uint32_t line) {
    const std::size_t first = fields.size();
    add(object, line);
    bool is_stated = name.role < Role::ending;
    for (Field& field : std::span(fields).subspan(is_stated ? fields.size() : first)) {
      const Role role = field.name.role;
      if (role == Role::position ? !is_size_word(field.value)
                                 : role == Role::none && names_fact(field.value)) {
        field.name = name;
      }
      is_stated |= field.name.role == (name.role == Role::size ? Role::rows : name.role);
      field.name = field.name.role == Role::id ? Name{Role::result} : field.name;
    }
    return is_stated;
  }
};

void read_object(const Json& object, std::uint32_t line, Reader& reader) {
  Document& document = reader.document;
  if (object.contains("schema")) {
    document.facts().is_result = true;
  }
  if (object.contains("alike") && object.at("alike") == true) {
    document.tiles = Tiles::alike;
  }
  const bool has_graph = object.contains("graph") && !object.at("graph").is_null();
  if (has_graph || (object.contains("board") && object.at("board").is_null())) {
    document.facts().is_on_graph = true;
  }
  if (has_graph && object.at("graph").is_array()) {
    document.facts().graph = std::make_shared<Graph>(tables::graph_in_json(object, line));
  }
  if (object.contains("board") && object.at("board").is_string()) {
    if (const std::optional<Box> box = parse_box(object.at("board").get<std::string>())) {
      document.state_graph(Graph::of_box(*box), line);
    }
  }
  Members members;
  members.add(object, line);
  const auto add = [&](const Field& field, std::string_view id) {
    const std::size_t before = document.positions();
    add_tiles(*members.values[static_cast<std::size_t>(&field - members.fields.data())], line, reader);
    reader.end_block();
    if (document.positions() == before + 1) {
      document.name_last_position(id);
    }
  };
  if (!reader.read_record(members.fields, line, add)) {
    const std::size_t before = document.positions();
    std::ranges::for_each(members.lists, [&](const Json* list) { read_objects(*list, line, reader); });
    if (document.positions() == before) {
      reject_line(line, "the JSON has no \"position\" in one of its objects");
    }
  }
}

}  // namespace

void read_objects(const Json& value, std::uint32_t line, Reader& reader) {
  if (value.is_object()) {
    reader.within_scope([&] { read_object(value, line, reader); });
  } else if (value.is_array()) {
    std::ranges::for_each(value, [&](const Json& item) { read_objects(item, line, reader); });
  } else {
    reject_line(line, "the JSON has {} among its objects", excerpt(value.dump()));
  }
}

}  // namespace tilecensus::reading
