#include "tools/options/launch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "tilecensus/errors.hpp"
#include "tilecensus/mpi.hpp"
#include "tools/options/amounts.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"

namespace tilecensus::tools {
namespace {

std::optional<std::uint64_t> number_in_environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? std::nullopt : parse_whole_number(value);
}

/// What a launcher tells each process that it starts.
struct Launch {
  std::size_t ranks = 1;
  std::size_t rank = 0;
};

Launch launch_in_environment() {
  // Those of Open MPI, of MPICH and its kin, and of srun, which may have started either's daemons.
  for (const auto& [ranks, rank] : {std::pair{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                    {"PMI_SIZE", "PMI_RANK"},
                                    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}}) {
    if (const std::optional<std::uint64_t> count = number_in_environment(ranks)) {
      return {*count, number_in_environment(rank).value_or(0)};
    }
  }
  return {};
}

/// `srun --pty` starts a shell as the first of several tasks, and all that is typed there inherits their
/// number. The variables alone cannot tell that from a true task: every step started from such a shell
/// inherits SLURM_PTY_PORT, and a wrapper such as `time` has the SLURM_TASK_PID. But only the shell has a
/// terminal.
bool was_typed_in_slurm_shell() {
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  if (!is_set("SLURM_PTY_PORT") || is_set("OMPI_COMM_WORLD_SIZE") || is_set("MPI_LOCALNRANKS") ||
      number_in_environment("SLURM_TASK_PID") == static_cast<std::uint64_t>(getpid())) {
    return false;
  }
  const std::optional<std::uint64_t> task = number_in_environment("SLURM_PROCID");
  return !task || (*task == 0 && std::ifstream("/dev/tty").is_open());
}

}  // namespace

std::size_t launched_rank() {
  return launch_in_environment().rank;
}

Cluster join_launched_ranks() {
  const std::size_t ranks = launch_in_environment().ranks;
  if (ranks <= 1) {
    return {};
  }
  if (was_typed_in_slurm_shell()) {
    print_note(
        fmt::format("this was typed in the shell of a Slurm step of {} tasks, so it runs alone", ranks));
    return {};
  }
  const BlockedSignals blocked;  // in MPI's threads, for good
#ifdef TILECENSUS_HAS_MPI
  Cluster cluster = join_mpi_cluster();
  if (cluster.size() != ranks) {
    throw InputError(
        fmt::format("the launcher started {} ranks, but MPI sees {}: use the launcher of the MPI "
                    "that tilecensus was built with",
                    ranks, cluster.size()));
  }
  if (cluster.rank() != 0 && std::freopen("/dev/null", "w", stdout) == nullptr) {
    throw StorageError("cannot open /dev/null");
  }
  return cluster;
#else
  throw InputError(fmt::format(
      "this is one of {} ranks, but it was built without MPI: install MPI and build again, or start one",
      ranks));
#endif
}

}  // namespace tilecensus::tools
