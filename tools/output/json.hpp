// What the JSON of all commands shares.
#pragma once

#include <initializer_list>
#include <string>

#include "tilecensus/json_values.hpp"

namespace tilecensus::tools {

/// Those of the named fields that a result of this puzzle has.
inline Json puzzle_fields(const Puzzle& puzzle, std::initializer_list<const char*> names) {
  const Json all = puzzle_json(puzzle);
  Json fields = Json::object();
  for (const char* name : names) {
    if (all.contains(name)) {
      fields[name] = all[name];
    }
  }
  return fields;
}

/// A command line or a path need not be UTF-8, so stray bytes are replaced.
inline std::string on_one_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// For an object. A line for each value in its lists would make a result thousands of lines long.
inline std::string field_per_line(const Json& json) {
  std::string text;
  for (const auto& [name, value] : json.items()) {
    text += (text.empty() ? "{\n  " : ",\n  ") + on_one_line(name) + ": " + on_one_line(value);
  }
  return text + "\n}\n";
}

}  // namespace tilecensus::tools
