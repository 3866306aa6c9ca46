#include "tools/options/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "tilecensus/errors.hpp"
#include "tools/output/quantities.hpp"

namespace tilecensus::tools {
namespace {

bool means_nothing_to_a_shell(unsigned char letter) {
  return std::isalnum(letter) != 0 ||
         std::string_view("-_=+/.,:@%").find(static_cast<char>(letter)) != std::string_view::npos;
}

std::string shell_quoted(const std::string& word) {
  if (!word.empty() && std::ranges::all_of(word, means_nothing_to_a_shell)) {
    return word;
  }
  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return quoted + "'";
}

}  // namespace

Arguments::Arguments(Values values, std::vector<std::string> words, Cluster cluster)
    : values_(std::move(values)), words_(std::move(words)), cluster_(std::move(cluster)) {}

bool Arguments::has(const Option& option) const {
  return values_.contains(option.name);
}

std::vector<std::string> Arguments::all(const Option& option) const {
  const auto found = values_.find(option.name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::text(const Option& option) const {
  const std::vector<std::string> values = all(option);
  return values.empty() ? std::nullopt : std::optional(values.front());
}

std::vector<std::string> Arguments::all_required(const Option& option) const {
  if (!has(option)) {
    throw InputError(fmt::format("missing {}: {}", option.name, option.help));
  }
  return all(option);
}

std::string Arguments::required(const Option& option) const {
  return all_required(option).front();
}

std::optional<std::size_t> Arguments::integer(const Option& option, std::size_t least,
                                              std::size_t most) const {
  const auto value = text(option);
  if (!value) {
    return std::nullopt;
  }
  const auto number = parse_whole_number(*value);
  if (!number || *number < least || *number > most) {
    throw InputError(
        fmt::format("{} must be a whole number from {} to {}, not '{}'", option.name, least, most, *value));
  }
  return number;
}

std::size_t Arguments::choice_index(const Option& option, std::span<const std::string_view> names) const {
  const auto value = text(option);
  if (!value) {
    return 0;
  }
  const auto found = std::ranges::find(names, lower_case(*value));
  if (found != names.end()) {
    return static_cast<std::size_t>(found - names.begin());
  }
  throw InputError(
      fmt::format("{} must be one of {}, not '{}'", option.name, fmt::join(names, ", "), *value));
}

std::optional<std::string> Arguments::word(const Option& option) const {
  const std::optional<std::string> value = text(option);
  return value ? std::optional(lower_case(*value)) : std::nullopt;
}

std::string Arguments::command_line() const {
  std::string line = "tilecensus";
  for (const std::string& word : words_) {
    line += ' ' + shell_quoted(word);
  }
  return line;
}

std::vector<Option> joined(std::initializer_list<std::vector<Option>> groups) {
  std::vector<Option> options;
  for (const auto& group : groups) {
    options.insert(options.end(), group.begin(), group.end());
  }
  return options;
}

}  // namespace tilecensus::tools
