// A subcommand is plain data: its options, and a function from their values to an exit status.
// Only command_line.cpp knows the parser, which is slow to compile.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "tilecensus/cluster.hpp"
#include "tilecensus/errors.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {

/// A command returns one of these, or throws an error of errors.hpp, which main() prints and maps to one.
enum class ExitStatus {
  answered = 0,
  failed = 1,
  bad_input = 2,
  disagreement = 3,
  resumable = 75,  ///< EX_TEMPFAIL of sysexits.h
};

/// The parts of a command's help, in their order.
enum class OptionGroup { own, puzzle, resources, checking };

/// "--name VALUE", a flag if it has no `value`, or a positional argument if its name has no dashes.
struct Option {
  std::string_view name;
  std::string_view value;
  std::string_view help;
  bool repeatable = false;
  OptionGroup group = OptionGroup::own;

  /// If the `value` is NAME, the help opens with the choices: "a (default), b or c: ...".
  [[nodiscard]] std::vector<std::string> choices() const {
    std::istringstream list(replaced(help.substr(0, help.find_first_of(":;")), ',', ""));
    std::vector<std::string> words(std::istream_iterator<std::string>(list), {});
    std::erase_if(words, [](const std::string& word) { return word == "or" || word == "(default)"; });
    return words;
  }
};

/// For the commands that have only these two formats.
enum class Format { text, json };
inline constexpr Option format_option{"--format", "NAME", "table (default) or json"};

/// What the user typed, as text. An accessor throws InputError, naming the option, for a value it cannot use.
struct Arguments {
  std::map<std::string_view, std::vector<std::string>> values;  ///< of each option that was given
  std::string command_line;                                     ///< quoted for a shell
  Cluster cluster;                                              ///< the ranks that carry the command out

  [[nodiscard]] bool has(const Option& option) const { return values.contains(option.name); }

  template <typename Value = std::string>
  [[nodiscard]] std::vector<Value> all(const Option& option) const {
    return has(option) ? std::vector<Value>(values.at(option.name).begin(), values.at(option.name).end())
                       : std::vector<Value>();
  }

  [[nodiscard]] std::optional<std::string> text(const Option& option) const {
    return has(option) ? std::optional(required(option)) : std::nullopt;
  }

  [[nodiscard]] std::string required(const Option& option) const {
    if (!has(option)) {
      throw InputError(fmt::format("missing {}: {}", option.name, option.help));
    }
    return values.at(option.name).front();
  }

  /// The text in lower case.
  [[nodiscard]] std::string word(const Option& option, const std::string& by_default = "") const {
    return lower_case(text(option).value_or(by_default));
  }

  /// `parse` gives nothing unless the text is as `expected`.
  [[nodiscard]] auto parsed(const Option& option, const auto& parse, std::string_view expected) const {
    const auto value = has(option) ? parse(word(option)) : std::nullopt;
    if (has(option) && !value) {
      throw InputError(fmt::format("{} must be {}, not '{}'", option.name, expected, required(option)));
    }
    return value;
  }

  [[nodiscard]] auto integer(const Option& option, std::size_t least, std::size_t most) const {
    const auto parse = [&](std::string_view digits) {
      const std::optional<std::uint64_t> number = parse_number(digits);
      return number >= least && number <= most ? number : std::nullopt;
    };
    return parsed(option, parse, fmt::format("a whole number from {} to {}", least, most));
  }

  /// The values of the enum are in the order of the option's choices.
  template <typename Enum>
  [[nodiscard]] std::optional<Enum> choice(const Option& option) const {
    return choice<Enum>(option, option.choices());
  }

  /// Or in that of the library's table of names.
  template <typename Enum>
  [[nodiscard]] std::optional<Enum> choice(const Option& option, const auto& names) const {
    const auto parse = [&](std::string_view name) {
      // The format for people goes by either name, and is always the default.
      const bool is_for_people = option.name == format_option.name && (name == "text" || name == "table");
      const auto found = is_for_people ? names.begin() : std::ranges::find(names, name);
      return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
    };
    return parsed(option, parse, fmt::format("one of {}", fmt::join(names, ", ")));
  }

  void refuse_both(const Option& first, const Option& second) const {
    if (has(first) && has(second)) {
      throw InputError(fmt::format("give {} or {}, not both", first.name, second.name));
    }
  }
};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::vector<std::string_view> examples;
  std::vector<Option> options;
  ExitStatus (*run)(const Arguments&) = nullptr;
  /// Whether every rank runs it. If not, rank 0 does so alone, and MPI is not started.
  bool shares_work = false;
};

/// Runs the command that the words name, or prints the help or the version. Bad usage throws InputError.
ExitStatus dispatch(const std::vector<Command>& commands, const std::vector<std::string>& words,
                    const Cluster& cluster);

/// Groups of options as one list.
inline std::vector<Option> joined(const std::vector<std::vector<Option>>& groups) {
  std::vector<Option> options;
  for (const auto& group : groups) {
    options.insert(options.end(), group.begin(), group.end());
  }
  return options;
}

}  // namespace tilecensus::tools
