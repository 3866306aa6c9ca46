// Tables whose columns have names.
#pragma once

#include "enumerator/text/positions/values.hpp"

namespace tilecensus::reading {

struct Header {
  char separator = ' ';
  std::vector<Field> columns;
  std::vector<std::size_t> numbered;  ///< the columns t1, t2, ... in that order
  bool has_facts = false;
};

/// Nothing unless the title names a column of positions or of facts, or numbered columns.
std::optional<Header> header_in(Tokens title);
/// Gives false for a line that the header is not about. A header of only facts ends with its first row.
bool read_row(std::optional<Header>& current, const Statement& line, bool follows_gap, Reader& reader);

}  // namespace tilecensus::reading
