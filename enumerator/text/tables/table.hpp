// Lists of edges and histograms are tables: titles, perhaps a header, and rows with pairs of numbers.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "enumerator/text/json.hpp"
#include "enumerator/text/lexer.hpp"
#include "tilecensus/graph.hpp"

namespace tilecensus::reading::tables {

struct TableRow : Statement {
  std::vector<std::string> cells;  ///< folded, and without quotes
};

struct TextTable {
  /// The header is the line that has one name of each kind. Rules and empty rows are left out.
  TextTable(std::vector<Statement> lines, Choices first_names, Choices second_names);

  /// The row's cells in the chosen columns. Throws InputError for another number that has no heading.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> pairs_in(TableRow row) const;

  std::vector<TableRow> titles;
  std::vector<TableRow> rows;
  std::size_t headings = 0;
  /// The columns that the header names, perhaps in several pairs. Without one, the first two in use.
  std::vector<std::size_t> firsts;
  std::vector<std::size_t> seconds;
};

/// The graph in an object's "edges", "links" or "graph".
Graph graph_in_json(const Json& object, std::uint32_t line);

}  // namespace tilecensus::reading::tables
