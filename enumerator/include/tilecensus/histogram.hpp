// Histograms as this library, the OEIS and spreadsheets save them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilecensus {

struct SavedHistogram {
  /// The states at each depth, from 0.
  std::vector<std::uint64_t> layers;
  /// The file says that no layer follows: by "complete" in JSON, or by a last count of 0.
  bool complete = false;

  // The next five come from JSON only.

  /// The counts by blank cell of two files are comparable if their `cell_numbering` is the same.
  std::vector<std::vector<std::uint64_t>> by_blank;
  std::string cell_numbering;
  /// Their antipodes are comparable if their goals and metrics are the same too.
  std::vector<std::string> antipodes;
  std::string goal_and_metric;
  /// How many tiles share each number that repeats in the goal, in ascending order. Nothing without a goal.
  std::optional<std::vector<std::size_t>> alike_groups;

  /// What the file states about its counts: their "total", "radius", "mean" or number of "antipodes".
  std::multimap<std::string, long double> figures = {};
  /// The cell of the goal's blank, such as "2,3". Empty if the file does not say.
  std::string blank = {};

  /// Nothing past the end of a histogram that is not complete.
  [[nodiscard]] std::optional<std::uint64_t> states_at(std::size_t depth) const;
};

/// Takes the bytes of a JSON result, a CSV file or a b-file. Throws InputError, which names the cause.
SavedHistogram read_histogram(std::string_view bytes);
/// It also takes the JSON or CSV of a search for every cell of the blank, and gives a histogram for each.
std::vector<SavedHistogram> read_histograms(std::string_view bytes);

struct Difference {
  /// `tiles`: all counts agree, but the goals have different groups of alike tiles. Its depth is 0.
  enum class Kind { states, by_blank, antipodes, tiles };

  std::size_t depth = 0;
  Kind kind = Kind::states;
};

/// The first depth at which two histograms disagree, in whatever both of them tell.
/// Throws InputError if there is none, but one of them contradicts itself.
std::optional<Difference> first_difference(const SavedHistogram& first, const SavedHistogram& second);

}  // namespace tilecensus
