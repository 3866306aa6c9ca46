// The rule of ownership: the program replaces or removes a file only if it is exactly as the program wrote
// it. A result.json ends with the hash of all before it, and lists the hashes of the files that came with it.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tilecensus/json_values.hpp"

namespace tilecensus::tools {

inline constexpr std::string_view result_file = "result.json";
inline constexpr std::string_view log_file = "run.log";
inline constexpr std::string_view csv_file = "histogram.csv";
inline constexpr std::string_view bfile_file = "b-file.txt";
inline constexpr std::string_view plot_file = "histogram.svg";
inline constexpr std::string_view antipodes_file = "antipodes.txt";
inline constexpr std::array out_files{result_file, csv_file, bfile_file, plot_file, antipodes_file};

/// The most bytes that are read of such a file.
inline constexpr std::size_t result_file_limit = std::size_t{64} << 20;

bool is_taken(const std::filesystem::path& path);
bool is_plain_file(const std::filesystem::path& path);
/// Throws InputError. `option` is the one that chose the folder.
[[noreturn]] void refuse_users_file(const std::filesystem::path& file, std::string_view option);

/// A folder, with the result that it held when this was made. A result without hashes, as releases up to 0.2
/// wrote, may have been edited. So its files are never replaced, but moved to a subfolder.
class ResultFolder {
 public:
  explicit ResultFolder(std::filesystem::path path);

  /// Null unless it is the program's own.
  [[nodiscard]] const Json& result() const { return result_; }
  /// Whether that file is there, exactly as the result lists it.
  [[nodiscard]] bool owns(const std::filesystem::path& name) const;
  /// Throws InputError if a name is taken by a file of the user's.
  void require_replaceable(std::span<const std::string_view> names, std::string_view option) const;

  /// Leaves the other files as they are.
  void replace_result(Json result) const;
  /// Writes these texts in place of all `out_files`. The result also lists those in the subfolders.
  void replace_all(Json result, const std::map<std::string_view, std::string>& texts,
                   const std::vector<std::string>& subfolders = {}) const;
  /// Only the program's own.
  void remove_files_beside_result() const;

 private:
  void make_way(std::span<const std::string_view> names, std::string_view option) const;

  std::filesystem::path path_;
  Json result_;
  bool lacks_hashes_ = false;
};

}  // namespace tilecensus::tools
