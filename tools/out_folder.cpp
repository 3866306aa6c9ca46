#include "tools/out_folder.hpp"

#include <fmt/core.h>

#include <system_error>
#include <utility>

#include "tilecensus/errors.hpp"
#include "tools/console.hpp"
#include "tools/histogram_reader.hpp"
#include "tools/plot.hpp"
#include "tools/result_json.hpp"
#include "tools/result_text.hpp"

namespace tilecensus::tools {
namespace {

constexpr std::string_view csv_file = "histogram.csv";
constexpr std::string_view plot_file = "histogram.svg";
constexpr std::string_view antipodes_file = "antipodes.txt";

bool holds_own_result(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / result_file;
  return std::filesystem::is_regular_file(path) && is_own_json(read_input_file(path, result_file_limit));
}

}  // namespace

OutFolder::OutFolder(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (error) {
    throw InputError(fmt::format("cannot make the folder '{}': {}", path_.string(), error.message()));
  }
  if (holds_own_result(path_)) {
    return;
  }
  for (const std::string_view name : {result_file, csv_file, plot_file, antipodes_file}) {
    if (std::filesystem::exists(std::filesystem::symlink_status(path_ / name))) {
      throw InputError(fmt::format("'{}' is not from an earlier run: move it, or give another --out",
                                   (path_ / name).string()));
    }
  }
}

void OutFolder::write(const Result& result, const std::string& command_line) const {
  write_atomically(path_ / result_file, format_json(result, command_line));
  write_atomically(path_ / csv_file, format_csv(result.census));
  write_atomically(path_ / plot_file, format_plot(result));
  if (result.census.complete()) {
    write_atomically(path_ / antipodes_file, format_antipodes(result));
  } else {
    std::filesystem::remove(path_ / antipodes_file);
  }
}

void OutFolder::write_blanks(std::span<const Result> results, const std::string& command_line) const {
  write_atomically(path_ / result_file, format_blanks_json(results, command_line));
  write_atomically(path_ / csv_file, format_blanks_csv(results));
  std::filesystem::remove(path_ / plot_file);
  std::filesystem::remove(path_ / antipodes_file);
}

}  // namespace tilecensus::tools
