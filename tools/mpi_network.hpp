#pragma once

#include <memory>

#include "enumerator/search/network.hpp"

namespace tilecensus::tools {

/// Initialises MPI, and finalises it when it is destroyed. Null in a build without MPI.
std::unique_ptr<Network> open_mpi_network();

}  // namespace tilecensus::tools
