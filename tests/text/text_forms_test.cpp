#include "tilecensus/text.hpp"

#include <gtest/gtest.h>

#include "tests/support/refusal.hpp"

namespace tilecensus {
namespace {

TEST(ParseShape, TakesRowsThenColumns) {
  for (const std::string_view text : {"3x4", "3X4", "3×4", " 3 x 4 "}) {
    EXPECT_EQ(parse_shape(text), (Shape{3, 4})) << text;
  }
}

TEST(ParseShape, NamesTheCause) {
  for (const std::string_view text : {"", "4", "4x", "x4", "3x4x5", "-3x4", "3.5x4", "3\nx4"}) {
    EXPECT_TRUE(is_refused([&] { return parse_shape(text); }, "is not ROWSxCOLUMNS")) << text;
  }
  EXPECT_TRUE(is_refused([] { return parse_shape("0x4"); }, "at least 1 row"));
  EXPECT_TRUE(is_refused([] { return parse_shape("18446744073709551617x2"); }, "too large"));
}

TEST(ParseGoal, KnowsTheNamedGoals) {
  EXPECT_EQ(to_string(parse_goal("last", {2, 3}), 3), "1 2 3/4 5 0");
  EXPECT_EQ(to_string(parse_goal("First", {2, 3}), 3), "0 1 2/3 4 5");
  EXPECT_EQ(to_string(parse_goal("snail", {3, 3}), 3), "1 2 3/8 0 4/7 6 5");
  EXPECT_EQ(to_string(parse_goal("snail", {4, 4}), 4), "1 2 3 4/12 13 14 5/11 0 15 6/10 9 8 7");
  EXPECT_EQ(to_string(parse_goal("snail", {4, 2}), 2), "1 2/0 3/7 4/6 5");
  EXPECT_EQ(to_string(parse_goal("snail", {3, 1}), 1), "1/2/0");
}

TEST(ParseGoal, TakesOnePositionThatFitsTheBoard) {
  EXPECT_EQ(to_string(parse_goal("[5,4,3,2,1,0]", {2, 3}), 3), "5 4 3/2 1 0");
  EXPECT_TRUE(is_refused([] { return parse_goal("spiral", {2, 2}); }, "not last, first, snail"));
  EXPECT_TRUE(is_refused([] { return parse_goal("1 2/3 0", {2, 3}); }, "the goal, line 1: the board is 2x3"));
  EXPECT_TRUE(is_refused([] { return parse_goal("1 2/3 0\n0 1/2 3", {2, 2}); }, "one position, not 2"));
}

TEST(ReadGraph, ReadsEveryForm) {
  const Graph triangle_with_tail(4, {{0, 1}, {0, 2}, {1, 2}, {2, 3}});
  for (const std::string_view text : {
           "0 1\n0 2\n1 2\n2 3\n",
           "\ufeff# from one\r\n1 2\r\n1 3\r\n\r\n2 3\r\n3 4 # tail",
           "source,target\n\"1\",\"2\"\n1,3\n2,3\n3\t4",
           "0-1 0-2, 1-2 2-3",
           "0 -- 1;\n0 -> 2\n1 - 2\n2 3 {}",
           "edges = [(0, 1), (0, 2),\n (1, 2), (2, 3)]",
           "[\n [\n 0,\n 1\n ],\n [0, 2], [1, 2], [2, 3]\n]",
           R"({"board": null, "graph": [[1,2],[1,3],[2,3],[3,4]], "histogram": [1,1]})",
           "c a comment\np edge 4 4\ne 1 2\ne 1 3\ne 2 3\ne 3 4",
           "p col 4 4\ne 1 2\ne 2 1\ne 1 3\ne 2 3\ne 3 4",
           "```\n0 1 (rim)\n0,2,rim\n1E+00 2\n2 3\n```",
           "G.add_edges_from([(0, 1), (0, 2),\n (1, 2), (2, 3)])",
           "Graph[{1->2, 1->3, 2->3, 3->4}]",
           "[[0 1]\n [0 2]\n [1 2]\n [2 3]]",
           R"([{"source": 0, "target": 1}, [0, 2], [1, 2], [2, 3]])",
           "Cx\n",
           ">>graph6<<Cx",
           "Graph 2, with 4 vertices and 4 edges\n0-1\n0 2 the long way\n1 2\n2 3",
           "Theta 0\n0 1\n0 2\n1 2\n2 3",
           "Page 1 of 2\nSaved 2024-01-02 10:05\nVertices 1 to 4\n1 2\n1 3\n2 3\n3 4",
           "3 4\n1 2\n1 3\n2 3",
           "- 0 1% rim\n- 0 2\n(1, 2)\n2 3 <- tail",
           "*Vertices 4\n*Edges\n1 2\n1 3\n2 3\n3 4",
           "p edge 4 4\ne 1 2\ne 1 3\n2 3\ne 3 4",
           R"({"edges": [[0, 1, "a"], [0, 2, "b"], [1, 2, "c"], [2, 3, "d"]]})",
           "4\n4\n0 1\n0 2\n1 2\n2 3",
           "4 4\n0 1 7\n0 2 1\n1 2 3\n2 3 2",
           "0 1 0.5\n1 2 1e-3\n2 3 2\n2 0 -1",
           "cost,to,from\n-,-,-\n9,0,1\n9,0,2\n8,1,2\n7,2,3",
           "[(0, 1, {'w': 2}), (0, 2, {'w': 1}), (1, 2, {'w': 1}), (2, 3, {'w': 5})]",
           "p edge 4 4\nd 2 L2\nv 3 4\nx SEED 7\ne 1 2 5\ne 1 3 5\ne 2 3 5\ne 3 4 5",
           "%%MatrixMarket matrix coordinate real symmetric\n4 4 5\n2 1 1\n3 1 .5\n3 2 2\n4 3 1\n4 1 0",
           R"({"nodes": [1, 2, 3, 4], "links": [{"source": 1, "target": 2}, [1, 3], ["2", "3"], [3, 4]]})",
       }) {
    EXPECT_EQ(read_graph(text), triangle_with_tail) << text;
  }
}

TEST(ReadGraph, KeepsAFirstEdgeThatOnlyLooksLikeCounts) {
  EXPECT_EQ(read_graph("2 3\n1 2\n1 3"), Graph(3, {{0, 1}, {0, 2}, {1, 2}}));
  EXPECT_EQ(read_graph("3 5\n5 2\n1 4\n5 1"), Graph(5, {{0, 3}, {0, 4}, {1, 4}, {2, 4}}));
}

TEST(ReadGraph, TakesUpTo64Vertices) {
  EXPECT_EQ(read_graph("20 64 rim\n1 2"), Graph(64, {{19, 63}, {0, 1}}));
  EXPECT_EQ(read_graph("grid of 16\n1 2 30\n2 3 40"), Graph(3, {{0, 1}, {1, 2}}));
  // Of the 2,016 bits of graph6, only the first and the last are set.
  EXPECT_EQ(read_graph("~?@?_" + std::string(334, '?') + "@"), Graph(64, {{0, 1}, {62, 63}}));
  // Each of these brackets sets four bits, and opens no list.
  EXPECT_EQ(read_graph("~?@?" + std::string(336, '{')).edges().size(), 4U * 336);
}

TEST(ReadGraph, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"# empty", "no graph found"},
      {"0 1\n1 2 3", "line 2: '1 2 3' is not an edge"},
      {"0 1\n1 -2", "line 2: '1 -2' is not an edge"},
      {"o 1\n1 2", "line 1: 'o 1' is not an edge"},
      {"0 1\n1 64", "line 2: vertex 64 is out of range for 1 to 64 vertices from 0"},
      {"4 3\n1 2\n2 3\n1 4", "line 1: '4 3' may count the vertices and edges"},
      {"p edge 4000000000 1", "for 1 to 64 vertices"},
      {"p edge 2 1\ne 0 1", "line 2: vertex 0 is out of range"},
      {"p edge 3 3\ne 1 2\ne 2 3", "3 edges are promised but 2 follow"},
      {"e 1 2\np edge 3 1\ne 2 3", "line 1: 'e 1 2' is not 'p edge"},
      {"ring = {0: [1, 3], 1: [0, 2], 2: [1, 3], 3: [0, 2]}", "list of neighbours"},
      {"centre 1\n1 2", "line 1: 'centre 1' is not an edge"},
      {"#REF!,1\n1,2", "line 1: '#REF!,1' is not an edge"},
      {"from,to\nhub,rim\n1,2", "line 2: 'hub,rim' is not an edge"},
      {R"({"links": [{"source": null, "target": 1}, [1, 2]]})", "is not an edge"},
      {"hub 1 0.5\n1 2", "line 1: 'hub 1 0.5' is not an edge"},
      {"A-1\n1-2", "line 1: 'A-1' is not an edge"},
      {"5 4\n1 2\n2 3\n3 4\n1 4\n1 3", "line 1: '5 4' may count"},
      {"Hub 1\nHub 2\n1 2", "line 2: 'Hub 2' is not an edge"},
      {"3 2\n0 1\n1 0\n1 2\n2 1", "line 1: '3 2' may count"},
      {"vertices: 4\n0 1\n1 2", "line 1: 4 vertices are promised"},
      {"(1,1)-(1,2)\n(1,2)-(2,2)", "coordinates"},
      {"1: 2 3\n2: 1", "list of neighbours"},
      {"1 2 3\n2 3 1\n3 1 2", "list of neighbours"},
      {"18 19 20\n19 20 18\n20 18 19", "list of neighbours"},
      {"0,1,0\n1,0,1\n0,1,0", "adjacency matrix"},
      {"1 a\n2 b\n#\n1 2", "TGF"},
      {"strict graph { 1 -- 2 }", "DOT"},
      {":Cda", "sparse6"},
      {"*Vertices 2\n1 5\n2 6\n*Edges\n1 2", "Pajek"},
      {"*Vertices 3\n*Edges\n1 2", "line 1: 3 vertices are promised"},
      {"1. 0 3\n2. 1 3\n3. 2 3", "line 1: '1. 0 3' is not an edge"},
      {"%%MatrixMarket matrix array real general\n2 2\n0\n1\n1\n0", "coordinate form"},
      {"Cxx", "has 2 characters, not 3"},
      {"Cx\nC~", "is not one graph6"},
      {"[[0, 1], [1, 2]", "is not an edge"},
      {"[[0, 1], ['a', 'b']]", "is not an edge"},
      {"[((0, 0), (1, 0)), ((0, 0), (0, 1))]", "coordinates"},
      {"1 - 2 - 3\n1 - 4 - 5", "line 1: '1 - 2 - 3' is not an edge"},
      {",3\n1,2\n2,3", "line 1: ',3' is not an edge"},
      {"n/a,3\n1,2\n2,3", "line 1: 'n/a,3' is not an edge"},
      {"3 edges\n1 2\n2 3", "line 1: 3 edges are promised but 2 follow"},
      {"graph [\n node [ id 1 ]\n]", "GML"},
      {"<graphml>\n<node id='1'/>\n</graphml>", "GraphML"},
      {"~??~", "1 to 64 vertices"},
  };
  for (const auto& refusal : cases) {
    EXPECT_TRUE(is_refused([&] { return read_graph(refusal.first); }, refusal.second)) << refusal.first;
  }
}

}  // namespace
}  // namespace tilecensus
