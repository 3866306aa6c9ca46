// Every form of a graph but graph6 gives a list of entries, and perhaps counts that they must match.
#include <algorithm>
#include <functional>
#include <set>

#include "enumerator/text/tables/table.hpp"
#include "tilecensus/text.hpp"

namespace tilecensus::reading::tables {
namespace {

/// The numbers of an edge, perhaps with a weight, or those that count the vertices and edges.
struct Entry {
  std::vector<Token> numbers;
  std::string_view text;
  std::size_t line = 0;
};

using Entries = std::vector<Entry>;

[[noreturn]] void reject_edge(const Entry& entry) {
  const bool may_be_list =
      entry.numbers.size() > 2 || exact_number(entry.text) || has_any_of(entry.text, ":[");
  reject_line(entry.line, "{} is not an edge{}: write two vertex numbers, and no names or coordinates",
              excerpt(entry.text),
              may_be_list ? ", and may be a list of neighbours or an adjacency matrix" : "");
}

bool is_dash(const Token& word) {
  return has_only(folded(word.text), "-<>");
}

/// A number of any kind, or several that dashes join.
bool is_numeric(const Token& word) {
  return has_digit(folded(word.text)) && has_only(folded(word.text), "0123456789.+-<>e");
}

/// Adds one entry, or several that are each joined by a dash: "0-1 1-2". A label may follow them.
void add_entries(Tokens tokens, Entries& entries) {
  Entry entry{{}, text_of(tokens), tokens[0].line};
  const auto label =
      std::find_if(tokens.begin() + (tokens[0].mark == '(' ? 1 : 0), tokens.end(), [](const Token& token) {
        return token.mark == '(' || token.mark == ':' ||
               (token.mark == 0 && !is_numeric(token) && !is_dash(token));
      });
  std::size_t dashes = 0;
  for (const Token& word : without_marks({tokens.begin(), label})) {
    if (const std::vector<Token> ends = dashed_parts(word); ends.size() == 2 || is_dash(word)) {
      entry.numbers.insert(entry.numbers.end(), ends.begin(), ends.end());
      ++dashes;
    } else {
      entry.numbers.push_back(word);
    }
  }
  // A label has no numbers but those of attributes: "weight=2".
  const auto is_stray = [](const Token& before, const Token& word) {
    return before.mark != ':' && is_numeric(word);
  };
  if ((label != tokens.end() && entry.numbers.size() < 2) ||
      std::adjacent_find(label, tokens.end(), is_stray) != tokens.end() ||
      (dashes > 1 ? entry.numbers.size() != 2 * dashes : entry.numbers.size() > 3)) {
    reject_edge(entry);
  }
  for (std::size_t end = 0; end < entry.numbers.size() && dashes > 1; end += 2) {
    entries.push_back({{entry.numbers[end], entry.numbers[end + 1]}, "-", entry.line});
  }
  if (dashes < 2) {
    entries.push_back(entry);
  }
}

/// With a number of `vertices`, they count from 1. Without, they count from 0 if a 0 occurs.
Graph graph_of(std::span<const Entry> edges, std::size_t vertices = 0) {
  Cell base = 1;
  for (const Entry& edge : edges) {
    if (edge.numbers.size() < 2 || count_of(Kind::number, Tokens(edge.numbers).first(2)) < 2) {
      reject_edge(edge);
    }
    base = vertices > 0 ? 1 : std::min<Cell>({base, edge.numbers[0].number, edge.numbers[1].number});
  }
  const std::size_t most = vertices > 0 ? vertices : max_puzzle_cells;
  std::vector<Edge> from_zero;
  for (const Entry& edge : edges) {
    for (const Token& end : Tokens(edge.numbers).first(2)) {
      if (end.number < base || end.number - base >= most) {
        reject_line(edge.line, "vertex {} is out of range for 1 to {} vertices from {}", end.number, most,
                    base);
      }
      vertices = std::max<std::size_t>(vertices, end.number - base + 1);
    }
    from_zero.emplace_back(edge.numbers[0].number - base, edge.numbers[1].number - base);
  }
  if (vertices == 0) {
    throw InputError(
        R"(no graph found: give pairs of numbers, JSON "edges", DIMACS, Matrix Market or graph6)");
  }
  return {vertices, from_zero};
}

void check_count(const Token& stated, std::string_view name, std::initializer_list<std::size_t> found) {
  if (std::ranges::count(found, stated.number) == 0) {
    reject_line(stated.line, "{} {} are promised but {} follow", stated.number, name, *found.begin());
  }
}

/// Checks "4 vertices" and "edges: 5", but not "nodes 1 to 4". Returns whether there is such a count.
bool check_counts_in(Tokens words, const Graph& graph, std::size_t listed) {
  bool has_count = false;
  for (std::size_t place = 0; place < words.size(); ++place) {
    const bool follows_count =
        place > 0 && words[place - 1].kind == Kind::number && words.back().kind != Kind::number;
    const Token& count = words[follows_count ? place - 1 : std::min(place + 1, words.size() - 1)];
    const std::string name = count.kind == Kind::number && count.number > 1 ? folded(words[place].text) : "";
    if (name == "edges") {
      check_count(count, "edges", {listed, graph.edges().size()});
      has_count = true;
    } else if (is_one_of(name, {"vertices", "*vertices", "nodes", "n"})) {
      check_count(count, "vertices", {graph.cells()});
      has_count = true;
    }
  }
  return has_count;
}

/// No title may be an edge. "hub 1" has a named vertex, and so has "Theta 0" after another such line.
void check_titles(const TextTable& table, const Graph& graph, std::size_t listed) {
  const auto is_vertex = [](const Token& word) {
    return word.kind == Kind::number && word.number <= max_puzzle_cells;
  };
  std::size_t names = 0;
  for (const TableRow& title : table.titles) {
    std::vector<Token> words;  // Of "1/2/2024" and "n/a", only the last part counts.
    for (const Token& token : title.tokens) {
      if (token.mark == '/' && !words.empty()) {
        words.pop_back();
      } else if (token.mark == 0 && !is_dash(token)) {
        words.push_back(token);
      }
    }
    const bool has_name = !check_counts_in(words, graph, listed) && words.size() > 1 && words.size() < 4 &&
                          (is_vertex(words[0]) || is_vertex(words[1])) && !has_mark(title.tokens, ':');
    const bool is_heading = has_name && words[0].kind == Kind::word &&
                            text_between(words[0], words[1]) == " " &&
                            words[0].text[0] != folded(words[0].text)[0];
    if ((has_name && (++names > 1 || !is_heading)) ||
        std::ranges::adjacent_find(words, std::logical_and(), is_vertex) != words.end() ||
        std::ranges::any_of(words, [](const Token& word) { return !dashed_parts(word).empty(); })) {
      reject_edge({{}, title.text, title.number});
    }
  }
}

/// A third number on every line is a weight, unless the lines could be vertices with two neighbours each,
/// numbered edges or a matrix. In the first two, no line opens like another, and the numbers leave no gap.
void check_weights(const Entries& edges) {
  std::set<Cell> firsts;
  std::set<Cell> all;
  bool has_weights = false;
  for (const Entry& edge : edges) {
    if (edge.numbers.size() != edges[0].numbers.size()) {
      reject_edge(edge.numbers.size() == 2 ? edges[0] : edge);
    }
    has_weights |= !firsts.insert(edge.numbers[0].number).second ||
                   edge.numbers.back().kind != Kind::number ||
                   (contains(edge.numbers.back().text, ".") && !contains(edge.numbers[1].text, "."));
    std::ranges::transform(edge.numbers, std::inserter(all, all.end()), &Token::number);
  }
  has_weights |= *all.rbegin() - *all.begin() >= all.size();
  if (edges[0].numbers.size() == 3 && (!has_weights || *all.rbegin() == 1)) {
    reject_edge(edges[0]);
  }
}

/// Many lists open with their numbers of vertices and edges. These must check out, and must not be an edge.
bool opens_with_counts(std::span<const Entry> edges) {
  if (edges.size() < 2 || edges[0].numbers.size() != 2 || has_any_of(folded(edges[0].text), "->[({")) {
    return false;
  }
  const Graph rest = graph_of(edges.subspan(1));
  const Cell one = edges[0].numbers[0].number;
  const Cell other = edges[0].numbers[1].number;
  const auto is_edge_count = [&](Cell count) {
    return count == edges.size() - 1 || count == rest.edges().size();
  };
  const bool are_counts = std::ranges::count(rest.distances_from(0), std::optional<std::size_t>()) == 0 &&
                          (one == rest.cells() ? is_edge_count(other)
                                               : other == rest.cells() && one > other && is_edge_count(one));
  if (are_counts && edges[1].numbers.size() == 2 && std::max(one, other) <= rest.cells() + 1 &&
      graph_of(edges) != rest) {
    reject_line(edges[0].line, "'{} {}' may count the vertices and edges: remove it, or list that edge later",
                one, other);
  }
  return are_counts;
}

Entries entries_in(const TextTable& table) {
  std::vector<Token> tokens;
  for (const TableRow& row : table.rows) {
    tokens.insert(tokens.end(), row.tokens.begin(), row.tokens.end());
  }
  Entries entries;
  // A list of lists, as in code, ends with the bracket that closes it. It may be the argument of a call.
  const auto is_nested = [](Tokens list) {
    return list.size() > 2 && list[0].mark == '(' && list[1].mark == '(' && list.back().mark == ')' &&
           std::ranges::count(list, '(', &Token::mark) == std::ranges::count(list, ')', &Token::mark);
  };
  if (is_nested(tokens)) {
    Fields items{tokens};
    for (std::size_t depth = 0; depth < 2 && items.size() == 1 && is_nested(items[0]); ++depth) {
      items = cut_at(has_mark(tokens, ',') ? ',' : ' ', items[0].subspan(1, items[0].size() - 2));
      std::erase_if(items, std::ranges::empty);
    }
    std::ranges::for_each(items, [&](Tokens item) { add_entries(item, entries); });
    return entries;
  }
  for (const TableRow& row : table.rows) {
    if (table.headings == 0) {
      add_entries(row.tokens, entries);
      continue;
    }
    for (const auto& [source, target] : table.pairs_in(row)) {
      entries.push_back({{typed(source, row.number), typed(target, row.number)}, row.text, row.number});
    }
  }
  return entries;
}

Graph read_edge_list(std::vector<Statement> lines) {
  const TextTable table(std::move(lines), {"source", "from", "src", "u", "node1", "vertex1", "v1", "start"},
                        {"target", "to", "dst", "v", "node2", "vertex2", "v2", "end"});
  Entries edges = entries_in(table);
  std::vector<Token> lone_counts;
  while (lone_counts.size() < 2 && edges.size() > 1 && exact_number(edges[0].text)) {
    lone_counts.push_back(edges[0].numbers[0]);
    edges.erase(edges.begin());
  }
  if (table.headings == 0 && opens_with_counts(edges)) {
    edges.erase(edges.begin());
  }
  Graph graph = graph_of(edges);
  if (table.headings == 0) {
    check_weights(edges);
  }
  check_titles(table, graph, edges.size());
  for (const Token& count : lone_counts) {
    check_count(count, "vertices or edges", {graph.cells(), edges.size(), graph.edges().size()});
  }
  return graph;
}

/// DIMACS and Matrix Market: the last two numbers of the first line promise the vertices and the entries.
Graph read_counted(std::span<const Statement> lines, bool is_matrix) {
  const std::vector<Token> counts = without_marks(lines[0].tokens);
  const std::size_t vertices = counts.size() == (is_matrix ? 3 : 4) ? counts.end()[-2].number : 0;
  if (vertices == 0 || vertices > max_puzzle_cells || (is_matrix && counts[0].number != vertices)) {
    reject_line(lines[0].number, "{} is not {} for 1 to {} vertices", excerpt(lines[0].text),
                is_matrix ? "a square Matrix Market size in coordinate form" : "'p edge VERTICES EDGES'",
                max_puzzle_cells);
  }
  Entries edges;
  for (const Statement& line : lines.subspan(1)) {
    const bool is_marked = line.tokens.size() > 1 && is_one_of(folded(line.tokens[0].text), {"e", "a"});
    add_entries(Tokens(line.tokens).subspan(is_marked ? 1 : 0), edges);
  }
  const std::size_t listed = edges.size();
  std::erase_if(edges, [&](const Entry& entry) {
    return is_matrix && entry.numbers.size() == 3 && exact_number(entry.numbers[2].text) == 0U;
  });
  Graph graph = graph_of(edges, vertices);
  // Some DIMACS files list each edge in both directions, and count it once.
  check_count(counts.back(), "edges", {listed, is_matrix ? listed : graph.edges().size()});
  return graph;
}

/// Each character holds six bits: first the number of vertices, then the upper triangle of the
/// adjacency matrix, column by column.
Graph read_graph6(std::string_view text) {
  constexpr std::size_t bits_each = 6;
  const auto value = [&](std::size_t index) { return static_cast<std::size_t>(text[index] - '?'); };
  // From 63 vertices on, their number is a tilde and three more characters.
  const std::size_t start = text.size() > 3 && text.front() == '~' ? 4 : 1;
  const std::size_t vertices =
      start == 1 ? value(0) : (value(1) << 2 * bits_each) + (value(2) << bits_each) + value(3);
  const std::size_t length = start + (vertices * (vertices - 1) / 2 + bits_each - 1) / bits_each;
  if (vertices == 0 || vertices > max_puzzle_cells || text.size() != length) {
    throw InputError(
        fmt::format("{} is not one graph6 of 1 to {} vertices: that for {} has {} characters, not {}",
                    excerpt(text), max_puzzle_cells, vertices, length, text.size()));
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

Graph graph_in_text(std::string_view text) {
  constexpr std::string_view graph6_header = ">>graph6<<";
  std::string letters;  // Not tokens, as brackets are letters of graph6.
  for (Lexer lexer(text); !lexer.is_done();) {
    letters += trimmed(lexer.take_line().text);
  }
  letters.erase(0, letters.starts_with(graph6_header) ? graph6_header.size() : 0);
  if (!letters.empty() &&
      std::ranges::all_of(letters, [](char letter) { return letter >= '?' && letter <= '~'; })) {
    return read_graph6(letters);
  }
  std::vector<Statement> lines = lines_of(text);
  const bool is_dimacs = std::ranges::any_of(
      lines, [](const Statement& line) { return line.tokens.size() > 2 && line.tokens[0].text == "p"; });
  // DIMACS has comments, and lines that describe the vertices or their geometry.
  std::erase_if(lines, [&](const Statement& line) {
    return line.tokens.empty() ||
           (is_dimacs && is_one_of(folded(line.tokens[0].text), {"c", "n", "d", "v", "x"}));
  });
  const std::string plain = "\n" + folded(text);
  if (!lines.empty() && (is_dimacs || contains(plain, "%matrixmarket"))) {
    return read_counted(lines, !is_dimacs);
  }
  try {
    return read_edge_list(std::move(lines));
  } catch (const InputError& error) {
    for (const auto& [signature, form] : {std::pair("<graph", "GraphML"),
                                          {"node [", "GML"},
                                          {"graph {", "DOT"},
                                          {"\n}", "DOT"},
                                          {"*vertices", "Pajek with more than edges"},
                                          {"\n:", "sparse6"},
                                          {">>sparse6", "sparse6"},
                                          {"\n#\n", "TGF"}}) {
      if (contains(plain, signature)) {
        throw InputError(fmt::format("{} (this may be {}, which is not read)", error.what(), form));
      }
    }
    throw;
  }
}

Entry entry_in_json(const Json& edge, std::uint32_t line) {
  Json pair;
  if (edge.contains("source") && edge.contains("target")) {
    pair = Json::array({edge["source"], edge["target"]});
  } else if (edge.is_array() && (edge.size() == 2 || edge.size() == 3)) {
    pair = Json::array({edge[0], edge[1]});
  }
  const std::vector<Token> ends = tokens_in(pair, line);
  if (ends.size() != 2 || count_of(Kind::number, ends) != 2) {
    reject_edge({{}, edge.dump(), line});
  }
  return {ends, "", line};
}

}  // namespace

Graph graph_in_json(const Json& object, std::uint32_t line) {
  Entries edges;
  for (const char* const name : {"edges", "links", "graph"}) {
    for (const Json& edge : object.contains(name) && object[name].is_array() ? object[name] : Json()) {
      edges.push_back(entry_in_json(edge, line));
    }
  }
  const bool is_one_vertex = edges.empty() && object.value("graph", Json()).is_array();
  Graph graph = graph_of(edges, is_one_vertex ? 1 : 0);
  for (const char* const name : {"nodes", "vertices", "n"}) {
    if (const Json stated = object.value(name, Json()); stated.is_number() || stated.is_array()) {
      check_count(tokens_in(stated.is_array() ? Json(stated.size()) : stated, line)[0], "vertices",
                  {graph.cells()});
    }
  }
  return graph;
}

}  // namespace tilecensus::reading::tables

tilecensus::Graph tilecensus::read_graph(std::string_view text) {
  using namespace reading;
  const std::string plain = decoded(text);
  if (!is_json(plain)) {
    return tables::graph_in_text(plain);
  }
  std::optional<Graph> found;
  for_each_json(plain, [&](const Json& root, std::uint32_t line) {
    const Graph graph =
        tables::graph_in_json(root.is_object() ? root : Json::object({{"edges", root}}), line);
    if (std::exchange(found, graph).value_or(graph) != graph) {
      reject_line(line, "the JSON has a second graph: give one graph a file");
    }
  });
  return found.value();
}
