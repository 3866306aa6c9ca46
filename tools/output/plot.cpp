#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "tools/output/quantities.hpp"
#include "tools/output/result.hpp"

namespace tilecensus::tools {
namespace {

// There is no background, and these middle tones stand out on white as well as on black.
constexpr std::string_view ink = "#757c85";
constexpr std::string_view bar_colour = "#3987e5";

constexpr double picture_width = 920;
constexpr double picture_height = 400;
constexpr double panel_width = 360;
constexpr double panel_top = 96;
constexpr double panel_bottom = 344;
constexpr double left_margin = 80;

/// One way to scale the counts.
struct View {
  std::string axis_title;
  std::function<double(double)> fraction;  ///< of the axis, from its foot, at which a count lies
  std::vector<double> ticks = {};
};

/// The least of 1, 2, 5, 10, 20, 50, ... that covers the range in so many steps.
std::uint64_t round_step(std::uint64_t range, std::uint64_t steps) {
  for (std::uint64_t power = 1;; power *= 10) {
    for (const std::uint64_t factor : {1U, 2U, 5U}) {
      if (factor * power * steps >= range) {
        return factor * power;
      }
    }
  }
}

View linear_view(std::uint64_t widest) {
  const std::uint64_t step = round_step(widest, 6);
  const std::uint64_t top = (widest + step - 1) / step * step;
  View view{"states", [top](double count) { return count / static_cast<double>(top); }};
  for (std::uint64_t count = 0; count <= top; count += step) {
    view.ticks.push_back(static_cast<double>(count));
  }
  return view;
}

View logarithmic_view(std::uint64_t widest) {
  constexpr double foot = -0.3;  // below 10^0, so that a layer of one state has a bar
  const double top = std::max(1.0, std::ceil(std::log10(static_cast<double>(widest))));
  View view{"states, log scale", [top](double count) { return (std::log10(count) - foot) / (top - foot); }};
  for (int exponent = 0; exponent <= top; ++exponent) {
    view.ticks.push_back(std::pow(10.0, exponent));
  }
  return view;
}

/// Every text here is made of numbers and our own words, so none needs escaping.
std::string svg_text(double x, double y, std::string_view attributes, std::string_view text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes, text);
}

double height_of(double fraction) {
  return panel_bottom - fraction * (panel_bottom - panel_top);
}

std::string count_axis(const View& view) {
  std::string svg;
  for (const double count : view.ticks) {
    const double y = height_of(view.fraction(count));
    svg += fmt::format("<path d=\"M0 {:.1f}h{}\" stroke=\"{}\" opacity=\"0.3\"/>\n", y, panel_width, ink);
    svg += svg_text(-8, y + 4, R"(text-anchor="end")", format_rounded(count));
  }
  return svg + svg_text(-height_of(0.5), -54, R"svg(text-anchor="middle" transform="rotate(-90)")svg",
                        view.axis_title);
}

std::string panel(const View& view, const std::vector<std::uint64_t>& histogram, double left) {
  const double pitch = panel_width / static_cast<double>(histogram.size());
  std::string bars;
  std::string axis = fmt::format("<path d=\"M0 {}h{}\" stroke=\"{}\"/>\n", panel_bottom, panel_width, ink);
  for (std::size_t depth = 0; depth < histogram.size(); ++depth) {
    const double x = (static_cast<double>(depth) + 0.5) * pitch;
    bars += fmt::format("M{:.2f} {}V{:.1f}", x, panel_bottom,
                        height_of(view.fraction(static_cast<double>(histogram[depth]))));
    if (depth % round_step(histogram.size(), 10) == 0) {
      axis += fmt::format("<path d=\"M{:.1f} {}v5\" stroke=\"{}\"/>\n", x, panel_bottom, ink);
      axis += svg_text(x, panel_bottom + 20, R"(text-anchor="middle")", std::to_string(depth));
    }
  }
  axis += svg_text(panel_width / 2, panel_bottom + 42, R"(text-anchor="middle")", "moves from the goal");
  bars =
      fmt::format("<path d=\"{}\" stroke=\"{}\" stroke-width=\"{:.2f}\"/>\n", bars, bar_colour, 0.8 * pitch);
  return fmt::format("<g transform=\"translate({})\">\n{}{}{}</g>\n", left, count_axis(view), bars, axis);
}

std::string plot_title(const Puzzle& puzzle) {
  std::string board =
      fmt::format("Graph of {} vertices and {} edges", puzzle.cells(), puzzle.graph().edges().size());
  if (const std::optional<Shape> shape = puzzle.shape()) {
    board = fmt::format("{} {}", to_string(*shape), to_string(puzzle.topology()));
  } else if (const std::optional<Box> box = puzzle.graph().box()) {
    board = to_string(*box) + " box";
  }
  return fmt::format("{}, {}-tile moves, blank at {}", board,
                     puzzle.metric() == Metric::single_tile ? "single" : "multi",
                     puzzle.cell_name(puzzle.goal().blank()));
}

std::string plot_subtitle(const Census& census) {
  const std::string states = format_count(census.states());
  if (!census.complete()) {
    return fmt::format("Incomplete: {} states to depth {}", states, census.histogram.size() - 1);
  }
  return fmt::format("{} states, radius {}, mean distance {:.2f}", states, census.radius().value(),
                     census.mean_distance().value());
}

}  // namespace

std::string format_plot(const Result& result) {
  const std::string title = plot_title(result.puzzle);
  const Census& census = result.census;
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "role=\"img\" font-family=\"sans-serif\" font-size=\"13\" fill=\"{2}\">\n<title>{3}</title>\n",
      picture_width, picture_height, ink, title);
  svg += svg_text(left_margin, 36, R"(font-size="19" font-weight="bold")", title);
  svg += svg_text(left_margin, 60, R"(font-size="15")", plot_subtitle(census));
  const std::uint64_t widest = std::ranges::max(census.histogram);
  svg += panel(linear_view(widest), census.histogram, left_margin);
  svg += panel(logarithmic_view(widest), census.histogram, picture_width / 2 + left_margin);
  return svg + "</svg>\n";
}

}  // namespace tilecensus::tools
