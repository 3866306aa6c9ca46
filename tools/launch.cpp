#include "tools/launch.hpp"

#include <fmt/core.h>
#include <pthread.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "tilecensus/errors.hpp"
#include "tools/mpi_network.hpp"
#include "tools/quantities.hpp"

namespace tilecensus::tools {
namespace {

/// What Open MPI, MPICH and its kin, and srun tell the processes that they start.
std::size_t launched_ranks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(name)) {
      return parse_whole_number(value).value_or(1);
    }
  }
  return 1;
}

/// Threads that start meanwhile leave the stop signals to StopWatcher for good.
class StopSignalsBlocked {
 public:
  StopSignalsBlocked() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      sigaddset(&signals, signal);
    }
    pthread_sigmask(SIG_BLOCK, &signals, &earlier_mask_);
  }
  StopSignalsBlocked(const StopSignalsBlocked&) = delete;
  StopSignalsBlocked& operator=(const StopSignalsBlocked&) = delete;
  ~StopSignalsBlocked() { pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr); }

 private:
  sigset_t earlier_mask_{};
};

}  // namespace

std::shared_ptr<Peers> meet_peers() {
  const std::size_t ranks = launched_ranks();
  if (ranks <= 1) {
    return std::make_shared<Peers>();
  }
  const StopSignalsBlocked blocked;
  std::unique_ptr<Network> network = open_mpi_network();
  if (!network) {
    throw InputError(fmt::format(
        "this is one of {} ranks, but it was built without MPI: install MPI and build again, or start one",
        ranks));
  }
  if (network->seat().ranks != ranks) {
    throw InputError(
        fmt::format("the launcher started {} ranks, but MPI sees {}: use the launcher of the MPI "
                    "that tilecensus was built with",
                    ranks, network->seat().ranks));
  }
  if (network->seat().rank != 0 && std::freopen("/dev/null", "w", stdout) == nullptr) {
    throw StorageError("cannot open /dev/null");
  }
  return std::make_shared<Peers>(std::move(network));
}

}  // namespace tilecensus::tools
