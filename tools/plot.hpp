#pragma once

#include <string>

#include "tools/result.hpp"

namespace tilecensus::tools {

/// The histogram as an SVG picture, in a linear and a logarithmic view. It needs at least one layer.
std::string format_plot(const Result& result);

}  // namespace tilecensus::tools
