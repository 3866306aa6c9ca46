#include "tilecensus/text.hpp"

#include <utility>

#include "enumerator/text/decoding.hpp"
#include "enumerator/text/json.hpp"
#include "enumerator/text/positions/reader.hpp"

namespace tilecensus {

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
    read_json(plain, reader);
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
