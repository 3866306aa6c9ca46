#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "tools/result.hpp"

namespace tilecensus::tools {

/// The folder of --out. A file is ours to replace if it has our form and stands beside our result.json.
class OutFolder {
 public:
  /// Makes the folder, so that a mistake shows before the search. Throws InputError if that fails, or if
  /// writing would replace somebody else's file.
  explicit OutFolder(std::filesystem::path path);
  OutFolder(const OutFolder&) = delete;
  OutFolder& operator=(const OutFolder&) = delete;
  /// Takes a new folder away again if nothing was written.
  ~OutFolder();

  /// Whether a file of this name is among its own.
  static bool writes(const std::filesystem::path& name);

  void write(const Result& result, const std::string& command_line) const;
  void write_blanks(std::span<const Result> results, const std::string& command_line) const;

 private:
  std::filesystem::path path_;
  bool is_new_ = false;
};

}  // namespace tilecensus::tools
