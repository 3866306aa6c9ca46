// A quick test of a machine, before it is given a long search.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace tilecensus {

struct SelfCheck {
  std::string name;                  ///< "kernel avx2, compression small"
  std::optional<std::string> fault;  ///< nothing if it passed
};

struct SelfTestOptions {
  /// The folders whose disks to check. They need not exist, and are left as they were.
  std::vector<std::filesystem::path> work_dirs = {};
  /// By default, as many as the CPUs that this process may use.
  std::optional<std::size_t> threads = {};
  /// Called as each check ends.
  std::function<void(const SelfCheck&)> on_check = {};
  /// Called with one line for anything that may surprise the user, such as a folder on tmpfs.
  std::function<void(const std::string&)> on_warning = {};
  /// A stop request makes the test throw StoppedError.
  std::stop_token stop = {};
};

/// Checks every codec with every kernel that this CPU can run, and then each disk. An error within a check is
/// its fault. Throws InputError if a work folder is something else than a folder.
std::vector<SelfCheck> self_test(const SelfTestOptions& options = {});

}  // namespace tilecensus
