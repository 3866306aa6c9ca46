// Every position's distance, as a NumPy array.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>

#include "tilecensus/enumerate.hpp"

namespace tilecensus {

inline constexpr std::size_t max_array_cells = 12;

/// As enumerate(), and if the search completes it writes a .npy file, whose entry rank(position) is that
/// position's distance. The entries are uint8, or uint16 if the radius is over 254, and the type's greatest
/// value stands for an unreachable position. `on_census` gets a complete result before the file is written.
///
/// The search and the array are in memory, in one process. Throws InputError if the file exists, or would not
/// fit the memory budget or the disk.
Census enumerate_with_distances(const Puzzle& puzzle, SearchOptions options,
                                const std::filesystem::path& file,
                                const std::function<void(const Census&)>& on_census = {});

}  // namespace tilecensus
