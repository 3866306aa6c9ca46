#include "tilecensus/histogram.hpp"

#include <gtest/gtest.h>

#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

std::string refusal_of_histogram(std::string_view text) {
  try {
    read_histogram(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(HistogramReader, ReadsEveryDialectAlike) {
  for (const char* text : {
           "depth,states\n0,1\n1,24047\n",
           "# A000000\n0 1\n1  24047\n\n",
           "\xef\xbb\xbf\"Depth\";\"States\"\r\n0;1\r\n1;24.047\r\nTotal;24.048\r\n",
           "Layers of 2024\n\n,share,states,depth\n0,0.9,\"24,047\",1\n1,0.1,1,0\n",
           "0\t1.0\n1\t24 047,00\n",
           "| depth | states |\n|---|--:|\n| 0 | 1 |\n| 1 | 24,047 |\n",
           "0.000000e+00 1.000000e+00\n1.000000e+00 2.404700e+04\n",
           "states\n1\n24,047\n",
           "Depth 0: 1 state\nDepth 1: 24047 states (99%)\nTotal: 24048\n",
           "Level 0 has 1 nodes\nLevel 1 has 24047 nodes\nMax depth: 1\n",
           "array([1, 24047])",
           "States by depth\n0: 1\n1: 24,047\n",
           "Total: 24048\ndepth,states\nmoves,\n0,1\n1,24047\n,24048\nSaved 2024-01-02\n",
           "depth,states,depth,states\n0,1,1,24047\n",
           "depth states\n0 1 0.1%\n1 24047 99.9%\n",
           "depth,states,2024\n0,1,7\n1,24047,7\n",
           R"({"histogram": [1.0, "24047"]})",
           R"({"schema": 1, "histogram": [1, 24047], "complete": false})",
       }) {
    const SavedHistogram histogram = read_histogram(text);
    EXPECT_EQ(histogram.layers, (std::vector<std::uint64_t>{1, 24047})) << text;
    EXPECT_FALSE(histogram.complete) << text;
  }
}

TEST(HistogramReader, ReadsAListOfCounts) {
  for (const char* text :
       {"1, 3, 9, 2,700", "1 3 9 2700", "1, 3, 9, 2 700", "[\n1,\n3,\n9,\n2700\n]", "layers = [1,3,\n9,2700]",
        "%I A000000\n%S A000000 1,3,9,\n%T A000000 2700\n%O A000000 0,2"}) {
    EXPECT_EQ(read_histogram(text).layers, (std::vector<std::uint64_t>{1, 3, 9, 2700})) << text;
  }
}

TEST(HistogramReader, ReadsATableWithItsSummary) {
  const SavedHistogram histogram = read_histogram(
      "1x3 plane, stm, goal 1 2 0\n\ndepth  states  share\n0  1  33.33%  #\n1  1  33.33%  #\n2  1  33.33%  "
      "#\n\n"
      "total  3\nradius  2 (God's number)\nantipodes  1, of which the first 1:\n  0 1 2\n");
  EXPECT_EQ(histogram.layers, (std::vector<std::uint64_t>{1, 1, 1}));
  EXPECT_TRUE(histogram.complete);
  EXPECT_EQ(read_histogram("0 1\n1 2\nantipodes 2, which 'tilecensus positions' lists with --depth 1").layers,
            (std::vector<std::uint64_t>{1, 2}));
}

TEST(HistogramReader, NeverCallsAResultThatContradictsItselfEqual) {
  const auto result_with = [](const std::string& fields) {
    return read_histogram(R"({"complete": true, "histogram": [1, 2, 1], )" + fields + "}");
  };
  const SavedHistogram sound = result_with(
      R"("states": 4, "radius": 2, "mean_distance": 1.0, "antipode_count": 1, "files": {"a.csv": "0f"}, "hash": "1e")");
  EXPECT_FALSE(first_difference(sound, sound));
  for (const char* field :
       {R"("states": 5)", R"("radius": 1)", R"("radius": null)", R"("mean_distance": 1.1)",
        R"("antipode_count": 2)", R"("antipodes": ["0 1", "1 0"])", R"("outcome": "stopped")",
        R"("histogram_by_blank": [[1, 0], [0, 2], [1, 1]])"}) {
    EXPECT_THROW(first_difference(sound, result_with(field)), InputError) << field;
  }
  for (const std::string line : {"total 5", "radius 3", "antipodes 2", "mean distance 1.500"}) {
    EXPECT_THROW(first_difference(read_histogram("0 1\n1 2\n2 1\n" + line), sound), InputError) << line;
  }
}

TEST(HistogramReader, AnEmptyLayerMarksTheEnd) {
  const SavedHistogram histogram = read_histogram("0 1\n1 1\n2 0\n");
  EXPECT_EQ(histogram.layers.size(), 2U);
  EXPECT_TRUE(histogram.complete);
}

TEST(HistogramReader, NamesTheCauseOfARefusal) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "no histogram"},
      {"0,1\n2,4\n", "depth 1 is missing"},
      {"0,1\n0,1\n", "line 2: depth 0 appears twice"},
      {"0,1\n1,-2\n", "line 2: '-2'"},
      {"0,1\n1,\n", "line 2: ''"},
      {"0,1\n1,2.5\n", "line 2: '2.5'"},
      {"0;1\n1;2.000\n", "line 2: '2.000'"},
      {"0,1\n1,7.84E+11\n", "line 2: '7.84e+11'"},
      {"0,1\n1,99999999999999999999\n", "line 2"},
      {"depth,states\n0,1\n1,24,047\n", "line 3: there are more cells than headings"},
      {"0 1\n77\n1 2\n", "line 2: '' is not an exact count"},
      {"0,1\nabout 1,2\n", "line 2: 'about 1' is not a depth"},
      {"0 1\n1;2\n", "line 2: '1;2' is not a depth"},
      {"1,2,,8", "line 1: '' is not an exact count"},
      {"1,2,1,024", "line 1: '024' is not an exact count"},
      {"1\n2\nn/a\n8", "line 3: 'n/a' is not an exact count"},
      {"depth,states,,\n0,1,,\n1,24,047,\n", "line 3: there are more cells than headings"},
      {"depth,states,states\n0,1,1\n", "must come in pairs"},
      {"depth states\n0 1 2 4\n", "line 2: there are more cells than headings"},
      {"0,0,1\n1,1,2\n", "a header must name"},
      {R"({"histogram": [1, -2]})", "whole numbers"},
      {R"({"histogram": [1, 9007199254740993.0]})", "whole numbers"},
      {R"({"schema": 2, "histogram": [1]})", "schema"},
      {R"({"histogram": [1,)", "malformed"},
      {R"({"histogram": )" + std::string(50'000, '[') + std::string(50'000, ']') + "}",
       "more than 16 levels"},
  };
  for (const auto& [text, cause] : cases) {
    const std::string message = refusal_of_histogram(text);
    EXPECT_NE(message.find(cause), std::string::npos) << message << " does not say " << cause;
  }
}

}  // namespace
}  // namespace tilecensus
