// Tests a saved result without repeating its search. docs/verifying.md describes the checks.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tilecensus/census.hpp"
#include "tilecensus/solver.hpp"

namespace tilecensus {

struct SavedResult {
  Puzzle puzzle;
  Census census;  ///< without its usage
  /// The names of the file's other fields, such as "radius", that do not follow from these two.
  std::vector<std::string> false_fields = {};
};

/// The JSON result of any release: one search, or one for each cell of the blank. Throws InputError if the
/// text is none.
std::vector<SavedResult> read_results(std::string_view json);

/// How a file that came with a result disagrees with it, or why it cannot be read. Nothing if it agrees.
/// The first takes what read_histograms does, and the second what read_positions does.
std::optional<std::string> fault_in_histogram_file(const SavedResult& result, std::string_view text);
std::optional<std::string> fault_in_antipodes_file(const SavedResult& result, std::string_view text);

enum class CheckOutcome {
  passed,
  failed,
  cut_short,  ///< it found nothing wrong, but ran out of time or memory
  not_applicable,
};

struct ResultCheck {
  std::string name;
  CheckOutcome outcome = CheckOutcome::not_applicable;
  std::string detail;  ///< what it found, or why it does not apply
};

struct VerifyOptions {
  /// For all checks together.
  double seconds = 60;
  /// Its threads, memory and stop hold for all checks.
  SolverOptions solver = {};
};

/// The checks "figures", "total", "first depths", "sample" and "antipodes". A true result fails "sample" at
/// most once in a million, and never another. None proves that no position lies beyond the radius.
std::vector<ResultCheck> verify_result(const SavedResult& result, VerifyOptions options = {});

}  // namespace tilecensus
