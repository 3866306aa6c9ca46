// Reads tests/published, where each file credits its source.
#pragma once

#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace tilecensus {

/// The lines that start with a digit.
inline std::vector<std::string> published_lines(const std::string& name) {
  std::ifstream file(std::string(TILECENSUS_SOURCE_DIR) + "/tests/published/" + name);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (line.find_first_of("0123456789") == 0) {
      lines.push_back(line);
    }
  }
  if (lines.empty()) {
    throw std::runtime_error("no published table " + name);
  }
  return lines;
}

inline std::vector<std::uint64_t> published_histogram(const std::string& name, std::size_t max_depth = 1000) {
  std::vector<std::uint64_t> histogram;
  for (const std::string& line : published_lines(name + ".csv")) {
    if (histogram.size() <= max_depth) {
      histogram.push_back(std::stoull(line.substr(line.find(',') + 1)));
    }
  }
  return histogram;
}

}  // namespace tilecensus
