// What the program asks of the search beside enumerate(): plans, and looks into work folders.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tilecensus/enumerate.hpp"

namespace tilecensus {

/// The kernel that `wanted` means on this CPU. Throws InputError if the CPU lacks it.
std::string kernel_name(Kernel wanted);

/// A run as its last commit left it.
struct RunStatus {
  Puzzle puzzle;
  Census census;
  std::vector<DepthReport> depths;
  Progress progress;
  bool live = false;  ///< a process is working on it now
  std::size_t ranks = 1;
};

/// Reads a run's checkpoint, live or not, and changes nothing. Nothing if the folder holds no run.
/// The disk use covers the ranks whose folders can be read from here.
std::optional<RunStatus> read_status(const std::filesystem::path& work_dir);

struct Verification {
  std::uint64_t records = 0;
  std::uint64_t bytes = 0;
  std::size_t ranks = 1;          ///< among which the run is shared
  std::size_t ranks_checked = 0;  ///< whose folders can be read from here
};

/// Checks every byte of a run that is not live, and decodes every record to its count. Throws DamageError.
Verification verify_run(const std::vector<std::filesystem::path>& work_dirs);

}  // namespace tilecensus
