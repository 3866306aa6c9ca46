#include "tilecensus/text.hpp"

#include <algorithm>
#include <utility>

#include "enumerator/text/json.hpp"
#include "enumerator/text/positions/reader.hpp"

namespace tilecensus {
namespace {

/// Takes a command off the text, and gives what it stands for.
std::string_view take_command(std::string_view& text) {
  const std::size_t letters = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyzB", 1), text.size());
  const std::string_view command = text.substr(0, std::max<std::size_t>(letters, 2));
  text.remove_prefix(command.size());
  if (reading::is_one_of(command, {"\\begin", "\\end"})) {
    while (text.starts_with('{') && reading::contains(text.substr(0, 100), "}")) {
      text.remove_prefix(text.find('}') + 1);
    }
    return command == "\\begin" ? "[" : "]";
  }
  if (reading::is_one_of(command,
                         {"\\circ", "\\square", "\\blacksquare", "\\Box", "\\cdot", "\\bullet", "\\_"})) {
    return "_";
  }
  if (reading::is_one_of(command, {"\\left", "\\right", "\\hline", "\\[", "\\]"})) {
    return "";
  }
  return command == "\\\\" ? "/" : command;
}

/// The text with LaTeX's matrices as lists in brackets, on the same lines.
std::string without_latex(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (text.starts_with('\\')) {
      plain += take_command(text);
    } else {
      plain += text.starts_with('&') ? "," : reading::trimmed(text.substr(0, 1), "$");
      text.remove_prefix(1);
    }
  }
  return plain;
}

}  // namespace

Shape parse_shape(std::string_view text) {
  using namespace reading;
  const std::string plain = folded(decoded(text));
  const auto side = [&](std::string_view digits) -> std::size_t {
    if (digits.empty() || !has_only(digits, "0123456789")) {
      throw InputError(fmt::format("board {} is not ROWSxCOLUMNS, such as 3x4", excerpt(text)));
    }
    const Token length = typed(digits, 1);
    if (length.number == 0) {
      throw InputError(fmt::format("board {} {}", excerpt(text),
                                   length.kind == Kind::number
                                       ? "has no cells: it needs at least 1 row and 1 column"
                                       : "is far too large"));
    }
    return length.number;
  };
  const std::size_t cross = plain.find('x');
  return {side(trimmed(plain.substr(0, cross))),
          side(trimmed(cross == std::string::npos ? "" : plain.substr(cross + 1)))};
}

std::optional<Box> parse_box(std::string_view text) {
  const std::string plain = reading::folded(text);
  if (std::ranges::count(plain, 'x') != 2 || !reading::has_only(plain, "0123456789x ")) {
    return std::nullopt;
  }
  try {
    const Shape layer = parse_shape(plain.substr(plain.find('x') + 1));
    return Box{parse_shape(plain.substr(0, plain.rfind('x'))).rows, layer.rows, layer.columns};
  } catch (const InputError&) {
    throw InputError(fmt::format("box {} is not LAYERSxROWSxCOLUMNS, such as 2x3x3, with 1 to {} cells",
                                 reading::excerpt(text), max_puzzle_cells));
  }
}

Position parse_goal(std::string_view text, Shape shape, Tiles tiles) {
  if (const reading::NamedGoal named = reading::goal_named(text)) {
    return named(shape);
  }
  if (!reading::has_digit(text)) {
    throw InputError(fmt::format("goal {} is not last, first, snail or a position", reading::excerpt(text)));
  }
  std::vector<WrittenPosition> goals;
  try {
    goals = read_positions(text, shape, tiles);
  } catch (const InputError& error) {
    throw InputError(fmt::format("the goal, {}", error.what()));
  }
  if (goals.size() > 1) {
    throw InputError(fmt::format("the goal must be one position, not {}", goals.size()));
  }
  return goals.front().position;
}

void for_each_position(std::string_view text, std::optional<Shape> board, Tiles tiles,
                       const std::function<void(WrittenPosition)>& take) {
  using namespace reading;
  Reader reader(board, tiles);
  if (const std::string plain = decoded(text); is_json(plain)) {
    for_each_json(plain, [&](const Json& root, std::uint32_t line) { read_objects(root, line, reader); });
  } else {
    read_text(contains(plain, "\\begin{") ? without_latex(plain) : plain, reader);
  }
  reader.document.finish(take);
}

std::vector<WrittenPosition> read_positions(std::string_view text, std::optional<Shape> board, Tiles tiles) {
  std::vector<WrittenPosition> positions;
  for_each_position(text, board, tiles,
                    [&](WrittenPosition written) { positions.push_back(std::move(written)); });
  return positions;
}

}  // namespace tilecensus
