#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "storage/records/checkpoint.hpp"
#include "storage/records/disk_store.hpp"

namespace tilecensus {

/// A run whose folders are locked and hold exactly what its checkpoint says.
struct OpenRun {
  Checkpoint checkpoint;  ///< with the folders where they are now
  std::vector<std::unique_ptr<FolderLock>> locks;
};

/// Founds or recovers a run. Every refusal comes before the first change. Nothing if cancelled.
std::optional<OpenRun> open_run(const DiskStoreOptions& options);

}  // namespace tilecensus
