#include <gtest/gtest.h>

#include <random>

#include "tilecensus/histogram.hpp"
#include "tilecensus/text.hpp"

namespace tilecensus {
namespace {

std::string random_text(std::mt19937& random) {
  static const std::vector<std::string> pieces{
      "0",    "1",     "2",     "3",    "1 2",  "3 0",   "1230",  "2x2",    " ",      " ",     "\n",
      "\n",   "\t",    ",",     ";",    "|",    "/",     ":",     "=",      "-",      "---",   "_",
      "'",    "`",     "\"",    "(",    ")",    "[",     "]",     "{",      "}",      "#",     "%S ",
      ".",    "a",     "x",     "e",    "p",    "goal",  "first", "size",   "rows",   "id",    "puzzle",
      "edge", "depth", "total", "name", "grid", "graph", "t1,t2", "states", "source", "target"};
  std::string text;
  for (auto left = 1 + random() % 12; left > 0; --left) {
    text += pieces[random() % pieces.size()];
  }
  return text;
}

template <typename Read>
void expect_answer_or_one_line(const std::string& text, const Read& read) {
  try {
    read();
  } catch (const InputError& error) {
    EXPECT_EQ(std::string_view(error.what()).find('\n'), std::string_view::npos) << text;
  }
}

TEST(RandomText, IsReadOrRefusedInOneLine) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const std::string text = random_text(random);
    expect_answer_or_one_line(text, [&] { read_positions(text); });
    expect_answer_or_one_line(text, [&] { read_positions(text, std::nullopt, Tiles::alike); });
    expect_answer_or_one_line(text, [&] { read_graph(text); });
    expect_answer_or_one_line(text, [&] { read_histogram(text); });
  }
}

TEST(RandomText, ALineOfQuotesIsEmpty) {
  EXPECT_EQ(read_histogram("'\n0 1\n`\n1 2\n").layers, (std::vector<std::uint64_t>{1, 2}));
  EXPECT_EQ(read_graph("0 1\n'\n1 2\n").cells(), 3U);
}

}  // namespace
}  // namespace tilecensus
