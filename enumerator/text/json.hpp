// JSON objects in a text, parsed within the limits of size and nesting.
#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

#include "enumerator/text/lexer.hpp"

namespace tilecensus::reading {

using Json = nlohmann::ordered_json;

/// Whether the text opens with a JSON object, or with an array of them.
bool is_json(std::string_view text);

/// Hands over each value with its line: there is one, or one a line.
void for_each_json(std::string_view text, const std::function<void(const Json&, std::uint32_t)>& take);

/// A string's tokens, the first few thousand of an array's, or the one token for a number or null. Any other
/// value gives a word that names its type.
std::vector<Token> tokens_in(const Json& value, std::uint32_t line);

}  // namespace tilecensus::reading
