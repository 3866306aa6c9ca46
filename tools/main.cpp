#include <csignal>
#include <exception>
#include <new>

#include "tilecensus/errors.hpp"
#include "tools/command_line.hpp"
#include "tools/commands.hpp"
#include "tools/console.hpp"

namespace tilecensus::tools {
namespace {

ExitStatus report_failure(std::string_view cause, ExitStatus status) {
  print_note(cause);
  return status;
}

ExitStatus run_program(const std::vector<std::string>& words) {
  try {
    const ExitStatus status = dispatch(all_commands(), words);
    flush_output();
    return status;
  } catch (const InputError& error) {
    return report_failure(error.what(), ExitStatus::bad_input);
  } catch (const CheckError& error) {
    return report_failure(error.what(), ExitStatus::disagreement);
  } catch (const OutOfSpaceError& error) {
    return report_failure(std::string(error.what()) + "; make room, and the same command resumes",
                          ExitStatus::resumable);
  } catch (const std::bad_alloc&) {
    return report_failure("out of memory", ExitStatus::failed);
  } catch (const std::exception& error) {
    return report_failure(error.what(), ExitStatus::failed);
  }
}

}  // namespace
}  // namespace tilecensus::tools

int main(int argc, char** argv) {
  // A file-size limit is one more full disk: let the write fail, rather than end the process.
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(tilecensus::tools::run_program({argv + 1, argv + argc}));
}
