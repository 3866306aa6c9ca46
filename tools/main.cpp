// The start and the end of the process: the launcher that started it, and the status that it leaves.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <new>
#include <utility>

#include "tilecensus/errors.hpp"
#include "tilecensus/mpi.hpp"
#include "tools/commands/commands.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

std::optional<std::uint64_t> number_in_environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? std::nullopt : parse_number(value);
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

/// Starts MPI, which a rank may do only once, unless there are no other ranks. Only rank 0 keeps its standard
/// output. Throws InputError if the ranks cannot reach each other, since each would then do the whole job.
Cluster join_launched_ranks(std::size_t ranks) {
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

std::pair<ExitStatus, std::string> status_and_cause(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const InputError& error) {
    return {ExitStatus::bad_input, error.what()};
  } catch (const CheckError& error) {
    return {ExitStatus::disagreement, error.what()};
  } catch (const OutOfSpaceError& error) {
    return {ExitStatus::resumable,
            std::string(error.what()) + "; a run in a work folder resumes once it has more space"};
  } catch (const StoppedError& error) {
    return {ExitStatus::resumable, error.what()};
  } catch (const std::bad_alloc&) {
    return {ExitStatus::failed, "out of memory"};
  } catch (const std::exception& error) {
    return {ExitStatus::failed, error.what()};
  }
}

bool is_shared_among_ranks(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  const auto command = std::ranges::find(commands, words.empty() ? "" : words.front(), &Command::name);
  return command != commands.end() && command->shares_work && std::ranges::none_of(words, is_help);
}

/// A failure on any rank is that of all.
ExitStatus run_program(const std::vector<std::string>& words) {
  Cluster cluster;
  ExitStatus status = ExitStatus::answered;
  std::exception_ptr failure;
  try {
    const std::vector<Command> commands = all_commands();
    const Launch launch = launch_in_environment();
    if (is_shared_among_ranks(commands, words)) {
      cluster = join_launched_ranks(launch.ranks);
    } else if (launch.rank != 0) {
      return status;
    }
    status = dispatch(commands, words, cluster);
    flush_output();
  } catch (const OutputClosed&) {
    // All is saved, so end as other programs do whose reader has left.
    std::signal(SIGPIPE, SIG_DFL);
    std::raise(SIGPIPE);
    status = ExitStatus::failed;
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  failure = cluster.leave(failure);
  if (!failure) {
    return status;
  }
  const auto [failed_status, cause] = status_and_cause(failure);
  if (cluster.rank() == 0) {
    print_note(cause);
  }
  return failed_status;
}

}  // namespace
}  // namespace tilecensus::tools

int main(int argc, char** argv) {
  // A file-size limit is one more full disk: let the write fail, rather than end the process.
  std::signal(SIGXFSZ, SIG_IGN);
  // Nor may a run end because nobody reads its progress.
  std::signal(SIGPIPE, SIG_IGN);
  return static_cast<int>(tilecensus::tools::run_program({argv + 1, argv + argc}));
}
