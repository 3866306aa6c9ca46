#include <algorithm>
#include <csignal>
#include <exception>
#include <new>
#include <string>

#include "tilecensus/errors.hpp"
#include "tools/commands/commands.hpp"
#include "tools/options/launch.hpp"
#include "tools/output/console.hpp"

namespace tilecensus::tools {
namespace {

struct Verdict {
  ExitStatus status;
  std::string cause;
};

Verdict verdict_on(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const InputError& error) {
    return {ExitStatus::bad_input, error.what()};
  } catch (const CheckError& error) {
    return {ExitStatus::disagreement, error.what()};
  } catch (const OutOfSpaceError& error) {
    return {ExitStatus::resumable, std::string(error.what()) + "; the run resumes once it has more space"};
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
    if (is_shared_among_ranks(commands, words)) {
      cluster = join_launched_ranks();
    } else if (launched_rank() != 0) {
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
  const Verdict verdict = verdict_on(failure);
  if (cluster.rank() == 0) {
    print_note(verdict.cause);
  }
  return verdict.status;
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
