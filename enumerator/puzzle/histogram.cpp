// Compares saved histograms with each other, and each with the figures that it states.
#include "tilecensus/histogram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "enumerator/puzzle/lists.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

void check_against_itself(const SavedHistogram& histogram, std::string_view which) {
  const auto require = [&](bool holds, std::string_view cause) {
    if (!holds) {
      throw InputError(fmt::format("the {} histogram contradicts itself: {}", which, cause));
    }
  };
  const std::vector<std::uint64_t>& layers = histogram.layers;
  const std::vector<std::uint64_t> sums = transformed(
      histogram.by_blank, [](const auto& split) { return std::reduce(split.begin(), split.end()); });
  require(sums.empty() || sums == layers, "its counts by blank cell do not add up to those by depth");

  const std::uint64_t last = layers.empty() ? 0 : layers.back();
  const std::set<std::string_view> antipodes(histogram.antipodes.begin(), histogram.antipodes.end());
  require(antipodes.size() == histogram.antipodes.size() && antipodes.size() <= last,
          "it lists an antipode twice, or more of them than it counts");

  std::map<std::string, long double> counted{{"radius", layers.size() - 1}, {"antipodes", last}};
  counted["total"] = std::reduce(layers.begin(), layers.end());
  for (std::size_t depth = 0; depth < layers.size(); ++depth) {
    counted["mean"] += static_cast<long double>(depth) * layers[depth] / counted["total"];
  }
  constexpr double printed_precision = 0.001;
  for (const auto& [name, stated] : histogram.figures) {
    require(std::abs(stated - counted[name]) <= printed_precision,
            fmt::format("it has '{} {:.15g}', but its counts give {:.15g}", name, stated, counted[name]));
  }
}

/// A list may be cut short, but starts with the first antipodes in numerical order.
bool antipodes_agree(const SavedHistogram& first, const SavedHistogram& second) {
  const std::set<std::string_view> one(first.antipodes.begin(), first.antipodes.end());
  const std::set<std::string_view> other(second.antipodes.begin(), second.antipodes.end());
  return std::ranges::includes(one, other) || std::ranges::includes(other, one);
}

}  // namespace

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
  if (same_cells && first.goal_and_metric == second.goal_and_metric && !antipodes_agree(first, second)) {
    return Difference{first.layers.size() - 1, Difference::Kind::antipodes};
  }
  if (first.alike_groups && second.alike_groups && first.alike_groups != second.alike_groups) {
    return Difference{0, Difference::Kind::tiles};
  }
  check_against_itself(first, "first");
  check_against_itself(second, "second");
  return std::nullopt;
}

}  // namespace tilecensus
