#include "enumerator/text/json.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <set>
#include <utility>

#include "tilecensus/text.hpp"

namespace tilecensus::reading {
namespace {

/// Refuses too many levels, too many values and a repeated key. The library's own builder does not, and takes
/// quadratic time over an object with many keys.
class JsonBuilder final : public Json::json_sax_t {
 public:
  JsonBuilder(std::string_view text, std::size_t line) : text_(text), line_(line) {}

  [[nodiscard]] const Json& root() const { return levels_.front().values.front(); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(cleaned(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t size) override { return start_array(size); }

  bool start_array(std::size_t /*size*/) override {
    if (levels_.size() > max_nesting) {
      reject_line(line_, "the JSON nests more than {} levels deep", max_nesting);
    }
    levels_.emplace_back();
    return true;
  }

  bool key(string_t& key) override {
    levels_.back().keys.push_back(cleaned(key));
    return true;
  }

  bool end_array() override { return close(std::move(levels_.back().values)); }

  bool end_object() override {
    Level& level = levels_.back();
    Json::object_t members;
    members.reserve(level.keys.size());
    std::set<std::string_view> known;
    for (const std::string& key : level.keys) {
      if (!known.insert(key).second) {
        reject_line(line_, "the JSON has the key {} twice", excerpt(key));
      }
      members.emplace_back(key, std::move(level.values[members.size()]));
    }
    return close(std::move(members));
  }

  bool parse_error(std::size_t byte, const string_t& /*token*/, const Json::exception& /*error*/) override {
    const auto lines_before = std::ranges::count(text_.substr(0, byte - 1), '\n');
    reject_line(line_ + static_cast<std::size_t>(lines_before), "the JSON is malformed or cut short");
  }

 private:
  struct Level {
    std::vector<std::string> keys;
    Json::array_t values;
  };

  bool add(Json value) {
    if (++count_ > max_text_items) {
      reject_line(line_, "the JSON has more than {} values", max_text_items);
    }
    levels_.back().values.push_back(std::move(value));
    return true;
  }

  bool close(Json value) {
    levels_.pop_back();
    return add(std::move(value));
  }

  std::string_view text_;
  std::size_t line_;
  std::size_t count_ = 0;
  std::vector<Level> levels_ = std::vector<Level>(1);
};

}  // namespace

bool is_json(std::string_view text) {
  std::string opening;
  for (Lexer lexer(text); !lexer.is_done() && opening.size() < 2;) {
    const std::string_view line = trimmed(lexer.take_line().text, opening.empty() ? " \t[" : " \t");
    opening += line.substr(0, 1);
    opening += line.empty() ? "" : trimmed(line.substr(1)).substr(0, 1);
  }
  return opening.starts_with("{\"");
}

void for_each_json(std::string_view text, const std::function<void(const Json&, std::uint32_t)>& take) {
  const auto parse = [&](std::string_view json, std::uint32_t line) {
    JsonBuilder builder(json, line);
    Json::sax_parse(json, &builder, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    take(builder.root(), line);
  };
  std::string whole;
  std::optional<bool> is_one_a_line;
  for (Lexer lexer(text); !lexer.is_done(); whole += '\n') {
    const Line line = lexer.take_line();
    if (trimmed(line.text).empty()) {
      continue;
    }
    // A comment's mark later in a line may be in a string, so the parser decides on those.
    const std::string_view json(line.text.begin(), line.comment.end());
    if (!is_one_a_line) {
      is_one_a_line = Json::accept(json);
    }
    if (*is_one_a_line) {
      parse(json, line.number);
    } else {
      whole += json;
    }
  }
  if (is_one_a_line != true) {
    parse(whole, 1);
  }
}

std::vector<Token> tokens_in(const Json& value, std::uint32_t line) {
  if (value.is_string()) {
    return tokens_of(value.get_ref<const std::string&>(), line);
  }
  if (value.is_array()) {
    constexpr std::size_t enough = 4096;
    std::vector<Token> tokens;
    for (auto item = value.begin(); item != value.end() && tokens.size() < enough; ++item) {
      std::ranges::copy(tokens_in(*item, line), std::back_inserter(tokens));
    }
    return tokens;
  }
  const double number = value.is_number() ? value.get<double>() : -2;
  if (number >= 0 && number <= std::numeric_limits<std::uint32_t>::max() && number == std::floor(number)) {
    return {{.text = "", .kind = Kind::number, .number = static_cast<std::uint32_t>(number), .line = line}};
  }
  return {typed(number == -1 ? "-1" : value.type_name(), line)};
}

}  // namespace tilecensus::reading
