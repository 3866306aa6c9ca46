#include "tools/out_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

#include "enumerator/puzzle/text_lines.hpp"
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

bool is_own_csv(std::string_view text) {
  return text.starts_with(format_csv({})) || text.starts_with(format_blanks_csv({}));
}

bool is_own_antipode_list(std::string_view text) {
  return has_only(text, "0123456789 /\n");
}

struct OutFile {
  std::string_view name;
  bool (*has_own_form)(std::string_view text);
};

constexpr std::array<OutFile, 4> out_files{{{result_file, is_own_json},
                                            {csv_file, is_own_csv},
                                            {plot_file, is_own_plot},
                                            {antipodes_file, is_own_antipode_list}}};

}  // namespace

OutFolder::OutFolder(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  const bool has_result = std::filesystem::exists(path_ / result_file, error);
  for (const OutFile& file : out_files) {
    const std::filesystem::path earlier = path_ / file.name;
    const std::filesystem::file_status status = std::filesystem::symlink_status(earlier, error);
    const bool is_own = has_result && std::filesystem::is_regular_file(status) &&
                        file.has_own_form(read_input_file(earlier, result_file_limit));
    if (std::filesystem::exists(status) && !is_own) {
      throw InputError(
          fmt::format("'{}' is not from an earlier run: move it, or give another --out", earlier.string()));
    }
  }
  is_new_ = std::filesystem::create_directories(path_, error);
  if (error) {
    throw InputError(fmt::format("cannot make the folder '{}': {}", path_.string(), error.message()));
  }
}

OutFolder::~OutFolder() {
  if (is_new_) {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);  // This spares a folder that is not empty.
  }
}

bool OutFolder::writes(const std::filesystem::path& name) {
  return std::ranges::find(out_files, name.string(), &OutFile::name) != out_files.end();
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
