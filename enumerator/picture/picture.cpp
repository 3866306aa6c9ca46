#include "tilecensus/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <string_view>
#include <utility>

#include "tilecensus/errors.hpp"
#include "tilecensus/json_values.hpp"

namespace tilecensus {
namespace {

constexpr double cell_pitch = 40;
constexpr double picture_margin = 24;
constexpr double line_height = 20;
/// Of the monospaced font, so that the width of a text is known.
constexpr double letter_width = 8.5;

void require_fitting(const Picture& picture) {
  require_drawable(picture.shape);
  const std::size_t cells = picture.shape.cells();
  const auto fits = [&](const DrawnPosition& drawn) { return drawn.position.cells() == cells; };
  if (!std::ranges::all_of(picture.positions, fits) || (picture.graph && picture.graph->cells() != cells)) {
    throw InputError(fmt::format("the positions and the graph of this picture must have {} cells", cells));
  }
}

bool is_drawn_as_ring(const Picture& picture) {
  return picture.graph && !picture.graph->box();
}

/// An empty line parts the layers of a box.
std::size_t line_of_cell(Cell cell, const Picture& picture) {
  const std::size_t row = cell / picture.shape.columns;
  const std::optional<Box> box = picture.graph ? picture.graph->box() : std::nullopt;
  return row + (box ? row / box->rows : 0);
}

std::vector<std::string> grid_lines(const Position& position, const Picture& picture) {
  const std::size_t columns = picture.shape.columns;
  const std::size_t width = std::to_string(number(std::ranges::max(position.tiles()))).size();
  std::vector<std::string> lines(line_of_cell(position.cells() - 1, picture) + 1);
  for (Cell cell = 0; cell < position.cells(); ++cell) {
    const std::string tile = cell == position.blank() ? "." : std::to_string(number(position[cell]));
    lines[line_of_cell(cell, picture)] +=
        fmt::format("{:>{}}", tile, cell % columns == 0 ? width : width + 1);
  }
  return lines;
}

/// Text that XML takes as text. Stray bytes, and characters that XML forbids, become U+FFFD.
std::string xml_text(const std::string& bytes) {
  const auto text =
      Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace)).get<std::string>();
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? "\ufffd" : std::string(1, letter);
    }
    if (escaped.ends_with("\ufffe") || escaped.ends_with("\uffff")) {
      escaped.back() = '\xbd';
    }
  }
  return escaped;
}

/// Lines of up to so many bytes, since no letter is wider than its bytes. They end at a space if they can.
std::vector<std::string> wrapped_lines(std::string_view text, std::size_t width) {
  constexpr std::size_t most_lines = 8;
  std::vector<std::string> lines;
  while (!text.empty() && lines.size() < most_lines) {
    std::size_t end = text.size() <= width ? text.size() : std::min(text.rfind(' ', width), width - 1) + 1;
    while (end > 1 && end < text.size() && (text[end] & 0xc0) == 0x80) {
      --end;
    }
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  if (!text.empty()) {
    lines.emplace_back("...");
  }
  return lines;
}

/// x + iy, from the top left corner of a position's drawing.
using DrawnPoint = std::complex<double>;

std::string text_element(DrawnPoint point, const std::string& text, std::string_view attributes = "") {
  return fmt::format("<text x=\"{:.0f}\" y=\"{:.0f}\" dy=\"5\"{}>{}</text>\n", point.real(), point.imag(),
                     attributes, xml_text(text));
}

DrawnPoint drawn_size(const Picture& picture) {
  const std::size_t lines = line_of_cell(picture.shape.cells() - 1, picture) + 1;
  const DrawnPoint board(static_cast<double>(picture.shape.columns), static_cast<double>(lines));
  return cell_pitch *
         (is_drawn_as_ring(picture) ? DrawnPoint(1, 1) * (2 + std::max(2.0, board.real() / 2)) : board);
}

/// On a graph, the point lies so far inside the drawing's edge.
DrawnPoint centre_of(Cell cell, const Picture& picture, double inset = cell_pitch) {
  const std::size_t row = line_of_cell(cell, picture);
  const DrawnPoint place(static_cast<double>(cell % picture.shape.columns), static_cast<double>(row));
  const DrawnPoint middle = drawn_size(picture) / 2.0;
  const double turns = place.real() / static_cast<double>(picture.shape.columns) - 0.25;
  return is_drawn_as_ring(picture) ? middle + std::polar(middle.real() - inset, 2 * std::numbers::pi * turns)
                                   : cell_pitch * (place + DrawnPoint(0.5, 0.5));
}

std::string tile_colour(const Position& position, Cell cell) {
  constexpr std::uint32_t hue_step = 137;  // near the golden angle, which keeps the hues apart
  if (std::ranges::count(position.tiles(), position[cell]) > 1) {
    return fmt::format("hsl({},70%,78%)", number(position[cell]) * hue_step % 360);
  }
  return cell == position.blank() ? "white" : "#d6e6fa";
}

std::string board_elements(const DrawnPosition& drawn, const Picture& picture) {
  std::string svg;
  for (const auto& [first, second] :
       is_drawn_as_ring(picture) ? picture.graph->edges() : std::vector<Edge>()) {
    const DrawnPoint from = centre_of(first, picture);
    const DrawnPoint to = centre_of(second, picture);
    svg += fmt::format(R"(<path d="M{:.0f} {:.0f}L{:.0f} {:.0f}" stroke="gray"/>)", from.real(), from.imag(),
                       to.real(), to.imag());
  }
  for (Cell cell = 0; cell < drawn.position.cells(); ++cell) {
    const DrawnPoint centre = centre_of(cell, picture);
    svg += fmt::format(R"(<rect x="{:.0f}" y="{:.0f}" width="36" height="36" rx="{}" fill="{}" {}/>)",
                       centre.real() - 18, centre.imag() - 18, is_drawn_as_ring(picture) ? 18 : 4,
                       tile_colour(drawn.position, cell),
                       cell == drawn.marked ? R"(stroke="#c2410c" stroke-width="3")" : R"(stroke="#9aa3ad")");
    if (cell != drawn.position.blank()) {
      svg += text_element(centre, std::to_string(number(drawn.position[cell])), R"( text-anchor="middle")");
    }
    if (is_drawn_as_ring(picture)) {
      svg += text_element(centre_of(cell, picture, cell_pitch / 4), std::to_string(cell + 1),
                          R"( text-anchor="middle" font-size="11" fill="gray")");
    }
  }
  double y = drawn_size(picture).imag() - line_height / 4;
  for (const std::string& line : drawn.caption) {
    svg += text_element({2, y += line_height}, line);
  }
  return svg;
}

}  // namespace

void require_drawable(Shape shape) {
  if (shape.cells() > max_drawn_cells) {
    throw InputError(
        fmt::format("the board has {} cells: at most {} are drawn", shape.cells(), max_drawn_cells));
  }
}

std::string to_grids(const Picture& picture) {
  constexpr std::size_t page_width = 100;
  require_fitting(picture);
  std::string text;
  std::vector<std::string> band;
  const auto end_band = [&] {
    for (const std::string& line : std::exchange(band, {})) {
      text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
  };
  for (const DrawnPosition& drawn : picture.positions) {
    std::vector<std::string> lines = grid_lines(drawn.position, picture);
    lines.insert(lines.begin(), drawn.caption.begin(), drawn.caption.end());
    const std::size_t width = 4 + std::ranges::max(lines, {}, &std::string::size).size();
    if (!band.empty() && (band.front().size() + width > page_width || band.size() != lines.size())) {
      end_band();
      text += '\n';
    }
    band.resize(lines.size());
    for (std::size_t line = 0; line < lines.size(); ++line) {
      band[line] += fmt::format("{:<{}}", "    " + lines[line], width);
    }
  }
  end_band();
  return text;
}

std::string to_svg(const Picture& picture) {
  constexpr double least_width = 560;
  constexpr double usual_width = 960;
  require_fitting(picture);
  DrawnPoint step = drawn_size(picture);
  for (const DrawnPosition& drawn : picture.positions) {
    double bottom = drawn_size(picture).imag();
    for (const std::string& line : drawn.caption) {
      step.real(std::max(step.real(), letter_width * static_cast<double>(line.size())));
      step.imag(std::max(step.imag(), bottom += line_height));
    }
  }
  step += DrawnPoint(picture_margin, picture_margin);
  const double fitting = std::max(1.0, std::floor(usual_width / step.real()));
  const double across = std::min(fitting, static_cast<double>(picture.positions.size()));
  const double width = std::ceil(std::max(least_width, picture_margin + step.real() * across));

  const auto letters = static_cast<std::size_t>((width - 2 * picture_margin) / letter_width);
  DrawnPoint pen(picture_margin, picture_margin);
  std::string svg = text_element(pen, picture.title, R"( font-weight="bold")");
  for (const std::string& note : picture.notes) {
    for (const std::string& line : wrapped_lines(note, letters)) {
      svg += text_element(pen += DrawnPoint(0, line_height), line);
    }
  }
  pen += DrawnPoint(0, picture_margin);
  for (const DrawnPosition& drawn : picture.positions) {
    if (pen.real() + step.real() > width) {
      pen = {picture_margin, pen.imag() + step.imag()};
    }
    svg += fmt::format("<g transform=\"translate({:.0f} {:.0f})\">\n{}</g>\n", pen.real(), pen.imag(),
                       board_elements(drawn, picture));
    pen += step.real();
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img")"
      R"( font-family="monospace" font-size="14" fill="#1f2328"><title>{2}</title>)"
      "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{3}</svg>\n",
      width, pen.imag() + step.imag(), xml_text(picture.title), svg);
}

}  // namespace tilecensus
