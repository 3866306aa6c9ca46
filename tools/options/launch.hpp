#pragma once

#include <cstddef>

#include "tilecensus/cluster.hpp"

namespace tilecensus::tools {

/// This process's number among those that a launcher such as mpirun or srun started; else 0.
std::size_t launched_rank();

/// Starts MPI, which a rank may do only once, unless no launcher has started others. Only rank 0 keeps its
/// standard output.
///
/// Throws InputError if the ranks cannot reach each other, since each would then do the whole job.
Cluster join_launched_ranks();

}  // namespace tilecensus::tools
