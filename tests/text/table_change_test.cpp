// One cell, row or fact of a valid graph or histogram changes: the answer follows, or the file is refused.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "tilecensus/histogram.hpp"
#include "tilecensus/text.hpp"

namespace tilecensus {
namespace {

using CellPairs = std::vector<std::array<std::string, 2>>;

/// In the patterns, {0} and {1} are a row's cells, and elsewhere the file's two facts.
struct TableForm {
  std::string_view opening;
  std::string_view row;
  std::string_view between = "\n";
  std::string_view closing = "\n";

  [[nodiscard]] bool states(std::size_t fact) const {
    return fmt::format("{}{}", opening, closing).find(fmt::format("{{{}}}", fact)) != std::string::npos;
  }

  [[nodiscard]] std::string written(const CellPairs& rows, std::array<std::size_t, 2> facts) const {
    std::vector<std::string> lines;
    for (const auto& [first, second] : rows) {
      lines.push_back(fmt::format(fmt::runtime(row), first, second));
    }
    return fmt::format("{}{}{}", fmt::format(fmt::runtime(opening), facts[0], facts[1]),
                       fmt::join(lines, between), fmt::format(fmt::runtime(closing), facts[0], facts[1]));
  }
};

/// The facts are the numbers of vertices and of edges.
constexpr auto graph_forms = std::to_array<TableForm>({
    {"", "{0},{1}"},
    {"", "{0} {1}"},
    {"", "{0},{1},1.5"},
    {"A graph of {0} vertices and {1} edges\n\n", "{0} -- {1}"},
    {"{0}\n{1}\n", "{0}\t{1}\t0.5"},
    {"weight;target;source\n", "3;{1};{0}"},
    {"| source | target |\n|---|---|\n", "| {0} | {1} |"},
    {"edges = [", "({0}, {1})", ",\n", "]"},
    {"c a graph\np edge {0} {1}\n", "e {0} {1}"},
    {"%%MatrixMarket matrix coordinate pattern general\n{0} {0} {1}\n", "{0} {1}"},
    {R"({{"n": {0}, "links": [)", R"({{"source": {0}, "target": {1}}})", ",", "]}}"},
});

/// The facts are the total and the radius.
constexpr auto histogram_forms = std::to_array<TableForm>({
    {"", "{0} {1}"},
    {"Layers\n\ndepth,states\n", "{0},{1}", "\n", "\nTotal,{0}\n"},
    {"note;count;moves\n", "checked;{1};{0}"},
    {"| depth | states |\n|--:|--:|\n", "| {0} | {1} |"},
    {"", "Depth {0}: {1} states", "\n", "\nTotal: {0}\n"},
    {"depth  states  share\n", "  {0}  {1}  8.33%  ##", "\n", "\n\ntotal  {0}\nradius  {1} (God's number)\n"},
    {"", "{1}", ", "},
    {R"({{"complete": true, "states": {0}, "radius": {1}, "histogram": [)", "{1}", ",", "]}}"},
});

constexpr auto damaged_cells =
    std::to_array<std::string_view>({"", "n/a", "NaN", "-2", "2.5", "#REF!", "2x", "?"});

class TableChange : public testing::Test {
 protected:
  static constexpr int trials = 200;

  std::size_t below(std::size_t limit) { return random_() % limit; }

  /// A ring with a chord, so that it keeps its vertices if it loses an edge. Its first is no pair of counts.
  std::vector<Edge> some_edges(std::size_t vertices) {
    std::vector<Edge> edges;
    for (Cell vertex = 0; vertex < vertices; ++vertex) {
      edges.emplace_back(vertex, (vertex + 1) % vertices);
    }
    edges.emplace_back(0, 2 + below(vertices - 3));
    return edges;
  }

  std::vector<std::uint64_t> some_layers() {
    std::vector<std::uint64_t> layers(4 + below(8), 1);
    std::generate(layers.begin() + 1, layers.end(), [&] { return 2 + below(5000); });
    return layers;
  }

 private:
  std::mt19937 random_{1};
};

CellPairs pairs_of(const std::vector<Edge>& edges) {
  CellPairs rows;
  for (const auto& [first, second] : edges) {
    rows.push_back({std::to_string(first + 1), std::to_string(second + 1)});
  }
  return rows;
}

CellPairs pairs_of(const std::vector<std::uint64_t>& layers) {
  CellPairs rows;
  for (const std::uint64_t states : layers) {
    rows.push_back({std::to_string(rows.size()), std::to_string(states)});
  }
  return rows;
}

TEST_F(TableChange, GivesTheChangedGraphOrARefusal) {
  for (int trial = 0; trial < trials; ++trial) {
    const TableForm& form = graph_forms[below(graph_forms.size())];
    const std::size_t vertices = 5 + below(8);
    std::vector<Edge> edges = some_edges(vertices);
    std::array facts{vertices, edges.size()};
    ASSERT_EQ(read_graph(form.written(pairs_of(edges), facts)), Graph(vertices, edges)) << form.row;

    const std::size_t row = below(edges.size());
    CellPairs damaged = pairs_of(edges);
    damaged[row][below(2)] = damaged_cells[below(damaged_cells.size())];
    EXPECT_THROW(read_graph(form.written(damaged, facts)), InputError) << form.written(damaged, facts);

    if (const std::size_t fact = below(2); form.states(fact)) {
      std::array wrong = facts;
      wrong[fact] -= 3;
      EXPECT_THROW(read_graph(form.written(pairs_of(edges), wrong)), InputError) << form.opening;
    }

    edges[row].second = static_cast<Cell>(below(vertices));
    EXPECT_EQ(read_graph(form.written(pairs_of(edges), facts)), Graph(vertices, edges)) << form.row;

    edges.erase(edges.begin() + static_cast<std::ptrdiff_t>(row));
    if (const std::string text = form.written(pairs_of(edges), facts); form.states(1)) {
      EXPECT_THROW(read_graph(text), InputError) << text;
    } else {
      EXPECT_EQ(read_graph(text), Graph(vertices, edges)) << text;
    }
  }
}

TEST_F(TableChange, TakesNoDamagedFirstEdgeForATitle) {
  for (const TableForm& form : graph_forms) {
    for (const std::string_view cell : damaged_cells) {
      for (const std::size_t column : {0U, 1U}) {
        CellPairs rows = pairs_of(some_edges(5));
        rows[0][column] = cell;
        EXPECT_THROW(read_graph(form.written(rows, {5, 6})), InputError) << form.written(rows, {5, 6});
      }
    }
  }
}

/// The counts of a text that agrees with itself.
std::optional<std::vector<std::uint64_t>> sound_layers(const std::string& text) {
  try {
    const SavedHistogram histogram = read_histogram(text);
    EXPECT_FALSE(first_difference(histogram, histogram));
    return histogram.layers;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

TEST_F(TableChange, GivesTheChangedHistogramOrARefusal) {
  for (int trial = 0; trial < trials; ++trial) {
    const TableForm& form = histogram_forms[below(histogram_forms.size())];
    const bool has_depths = form.row != "{1}";
    std::vector<std::uint64_t> layers = some_layers();
    const std::array<std::size_t, 2> facts{std::reduce(layers.begin(), layers.end()), layers.size() - 1};
    ASSERT_EQ(sound_layers(form.written(pairs_of(layers), facts)), layers) << form.row;

    // A list that loses its first or last term is a shorter list, so the change lies between.
    const std::size_t row = has_depths ? below(layers.size()) : 1 + below(layers.size() - 2);
    CellPairs damaged = pairs_of(layers);
    damaged[row][has_depths ? below(2) : 1] = damaged_cells[below(damaged_cells.size())];
    EXPECT_FALSE(sound_layers(form.written(damaged, facts))) << form.written(damaged, facts);

    if (const std::size_t fact = below(2); form.states(fact)) {
      std::array wrong = facts;
      ++wrong[fact];
      EXPECT_FALSE(sound_layers(form.written(pairs_of(layers), wrong))) << form.closing;
    }

    ++layers[row];
    EXPECT_EQ(sound_layers(form.written(pairs_of(layers), facts)),
              form.states(0) ? std::nullopt : std::optional(layers))
        << form.row;

    CellPairs fewer = pairs_of(layers);
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(row));
    layers.erase(layers.begin() + static_cast<std::ptrdiff_t>(row));
    const bool shows = form.states(0) || (has_depths && row < layers.size());
    EXPECT_EQ(sound_layers(form.written(fewer, facts)), shows ? std::nullopt : std::optional(layers))
        << form.written(fewer, facts);
  }
}

}  // namespace
}  // namespace tilecensus
