#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "tools/output/result.hpp"

namespace tilecensus::tools {

/// The folder of --out.
struct OutFolder {
  /// Throws InputError if it cannot be written, or if that would replace somebody else's file.
  void require_writable() const;
  /// The subfolders with results for blank cells that this run lacks. Those of the earlier result go with it.
  [[nodiscard]] std::vector<std::filesystem::path> other_subfolders(bool of_earlier_result) const;

  /// Takes the place of all that an earlier run wrote.
  void replace(std::span<const Result> results) const;
  /// Loses no result: one that has gone further stays, and beside that of another puzzle these get a
  /// subfolder. Returns the folder that has their depths.
  [[nodiscard]] std::filesystem::path add(std::span<const Result> results) const;

  std::filesystem::path path;
  std::vector<std::string> subfolders;  ///< one for each cell of --blank all; else none
  std::string command_line;
};

}  // namespace tilecensus::tools
