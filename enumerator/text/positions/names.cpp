#include "enumerator/text/positions/names.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace tilecensus::reading {
namespace {

using Words = std::vector<std::string>;

/// The runs of ASCII letters in lower case, also those of "goal_state" and "goalState".
Words words_in(std::string_view text) {
  Words words;
  for (char previous = ' '; const char letter : text) {
    const bool is_capital = letter >= 'A' && letter <= 'Z';
    const bool is_letter = is_capital || (letter >= 'a' && letter <= 'z');
    if (is_letter && (previous == ' ' || (previous >= 'a' && is_capital))) {
      words.emplace_back();
    }
    if (is_letter) {
      words.back() += folded({&letter, 1});
    }
    previous = is_letter ? letter : ' ';
  }
  return words;
}

bool mentions(const Words& words, Choices choices) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_one_of(word, choices); });
}

Name name_of_word(std::string_view word) {
  static const std::vector<std::pair<Name, std::vector<std::string_view>>> names{
      {{Role::position, 9}, {"position"}},
      {{Role::position, 8}, {"positions"}},
      {{Role::position, 7}, {"antipodes"}},
      {{Role::position, 6}, {"start", "starting", "initial", "init", "scramble", "scrambled", "shuffled"}},
      {{Role::position, 5}, {"state"}},
      {{Role::position, 4}, {"grid"}},
      {{Role::position, 3}, {"board"}},
      {{Role::position, 2}, {"tiles"}},
      {{Role::position, 1}, {"puzzle"}},
      {{Role::id, 2}, {"id"}},
      {{Role::id, 1}, {"name", "instance", "label", "problem", "case", "no", "nr", "index"}},
      {{Role::result},
       {"moves", "path", "solution", "steps", "total", "totals", "sum", "date", "files", "hash"}},
      {{Role::ending}, {"final", "end", "finish", "desired", "destination", "solved", "to"}},
      {{Role::unclear}, {"goals", "targets"}},
      {{Role::size}, {"size", "shape", "dimensions", "dimension", "dims"}},
      {{Role::rows}, {"rows", "nrows", "height"}},
      {{Role::columns}, {"columns", "cols", "ncols", "width"}},
      {{Role::goal}, {"goal", "target"}},
      {{Role::topology}, {"topology", "wrap", "wrapped", "wraparound", "toroidal"}},
      {{Role::metric}, {"metric"}},
  };
  const auto found =
      std::ranges::find_if(names, [&](auto& name) { return std::ranges::count(name.second, word) > 0; });
  return found == names.end() ? Name() : found->first;
}

bool announces_cell_of_each_tile(const Words& words) {
  const auto is_each_tile = [](const std::string& first, const std::string& second) {
    return second == "tile" && is_one_of(first, {"each", "every", "per", "by"});
  };
  if (std::ranges::adjacent_find(words, is_each_tile) == words.end()) {
    return mentions(words, {"inverse"}) && mentions(words, {"permutation"});
  }
  return mentions(words,
                  {"cell", "cells", "position", "positions", "location", "locations", "index", "where"});
}

/// The tiles clockwise from the top left corner, winding inwards to the blank.
Position snail_goal(Shape shape) {
  std::vector<std::uint32_t> numbers(shape.cells());
  const auto columns = static_cast<std::ptrdiff_t>(shape.columns);
  // Each leg runs at right angles to the last, and is one cell shorter than the one before that.
  const std::array<std::ptrdiff_t, 4> steps{1, columns, -1, -columns};
  std::ptrdiff_t cell = -1;
  for (std::size_t leg = 0, placed = 0; placed < shape.cells(); ++leg) {
    const std::size_t length = (leg % 2 == 0 ? shape.columns : shape.rows - 1) - leg / 2;
    for (std::size_t step = 0; step < length; ++step) {
      cell += steps.at(leg % 4);
      numbers[static_cast<Cell>(cell)] = static_cast<std::uint32_t>(++placed % shape.cells());
    }
  }
  return Position(numbers);
}

}  // namespace

// A name is one telling word, as in "the goal state", or else a noun without a number.
Name name_of(std::string_view text, std::size_t line) {
  const Choices fillers{"the", "is", "of", "here", "enter", "number", "num", "n", "int", "const", "static"};
  const Choices nouns{"position", "positions", "pos",    "state",         "grid",   "board",
                      "tiles",    "puzzle",    "config", "configuration", "matrix", "array"};
  Words words = words_in(text);
  if (announces_cell_of_each_tile(words)) {
    reject_line(line, "this gives the cell of each tile: write the tile on each cell");
  }
  std::erase_if(words, [&](const std::string& word) { return is_one_of(word, fillers); });
  const std::string noun = words.empty() || has_digit(text) ? "" : words.back();
  const bool has_noun = std::erase_if(words, [&](auto& word) { return is_one_of(word, nouns); }) > 0;
  const Name name = name_of_word(words.empty() ? noun : words.back());
  if (words.size() > 1 && name.role < Role::topology) {
    const bool is_report = mentions(words, {"reached", "found", "distance"}) && !mentions(words, {"be"});
    return {mentions(words, {"goal", "goals", "target", "targets"}) && !is_report ? Role::unclear
                                                                                  : Role::none};
  }
  return name.role == Role::ending && has_noun ? Name{Role::goal} : name;
}

bool suggests_other_rules(std::string_view text) {
  return mentions(words_in(text), {"first", "top", "upper", "middle", "centre", "center", "snail", "spiral",
                                   "reverse", "reversed", "multi", "mtm"});
}

std::optional<Shape> size_in(Tokens tokens) {
  const std::vector<Token> words = without_marks(tokens);
  const auto number_at = [&](std::size_t place) {
    return place < words.size() && words[place].kind == Kind::number ? words[place].number : 0;
  };
  std::vector<Shape> sizes(1);
  for (std::size_t place = 0; place < words.size(); ++place) {
    const std::string word = folded(trimmed(words[place].text, "."));
    const std::size_t cross = word.find('x');
    if (word == "rows") {
      sizes[0].rows = number_at(place - 1);
    } else if (is_one_of(word, {"columns", "cols"})) {
      sizes[0].columns = number_at(place - 1);
    } else if (is_one_of(word, {"x", "by"})) {
      sizes.push_back({number_at(place - 1), number_at(place + 1)});
    } else if (place > 0 && text_between(words[place - 1], words[place]) == "][") {
      sizes.push_back({number_at(place - 1), number_at(place)});
    } else if (cross <= 4 && word.size() - cross <= 5 && has_only(word, "0123456789x")) {
      sizes.push_back({typed(word.substr(0, cross), 0).number, typed(word.substr(cross + 1), 0).number});
    }
  }
  std::erase_if(sizes, [](Shape size) { return size.cells() == 0; });
  const bool agree = std::ranges::adjacent_find(sizes, std::not_equal_to()) == sizes.end();
  return !sizes.empty() && agree ? std::optional(sizes.front()) : std::nullopt;
}

std::optional<Shape> only_size(Tokens tokens) {
  if (tokens.size() - count_of(Kind::mark, tokens) > 3 || has_mark(tokens, '/')) {
    return std::nullopt;
  }
  const std::vector<Token> words = without_marks(tokens);
  const std::size_t numbers = count_of(Kind::number, words);
  if (words.empty() || is_surely_position(characters_of(words[0].text))) {
    return std::nullopt;
  }
  if (numbers == words.size() && numbers < 3 && words.front().number > 0 && words.back().number > 0) {
    return Shape{words.front().number, words.back().number};
  }
  return numbers + 1 == words.size() && numbers != 1 ? size_in(words) : std::nullopt;
}

bool is_size_word(Tokens tokens) {
  return count_of(Kind::number, tokens) == 0 && only_size(tokens);
}

NamedGoal goal_named(std::string_view name) {
  static const std::map<std::string, NamedGoal> goals{
      {"last", [](Shape shape) { return Position::ordered(shape.cells()); }},
      {"first", [](Shape shape) { return Position::ordered(shape.cells(), 0); }},
      {"snail", snail_goal},
  };
  const auto goal = goals.find(folded(trimmed(name)));
  return goal == goals.end() ? nullptr : goal->second;
}

}  // namespace tilecensus::reading
