#include <fmt/core.h>

#include <algorithm>

#include "enumerator/search/runs.hpp"
#include "tools/commands.hpp"
#include "tools/console.hpp"
#include "tools/quantities.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option verify_folders_option{"DIR", "", "The run's work folders; one is enough", true};

ExitStatus verify_folders(const Arguments& arguments) {
  const std::vector<std::string> folders = arguments.all_required(verify_folders_option);
  const Verification checked = verify_run({folders.begin(), folders.end()});
  print(fmt::format("intact: the checkpoint and {} records, {}\n", format_count(checked.records),
                    format_size(checked.bytes)));
  if (checked.ranks > 1) {
    print(fmt::format("the run is shared among {} ranks, and {} of their folders can be read from here\n",
                      checked.ranks, std::min(checked.ranks_checked, checked.ranks)));
  }
  return ExitStatus::answered;
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .summary = "Check every stored byte and count of a run that is not live",
      .examples = {"tilecensus verify tilecensus-4x4", "tilecensus verify /disk1/w /disk2/w"},
      .options = {verify_folders_option},
      .run = verify_folders,
  };
}

}  // namespace tilecensus::tools
