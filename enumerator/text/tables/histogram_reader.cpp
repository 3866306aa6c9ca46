// Reads a histogram from a JSON result, a table or a list of counts.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <map>
#include <set>

#include "enumerator/text/tables/table.hpp"
#include "tilecensus/histogram.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus::reading::tables {
namespace {

const Choices depth_names = {"depth", "distance", "moves", "level", "layer", "d"};
const Choices states_names = {"states", "positions", "count", "nodes"};
const Choices figure_names = {"total", "radius", "antipodes", "mean"};

bool is_numeral(std::string_view cell) {
  return has_digit(cell) && has_only(cell, "0123456789,.' e+");
}

/// "1234567", and as spreadsheets show it: "1,234,567", "1.234.567", "1 234 567", "1234567.00" or
/// "1.234567e+06". Not "1.23e+06", which may have been rounded, "5.000", which may be 5 or 5000, nor "047".
std::uint64_t count_in(std::string_view cell, std::size_t line) {
  const std::size_t first = std::min(cell.find_first_of(",.' "), cell.size());
  std::string number(cell.substr(0, first));
  std::string_view rest = cell.substr(first);
  for (; first <= 3 && rest.size() >= 4 && rest[0] == cell[first] &&
         !has_any_of(rest.substr(4, 1), "0123456789e");
       rest.remove_prefix(4)) {
    number += rest.substr(1, 3);
  }
  number += rest.starts_with(',') ? fmt::format(".{}", rest.substr(1)) : rest;
  const std::optional<std::uint64_t> count = exact_number(number);
  const std::size_t shown = std::min(number.find('e'), number.size()) - (contains(number, ".") ? 1 : 0);
  if (!count || shown < std::to_string(*count).size() || cell.substr(first) == ".000" ||
      (cell[0] == '0' && *count > 0)) {
    reject_line(line, "{} is not an exact count: write it as plain digits", excerpt(cell));
  }
  return *count;
}

/// Leaves "3 8" of "Depth 3: 8 states" or "3: 8", "mean 1.5" of "mean distance 1.5", and the terms of the
/// OEIS's "%S A090034 1,2,3,".
void drop_labels(Statement& line) {
  if (line.tokens.empty() && is_one_of(line.comment.substr(0, 3), {"%S ", "%T ", "%U "})) {
    line.text = line.comment.substr(line.comment.rfind(' ', line.comment.find(',')));
    line.tokens = tokens_of(line.text, line.number);
  }
  const std::vector<Token> words = without_marks(line.tokens);
  const std::string first = words.size() > 1 ? folded(words[0].text) : "";
  if ((is_one_of(first, figure_names) && has_digit(line.text)) ||
      (is_one_of(first, depth_names) && words[1].kind == Kind::number) ||
      (exact_number(first) && line.tokens[1].mark == ':')) {
    std::erase_if(line.tokens, [](const Token& token) {
      return token.mark == ':' || token.text == "has" || is_one_of(folded(token.text), depth_names) ||
             is_one_of(folded(token.text), states_names);
    });
  }
  if (first == "antipodes") {  // As in "antipodes 18, of which the first 10".
    const auto is_remark = [](const Token& token) { return is_one_of(token.text, {"of", "which"}); };
    line.tokens.erase(std::ranges::find_if(line.tokens, is_remark), line.tokens.end());
  }
}

/// Counts with no depths open with the 1 of depth 0. They are in one line, one a line, or in lines that go
/// on after a comma. Any other rows give no counts.
std::vector<std::uint64_t> listed_counts(std::span<const TableRow> rows) {
  const auto terms_in = [](const TableRow& row) {
    return std::string(trimmed(folded(row.text), " \t,;|\"[](){}."));
  };
  const std::string opening = terms_in(rows[0]);
  const auto goes_on = [](const TableRow& row) { return row.tokens.back().mark == ','; };
  const bool is_list =
      exact_number(opening) || rows.size() == 1 || (goes_on(rows[0]) && !goes_on(rows.back()));
  const std::vector<Token> first = tokens_of(opening, 0);
  if (!first.empty() && !(is_list && first[0].number == 1)) {
    return {};
  }
  // A weaker separator than the list's own groups the digits of a count.
  constexpr std::array<std::string_view, 6> separators{";", "\t", ", ", " ", ",", "\n"};
  const std::string_view separator =
      *std::find_if(separators.begin(), separators.end() - 1,
                    [&](std::string_view mark) { return contains(opening, mark); });
  std::vector<std::uint64_t> counts;
  for (const TableRow& row : rows) {
    const std::string terms = terms_in(row);
    for (std::string_view rest = terms; !rest.empty();) {
      const std::string_view term = rest.substr(0, rest.find(separator));
      counts.push_back(count_in(trimmed(term), row.number));
      rest = trimmed(rest.substr(std::min(term.size() + separator.size(), rest.size())), " ");
    }
  }
  return counts;
}

/// A count with no depth is the total.
void add_figure(const std::string& name, const std::string& value, std::size_t line,
                SavedHistogram& histogram) {
  histogram.figures.emplace(name.empty() ? "total" : name,
                            name == "mean" ? std::strtold(value.c_str(), nullptr) : count_in(value, line));
}

SavedHistogram histogram_in_table(const TextTable& table) {
  SavedHistogram histogram;
  for (const TableRow& title : table.titles) {
    if (title.cells.size() > 1 && is_one_of(title.cells[0], figure_names) && is_numeral(title.cells[1])) {
      add_figure(title.cells[0], title.cells[1], title.number, histogram);
    }
  }
  if (table.headings == 0 && !table.rows.empty()) {
    histogram.layers = listed_counts(table.rows);
  }
  std::map<std::uint64_t, std::uint64_t> layers;
  for (const TableRow& row : table.rows) {
    // A printed result ends in its antipodes. A row with no number has units or a remark.
    const bool is_antipode =
        histogram.figures.contains("antipodes") && (row.text[0] == ' ' || contains(row.text, "/"));
    const bool is_remark = folded(row.text).starts_with("max") ||
                           (std::ranges::none_of(row.cells, is_numeral) && !has_digit(row.tokens[0].text));
    if (!histogram.layers.empty() || is_antipode || is_remark) {
      continue;
    }
    for (const auto& [depth, states] : table.pairs_in(row)) {
      if (depth.empty() || is_one_of(depth, figure_names)) {
        add_figure(depth, states, row.number, histogram);
      } else if (const std::optional<std::uint64_t> exact = exact_number(depth); !exact) {
        reject_line(row.number, "{} is not a depth: correct it, or make the line a comment", excerpt(depth));
      } else if (!layers.emplace(*exact, count_in(states, row.number)).second) {
        reject_line(row.number, "depth {} appears twice", *exact);
      }
    }
  }
  for (const auto& [depth, states] : layers) {
    if (depth != histogram.layers.size()) {
      throw InputError(fmt::format("depth {} is missing", histogram.layers.size()));
    }
    histogram.layers.push_back(states);
  }
  histogram.complete = histogram.figures.contains("radius");
  return histogram;
}

/// Under the header "blank,depth,states", each cell of the blank has a histogram of its own.
std::vector<SavedHistogram> histograms_in_text(std::string_view text) {
  std::vector<Statement> lines = lines_of(text);
  std::ranges::for_each(lines, drop_labels);
  const auto header = std::ranges::find_if(lines, [](const Statement& line) { return !line.tokens.empty(); });
  const bool opens_with_blank =
      header != lines.end() && trimmed(folded(header->text), " \"").starts_with("blank");
  TextTable table(std::move(lines), depth_names, states_names);
  if (!opens_with_blank || !table.titles.empty() || table.firsts != std::vector<std::size_t>{1}) {
    return {histogram_in_table(table)};
  }
  std::map<std::string, std::vector<TableRow>> rows_by_blank;
  for (TableRow& row : table.rows) {
    rows_by_blank[row.cells.at(0)].push_back(std::move(row));
  }
  if (rows_by_blank.size() > max_puzzle_cells) {
    throw InputError(fmt::format("the column 'blank' names over {} cells", max_puzzle_cells));
  }
  std::vector<SavedHistogram> histograms;
  for (auto& [blank, rows] : rows_by_blank) {
    table.rows = std::move(rows);
    histograms.emplace_back(histogram_in_table(table)).blank = blank;
  }
  return histograms;
}

/// Other programs may save the count 8 as 8.0 or "8". As text, "24.000" may have grouped digits.
std::vector<std::uint64_t> counts_in(const Json& list, std::string_view field) {
  std::vector<std::uint64_t> counts;
  for (const Json& item : list) {
    const std::string text = item.is_string() ? item.get<std::string>() : item.dump();
    const std::optional<std::uint64_t> count = exact_number(text);
    if (!count || (item.is_string() && !has_only(text, "0123456789"))) {
      throw InputError(fmt::format("\"{}\" must hold whole numbers", field));
    }
    counts.push_back(*count);
  }
  return counts;
}

std::vector<std::size_t> alike_groups_in(std::string_view goal) {
  std::map<std::string_view, std::size_t> tiles_with;
  for (const Token& tile : without_marks(tokens_of(goal, 1))) {
    ++tiles_with[tile.text];
  }
  std::multiset<std::size_t> groups;
  std::ranges::for_each(tiles_with, [&](const auto& group) { groups.insert(group.second); });
  return {groups.upper_bound(1), groups.end()};
}

SavedHistogram histogram_in_json(const Json& result) {
  const auto require = [](bool holds, const char* cause) {
    if (!holds) {
      throw InputError(cause);
    }
  };
  const auto field = [&](const char* name) { return result.contains(name) ? result.at(name) : Json(); };
  const auto text = [&](const char* name) {
    return field(name).is_string() ? field(name).get<std::string>() : "";
  };
  const auto lacks_or = [&](const char* name, bool holds) { return !result.contains(name) || holds; };
  require(lacks_or("schema", field("schema") == 1), "the result has an unknown schema: this version reads 1");
  require(field("histogram").is_array(), "the JSON is not a result: it has no \"histogram\"");
  require(lacks_or("complete", field("complete").is_boolean()), "\"complete\" must be true or false");

  SavedHistogram histogram;
  histogram.layers = counts_in(field("histogram"), "histogram");
  histogram.complete = field("complete") == true;
  require(lacks_or("outcome", (text("outcome") == "complete") == histogram.complete) &&
              lacks_or("complete", lacks_or("radius", field("radius").is_null() != histogram.complete)),
          "the result contradicts itself: its outcome or radius does not go with \"complete\"");
  for (const Json& layer : field("histogram_by_blank")) {
    histogram.by_blank.push_back(counts_in(layer, "histogram_by_blank"));
  }
  histogram.cell_numbering = fmt::format("{} {} {}", text("board"), text("topology"), text("blank"));
  for (const Json& edge : field("graph")) {
    histogram.cell_numbering += Json(counts_in(edge, "graph")).dump();
  }
  histogram.blank = text("blank");
  histogram.goal_and_metric = text("goal") + " " + text("metric");
  histogram.alike_groups = text("goal").empty() ? std::nullopt : std::optional(alike_groups_in(text("goal")));
  for (const Json& antipode : field("antipodes")) {
    require(antipode.is_string(), "\"antipodes\" must hold positions as text");
    histogram.antipodes.push_back(antipode);
  }
  for (const auto& [figure, name] : {std::pair("total", "states"),
                                     {"radius", "radius"},
                                     {"antipodes", "antipode_count"},
                                     {"mean", "mean_distance"}}) {
    if (!field(name).is_null()) {
      add_figure(figure, field(name).is_string() ? text(name) : field(name).dump(), 1, histogram);
    }
  }
  return histogram;
}

}  // namespace
}  // namespace tilecensus::reading::tables

std::vector<tilecensus::SavedHistogram> tilecensus::read_histograms(std::string_view bytes) {
  using namespace reading;
  const std::string text = decoded(bytes);
  std::vector<SavedHistogram> histograms;
  if (is_json(text)) {
    for_each_json(text, [&](const reading::Json& result, std::uint32_t line) {
      if (!histograms.empty()) {
        reject_line(line, "a second result starts here: give one histogram a file");
      }
      if (!result.contains("runs")) {
        histograms.push_back(tables::histogram_in_json(result));
        return;
      }
      std::ranges::transform(result.at("runs"), std::back_inserter(histograms), tables::histogram_in_json);
    });
  } else {
    histograms = tables::histograms_in_text(text);
  }
  for (SavedHistogram& histogram : histograms) {
    while (!histogram.layers.empty() && histogram.layers.back() == 0) {
      histogram.layers.pop_back();
      histogram.complete = true;
    }
  }
  std::erase_if(histograms, [](const SavedHistogram& histogram) { return histogram.layers.empty(); });
  if (histograms.empty()) {
    throw InputError("no histogram found: give JSON, a table, a list, or lines labelled like 'Depth 3: 8'");
  }
  return histograms;
}

tilecensus::SavedHistogram tilecensus::read_histogram(std::string_view bytes) {
  std::vector<SavedHistogram> histograms = read_histograms(bytes);
  if (histograms.size() > 1) {
    throw InputError("this holds several runs: take the result of one blank cell");
  }
  return std::move(histograms.front());
}
