#include "tools/command_line.hpp"

#include <fmt/core.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>

#include "enumerator/search/peers.hpp"
#include "enumerator/search/runs.hpp"
#include "tilecensus/errors.hpp"
#include "tools/console.hpp"
#include "tools/version.hpp"

namespace tilecensus::tools {
namespace {

constexpr std::string_view exit_status_help =
    "Exit status: 0 answered; 1 failed; 2 bad usage or input; 3 a check found a disagreement;\n"
    "75 stopped, and the same command resumes.";

std::string examples_help(const std::vector<std::string_view>& examples) {
  std::string text = "Examples:\n";
  for (const std::string_view example : examples) {
    text += fmt::format("  {}\n", example);
  }
  return fmt::format("{}\n{}", text, exit_status_help);
}

std::string version_line() {
  return fmt::format("tilecensus {} (commit {}, kernel {})", release(), commit(),
                     kernel_name(Kernel::automatic));
}

void declare_option(CLI::App& parser, const Option& option) {
  const std::string name(option.name);
  const std::string help(option.help);
  const bool positional = !name.starts_with('-');
  if (!positional && option.value.empty()) {
    parser.add_flag(name, help)->disable_flag_override();
    return;
  }
  CLI::Option* const declared = parser.add_option(name, CLI::callback_t(), help);
  declared->type_name(std::string(option.value));
  if (option.repeatable) {
    declared->take_all();
  }
  if (option.repeatable && positional) {
    // Asking for endless words takes them all. allow_extra_args() would too, but it splits up "[1,2,0,3]".
    constexpr int endless = CLI::detail::expected_max_vector_size;
    declared->expected(endless, endless);
  }
}

void declare_commands(CLI::App& parser, const std::vector<Command>& commands) {
  std::vector<std::string_view> first_examples;
  for (const Command& command : commands) {
    CLI::App* const subparser =
        parser.add_subcommand(std::string(command.name), std::string(command.summary));
    subparser->footer(examples_help(command.examples));
    for (const Option& option : command.options) {
      declare_option(*subparser, option);
    }
    if (!command.examples.empty()) {
      first_examples.push_back(command.examples.front());
    }
  }
  parser.require_subcommand(0, 1);
  parser.footer(examples_help(first_examples));
}

Arguments::Values given_values(const CLI::App& parser, const Command& command) {
  Arguments::Values values;
  for (const Option& option : command.options) {
    const CLI::Option* const parsed = parser.get_option(std::string(option.name));
    if (parsed->count() > 0) {
      values.emplace(option.name, parsed->results());
    }
  }
  return values;
}

}  // namespace

ExitStatus dispatch(const std::vector<Command>& commands, const std::vector<std::string>& words,
                    const std::shared_ptr<Peers>& peers) {
  if (words.empty()) {
    throw InputError("no command given: try 'tilecensus run 3x4', or --help");
  }
  const auto command = std::ranges::find(commands, words.front(), &Command::name);
  if (command == commands.end() && !words.front().starts_with('-')) {
    throw InputError(fmt::format("'{}' is not a command: 'tilecensus --help' lists them", words.front()));
  }

  CLI::App parser("Counts the positions of a sliding-tile puzzle at each distance from the goal.",
                  "tilecensus");
  parser.set_version_flag("--version", version_line(), "Print the version, the commit and this CPU's kernel");
  declare_commands(parser, commands);
  try {
    parser.parse(std::vector(words.rbegin(), words.rend()));  // CLI11 takes them last first
  } catch (const CLI::CallForVersion& version) {
    print(fmt::format("{}\n", version.what()));
    return ExitStatus::answered;
  } catch (const CLI::CallForHelp&) {
    print(parser.help());
    return ExitStatus::answered;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see --help)", error.what()));
  }
  if (command == commands.end()) {
    throw InputError("the command must come first: 'tilecensus --help' lists them");
  }
  if (!command->shares_work && !peers->leads()) {
    return ExitStatus::answered;
  }
  return command->run(Arguments(given_values(*parser.get_subcommand(words.front()), *command), words, peers));
}

}  // namespace tilecensus::tools
