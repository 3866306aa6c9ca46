// Tells the forms of a graph file apart by their signatures, and reads those that are not plain lists of
// edges.
#include <algorithm>

#include "enumerator/text/decoding.hpp"
#include "enumerator/text/graphs/edges.hpp"
#include "tilecensus/text.hpp"

namespace tilecensus {
namespace reading {
namespace {

constexpr std::string_view graph6_header = ">>graph6<<";

std::string_view graph6_letters(const Line& line) {
  const std::string_view text = trimmed(line.text);
  return text.substr(text.starts_with(graph6_header) ? graph6_header.size() : 0);
}

bool is_graph6(const Line& line) {
  const std::string_view text = graph6_letters(line);
  return !text.empty() &&
         std::ranges::all_of(text, [](char letter) { return letter >= '?' && letter <= '~'; });
}

/// Each character holds six bits: first the number of vertices, then the upper triangle of the
/// adjacency matrix, column by column.
Graph read_graph6(const Line& line) {
  constexpr std::size_t bits_each = 6;
  const std::string_view text = graph6_letters(line);
  const auto value = [&](std::size_t index) { return static_cast<std::size_t>(text[index] - '?'); };
  // From 63 vertices on, their number is a tilde and three more characters.
  const std::size_t start = text.size() > 3 && text.front() == '~' ? 4 : 1;
  const std::size_t vertices =
      start == 1 ? value(0) : (value(1) << 2 * bits_each) + (value(2) << bits_each) + value(3);
  const std::size_t length = start + (vertices * (vertices - 1) / 2 + bits_each - 1) / bits_each;
  if (vertices == 0 || vertices > max_puzzle_cells || text.size() != length) {
    reject_line(
        line.number,
        "{} is neither an edge nor graph6 for 1 to {} vertices: that for {} has {} characters, not {}",
        excerpt(text), max_puzzle_cells, vertices, length, text.size());
  }
  std::vector<Edge> edges;
  std::size_t bit = 0;
  for (Cell second = 1; second < vertices; ++second) {
    for (Cell first = 0; first < second; ++first, ++bit) {
      if ((value(start + bit / bits_each) >> (bits_each - 1 - bit % bits_each) & 1U) != 0) {
        edges.emplace_back(first, second);
      }
    }
  }
  return {vertices, edges};
}

/// DIMACS and Matrix Market: the last two numbers of `counts` promise the vertices and the entries.
Graph read_counted(const Statement& counts, std::span<const Statement> lines, bool is_matrix) {
  const std::vector<Token> words = without_marks(counts.tokens);
  if (words.size() != (is_matrix ? 3 : 4) || count_of(Kind::number, Tokens(words).last(2)) != 2 ||
      (is_matrix && words[0].number != words[1].number)) {
    reject_line(counts.number, "{} is not {}", excerpt(counts.text),
                is_matrix ? "the size of a square Matrix Market matrix in coordinate form"
                          : "'p edge VERTICES EDGES'");
  }
  Entries edges;
  for (const Statement& line : lines) {
    const std::string kind = folded(line.tokens[0].text);
    // Comments, and what describes the vertices or their geometry.
    if (&line == &counts || is_one_of(kind, {"c", "n", "d", "v", "x"}) ||
        (&line < &counts && kind != "e" && (has_letter(line.text) || !has_digit(line.text)))) {
      continue;
    }
    if (&line < &counts) {
      reject_line(line.number, "only comments may come before the 'p edge' line");
    }
    const Entries found = entries_in(Tokens(line.tokens).subspan(is_one_of(kind, {"e", "a"}) ? 1 : 0));
    if (found.size() != 1 || found[0].numbers.size() > 3) {
      reject_line(line.number, "{} is not an edge", excerpt(line.text));
    }
    edges.push_back(found[0]);
  }
  const std::size_t listed = edges.size();
  std::erase_if(edges, [&](const Entry& entry) {
    return is_matrix && entry.numbers.size() == 3 && exact_number(entry.numbers[2].text) == 0U;
  });
  Graph graph = graph_of(edges, 1, words[words.size() - 2].number, counts.number);
  // Some DIMACS files list each edge in both directions, and count it once.
  if (listed != words.back().number && (is_matrix || graph.edges().size() != words.back().number)) {
    reject_line(counts.number, "{} edges are promised but {} follow", words.back().number, listed);
  }
  return graph;
}

void find_json_graphs(const Json& value, std::uint32_t line, std::optional<Graph>& found) {
  if (const std::optional<Graph> graph = graph_in_json(value, line)) {
    if (found && found != graph) {
      reject_line(line, "the JSON has a second graph: give one graph a file");
    }
    found = graph;
  } else if (value.is_structured()) {
    std::ranges::for_each(value, [&](const Json& inner) { find_json_graphs(inner, line, found); });
  }
}

/// The name of a form that is known but not read, or an empty text.
std::string_view unread_form(std::string_view text, std::span<const Statement> lines) {
  const std::string opening = folded(lines[0].tokens[0].text);
  const std::string next = lines.size() > 1 ? folded(lines[1].tokens[0].text) : "";
  if (is_one_of(opening, {"graph", "digraph", "strict"}) &&
      (lines[0].text.find('{') < lines[0].text.find('[') || next == "{")) {
    return "Graphviz's DOT";
  }
  if (opening == "graph" && (trimmed(lines[0].text).ends_with('[') || next == "[")) {
    return "GML";
  }
  if (opening == ":" || opening.starts_with(">>sparse6")) {
    return "sparse6";
  }
  if (opening == "*vertices" && !is_one_of(next, {"*edges", "*arcs"})) {
    return "Pajek with more than its edges";
  }
  if (is_one_of(opening, {"0", "1"}) && count_of(Kind::number, lines[0].tokens) == 1 &&
      contains(text, "\n#\n")) {
    return "the Trivial Graph Format (TGF)";
  }
  return is_one_of(opening, {"<?xml", "<graphml", "<graphml>"}) ? "GraphML or other XML" : "";
}

}  // namespace
}  // namespace reading

Graph read_graph(std::string_view text) {
  using namespace reading;
  const std::string plain = decoded(text);
  if (std::optional<Graph> found; is_json(plain)) {
    for_each_json(plain, [&](const Json& root, std::uint32_t line) { find_json_graphs(root, line, found); });
    if (!found) {
      throw InputError(
          R"(the JSON has no "graph" or "edges": lists of neighbours and matrices are not read)");
    }
    return *found;
  }
  std::vector<Statement> lines = lines_of(plain);
  const bool is_matrix = std::ranges::any_of(lines, [](const Line& line) {
    return folded(trimmed(line.comment, "% ")).starts_with("matrixmarket");
  });
  std::erase_if(lines, [](const Statement& line) { return trimmed(line.text).empty(); });
  if (!lines.empty() && std::ranges::all_of(lines, is_graph6)) {
    Graph graph = read_graph6(lines[0]);
    if (lines.size() > 1) {
      reject_line(lines[1].number, "a second graph starts here: give one graph a file");
    }
    return graph;
  }
  std::erase_if(lines, [](const Statement& line) { return without_marks(line.tokens).empty(); });
  const auto problem = std::ranges::find(
      lines, "p", [](const Statement& line) { return folded(trimmed(trimmed(line.text).substr(0, 2))); });
  if (!lines.empty() && (is_matrix || problem != lines.end())) {
    return read_counted(is_matrix ? lines[0] : *problem, lines, is_matrix);
  }
  if (const std::string_view form = lines.empty() ? "" : unread_form(plain, lines); !form.empty()) {
    reject_line(
        lines[0].number,
        "this is {}, which is not read: give pairs of vertex numbers, DIMACS, Matrix Market or graph6", form);
  }
  return read_edge_list(plain);
}

}  // namespace tilecensus
