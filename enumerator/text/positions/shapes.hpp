// From a block of rows to positions.
#pragma once

#include "enumerator/text/positions/document.hpp"

namespace tilecensus::reading {

/// Rows with no title, label or fact between them.
class Block {
 public:
  explicit Block(Document& document) : document_(document) {}

  /// An empty row is a gap, which may part two grids but need not.
  void add(Row row);
  /// Adds the positions to the document, and starts anew. Call it before the facts change.
  void end();
  /// Rows that are known to be one position, as those between slashes are.
  void add_position(std::vector<Row> rows);

 private:
  [[nodiscard]] std::optional<StatedSize> size_in_row(const Row& row) const;

  Document& document_;
  std::vector<Row> rows_;
  std::size_t cells_ = 0;  ///< that came since rows were last read
  bool has_blank_ = false;
  bool is_at_gap_ = false;
};

}  // namespace tilecensus::reading
