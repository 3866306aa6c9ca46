#include "enumerator/text/positions/values.hpp"

#include <algorithm>

namespace tilecensus::reading {
namespace {

/// Takes a command off the text, with the arguments that only lay a matrix out. Gives what it stands for.
std::string_view take_command(std::string_view& text) {
  const std::size_t letters = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyzB", 1), text.size());
  const std::string_view command = text.substr(0, std::max<std::size_t>(letters, 2));
  text.remove_prefix(command.size());
  if (is_one_of(command, {"\\begin", "\\end", "\\phantom"})) {
    const std::string_view name = text.substr(0, text.find_first_of("}\n"));
    const bool is_matrix = contains(name, "matrix") || contains(name, "array") || contains(name, "tabular");
    while (text.starts_with('{')) {
      text.remove_prefix(std::min(text.find_first_of("}\n"), text.size()));
      text.remove_prefix(text.starts_with('}') ? 1 : 0);
    }
    const std::string_view bracket = command == "\\begin" ? "[" : "]";
    return command == "\\phantom" ? "_" : bracket.substr(0, is_matrix ? 1 : 0);
  }
  if (is_one_of(command, {"\\left", "\\right"}) && has_any_of(text.substr(0, 1), "[]()|.")) {
    text.remove_prefix(1);
    return "";
  }
  if (is_one_of(command,
                {"\\circ", "\\square", "\\blacksquare", "\\Box", "\\cdot", "\\bullet", "\\times", "\\_"})) {
    return "_";
  }
  if (is_one_of(command, {"\\hline", "\\[", "\\]", "\\centering"})) {
    return "";
  }
  return command == "\\\\" ? "/" : command;
}

}  // namespace

std::string without_latex(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (text.starts_with('\\')) {
      plain += take_command(text);
      continue;
    }
    if (!text.starts_with('$')) {
      plain += text.starts_with('&') ? ',' : text.front();
    }
    text.remove_prefix(1);
  }
  return plain;
}

}  // namespace tilecensus::reading
