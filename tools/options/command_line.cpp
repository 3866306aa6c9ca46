// The only file that knows the parser.
#include <fmt/format.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>

#include "tilecensus/errors.hpp"
#include "tilecensus/kernel.hpp"
#include "tools/options/command.hpp"
#include "tools/options/manual.hpp"
#include "tools/output/console.hpp"
#include "tools/output/version.hpp"

namespace tilecensus::tools {
namespace {

std::string examples_help(const std::vector<std::string_view>& examples) {
  std::string text = "Examples:\n";
  for (const std::string_view example : examples) {
    text += fmt::format("  {}\n", example);
  }
  return fmt::format("{}\nExit status: {}", text, exit_status_help);
}

std::string version_line() {
  return fmt::format("tilecensus {} (commit {}, kernel {})", release(), commit(),
                     to_string(resolve_kernel(Kernel::automatic)));
}

/// CLI11 cuts a word in square brackets at its commas, which would cost a position its rows. So such a word
/// passes through the parser with this control character in front.
constexpr char bracket_guard = '\x1f';

std::vector<std::string> guarded_in_reverse(const std::vector<std::string>& words) {
  std::vector<std::string> guarded(words.rbegin(), words.rend());
  for (std::string& word : guarded) {
    const std::size_t value = word.starts_with("--") ? word.find('=') + 1 : 0;
    if (word.compare(value, 1, "[") == 0) {
      word.insert(value, 1, bracket_guard);
    }
  }
  return guarded;
}

/// An unset shell variable leaves `--out=`, `--out ''` or `--out`, and CLI11 would take the next word
/// instead.
void require_values(const Command& command, const std::vector<std::string>& words) {
  for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
    const std::string name = word->substr(0, word->find('='));
    const auto option = std::ranges::find(command.options, name, &Option::name);
    if (option == command.options.end() || option->value.empty()) {
      continue;
    }
    const auto next = std::next(word);
    const bool next_is_value = next != words.end() && !next->empty() && !next->starts_with("--");
    if (*word == name + '=' || (*word == name && !next_is_value)) {
      throw InputError(fmt::format("{} needs a value: {} {}", name, name, option->value));
    }
  }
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
    declared->allow_extra_args();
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
      for (std::string word : parsed->results()) {
        word.erase(0, word.starts_with(bracket_guard) ? 1 : 0);
        values[std::string(option.name)].push_back(std::move(word));
      }
    }
  }
  return values;
}

}  // namespace

ExitStatus dispatch(const std::vector<Command>& commands, const std::vector<std::string>& words,
                    const Cluster& cluster) {
  if (words.empty()) {
    throw InputError("no command given: try 'tilecensus run 3x4', or --help");
  }
  const auto command = std::ranges::find(commands, words.front(), &Command::name);
  if (command == commands.end() && !words.front().starts_with('-')) {
    throw InputError(fmt::format("'{}' is not a command: 'tilecensus --help' lists them", words.front()));
  }
  if (command != commands.end()) {
    require_values(*command, words);
  }

  CLI::App parser(std::string(program_summary), "tilecensus");
  parser.set_version_flag(std::string(version_option.name), version_line(), std::string(version_option.help));
  declare_option(parser, man_page_option);
  declare_option(parser, completion_option);
  declare_commands(parser, commands);
  try {
    parser.parse(guarded_in_reverse(words));  // CLI11 takes them last first
  } catch (const CLI::CallForVersion& version) {
    print(fmt::format("{}\n", version.what()));
    return ExitStatus::answered;
  } catch (const CLI::CallForHelp&) {
    print(parser.help());
    return ExitStatus::answered;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see --help)", error.what()));
  }
  if (words.front() == man_page_option.name || words.front() == completion_option.name) {
    print(words.front() == man_page_option.name ? format_man_page(commands)
                                                : format_bash_completion(commands));
    return ExitStatus::answered;
  }
  if (command == commands.end()) {
    throw InputError("the command must come first: 'tilecensus --help' lists them");
  }
  return command->run(
      Arguments(given_values(*parser.get_subcommand(words.front()), *command), words, cluster));
}

}  // namespace tilecensus::tools
