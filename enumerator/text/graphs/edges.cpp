#include "enumerator/text/graphs/edges.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "tilecensus/text.hpp"

namespace tilecensus::reading {
namespace {

[[noreturn]] void reject_edge(std::size_t line, std::string_view text, std::string_view form = "") {
  reject_line(line, "{} is not an edge{}: write two vertex numbers{}, such as '1 2'", excerpt(text), form,
              has_letter(text) ? " and no names" : "");
}

bool is_numeric(const Token& token) {
  const std::string text = folded(token.text);
  return has_digit(text) && has_only(text, "0123456789.+-e") && text[0] != 'e';
}

bool opens_label(const Token& token) {
  return token.kind == Kind::mark
             ? token.mark == '(' || token.mark == ':'
             : !is_numeric(token) && dashed_parts(token).empty() && !has_only(folded(token.text), "-<>");
}

Edge ends_of(const Entry& entry) {
  if (entry.numbers.size() < 2 || count_of(Kind::number, Tokens(entry.numbers).first(2)) < 2) {
    reject_edge(entry.line, entry.text);
  }
  return {entry.numbers[0].number, entry.numbers[1].number};
}

Graph graph_of_pairs(const Entries& edges, std::size_t promised, std::size_t promise_line) {
  Cell base = 1;
  std::pair<Cell, std::size_t> highest;  // with its line
  for (const Entry& edge : edges) {
    const auto [first, second] = ends_of(edge);
    base = std::min({base, first, second});
    highest = std::max(highest, {std::max(first, second), edge.line});
  }
  if (edges.empty()) {
    throw InputError(
        "no graph found: give pairs of vertex numbers (not names), DIMACS, Matrix Market or graph6");
  }
  const std::size_t vertices = highest.first - base + 1;
  if (promised > 0 && promised != vertices) {
    reject_line(promise_line, "{} vertices are promised but the edges have {}", promised, vertices);
  }
  return graph_of(edges, base, vertices, highest.second);
}

/// The place of the first field that has one of the names.
std::optional<std::size_t> column_of(const Fields& fields, Choices names) {
  const auto field =
      std::ranges::find_if(fields, [&](Tokens name) { return is_one_of(folded(text_of(name)), names); });
  return field == fields.end() ? std::nullopt : std::optional<std::size_t>(field - fields.begin());
}

class EdgeList {
 public:
  void add(Tokens tokens) {
    const auto colon = std::ranges::find(tokens, ':', &Token::mark);
    const std::vector<Token> label =
        without_marks({tokens.begin(), colon == tokens.end() ? tokens.begin() : colon});
    if (!label.empty() && label.back().kind == Kind::number &&
        (label.size() == 1 || is_one_of(folded(label[0].text), {"vertex", "node", "adj"}) ||
         has_mark({tokens.begin(), colon}, '('))) {
      reject_edge(tokens[0].line, text_of(tokens), ", but a list of neighbours");
    }
    const bool is_labelled = !label.empty() && !has_digit(label[0].text.substr(0, 1));
    const Tokens value = is_labelled ? Tokens(colon + 1, tokens.end()) : tokens;
    const Fields fields = cut_at(separator_of(tokens), tokens);
    if (is_labelled && names_vertices(label.back()) && !has_letter(text_of(value))) {
      const std::vector<Token> listed = without_marks(value);
      promise(listed.size() == 1 ? listed[0].number : listed.size(), tokens[0].line);
    } else if (source_ && target_ && fields.size() >= columns_ && columns_ > 2) {
      const auto end = [&](std::size_t column) { return typed(text_of(fields[column]), tokens[0].line); };
      edges_.push_back({{end(*source_), end(*target_)}, text_of(tokens), tokens[0].line, true});
    } else if (edges_.empty() && !(source_ && target_) && take_title(tokens)) {
      source_ = column_of(fields, {"source", "from", "src", "u", "node1", "vertex1", "v1", "start", "a"});
      target_ = column_of(fields, {"target", "to", "dst", "v", "node2", "vertex2", "v2", "end", "b"});
      columns_ = fields.size();
    } else if (has_mark(value, '(') && !has_digit(value[0].text)) {
      add_lists(value);
    } else {
      std::ranges::move(entries_in(value), std::back_inserter(edges_));
    }
  }

  Graph finish() {
    std::set<Edge> distinct;
    for (const Entry& edge : list_sizes_.empty() ? Entries() : edges_) {
      distinct.insert(ends_of(edge));
    }
    // Edges between coordinates are pairs of lists, and the same list comes again in another edge.
    std::erase(list_sizes_, 0);
    if (!list_sizes_.empty() && distinct.size() < edges_.size() &&
        std::ranges::count(list_sizes_, 2U) == std::ssize(list_sizes_)) {
      reject_line(edges_[0].line,
                  "the vertices are coordinates: number them, and write each edge as two numbers");
    }
    take_counts();
    const bool has_weights = has_weight_column();
    for (const Entry& edge : edges_) {
      if (edge.numbers.size() > (has_weights ? 3 : 2)) {
        reject_edge(edge.line, edge.text, ", and may be a list of neighbours or an adjacency matrix");
      }
    }
    return graph_of_pairs(edges_, vertices_, vertices_line_);
  }

 private:
  static bool names_vertices(const Token& word) {
    return is_one_of(folded(word.text), {"vertices", "*vertices", "nodes", "n", "v"});
  }

  void promise(std::size_t vertices, std::size_t line) {
    vertices_ = vertices;
    vertices_line_ = line;
  }

  /// A title has words, and no pair of vertices. "hub 1" is an edge with a named vertex, but "graph 2" is a
  /// title. So is "Theta 0", unless another such line shows that the names are vertices.
  bool take_title(Tokens tokens) {
    std::vector<Token> words = without_marks(tokens);
    std::erase_if(words, [](const Token& word) { return has_only(folded(word.text), "-<>"); });
    const auto is_vertex = [](const Token& word) {
      return word.kind == Kind::number && word.number <= max_puzzle_cells;
    };
    const auto are_vertices = [&](const Token& first, const Token& second) {
      return is_vertex(first) && is_vertex(second) && text_between(first, second) != "/";
    };
    const auto is_edge = [](const Token& word) { return !dashed_parts(word).empty(); };
    if (!has_letter(text_of(tokens)) || std::ranges::adjacent_find(words, are_vertices) != words.end() ||
        std::ranges::any_of(words, is_edge)) {
      return false;
    }
    const auto name = std::ranges::find_if(words, names_vertices);
    if (name != words.end()) {
      const bool is_counted_before = name != words.begin() && words.back().kind != Kind::number;
      const Token& count = is_counted_before ? *(name - 1) : *std::min(name + 1, words.end() - 1);
      promise(count.kind == Kind::number && count.number > 1 ? count.number : vertices_,
              count.line);  // Not "nodes 1 to 4".
    }
    if (name != words.end() || words.size() < 2 || words.size() > 3 ||
        !(is_vertex(words[0]) || is_vertex(words[1])) || has_mark(tokens, ':') ||
        is_one_of(folded(words[0].text),
                  {"graph", "edges", "example", "figure", "case", "test", "puzzle", "grid"})) {
      return true;
    }
    const bool is_capitalised = words[0].text.size() > 2 && words[0].text[0] != folded(words[0].text)[0];
    return is_capitalised && !std::exchange(has_doubtful_title_, true);
  }

  /// Each piece between two brackets is like a line, unless it has only words or attributes.
  void add_lists(Tokens tokens) {
    list_sizes_.push_back(0);
    const auto is_bracket = [](const Token& token) { return token.mark == '(' || token.mark == ')'; };
    for (auto begin = tokens.begin(); begin != tokens.end();) {
      const auto end = std::find_if(begin + 1, tokens.end(), is_bracket);
      const Tokens piece(std::exchange(begin, end), end);
      const std::vector<Token> words = without_marks(piece);
      if (piece.size() == 1 && piece[0].mark == '(') {
        list_sizes_.push_back(0);
      }
      if (!words.empty() && has_digit(text_of(piece)) &&
          !(has_mark(piece, ':') && !has_digit(words[0].text))) {
        for (Entry& edge : entries_in(piece.subspan(is_bracket(piece[0]) ? 1 : 0))) {
          edge.is_joined = true;
          edges_.push_back(std::move(edge));
          ++list_sizes_.back();
        }
      }
    }
  }

  /// Many lists open with their numbers of vertices and edges. These must check out, and must not be an edge.
  void take_counts() {
    if (source_ && target_) {
      return;
    }
    for (int lone = 0;
         lone < 2 && edges_.size() > 1 && edges_[0].numbers.size() == 1 && edges_[0].numbers[0].number > 0;
         ++lone) {
      if (edges_[0].numbers[0].number + 1 != edges_.size() && vertices_ > 0) {
        return;
      }
      promise(edges_[0].numbers[0].number + 1 == edges_.size() ? vertices_ : edges_[0].numbers[0].number,
              edges_[0].line);
      edges_.erase(edges_.begin());
    }
    if (edges_.size() < 2 || edges_[0].is_joined || edges_[0].numbers.size() != 2) {
      return;
    }
    const Entries rest(edges_.begin() + 1, edges_.end());
    const Graph graph = graph_of_pairs(rest, 0, 0);
    const auto counts = [&](std::size_t vertices, std::size_t edges) {
      return vertices == graph.cells() && (edges == rest.size() || edges == graph.edges().size());
    };
    const auto [one, other] = ends_of(edges_[0]);
    // With the edges' number first, it must be above every vertex. A vertex without an edge shows an edge
    // too.
    if (!(counts(one, other) || (counts(other, one) && one > other)) ||
        std::ranges::count(graph.distances_from(0), std::optional<std::size_t>()) > 0) {
      return;
    }
    if (rest[0].numbers.size() == 2 && std::max(one, other) <= graph.cells() + 1 &&
        graph_of_pairs(edges_, 0, 0) != graph) {
      reject_line(edges_[0].line,
                  "'{} {}' may count the vertices and edges: remove it if so, or else list that edge later",
                  one, other);
    }
    edges_ = rest;
  }

  /// A third number on every line is a weight if the lines cannot be vertices with two neighbours each or a
  /// matrix, and are not numbered: "1. 0 2".
  [[nodiscard]] bool has_weight_column() const {
    std::set<std::uint32_t> firsts;
    std::set<std::string_view> thirds;
    std::size_t highest = 0;  // of the thirds
    for (const Entry& edge : edges_) {
      const Tokens numbers = edge.numbers;
      if (numbers.size() != 3 || (numbers[0].text.ends_with('.') && !numbers[1].text.ends_with('.'))) {
        return false;
      }
      firsts.insert(numbers[0].number);
      thirds.insert(numbers[2].text);
      highest = std::max<std::size_t>(
          highest, has_only(numbers[2].text, "0123456789") ? numbers[2].number : max_puzzle_cells + 1);
    }
    const bool has_no_vertex =
        highest > (firsts.upper_bound(max_cells) == firsts.end() ? max_cells : max_puzzle_cells);
    const bool is_matrix = edges_.size() == 3 && *firsts.rbegin() <= 1 && *thirds.begin() == "0";
    return !is_matrix &&
           (has_no_vertex || firsts.size() < edges_.size() || (edges_.size() > 2 && thirds.size() == 1));
  }

  Entries edges_;
  std::vector<std::size_t> list_sizes_;  ///< of each line or list of lists, in entries
  std::size_t vertices_ = 0;             ///< as the text promises, if it does
  std::size_t vertices_line_ = 0;
  std::optional<std::size_t> source_;  ///< the columns that a header names
  std::optional<std::size_t> target_;
  std::size_t columns_ = 0;
  bool has_doubtful_title_ = false;
};

const Json* member_named(const Json& object, std::initializer_list<const char*> keys) {
  const auto* const key = std::ranges::find_if(keys, [&](const char* name) {
    return object.contains(name) && !object.at(name).is_object() && !object.at(name).is_null();
  });
  return key == keys.end() ? nullptr : &object.at(*key);
}

}  // namespace

Entries entries_in(Tokens tokens) {
  const Tokens label(std::ranges::find_if(tokens, opens_label), tokens.end());
  std::vector<Token> numbers;
  std::string pattern;  // 'n' for each number and '-' for each dash
  for (const Token& token : without_marks({tokens.begin(), label.begin()})) {
    const std::vector<Token> parts =
        is_numeric(token) && dashed_parts(token).empty() ? std::vector{token} : dashed_parts(token);
    for (const Token& part : parts) {
      pattern += &part == parts.data() ? "n" : "-n";
      numbers.push_back(part);
    }
    pattern += parts.empty() ? "-" : "";
  }
  // A label has no numbers but those of attributes: "weight=2".
  const auto is_stray = [](const Token& before, const Token& token) {
    return before.mark != ':' && (is_numeric(token) || !dashed_parts(token).empty());
  };
  pattern =
      trimmed(pattern, "-");  // A first one quotes a mail, and a last opens a remark: "2 3 <- the tail".
  Entries entries;
  for (std::size_t pair = 0; pattern.substr(3 * pair, 3) == "n-n"; ++pair) {
    entries.push_back({{numbers[2 * pair], numbers[2 * pair + 1]}, text_of(tokens), tokens[0].line, true});
  }
  if ((!label.empty() && numbers.size() < 2) || std::ranges::adjacent_find(label, is_stray) != label.end() ||
      (3 * entries.size() < pattern.size() && pattern.find('-', 2) != std::string::npos)) {
    reject_edge(tokens[0].line, text_of(tokens),
                numbers.size() == 1 && has_any_of(text_of(tokens), ":[") ? ", but a list of neighbours" : "");
  }
  return 3 * entries.size() == pattern.size() ? entries : Entries{{numbers, text_of(tokens), tokens[0].line}};
}

Graph graph_of(const Entries& edges, Cell base, std::size_t vertices, std::size_t line) {
  if (vertices == 0 || vertices > max_puzzle_cells) {
    reject_line(line, "the graph has {} vertices: it must have 1 to {}", vertices, max_puzzle_cells);
  }
  std::vector<Edge> from_zero;
  for (const Entry& edge : edges) {
    const auto [first, second] = ends_of(edge);
    for (const Cell vertex : {first, second}) {
      if (vertex < base || vertex - base >= vertices) {
        reject_line(edge.line, "vertex {} is out of range: the vertices run from {} to {}", vertex, base,
                    base + vertices - 1);
      }
    }
    from_zero.emplace_back(first - base, second - base);
  }
  return {vertices, from_zero};
}

Graph read_edge_list(std::string_view text) {
  EdgeList list;
  for (Lexer lexer(text); !lexer.is_done();) {
    const Statement statement = lexer.take_statement();
    if (has_digit(folded(text_of(statement.tokens))) || has_letter(text_of(statement.tokens))) {
      list.add(statement.tokens);
    }
  }
  return list.finish();
}

std::optional<Graph> graph_in_json(const Json& value, std::uint32_t line) {
  const Json* const listed = member_named(value, {"edges", "links", "graph"});
  if (listed == nullptr || listed->is_string()) {
    return listed == nullptr ? std::nullopt
                             : std::optional(read_graph(listed->get_ref<const std::string&>()));
  }
  const auto vertex = [&](const Json& end) {
    const std::vector<Token> tokens = tokens_in(end, line);
    return tokens.size() == 1 ? tokens[0] : Token();
  };
  Entries edges;
  for (const Json& edge : *listed) {
    const Json* const source = member_named(edge, {"source", "from", "u"});
    const Json* const target = member_named(edge, {"target", "to", "v"});
    std::vector<Token> ends = edge.is_string() ? tokens_in(edge, line) : std::vector<Token>();
    if (source != nullptr && target != nullptr) {
      ends = {vertex(*source), vertex(*target)};
    } else if (edge.is_array() && (edge.size() == 2 || edge.size() == 3)) {
      ends = {vertex(edge[0]), vertex(edge[1])};
    }
    const Entries found = edge.is_string() ? entries_in(ends) : Entries{{ends, "", line}};
    if (found.size() != 1 || found[0].numbers.size() != 2 || count_of(Kind::number, found[0].numbers) != 2) {
      reject_edge(line, edge.dump());
    }
    edges.push_back(found[0]);
  }
  const Json* const nodes = member_named(value, {"nodes", "vertices", "n"});
  return graph_of_pairs(edges,
                        nodes == nullptr    ? 0
                        : nodes->is_array() ? nodes->size()
                                            : vertex(*nodes).number,
                        line);
}

}  // namespace tilecensus::reading
