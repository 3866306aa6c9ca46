// The results of run, in each of its formats.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "tilecensus/json_values.hpp"
#include "tilecensus/run_log.hpp"

namespace tilecensus::tools {

inline constexpr std::string_view result_file = "result.json";
inline constexpr std::string_view csv_file = "histogram.csv";
inline constexpr std::string_view bfile_file = "b-file.txt";
inline constexpr std::string_view plot_file = "histogram.svg";
inline constexpr std::string_view antipodes_file = "antipodes.txt";
inline constexpr std::string_view antipodes_picture_file = "antipodes.svg";
inline constexpr std::array out_files{result_file, csv_file,       bfile_file,
                                      plot_file,   antipodes_file, antipodes_picture_file};

inline constexpr std::size_t usual_antipodes_shown = 20;

/// A census, with what it is a census of.
struct Result {
  Puzzle puzzle;
  Census census;
  std::string date = utc_time();  ///< when the search ended
};

enum class RunFormat { table, csv, json, bfile, oeis };

/// What one command found: a result, or under --blank all one for each cell that it came to.
struct RunResults {
  std::vector<Result> results;
  std::string command_line;
  bool every_blank = false;

  /// In the schema of docs/commands.md, with its provenance: the command, this build and this machine.
  [[nodiscard]] Json json() const;
  /// A b-file and a DATA line hold only the first result.
  [[nodiscard]] std::string text(RunFormat format, std::size_t antipodes_shown = usual_antipodes_shown) const;
  /// The texts that --out writes beside the result, by name.
  [[nodiscard]] std::map<std::string_view, std::string> files() const;
};

/// Under --blank all, each cell has a subfolder in every folder that the user named: "blank-1-2".
std::string blank_folder_name(const Puzzle& puzzle);
/// The names of such subfolders.
std::set<std::string> blank_folders_in(const std::filesystem::path& folder);

/// The histogram with bars, the totals, and the first antipodes.
std::string format_table(const Result& result, std::size_t antipodes_shown = usual_antipodes_shown);
/// As many terms as fit the DATA field of an OEIS entry.
std::span<const std::uint64_t> oeis_data_terms(std::span<const std::uint64_t> histogram);
/// An SVG picture, in a linear and a logarithmic view. It needs at least one layer.
std::string format_plot(const Result& result);
/// The line that names a puzzle above its positions. Empty if they tell it themselves: on a flat board of
/// several rows and columns, with the usual metric and goal.
std::string format_puzzle_line(const Puzzle& puzzle);

}  // namespace tilecensus::tools
