#include "tools/output/result.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <optional>

#include "tilecensus/picture.hpp"
#include "tools/output/json.hpp"
#include "tools/output/quantities.hpp"
#include "tools/output/version.hpp"

namespace tilecensus::tools {
namespace {

constexpr std::string_view blank_folder_prefix = "blank-";
constexpr double longest_bar = 40;

std::optional<std::string> cpu_model() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return std::nullopt;
}

/// Nothing unless all are complete.
std::optional<std::size_t> largest_radius(std::span<const Result> results) {
  const auto radius_of = [](const Result& result) { return result.census.radius(); };
  const auto [least, largest] = std::ranges::minmax_element(results, {}, radius_of);
  return least->census.complete() ? radius_of(*largest) : std::nullopt;
}

/// The goal's blank as --blank takes it: "2,3" on a board, "7" on a graph.
std::string blank_name(const Puzzle& puzzle) {
  return puzzle.cell_name(puzzle.goal().blank());
}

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

Picture antipodes_picture(const Result& result) {
  constexpr std::size_t most_drawn = 60;
  const auto& [puzzle, census, date] = result;
  const std::size_t drawn = std::min(most_drawn, census.antipodes.size());
  Picture picture{fmt::format("Antipodes at distance {}: {}{}", census.histogram.size() - 1,
                              drawn < census.histogram.back() ? fmt::format("the first {} of ", drawn) : "",
                              format_count(census.histogram.back())),
                  {to_string(puzzle)},
                  puzzle.written_shape(),
                  puzzle.shape() ? std::nullopt : std::optional(puzzle.graph()),
                  {{puzzle.goal(), {"Goal"}}}};
  for (std::size_t index = 0; index < drawn; ++index) {
    picture.positions.push_back({census.antipodes[index], {fmt::format("Antipode {}", index + 1)}});
  }
  return picture;
}

std::string numbered_layers(const std::vector<std::uint64_t>& histogram, std::string_view prefix,
                            char separator) {
  std::string text;
  for (std::size_t depth = 0; depth < histogram.size(); ++depth) {
    text += fmt::format("{}{}{}{}\n", prefix, depth, separator, histogram[depth]);
  }
  return text;
}

std::string csv_by_blank(std::span<const Result> results) {
  std::string text = "blank,depth,states\n";
  for (const auto& [puzzle, census, date] : results) {
    text += numbered_layers(census.histogram, fmt::format("\"{}\",", blank_name(puzzle)), ',');
  }
  return text;
}

std::string table_by_blank(std::span<const Result> results) {
  std::string text = fmt::format("blank  {:>18}  radius  mean distance  antipodes\n", "states");
  for (const auto& [puzzle, census, date] : results) {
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

}  // namespace

Json RunResults::json() const {
  const Result& first = results.front();
  Json json = every_blank ? puzzle_fields(first.puzzle, {"schema", "board", "topology", "graph", "metric"})
                          : census_json(first.puzzle, first.census);
  if (every_blank) {
    const auto diameter = largest_radius(results);
    json["complete"] = diameter.has_value();
    json["diameter"] = or_null(diameter);
    for (const auto& [puzzle, census, date] : results) {
      json["runs"].push_back(census_json(puzzle, census));
    }
  }
  json["program"] = "tilecensus";
  json["version"] = release;
  json["commit"] = commit;
  json["date"] = std::ranges::max_element(results, {}, &Result::date)->date;
  json["command"] = command_line;
  json["cpu"] = or_null(cpu_model());
  return json;
}

std::string RunResults::text(RunFormat format, std::size_t antipodes_shown) const {
  const std::vector<std::uint64_t>& histogram = results.front().census.histogram;
  switch (format) {
    case RunFormat::table:
      return every_blank ? table_by_blank(results) : format_table(results.front(), antipodes_shown);
    case RunFormat::csv:
      return every_blank ? csv_by_blank(results) : "depth,states\n" + numbered_layers(histogram, "", ',');
    case RunFormat::bfile:
      return numbered_layers(histogram, "", ' ');
    case RunFormat::oeis:
      return fmt::format("{}\n", fmt::join(oeis_data_terms(histogram), ", "));
    case RunFormat::json:
      break;
  }
  return field_per_line(json());
}

std::map<std::string_view, std::string> RunResults::files() const {
  std::map<std::string_view, std::string> texts{{csv_file, text(RunFormat::csv)}};
  const auto& [puzzle, census, date] = results.front();
  if (!every_blank) {
    texts[bfile_file] = text(RunFormat::bfile);
    texts[plot_file] = format_plot(results.front());
  }
  if (!every_blank && census.complete()) {
    texts[antipodes_file] = format_puzzle_line(puzzle);
    for (const Position& antipode : census.antipodes) {
      texts[antipodes_file] += puzzle.format(antipode) + '\n';
    }
  }
  if (!every_blank && !census.antipodes.empty()) {
    texts[antipodes_picture_file] = to_svg(antipodes_picture(results.front()));
  }
  return texts;
}

std::string blank_folder_name(const Puzzle& puzzle) {
  return std::string(blank_folder_prefix) + replaced(blank_name(puzzle), ',', "-");
}

std::set<std::string> blank_folders_in(const std::filesystem::path& folder) {
  std::set<std::string> names;
  std::error_code ignored;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (entry.path().filename().string().starts_with(blank_folder_prefix) && entry.is_directory(ignored)) {
      names.insert(entry.path().filename());
    }
  }
  return names;
}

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

std::span<const std::uint64_t> oeis_data_terms(std::span<const std::uint64_t> histogram) {
  constexpr std::size_t most_characters = 260;  // by the OEIS's style sheet
  std::size_t characters = 0;
  for (std::size_t term = 0; term < histogram.size(); ++term) {
    characters += fmt::formatted_size("{}{}", term == 0 ? "" : ", ", histogram[term]);
    if (characters > most_characters) {
      return histogram.first(term);
    }
  }
  return histogram;
}

std::string format_puzzle_line(const Puzzle& puzzle) {
  const std::optional<Shape> shape = puzzle.shape();
  const bool is_usual = shape && shape->rows > 1 && shape->columns > 1 && puzzle == Puzzle(*shape);
  return is_usual ? "" : fmt::format("# puzzle: {}\n", to_string(puzzle));
}

}  // namespace tilecensus::tools
