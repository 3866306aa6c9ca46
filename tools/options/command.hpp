// A subcommand is plain data: its options, and a function from their values to an exit status.
// Only command_line.cpp knows the parser, which is slow to compile.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tilecensus/cluster.hpp"

namespace tilecensus::tools {

/// A command returns one of these, or throws an error of errors.hpp, which main() prints and maps to one.
enum class ExitStatus {
  answered = 0,
  failed = 1,
  bad_input = 2,
  disagreement = 3,
  resumable = 75,  ///< EX_TEMPFAIL of sysexits.h
};

/// "--name VALUE", a flag if it has no `value`, or a positional argument if its name has no dashes.
/// If the `value` is NAME, the help opens with the names, for the shell's completion: "a (default), b or c:
/// ...".
struct Option {
  std::string_view name;
  std::string_view value;
  std::string_view help;
  bool repeatable = false;
};

/// What the user typed, as text. An accessor throws InputError, naming the option, for a value it cannot use.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  Arguments(Values values, std::vector<std::string> words, Cluster cluster);

  [[nodiscard]] bool has(const Option& option) const;
  [[nodiscard]] std::optional<std::string> text(const Option& option) const;
  [[nodiscard]] std::string required(const Option& option) const;
  [[nodiscard]] std::vector<std::string> all(const Option& option) const;
  [[nodiscard]] std::vector<std::string> all_required(const Option& option) const;
  [[nodiscard]] std::optional<std::size_t> integer(const Option& option, std::size_t least,
                                                   std::size_t most) const;

  /// The meaning of the word that was given, in any case; without one, the first meaning.
  template <typename Meaning>
  [[nodiscard]] Meaning choice(const Option& option,
                               std::initializer_list<std::pair<std::string_view, Meaning>> choices) const {
    std::vector<std::string_view> names;
    for (const auto& choice : choices) {
      names.push_back(choice.first);
    }
    return std::data(choices)[choice_index(option, names)].second;
  }

  /// The same, as an index into the names.
  [[nodiscard]] std::size_t choice_index(const Option& option, std::span<const std::string_view> names) const;

  /// The word that was given, in lower case.
  [[nodiscard]] std::optional<std::string> word(const Option& option) const;

  /// The whole command, quoted for a shell.
  [[nodiscard]] std::string command_line() const;
  /// The ranks that carry this command out.
  [[nodiscard]] const Cluster& cluster() const { return cluster_; }

 private:
  Values values_;
  std::vector<std::string> words_;
  Cluster cluster_;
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
std::vector<Option> joined(std::initializer_list<std::vector<Option>> groups);

}  // namespace tilecensus::tools
