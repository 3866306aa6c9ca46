// One cell, row or fact of a valid file is changed. The answer changes rightly, or the file is refused.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "tilecensus/text.hpp"

namespace tilecensus {
namespace {

using TileRows = std::vector<std::vector<std::string>>;

struct Sample {
  TileRows rows;
  std::string size;
  std::string topology = "plane";
  std::string metric = "stm";
  std::string goal = "last";
};

std::string joined(const TileRows& rows, std::string_view between_cells, std::string_view between_rows) {
  std::vector<std::string> lines;
  for (const auto& row : rows) {
    lines.push_back(fmt::to_string(fmt::join(row, between_cells)));
  }
  return fmt::to_string(fmt::join(lines, between_rows));
}

std::vector<std::string> forms_of(const Sample& sample) {
  const auto& [rows, size, topology, metric, goal] = sample;
  const std::string facts =
      fmt::format("size: {}\ntopology: {}\nmetric: {}\ngoal: {}\n", size, topology, metric, goal);
  const std::string slashed = joined(rows, " ", "/");
  return {
      facts + joined(rows, " ", "\n"),
      joined(rows, ",", "\n") + "\n" + facts,
      facts + "| " + joined(rows, " | ", " |\n| ") + " |",
      facts + "start = [[" + joined(rows, ", ", "], [") + "]]",
      fmt::format("# puzzle: {} {}, {}, goal {}\n{}", size, topology, metric, goal, slashed),
      fmt::format("size,topology,metric,goal,position\n{},{},{},{},{}", size, topology, metric, goal,
                  slashed),
      fmt::format(R"({{"size": "{}", "topology": "{}", "metric": "{}", "goal": "{}", "position": "{}"}})",
                  size, topology, metric, goal, slashed),
  };
}

/// Gives false if the text is refused.
bool expect_right_if_read(const Sample& sample, const std::string& text, Tiles tiles) {
  std::vector<WrittenPosition> read;
  try {
    read = read_positions(text, std::nullopt, tiles);
  } catch (const InputError&) {
    return false;
  }
  const WrittenPosition& written = read.front();
  EXPECT_EQ(read.size(), 1U) << text;
  EXPECT_EQ(to_string(written.position, written.shape.columns), joined(sample.rows, " ", "/")) << text;
  EXPECT_EQ(to_string(written.shape), sample.size) << text;
  EXPECT_EQ(written.stated.topology ? to_string(*written.stated.topology) : "", sample.topology) << text;
  EXPECT_EQ(written.stated.metric ? to_string(*written.stated.metric) : "", sample.metric) << text;
  EXPECT_EQ(written.stated.goal, arranged_as(written.position, parse_goal(sample.goal, written.shape)))
      << text;
  return true;
}

void change_one_thing(Sample& sample, std::mt19937& random) {
  const auto any_of = [&](std::vector<std::string> choices) { return choices[random() % choices.size()]; };
  const auto row = sample.rows.begin() + static_cast<std::ptrdiff_t>(random() % sample.rows.size());
  switch (random() % 8) {
    case 0:
      row->at(random() % row->size()) = any_of({"0", "1", "2", "7", "40", "two", "R", "2.5"});
      break;
    case 1:
      row->push_back(any_of({"1", "3", "40"}));
      break;
    case 2:
      sample.rows.erase(row);
      break;
    case 3:
      std::ranges::fill(*row, any_of({"0", "2", "R", "red", "*"}));
      break;
    case 4:
      sample.size = any_of({"3x3", "3x4", "4x3", "2x6"});
      break;
    case 5:
      sample.topology = any_of({"torus", "mobius", "sphere"});
      break;
    case 6:
      sample.metric = any_of({"mtm", "quarter turn"});
      break;
    default:
      sample.goal = any_of({"first", "snail", "sorted"});
  }
}

TEST(OneChange, GivesTheChangedAnswerOrARefusal) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200 && !HasFailure(); ++trial) {
    const Tiles tiles = trial % 2 == 0 ? Tiles::distinct : Tiles::alike;
    const Shape shape{3 + random() % 2, 3 + random() % 2};
    std::vector<std::size_t> numbers(shape.cells());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::shuffle(numbers.begin(), numbers.end(), random);
    Sample sample{TileRows(shape.rows), to_string(shape)};
    for (std::size_t cell = 0; cell < numbers.size(); ++cell) {
      const std::size_t tile = tiles == Tiles::alike ? (numbers[cell] + 2) / 3 * 2 : numbers[cell];
      sample.rows[cell / shape.columns].push_back(std::to_string(tile));
    }
    for (const std::string& text : forms_of(sample)) {
      EXPECT_TRUE(expect_right_if_read(sample, text, tiles)) << text;
    }
    change_one_thing(sample, random);
    for (const std::string& text : forms_of(sample)) {
      expect_right_if_read(sample, text, tiles);
    }
  }
}

}  // namespace
}  // namespace tilecensus
