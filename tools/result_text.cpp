#include "tools/result_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr double longest_bar = 40;

std::string histogram_rows(const Census& census) {
  if (census.histogram.empty()) {
    return "";
  }
  const std::uint64_t widest = std::ranges::max(census.histogram);
  const auto total = static_cast<double>(census.states());
  const std::size_t width = std::max(format_count(widest).size(), std::string_view("states").size());

  std::string text = fmt::format("depth  {:>{}}    share\n", "states", width);
  for (std::size_t depth = 0; depth < census.histogram.size(); ++depth) {
    const auto states = static_cast<double>(census.histogram[depth]);
    const auto bar =
        static_cast<std::size_t>(std::lround(longest_bar * states / static_cast<double>(widest)));
    text += fmt::format("{:>5}  {:>{}}  {:6.2f}%", depth, format_count(census.histogram[depth]), width,
                        100 * states / total);
    text += bar == 0 ? "\n" : "  " + std::string(bar, '#') + '\n';
  }
  return text + '\n';
}

std::string antipode_rows(const Result& result, std::size_t most) {
  const std::uint64_t count = result.census.histogram.back();
  const std::size_t shown = std::min(most, result.census.antipodes.size());
  std::string text = "antipodes      " + format_count(count);
  text += shown > 0 && shown < count ? fmt::format(", of which the first {}:\n", shown) : "\n";
  for (const Position& antipode : std::span(result.census.antipodes).first(shown)) {
    text += fmt::format("  {}\n", result.puzzle.format(antipode));
  }
  return text;
}

std::string numbered_layers(const Census& census, std::string_view prefix, char separator) {
  std::string text;
  for (std::size_t depth = 0; depth < census.histogram.size(); ++depth) {
    text += fmt::format("{}{}{}{}\n", prefix, depth, separator, census.histogram[depth]);
  }
  return text;
}

}  // namespace

std::string format_table(const Result& result, std::size_t antipodes_shown) {
  const Census& census = result.census;
  std::string text = fmt::format("{}\n\n{}", to_string(result.puzzle), histogram_rows(census));
  if (!census.complete()) {
    text += fmt::format("total          {} so far\n", format_count(census.states()));
    return text + "radius         unknown: the search is incomplete\n";
  }
  text += fmt::format("total          {}\n", format_count(census.states()));
  text += fmt::format("radius         {} (God's number)\n", census.radius().value());
  text += fmt::format("mean distance  {:.3f}\n", mean_distance(census).value());
  return text + antipode_rows(result, antipodes_shown);
}

std::string format_csv(const Census& census) {
  return "depth,states\n" + numbered_layers(census, "", ',');
}

std::string format_bfile(const Census& census) {
  return numbered_layers(census, "", ' ');
}

std::string format_antipodes(const Result& result) {
  std::string text;
  for (const Position& antipode : result.census.antipodes) {
    text += result.puzzle.format(antipode) + '\n';
  }
  return text;
}

std::string format_blanks_table(std::span<const Result> results) {
  std::string text = fmt::format("blank  {:>18}  radius  mean distance  antipodes\n", "states");
  for (const auto& [puzzle, census] : results) {
    text += fmt::format("{:>5}  {:>18}  ", blank_name(puzzle), format_count(census.states()));
    if (census.complete()) {
      text += fmt::format("{:>6}  {:>13.3f}  {:>9}\n", census.radius().value(), mean_distance(census).value(),
                          format_count(census.histogram.back()));
    } else {
      text += "incomplete\n";
    }
  }
  const auto diameter = largest_radius(results);
  return fmt::format("{}\ndiameter  {}\n", text,
                     diameter ? std::to_string(*diameter) : "unknown: the search is incomplete");
}

std::string format_blanks_csv(std::span<const Result> results) {
  std::string text = "blank,depth,states\n";
  for (const auto& [puzzle, census] : results) {
    text += numbered_layers(census, fmt::format("\"{}\",", blank_name(puzzle)), ',');
  }
  return text;
}

}  // namespace tilecensus::tools
