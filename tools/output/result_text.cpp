#include "tools/output/result_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "tools/output/quantities.hpp"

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
  if (shown == 0) {
    return text + fmt::format(", which 'tilecensus positions' lists with --depth {}\n",
                              result.census.histogram.size() - 1);
  }
  text += shown < count ? fmt::format(", of which the first {}:\n", shown) : "\n";
  for (const Position& antipode : std::span(result.census.antipodes).first(shown)) {
    text += fmt::format("  {}\n", result.puzzle.format(antipode));
  }
  return text;
}

std::string numbered_layers(const std::vector<std::uint64_t>& histogram, std::string_view prefix,
                            char separator) {
  std::string text;
  for (std::size_t depth = 0; depth < histogram.size(); ++depth) {
    text += fmt::format("{}{}{}{}\n", prefix, depth, separator, histogram[depth]);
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
  text += fmt::format("mean distance  {:.3f}\n", census.mean_distance().value());
  return text + antipode_rows(result, antipodes_shown);
}

std::string format_csv(const std::vector<std::uint64_t>& histogram) {
  return "depth,states\n" + numbered_layers(histogram, "", ',');
}

std::string format_bfile(const std::vector<std::uint64_t>& histogram) {
  return numbered_layers(histogram, "", ' ');
}

std::string format_oeis_data(const std::vector<std::uint64_t>& histogram) {
  return fmt::format("{}\n", fmt::join(std::span(histogram).first(terms_in_oeis_data(histogram)), ", "));
}

std::size_t terms_in_oeis_data(const std::vector<std::uint64_t>& histogram) {
  constexpr std::size_t most_characters = 260;  // by the OEIS's style sheet
  std::size_t characters = 0;
  for (std::size_t term = 0; term < histogram.size(); ++term) {
    characters += fmt::formatted_size("{}{}", term == 0 ? "" : ", ", histogram[term]);
    if (characters > most_characters) {
      return term;
    }
  }
  return histogram.size();
}

std::string format_puzzle_line(const Puzzle& puzzle) {
  const std::optional<Shape> shape = puzzle.shape();
  const bool is_usual = shape && shape->rows > 1 && shape->columns > 1 && puzzle == Puzzle(*shape);
  return is_usual ? "" : fmt::format("# puzzle: {}\n", to_string(puzzle));
}

std::string format_antipodes(const Result& result) {
  std::string text = format_puzzle_line(result.puzzle);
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
      text += fmt::format("{:>6}  {:>13.3f}  {:>9}\n", census.radius().value(),
                          census.mean_distance().value(), format_count(census.histogram.back()));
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
    text += numbered_layers(census.histogram, fmt::format("\"{}\",", blank_name(puzzle)), ',');
  }
  return text;
}

}  // namespace tilecensus::tools
