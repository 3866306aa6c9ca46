// Graphs that are written edge by edge.
#pragma once

#include "enumerator/text/fields.hpp"
#include "enumerator/text/json.hpp"
#include "tilecensus/graph.hpp"

namespace tilecensus::reading {

/// The numbers that open a line or fill a list: an edge, perhaps with a weight, or counts.
struct Entry {
  std::vector<Token> numbers;
  std::string_view text;
  std::uint32_t line = 0;
  bool is_joined = false;  ///< by a dash, brackets or a header, so that it cannot be counts
};

using Entries = std::vector<Entry>;

/// One entry, or several that are each joined by a dash: "0-1 1-2". A label may follow them.
Entries entries_in(Tokens tokens);
/// Throws InputError for too many vertices, an entry that is no edge, or one that leaves the vertices.
Graph graph_of(const Entries& edges, Cell base, std::size_t vertices, std::size_t line);

/// The vertices count from 0 if a 0 occurs, and else from 1.
Graph read_edge_list(std::string_view text);
/// The first graph in the value, if it has one.
std::optional<Graph> graph_in_json(const Json& value, std::uint32_t line);

}  // namespace tilecensus::reading
