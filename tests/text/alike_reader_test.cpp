#include <gtest/gtest.h>

#include "tests/support/refusal.hpp"
#include "tilecensus/text.hpp"

namespace tilecensus {
namespace {

std::string read_as(Tiles tiles, std::string_view text) {
  std::string found;
  for (const WrittenPosition& written : read_positions(text, std::nullopt, tiles)) {
    found += to_string(written.position, written.shape.columns) + ';';
  }
  return found;
}

TEST(AlikeReader, ReadsSlashesGridsListsAndJson) {
  for (const char* text : {"1 1 1/1 2 2/2 2 0", "1 1 1\n1 2 2\n2 2 _", "1,1,1,1,2,2,2,2,0",
                           "[[1,1,1],[1,2,2],[2,2,0]]", R"({"position": "1 1 1/1 2 2/2 2 0"})"}) {
    EXPECT_EQ(read_as(Tiles::alike, text), "1 1 1/1 2 2/2 2 0;") << text;
    EXPECT_THROW(read_positions(text), InputError) << text;
  }
  EXPECT_EQ(read_as(Tiles::alike, "7 7\n9 0\n9 7\n0 7"), "7 7/9 0;9 7/0 7;");
  EXPECT_EQ(read_as(Tiles::alike, "7 7\n9 0\n\n9 7\n7 7\n0 7"), "7 7/9 0;9 7/7 7/0 7;");
  EXPECT_EQ(read_as(Tiles::alike, "7 7 9 0\n0 200 7 7"), "7 7/9 0;0 200/7 7;");
}

TEST(AlikeReader, TakesNoNumberForAnExtraOrTheBlank) {
  EXPECT_EQ(read_as(Tiles::alike, "2 2/2 1/1 0"), "2 2/2 1/1 0;");
  EXPECT_TRUE(is_refused([] { return read_as(Tiles::alike, "2 2\n2 1\n1 0"); }, "a heading or a size"));
  EXPECT_EQ(read_as(Tiles::alike, "1 2 3\n2 1 3\n3 2 0"), "1 2 3/2 1 3/3 2 0;");
  EXPECT_TRUE(is_refused([] { return read_as(Tiles::alike, "1 1/2 4"); }, "one blank"));
  EXPECT_TRUE(is_refused([] { return read_as(Tiles::alike, "5 1 1 2 0"); }, "5 cells"));
  EXPECT_TRUE(is_refused([] { return read_as(Tiles::alike, "1 1 1 1/2 2 2/3 3 0"); }, "row 1 has 4"));
}

TEST(AlikeReader, DropsNoRowAndTakesNoHeadingForTiles) {
  for (const char* text : {",0,1,2\n0,5,5,5\n1,6,6,6\n2,7,0,7", "1 2 3\n5 5 5\n6 6 6\n7 0 7",
                           "G G G\n1 1 2\n2 0 2", "#N/A,1,2\n2,0,3\n3,3,1", "not known,1,2\n2,0,3\n3,3,1",
                           "red red red\n1 1 2\n2 0 2", "1 1 2\n2 0 2\n? ? ?", "1 1 2\n2 0 2\n#N/A #N/A #N/A",
                           "1\n1 1 2\n2 0 2", "| - | - |\n| 1 | 1 |\n| 2 | 0 |"}) {
    EXPECT_THROW(read_as(Tiles::alike, text), InputError) << text;
  }
}

TEST(AlikeReader, DropsAnEmptyMargin) {
  for (const std::string text : {"5,5,\n6,0,", ",5,5\n,6,0", "5\t5\t\n6\t0\t", ",\n5,5\n6,0", "5,5\n,\n6,0",
                                 "5,5\n6,0\n,", "| 5 | 5 | |\n| 6 | 0 | |"}) {
    EXPECT_EQ(read_as(Tiles::alike, text), "5 5/6 0;") << text;
    EXPECT_EQ(read_as(Tiles::alike, "size: 2x2\n" + text), "5 5/6 0;") << text;
  }
  EXPECT_EQ(read_as(Tiles::alike, "| | |\n|---|---|\n| 5 | 5 |\n| 6 | |"), "5 5/6 0;");
  EXPECT_EQ(read_as(Tiles::alike, "5,5\n6,0\n,\n5,6\n5,0"), "5 5/6 0;5 6/5 0;");
  EXPECT_EQ(read_as(Tiles::alike, "3\n1 1 2\n2 0 1\n3 3 2"), "1 1 2/2 0 1/3 3 2;");
}

TEST(AlikeReader, AResultSaysThatItsTilesAreAlike) {
  EXPECT_EQ(read_as(Tiles::distinct, "# puzzle: 2x2 plane, stm, alike goal 5 5/6 0\n0 6/5 5"), "0 6/5 5;");
  EXPECT_EQ(read_as(Tiles::distinct, R"({"alike": true, "goal": "5 5/6 0", "antipodes": ["0 6/5 5"]})"),
            "0 6/5 5;");
  const WrittenPosition named = read_positions("goal: first\n6 5/5 0", std::nullopt, Tiles::alike).front();
  EXPECT_EQ(named.stated.goal, Position({0, 5, 5, 6}, Tiles::alike));
}

}  // namespace
}  // namespace tilecensus
