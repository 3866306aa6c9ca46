#include "enumerator/text/positions/names.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "enumerator/text/positions/cells.hpp"

namespace tilecensus::reading {
namespace {

using Words = std::vector<std::string>;

/// The runs of ASCII letters in lower case, also those of "goal_state" and "goalState".
Words words_in(std::string_view text) {
  Words words;
  for (char previous = ' '; !text.empty();) {
    const auto [ascii, size] = first_character(text);
    const bool is_capital = ascii >= 'A' && ascii <= 'Z';
    const bool is_letter = is_capital || (ascii >= 'a' && ascii <= 'z');
    if (is_letter && (previous == ' ' || (previous >= 'a' && is_capital))) {
      words.emplace_back();
    }
    if (is_letter) {
      words.back() += is_capital ? static_cast<char>(ascii - 'A' + 'a') : ascii;
    }
    previous = is_letter ? ascii : ' ';
    text.remove_prefix(size);
  }
  return words;
}

bool mentions(const Words& words, Choices choices) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_one_of(word, choices); });
}

bool is_filler(const std::string& word) {
  return is_one_of(word, {"state",  "position", "pos",    "board", "grid",   "tiles",       "configuration",
                          "config", "puzzle",   "matrix", "array", "layout", "arrangement", "node",
                          "the",    "is",       "of",     "for",   "number", "num",         "n"});
}

bool is_start(const std::string& word) {
  return is_one_of(word,
                   {"start", "starting", "initial", "init", "begin", "scramble", "scrambled", "shuffled"});
}

bool announces_cell_of_each_tile(const Words& words) {
  const auto is_each_tile = [](const std::string& first, const std::string& second) {
    return second == "tile" && is_one_of(first, {"each", "every", "per", "by"});
  };
  return (std::ranges::adjacent_find(words, is_each_tile) != words.end() &&
          mentions(words, {"cell", "cells", "position", "positions", "location", "locations", "index",
                           "square", "where"})) ||
         (mentions(words, {"inverse"}) && mentions(words, {"permutation"}));
}

Role role_of_word(std::string_view word) {
  if (is_one_of(word, {"size", "shape", "dimensions", "dimension", "dims"})) {
    return Role::size;
  }
  if (is_one_of(word, {"rows", "nrows", "height"})) {
    return Role::rows;
  }
  if (is_one_of(word, {"columns", "cols", "ncols", "width"})) {
    return Role::columns;
  }
  if (is_one_of(word, {"topology", "wrap", "wrapped", "wraparound", "toroidal"})) {
    return Role::topology;
  }
  if (is_one_of(word,
                {"moves", "path", "solution", "steps", "total", "totals", "sum", "date", "hash", "commit"})) {
    return Role::result;
  }
  return word == "metric" ? Role::metric : Role::none;
}

/// For words that mention a goal. It surely follows only if they end in it, as "Enter the goal" does.
Role role_of_goal_words(const Words& words, Wording wording) {
  constexpr std::size_t longest_heading = 4;
  if (mentions(words, {"from", "to", "reached", "found", "depth", "distance"})) {
    return Role::none;
  }
  if (is_one_of(words.back(), {"goal", "target"}) && std::ranges::none_of(words, is_start) &&
      !mentions(words, {"in", "with", "at", "and"})) {
    return Role::goal;
  }
  return wording == Wording::name || words.size() <= longest_heading || words.front() == "goal"
             ? Role::unclear
             : Role::none;
}

/// The tiles clockwise from the top left corner, winding inwards to the blank.
Position snail_goal(Shape shape) {
  std::vector<std::uint32_t> numbers(shape.cells());
  const auto columns = static_cast<std::ptrdiff_t>(shape.columns);
  // Each leg runs at right angles to the last, and is one cell shorter than the one before that.
  const std::array<std::ptrdiff_t, 4> steps{1, columns, -1, -columns};
  std::array<std::size_t, 2> lengths{shape.columns, shape.rows - 1};
  std::ptrdiff_t cell = -1;
  std::size_t placed = 0;
  for (std::size_t leg = 0; placed < shape.cells(); ++leg) {
    std::size_t& length = lengths.at(leg % 2);
    for (std::size_t step = 0; step < length; ++step) {
      cell += steps.at(leg % 4);
      ++placed;
      numbers[static_cast<Cell>(cell)] = static_cast<std::uint32_t>(placed % shape.cells());
    }
    --length;
  }
  return Position(numbers);
}

}  // namespace

Role role_of(std::string_view words, Wording wording, std::size_t line) {
  Words telling = words_in(words);
  if (announces_cell_of_each_tile(telling)) {
    reject_line(line, "this gives the cell of each tile: write the tile on each cell");
  }
  const bool is_name = wording == Wording::name;
  const bool has_noun = mentions(telling, {"state", "position", "configuration", "board"});
  if (std::erase_if(telling, is_filler) > 0 && telling.empty() && !has_digit(words)) {
    return Role::position;
  }
  if (telling.empty()) {
    return Role::none;
  }
  if (mentions(telling, {"goal", "goals", "target", "targets"})) {
    return role_of_goal_words(telling, wording);
  }
  const std::string& last = telling.back();
  // These words also end a file or report a result, so they need more to show that a goal follows.
  if (is_one_of(last, {"final", "end", "finish", "desired", "destination", "solved"}) &&
      (has_noun || is_name)) {
    return telling.size() == 1 && (has_noun || last != "solved") ? Role::goal : Role::unclear;
  }
  if (is_start(last)) {
    return Role::position;
  }
  if (telling.size() > 1) {
    return is_name && is_one_of(last, {"metric", "topology"}) ? role_of_word(last) : Role::none;
  }
  if (is_name && is_one_of(last, {"to", "id"})) {
    return last == "to" ? Role::goal : Role::id;
  }
  return role_of_word(last);
}

int position_precedence(std::string_view name) {
  const Choices ascending{"puzzle", "tiles",     "board",     "grid",    "state",
                          "start",  "antipodes", "positions", "position"};
  Words words = words_in(name);
  const std::string only_word = words.size() == 1 && !has_digit(name) ? words.front() : "";
  std::erase_if(words, is_filler);
  const auto* const found =
      std::ranges::find(ascending, !words.empty() && is_start(words.back()) ? "start" : only_word);
  return found == ascending.end() ? 0 : static_cast<int>(found - ascending.begin()) + 1;
}

Name name_of(std::string_view name, std::size_t line) {
  const Words words = words_in(name);
  const Choices others{"name",   "label", "instance", "problem", "case", "puzzle",
                       "number", "no",    "nr",       "index",   "row"};
  const int as_other_id = words.size() == 1 && mentions(words, others) ? 1 : 0;
  return {role_of(name, Wording::name, line), position_precedence(name),
          words.size() <= 2 && mentions(words, {"id"}) ? 2 : as_other_id};
}

StatedSize StatedSize::of(Shape shape) {
  return {static_cast<std::uint32_t>(shape.rows), static_cast<std::uint32_t>(shape.columns)};
}

StatedSize StatedSize::completed_by(StatedSize other) const {
  return {rows > 0 ? rows : other.rows, columns > 0 ? columns : other.columns,
          number > 0 ? number : other.number};
}

std::optional<Shape> StatedSize::shape_for(std::size_t cells) const {
  const std::size_t height = rows == 0 && columns > 0 ? cells / columns : rows;
  const Shape fitted{height, columns == 0 && height > 0 ? cells / height : columns};
  return fitted.cells() == cells ? std::optional(fitted) : std::nullopt;
}

bool StatedSize::allows(Shape board) const {
  return (shape() == Shape() || shape_for(board.cells()) == board) &&
         (number == 0 || board == Shape{number, number} || number == board.cells() ||
          number + 1 == board.cells());
}

std::string to_string(StatedSize size) {
  const auto side = [](std::uint32_t length) { return length > 0 ? std::to_string(length) : "N"; };
  return size.number > 0 ? side(size.number) : side(size.rows) + "x" + side(size.columns);
}

std::optional<StatedSize> size_in(Tokens tokens) {
  const Cells words = without_marks(tokens);
  const auto number_at = [&](std::size_t place) {
    return place < words.size() && words[place].kind == Kind::number ? words[place].number : 0;
  };
  std::vector<StatedSize> sizes(2);  // The first two are for "2 rows 8 columns" and "rows 2 columns 8".
  for (std::size_t place = 0; place < words.size(); ++place) {
    const std::string word =
        words[place].kind == Kind::number ? "" : folded(trimmed(words[place].text, ".-"));
    const std::size_t cross = word.find('x');
    if (const Role role = role_of_word(word); role == Role::rows || role == Role::columns) {
      const auto side = role == Role::rows ? &StatedSize::rows : &StatedSize::columns;
      sizes[0].*side = number_at(place - 1);
      sizes[1].*side = number_at(place + 1);
    } else if (is_one_of(word, {"x", "by"})) {
      sizes.push_back({number_at(place - 1), number_at(place + 1)});
    } else if (cross <= 4 && word.size() - cross <= 5 &&
               (word.size() < least_cells || !is_surely_position(characters_of(words[place])))) {
      sizes.push_back({typed(word.substr(0, cross), 0).number, typed(word.substr(cross + 1), 0).number});
      sizes.back() = has_only(word, "0123456789x") ? sizes.back() : StatedSize();
    }
  }
  std::erase_if(sizes, [](StatedSize size) { return size.shape().cells() == 0; });
  const bool agree = std::ranges::adjacent_find(sizes, std::not_equal_to()) == sizes.end();
  return !sizes.empty() && agree ? std::optional(sizes.front()) : std::nullopt;
}

std::optional<StatedSize> only_size(Tokens tokens) {
  const Cells words = tokens.size() > 8 || has_mark(tokens, '/') ? Cells() : without_marks(tokens);
  if (words.empty() || words.size() > 3) {
    return std::nullopt;
  }
  if (words.size() < 3 && count_of(Kind::number, words) == words.size() && words.front().number > 0 &&
      words.back().number > 0) {
    return words.size() == 1 ? StatedSize{.number = words[0].number}
                             : StatedSize{words[0].number, words[1].number};
  }
  return count_of(Kind::number, words) + 1 == words.size() && words.size() != 2 ? size_in(words)
                                                                                : std::nullopt;
}

const NamedGoal* goal_named(std::string_view name) {
  static constexpr auto goals = std::to_array<NamedGoal>({
      {"last", [](Shape shape) { return Position::ordered(shape.cells()); }},
      {"first", [](Shape shape) { return Position::ordered(shape.cells(), 0); }},
      {"snail", snail_goal},
  });
  const auto* const goal = std::ranges::find(goals, folded(trimmed(name)), &NamedGoal::name);
  return goal == goals.end() ? nullptr : goal;
}

}  // namespace tilecensus::reading
