#include <algorithm>

#include "enumerator/text/positions/reader.hpp"

namespace tilecensus::reading {
namespace {

/// Takes a command off the text, and gives what it stands for.
std::string_view take_command(std::string_view& text) {
  const std::size_t letters = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyzB", 1), text.size());
  const std::string_view command = text.substr(0, std::max<std::size_t>(letters, 2));
  text.remove_prefix(command.size());
  if (is_one_of(command, {"\\begin", "\\end"})) {
    while (text.starts_with('{') && contains(text.substr(0, 100), "}")) {
      text.remove_prefix(text.find('}') + 1);
    }
    return command == "\\begin" ? "[" : "]";
  }
  if (is_one_of(command, {"\\circ", "\\square", "\\blacksquare", "\\Box", "\\cdot", "\\bullet", "\\_"})) {
    return "_";
  }
  if (is_one_of(command, {"\\left", "\\right", "\\hline", "\\[", "\\]"})) {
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
    } else {
      plain += text.starts_with('&') ? "," : trimmed(text.substr(0, 1), "$");
      text.remove_prefix(1);
    }
  }
  return plain;
}

}  // namespace tilecensus::reading
