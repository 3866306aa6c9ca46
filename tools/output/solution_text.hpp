// What `solve` prints for one position.
#pragma once

#include <string>
#include <string_view>

#include "tilecensus/solver.hpp"
#include "tools/options/position_options.hpp"

namespace tilecensus::tools {

enum class SolutionFormat { text, csv, json };

struct SolutionStyle {
  SolutionFormat format;
  std::string_view notation;  ///< "tile" or "blank": whose direction a letter names
  bool is_quick;              ///< then a solution need not be a shortest one, and there is no lower bound
};

/// CSV has its heading before the first answer.
std::string format_answer(const GivenPosition& given, const Answer& answer, SolutionStyle style,
                          bool is_first);

}  // namespace tilecensus::tools
