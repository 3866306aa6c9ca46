#include "tilecensus/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "enumerator/text/decoding.hpp"
#include "enumerator/text/fields.hpp"
#include "enumerator/text/histograms/layers.hpp"
#include "enumerator/text/json.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace reading {
namespace {

constexpr int result_schema = 1;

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

SavedHistogram histogram_in_json(const Json& result, Summary& summary) {
  const Json absent;
  const auto field = [&](const char* name) -> const Json& {
    return result.contains(name) ? result.at(name) : absent;
  };
  const auto text = [&](const char* name) {
    return field(name).is_string() ? field(name).get<std::string>() : "";
  };
  const auto count = [&](const char* name) {
    return field(name).is_primitive() && !field(name).is_null()
               ? std::optional(counts_in(field(name), name).front())
               : std::nullopt;
  };
  const auto require = [](bool holds, const char* cause) {
    if (!holds) {
      throw InputError(cause);
    }
  };
  require(!result.contains("schema") || field("schema") == result_schema,
          "the result has an unknown schema: this version reads 1");
  require(!result.contains("runs"), "this holds several runs: take the result of one blank cell");
  require(field("histogram").is_array(), "the JSON is not a result: it has no \"histogram\"");
  require(!result.contains("complete") || field("complete").is_boolean(),
          "\"complete\" must be true or false");

  SavedHistogram histogram;
  histogram.layers = counts_in(field("histogram"), "histogram");
  histogram.complete = field("complete") == true;
  for (const Json& layer : field("histogram_by_blank")) {
    histogram.by_blank.push_back(counts_in(layer, "histogram_by_blank"));
  }
  histogram.cell_numbering = fmt::format("{} {} {}", text("board"), text("topology"), text("blank"));
  for (const Json& edge : field("graph")) {
    histogram.cell_numbering += Json(counts_in(edge, "graph")).dump();
  }
  histogram.goal_and_metric = text("goal") + " " + text("metric");
  histogram.alike_groups = text("goal").empty() ? std::nullopt : std::optional(alike_groups_in(text("goal")));
  for (const Json& antipode : field("antipodes")) {
    require(antipode.is_string(), "\"antipodes\" must hold positions as text");
    histogram.antipodes.push_back(antipode);
  }
  summary = {count("states"), count("radius"), count("antipode_count"),
             field("mean_distance").is_number() ? std::optional(field("mean_distance").get<double>())
                                                : std::nullopt};
  if ((result.contains("outcome") && (text("outcome") == "complete") != histogram.complete) ||
      (result.contains("radius") && result.contains("complete") &&
       summary.radius.has_value() != histogram.complete)) {
    histogram.contradiction = "its outcome or radius does not go with \"complete\"";
  }
  return histogram;
}

std::string contradiction_in(const SavedHistogram& histogram, const Summary& summary) {
  const std::vector<std::uint64_t>& layers = histogram.layers;
  const std::uint64_t total = std::reduce(layers.begin(), layers.end());
  double mean = 0;
  for (std::size_t depth = 0; depth < layers.size(); ++depth) {
    mean += static_cast<double>(depth) * static_cast<double>(layers[depth]) / static_cast<double>(total);
    const auto& split = histogram.by_blank;
    if (!split.empty() && (split.size() != layers.size() ||
                           std::reduce(split[depth].begin(), split[depth].end()) != layers[depth])) {
      return "its counts by blank cell do not add up to those by depth";
    }
  }
  for (const auto& [name, stated, counted] :
       {std::tuple("total", summary.total, total),
        std::tuple("radius", summary.radius, std::uint64_t{layers.size() - 1}),
        std::tuple("number of antipodes", summary.antipodes, layers.back())}) {
    if (stated && stated != counted) {
      return fmt::format("its {} is {}, but its counts give {}", name, *stated, counted);
    }
  }
  const std::set<std::string_view> antipodes(histogram.antipodes.begin(), histogram.antipodes.end());
  if (antipodes.size() < histogram.antipodes.size() || antipodes.size() > layers.back()) {
    return "it lists an antipode twice, or more of them than it counts";
  }
  constexpr double printed_precision = 0.001;
  return std::abs(summary.mean.value_or(mean) - mean) > printed_precision
             ? fmt::format("its counts give another mean distance, {:.3f}", mean)
             : histogram.contradiction;
}

/// A list may be cut short, but starts with the first antipodes in numerical order.
bool antipodes_agree(const SavedHistogram& first, const SavedHistogram& second) {
  const std::set<std::string_view> one(first.antipodes.begin(), first.antipodes.end());
  const std::set<std::string_view> other(second.antipodes.begin(), second.antipodes.end());
  return std::ranges::includes(one, other) || std::ranges::includes(other, one);
}

}  // namespace
}  // namespace reading

SavedHistogram read_histogram(std::string_view bytes) {
  using namespace reading;
  const std::string text = decoded(bytes);
  SavedHistogram histogram;
  Summary summary;
  if (is_json(text)) {
    for_each_json(text, [&](const Json& result, std::uint32_t line) {
      if (!histogram.layers.empty()) {
        reject_line(line, "a second result starts here: give one histogram a file");
      }
      histogram = histogram_in_json(result, summary);
    });
  } else {
    histogram.layers = read_layers(text, summary);
    histogram.complete = summary.radius.has_value();
  }
  while (!histogram.layers.empty() && histogram.layers.back() == 0) {
    histogram.layers.pop_back();
    histogram.complete = true;
  }
  if (histogram.layers.empty()) {
    throw InputError(
        "no histogram found: expected a JSON result, a list of counts, or lines with a depth and a count");
  }
  histogram.contradiction = contradiction_in(histogram, summary);
  return histogram;
}

std::optional<std::uint64_t> SavedHistogram::states_at(std::size_t depth) const {
  if (depth < layers.size()) {
    return layers[depth];
  }
  return complete ? std::optional<std::uint64_t>(0) : std::nullopt;
}

std::optional<Difference> first_difference(const SavedHistogram& first, const SavedHistogram& second) {
  const bool same_cells = first.cell_numbering == second.cell_numbering;
  for (std::size_t depth = 0; depth < std::max(first.layers.size(), second.layers.size()); ++depth) {
    if (first.states_at(depth) && second.states_at(depth) &&
        first.states_at(depth) != second.states_at(depth)) {
      return Difference{depth, Difference::Kind::states};
    }
    const bool both_split = depth < std::min(first.by_blank.size(), second.by_blank.size());
    if (same_cells && both_split && first.by_blank[depth] != second.by_blank[depth]) {
      return Difference{depth, Difference::Kind::by_blank};
    }
  }
  if (same_cells && first.goal_and_metric == second.goal_and_metric &&
      !reading::antipodes_agree(first, second)) {
    return Difference{first.layers.size() - 1, Difference::Kind::antipodes};
  }
  if (first.alike_groups && second.alike_groups && first.alike_groups != second.alike_groups) {
    return Difference{0, Difference::Kind::tiles};
  }
  for (const SavedHistogram* const histogram : {&first, &second}) {
    if (!histogram->contradiction.empty()) {
      throw InputError(fmt::format("the {} histogram contradicts itself: {}",
                                   histogram == &first ? "first" : "second", histogram->contradiction));
    }
  }
  return std::nullopt;
}

}  // namespace tilecensus
