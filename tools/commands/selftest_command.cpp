#include <fmt/format.h>

#include <algorithm>

#include "tilecensus/selftest.hpp"
#include "tools/commands/commands.hpp"
#include "tools/options/search_options.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option tested_folder_option{
    work_dir_option.name, "DIR", "A folder whose disk to check; may be repeated; default: this one", true};

void print_self_check(const SelfCheck& check) {
  print(check.fault ? fmt::format("FAILED  {}: {}\n", check.name, *check.fault)
                    : fmt::format("ok      {}\n", check.name));
  flush_output();
}

ExitStatus run_selftest(const Arguments& arguments) {
  const SearchOptions given = search_options_from(arguments);
  const SignalWatcher watcher(arguments);
  const std::vector<SelfCheck> checks = self_test(
      {.work_dirs = given.work_dirs.empty() ? std::vector<std::filesystem::path>{"."} : given.work_dirs,
       .threads = given.threads,
       .on_check = print_self_check,
       .on_warning = print_note,
       .stop = watcher.token()});
  const auto failed =
      std::ranges::count_if(checks, [](const SelfCheck& check) { return check.fault.has_value(); });
  if (failed > 0) {
    print(fmt::format("{} of {} checks failed\n", failed, checks.size()));
    return ExitStatus::disagreement;
  }
  print(fmt::format("all {} checks passed\n", checks.size()));
  return ExitStatus::answered;
}

}  // namespace

Command selftest_command() {
  return {
      .name = "selftest",
      .summary = "Check this machine's kernels, codecs and disk, before a long run",
      .examples = {"tilecensus selftest", "tilecensus selftest --work-dir /disk1/w --work-dir /disk2/w"},
      .options = {tested_folder_option, threads_option},
      .run = run_selftest,
  };
}

}  // namespace tilecensus::tools
