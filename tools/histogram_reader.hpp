// Histograms as this program, the OEIS and spreadsheets save them. Bad input throws InputError.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tilecensus::tools {

struct SavedHistogram {
  /// By depth, from 0.
  std::vector<std::uint64_t> layers;
  /// The file says that no layer follows: by "complete" in JSON, or by a last count of 0.
  bool complete = false;
  /// From JSON only. Two of these are comparable if their `cell_numbering` is the same.
  std::vector<std::vector<std::uint64_t>> by_blank;
  std::string cell_numbering;
};

/// A JSON result, a CSV file or a b-file.
SavedHistogram read_histogram(std::string_view bytes);

/// Whether the text is a JSON result that this program wrote.
bool is_own_json(std::string_view text);

}  // namespace tilecensus::tools
