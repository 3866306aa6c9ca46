// Parses the command line, and describes it: the help, the man page and the shell's completion are all made
// from the commands' own descriptions. This is the only file that knows the parser.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>

#include "tilecensus/errors.hpp"
#include "tilecensus/kernel.hpp"
#include "tools/options/command.hpp"
#include "tools/output/console.hpp"
#include "tools/output/version.hpp"

namespace tilecensus::tools {
namespace {

constexpr std::string_view program_summary =
    "Counts the positions of a sliding-tile puzzle at each distance from the goal.";
constexpr std::string_view exit_status_help =
    "0 answered; 1 failed; 2 bad usage or input; 3 a check found a disagreement;\n"
    "75 stopped; with a work folder, the same command resumes.";
constexpr std::string_view manual_help =
    "The manual is in docs/, which is installed in share/doc/tilecensus. Start at commands.md;\n"
    "see also puzzles.md, positions.md, solving.md, theorem.md and overnight.md.";

/// The options that take the place of a command.
constexpr Option version_option{"--version", "", "Print the version, the commit and this CPU's kernel"};
constexpr Option man_page_option{"--man-page", "", "Print the man page, in roff"};
constexpr Option completion_option{"--bash-completion", "", "Print a script that completes commands in bash"};
constexpr Option help_option{"--help", "", "List the commands, or after a command its options"};
constexpr std::array program_options{help_option, version_option, man_page_option, completion_option};

bool is_positional(const Option& option) {
  return !option.name.starts_with('-');
}

/// By OptionGroup. The command's own options join --help.
constexpr std::array group_titles{"", "The puzzle", "Time, memory and disk", "For checking a result"};

std::vector<Option> in_groups(std::vector<Option> options) {
  std::ranges::stable_sort(options, {}, &Option::group);
  return options;
}

/// Text that roff neither obeys nor prettifies, so that it can be copied to a shell.
std::string roff_escaped(std::string_view text) {
  const std::string escaped = replaced(replaced(replaced(text, '\\', "\\e"), '-', "\\-"), '\'', "\\(aq");
  return text.starts_with('.') ? "\\&" + escaped : escaped;
}

std::string man_entry(const Option& option) {
  return fmt::format(".TP\n\\f{}{}\\fR{}\n{}\n", is_positional(option) ? 'I' : 'B', roff_escaped(option.name),
                     option.value.empty() ? "" : fmt::format(" \\fI{}\\fR", option.value),
                     roff_escaped(option.help));
}

std::string man_section(const Command& command) {
  std::string usage(command.name);
  std::string entries;
  for (const Option& option : in_groups(command.options)) {
    if (is_positional(option)) {
      usage += fmt::format(" {}{}", option.name, option.repeatable ? "..." : "");
    }
    entries += man_entry(option);
  }
  std::string text =
      fmt::format(".SS {}\n{}.\n{}.PP\nExamples:\n", usage, roff_escaped(command.summary), entries);
  for (const std::string_view example : command.examples) {
    text += fmt::format(".IP \"\" 2\n{}\n", roff_escaped(example));
  }
  return text;
}

/// The command of bash that offers an option's values.
std::string value_offer(const Option& option) {
  if (option.value == "NAME") {
    return fmt::format("offer=(-W '{}')", fmt::join(option.choices(), " "));
  }
  if (option.value == "DIR") {
    return "offer=(-d)";
  }
  return option.value == "FILE" ? "offer=(-f)" : "return";
}

std::string completion_case(const Command& command) {
  std::string options(help_option.name);
  std::string values;
  for (const Option& option : command.options) {
    if (!is_positional(option)) {
      options += fmt::format(" {}", option.name);
    }
    if (!option.value.empty()) {
      values += fmt::format("        {}) {} ;;\n", option.name, value_offer(option));
    }
  }
  return fmt::format(
      "    {})\n      options='{}'\n      case $previous in\n{}        *) ;;\n      esac\n      ;;\n",
      command.name, options, values);
}

std::string format_man_page(const std::vector<Command>& commands) {
  std::string text = fmt::format(R"(.TH TILECENSUS 1 "" "tilecensus {}" "User Commands"
.nh
.ad l
.SH NAME
tilecensus \- exhaustive enumerator for sliding-tile puzzles
.SH SYNOPSIS
\fBtilecensus\fR \fICOMMAND\fR [\fIARGUMENT\fR...] [\fIOPTION\fR...]
.SH DESCRIPTION
{}
A position is written row by row, with 0 for the blank.
Results go to standard output; progress and errors go to standard error.
.SH OPTIONS
)",
                                 release, program_summary);
  for (const Option& option : program_options) {
    text += man_entry(option);
  }
  text += ".SH COMMANDS\n";
  for (const Command& command : commands) {
    text += man_section(command);
  }
  return fmt::format("{}.SH EXIT STATUS\n{}\n.SH SEE ALSO\n{}\n", text, exit_status_help, manual_help);
}

std::string format_bash_completion(const std::vector<Command>& commands) {
  std::vector<std::string_view> first_words;
  std::string cases;
  for (const Command& command : commands) {
    first_words.push_back(command.name);
    cases += completion_case(command);
  }
  std::ranges::transform(program_options, std::back_inserter(first_words), &Option::name);
  return fmt::format(R"(# shellcheck shell=bash
# Written by tilecensus --bash-completion.
_tilecensus() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} options='' offer=()
  COMPREPLY=()
  # Bash makes three words of --option=value.
  if [[ $word == = ]]; then
    word=''
  elif [[ $previous == = ]]; then
    previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  case ${{COMP_WORDS[1]}} in
{}  esac
  if ((COMP_CWORD == 1)); then
    offer=(-W '{}')
  elif ((${{#offer[@]}} == 0)) && [[ $word == -* ]]; then
    offer=(-W "$options")
  elif ((${{#offer[@]}} == 0)); then
    offer=(-f)
  fi
  if [[ ${{offer[0]}} != -W ]]; then
    compopt -o filenames 2>/dev/null || true
  fi
  mapfile -t COMPREPLY < <(compgen "${{offer[@]}}" -- "$word" || true)
}}
complete -F _tilecensus tilecensus
)",
                     cases, fmt::join(first_words, " "));
}

std::string examples_help(const std::vector<std::string_view>& examples) {
  return fmt::format("Examples:\n  {}\n\nExit status: {}\n\n{}", fmt::join(examples, "\n  "),
                     exit_status_help, manual_help);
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
  if (!is_positional(option) && option.value.empty()) {
    parser.add_flag(name, help)->disable_flag_override();
    return;
  }
  CLI::Option* const declared = parser.add_option(name, CLI::callback_t(), help);
  declared->type_name(std::string(option.value));
  if (option.repeatable) {
    declared->take_all()->allow_extra_args(is_positional(option));
  }
}

void declare_commands(CLI::App& parser, const std::vector<Command>& commands) {
  std::vector<std::string_view> first_examples;
  for (const Command& command : commands) {
    CLI::App* const subparser =
        parser.add_subcommand(std::string(command.name), std::string(command.summary));
    subparser->footer(examples_help(command.examples));
    for (const Option& option : in_groups(command.options)) {
      declare_option(*subparser, option);
      if (option.group != OptionGroup::own) {
        subparser->get_option(std::string(option.name))
            ->group(group_titles.at(static_cast<std::size_t>(option.group)));
      }
    }
    first_examples.push_back(command.examples.front());
  }
  parser.require_subcommand(0, 1);
  parser.footer(examples_help(first_examples));
}

std::string shell_quoted(const std::string& word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::strchr("-_=+/.,:@%", letter) != nullptr;
  };
  return !word.empty() && std::ranges::all_of(word, is_plain) ? word
                                                              : "'" + replaced(word, '\'', "'\\''") + "'";
}

}  // namespace

ExitStatus dispatch(const std::vector<Command>& commands, const std::vector<std::string>& words,
                    const Cluster& cluster) {
  if (words.empty()) {
    throw InputError("no command given: try 'tilecensus run 3x4', or --help");
  }
  if (words.front() == "help") {
    const bool names_command = words.size() > 1 && words[1] != "help";
    return dispatch(commands, {names_command ? words[1] : "--help", "--help"}, cluster);
  }
  const auto command = std::ranges::find(commands, words.front(), &Command::name);
  if (command != commands.end()) {
    require_values(*command, words);
  } else if (!words.front().starts_with('-')) {
    throw InputError(fmt::format("'{}' is not a command: 'tilecensus --help' lists them", words.front()));
  }

  CLI::App parser(std::string(program_summary), "tilecensus");
  const std::string version = fmt::format("tilecensus {} (commit {}, kernel {})\n", release, commit,
                                          to_string(resolve_kernel(Kernel::automatic)));
  parser.set_version_flag(std::string(version_option.name), version, std::string(version_option.help));
  declare_option(parser, man_page_option);
  declare_option(parser, completion_option);
  declare_commands(parser, commands);
  try {
    parser.parse(guarded_in_reverse(words));  // CLI11 takes them last first
  } catch (const CLI::Success& request) {
    print(request.get_name() == "CallForVersion" ? version : parser.help());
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
  Arguments arguments{{}, "tilecensus", cluster};
  for (const std::string& word : words) {
    arguments.command_line += ' ' + shell_quoted(word);
  }
  for (const Option& option : command->options) {
    for (const std::string& word :
         parser.get_subcommand(words.front())->get_option(std::string(option.name))->results()) {
      arguments.values[option.name].push_back(word.substr(word.starts_with(bracket_guard) ? 1 : 0));
    }
  }
  return command->run(arguments);
}

}  // namespace tilecensus::tools
