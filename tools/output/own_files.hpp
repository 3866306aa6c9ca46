// The rule of ownership: the program replaces or removes a file only if it is exactly as the program wrote
// it. A result.json ends with the hash of all before it, and lists the hashes of the files that came with it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/output/result.hpp"

namespace tilecensus::tools {

/// The most bytes that are read of such a file.
inline constexpr std::size_t result_file_limit = std::size_t{64} << 20;

bool is_taken(const std::filesystem::path& path);
/// Nothing for a link, a folder or a pipe.
std::optional<std::uint64_t> plain_file_size(const std::filesystem::path& path);
/// Throws InputError. `option` is the one that chose the folder.
[[noreturn]] void refuse_users_file(const std::filesystem::path& file, std::string_view option);

/// A picture that stands alone ends with its own hash. Both throw InputError if the file is the user's.
void require_replaceable_picture(const std::filesystem::path& file);
void save_picture(const std::filesystem::path& file, const std::string& svg);

bool has_hashes(std::string_view result);
/// The files that no longer fit a result's hashes. Its path is its own file, or a folder with all of them.
std::vector<std::string> edited_files(const std::filesystem::path& path, std::string_view result);

/// What becomes of the result that a folder holds already.
enum class EarlierResult {
  replaced,
  spared,  ///< if it has gone further, or is of another puzzle; the new result then gets a subfolder
};

/// A folder, with the result that it held when this was made. A result without hashes, as releases up to 0.2
/// wrote, may have been edited. So its files are never replaced, but moved to a subfolder.
class ResultFolder {
 public:
  explicit ResultFolder(std::filesystem::path path);

  /// Whether that file is there, exactly as the result lists it.
  [[nodiscard]] bool owns(const std::filesystem::path& name) const;
  /// Throws InputError if a name is taken by a file of the user's.
  void require_replaceable(std::span<const std::string_view> names, std::string_view option) const;

  /// Writes result.json, and leaves the other files as they are.
  void replace_result(Json result) const;
  /// Writes the files of --out. Returns the folder that then has these depths.
  [[nodiscard]] std::filesystem::path save(const RunResults& run, EarlierResult earlier) const;

 private:
  void replace_files(Json result, const std::map<std::string_view, std::string>& texts) const;
  void remove_files_beside_result() const;
  void make_way(std::span<const std::string_view> names, std::string_view option) const;

  std::filesystem::path path_;
  Json result_ = {{"files", Json::object()}};  ///< no more than that, unless it is the program's own
  bool lacks_hashes_ = false;
};

}  // namespace tilecensus::tools
