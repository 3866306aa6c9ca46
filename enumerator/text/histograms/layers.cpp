#include "enumerator/text/histograms/layers.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>

#include "enumerator/text/fields.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus::reading {
namespace {

using Texts = std::vector<std::string>;

/// "1234567", and as spreadsheets show it: "1,234,567", "1.234.567", "1 234 567", "1234567.00" or
/// "1.234567e+06". Not "1.23e+06", which may have been rounded, nor "5.000", which may be 5 or 5000.
std::optional<std::uint64_t> count_in(std::string_view cell) {
  if (const std::size_t exponent = cell.find('e'); exponent != std::string_view::npos) {
    const std::optional<std::uint64_t> count = exact_number(cell);
    return count && exponent - (contains(cell, ".") ? 1 : 0) >= std::to_string(*count).size() ? count
                                                                                              : std::nullopt;
  }
  const std::size_t first = std::min(cell.find_first_of(",.' _"), cell.size());
  std::string digits(cell.substr(0, first));
  std::string_view rest = cell.substr(first);
  if (first == 0 || rest == ".000") {
    return std::nullopt;
  }
  for (; first <= 3 && rest.size() >= 4 && rest[0] == cell[first] && !has_digit(rest.substr(4, 1));
       rest.remove_prefix(4)) {
    digits += rest.substr(1, 3);
  }
  const bool is_whole =
      rest.empty() || (has_any_of(rest.substr(0, 1), ".,") && has_only(rest.substr(1), "0"));
  return is_whole && has_only(digits, "0123456789") ? exact_number(digits) : std::nullopt;
}

bool is_count(std::string_view cell) {
  return count_in(cell).has_value();
}

std::uint64_t required_count(std::string_view cell, std::size_t line) {
  const std::optional<std::uint64_t> count = count_in(cell);
  if (!count) {
    reject_line(line, "{} is not an exact count: write it as plain digits", excerpt(cell));
  }
  return *count;
}

bool opens_with_number(std::string_view cell) {
  return has_digit(cell) && !has_letter(cell.substr(0, 1));
}

Texts texts_of(Tokens tokens, char separator) {
  Texts texts;
  for (const Tokens field : cut_at(separator, tokens)) {
    texts.emplace_back(trimmed(folded(text_of(field)), " \t\"'=*"));
  }
  return texts;
}

/// The columns that have the first of the names that any has.
std::vector<std::size_t> columns_named(const Texts& row, Choices names) {
  const auto* const name = std::ranges::find_first_of(names, row);
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; name != names.end() && column < row.size(); ++column) {
    columns.insert(columns.end(), row[column] == *name ? 1 : 0, column);
  }
  return columns;
}

std::vector<std::size_t> depth_columns(const Texts& row) {
  return columns_named(row, {"depth", "distance", "moves", "level", "layer", "d", "step"});
}

std::vector<std::size_t> states_columns(const Texts& row) {
  return columns_named(row, {"states", "positions", "count", "nodes"});
}

/// The words between spaces and colons, up to a note in brackets.
Texts words_of(Tokens tokens) {
  Texts words;
  for (const Tokens part : cut_at(':', {tokens.begin(), std::ranges::find(tokens, '(', &Token::mark)})) {
    for (const std::string& word : texts_of(part, ' ')) {
      words.emplace_back(trimmed(word, ",;|>"));
    }
  }
  std::erase_if(words, [](const std::string& word) { return has_only(word, "-"); });
  return words;
}

/// The depth and the count in "Depth 3: 5 states", "5 states at depth 3" or "3: 5", and any other numbers.
Texts labelled_layer(Tokens tokens) {
  Texts words = words_of(tokens);
  const auto number_after = [&](const std::vector<std::size_t>& label) {
    return label.size() == 1 && label[0] + 1 < words.size() && opens_with_number(words[label[0] + 1])
               ? label[0] + 1
               : 0;
  };
  const std::size_t depth = number_after(depth_columns(words));
  const std::size_t states = number_after(states_columns(words));
  if (depth > 0 && states > depth && !opens_with_number(words[depth + 1])) {
    return {words[depth], words[states]};
  }
  if (words.empty() || (depth == 0 && !(has_mark(tokens, ':') && is_count(words[0])))) {
    return {};
  }
  std::swap(words[0], words[depth]);
  if (depth > 0 && opens_with_number(words[depth])) {
    std::swap(words[1], words[depth]);
  }
  std::erase_if(words, std::not_fn(opens_with_number));
  return words.size() > 1 ? words : Texts();
}

/// Takes the figures that follow a result's table.
bool take_summary(Tokens tokens, char separator, Summary& summary) {
  Texts words = separator == ' ' || has_mark(tokens, ':') ? words_of(tokens) : texts_of(tokens, separator);
  std::erase(words, "");
  if (words.size() < 2 || !is_one_of(words[0], {"total", "radius", "antipodes", "mean"})) {
    return false;
  }
  if (double mean = 0; words[0] != "mean") {
    (words[0] == "total"    ? summary.total
     : words[0] == "radius" ? summary.radius
                            : summary.antipodes) =
        std::ranges::count_if(words, is_count) == 1 ? count_in(words[1]) : std::nullopt;
  } else if (const std::string& last = words.back();
             last.size() - last.find('.') > 3 && contains(last, ".") &&
             std::from_chars(last.data(), last.data() + last.size(), mean).ec == std::errc()) {
    summary.mean = mean;
  }
  return true;
}

/// A line of a list without its label and brackets. The OEIS marks its own lines %S, %T and %U.
std::string listed_text(const Statement& line) {
  const bool is_oeis = is_one_of(line.comment.substr(0, 3), {"%S ", "%T ", "%U "}) && line.tokens.empty();
  const std::string text =
      folded(is_oeis ? line.comment.substr(line.comment.rfind(' ', line.comment.find(','))) : line.text);
  const std::size_t mark = std::min(text.find_last_of(":=[({"), text.size());
  const bool has_label = !has_digit(trimmed(text).substr(0, 1)) && has_any_of(text.substr(mark), ",[({");
  return std::string(trimmed(text.substr(has_label ? mark + 1 : 0), " \t,;|\"])}."));
}

/// Where spaces or semicolons part the terms, a comma within one groups its digits.
Texts terms_of(std::string_view text) {
  const char mark = contains(text, ";") ? ';' : ',';
  Texts terms = texts_of(tokens_of(text, 0), has_any_of(text, " \t") ? ' ' : mark);
  std::ranges::for_each(terms, [](std::string& term) { term = std::string(trimmed(term, ",;")); });
  return terms;
}

/// Counts with no depths open with the 1 of depth 0: one a line, or in lines that end in commas, or in one.
std::vector<std::uint64_t> listed_counts(std::span<const Statement> lines, Summary& summary) {
  std::vector<std::pair<Texts, const Statement*>> rows;
  for (const Statement& line : lines) {
    const std::string text = listed_text(line);
    if (opens_with_number(text) && !(rows.empty() && has_letter(text) && !is_count(text))) {
      const bool is_one_count = is_count(text) && !rows.empty() && rows[0].first.size() == 1;
      rows.emplace_back(is_one_count ? Texts{text} : terms_of(text), &line);
    } else if (!rows.empty()) {
      take_summary(line.tokens, ' ', summary);
    }
  }
  std::vector<std::uint64_t> counts;
  const auto goes_on = [](const Statement* line) {
    return trimmed(line->tokens.empty() ? line->comment : line->text).ends_with(',');
  };
  const bool is_column = std::ranges::all_of(rows, [](const auto& row) { return row.first.size() == 1; });
  const bool is_wrapped = rows.size() > 1 && goes_on(rows[0].second) && !goes_on(rows.back().second);
  if (rows.empty() || count_in(rows[0].first[0]) != 1U ||
      !(is_column || is_wrapped || (rows.size() == 1 && rows[0].first.size() > 2))) {
    return counts;
  }
  for (const auto& [terms, line] : rows) {
    for (const std::string& term : terms) {
      if (term.size() > 1 && term.starts_with('0')) {
        reject_line(line->number, "{} is a part of a count: write counts as plain digits", excerpt(term));
      }
      counts.push_back(required_count(term, line->number));
    }
  }
  return counts;
}

struct LayerTable {
  std::vector<std::size_t> depths{0};  ///< columns: a long table may be folded into several pairs
  std::vector<std::size_t> states{1};
  std::size_t headings = 0;
  std::map<std::uint64_t, std::uint64_t> layers;
  std::map<std::size_t, std::uint64_t> lone_numbers;  ///< by line

  void add(const Texts& row, std::size_t line) {
    Texts filled = row;
    std::erase(filled, "");
    if (!depth_columns(row).empty() && !states_columns(row).empty()) {
      depths = depth_columns(row);
      states = states_columns(row);
      headings = row.size();
      if (depths.size() != states.size()) {
        reject_line(line, "each column of states needs one column of depths");
      }
    } else if (filled.size() == 1 && is_count(filled[0]) &&
               (layers.empty() || count_in(filled[0]) != layers.rbegin()->first + 1)) {
      lone_numbers.emplace(line, required_count(filled[0], line));
    } else if (headings > 0) {
      add_layers(row, headings, line);
    } else if (!layers.empty() || (filled.size() > 1 && is_count(filled[0]) &&
                                   (is_count(filled[1]) || std::ranges::none_of(filled, has_letter)))) {
      add_layers(filled, 2, line);
    }
  }

  void add_layers(Texts row, std::size_t width, std::size_t line) {
    row.resize(std::max(row.size(), width));
    for (std::size_t pair = 0; pair < depths.size(); ++pair) {
      const std::string& depth = row[depths[pair]];
      if (!opens_with_number(depth)) {
        continue;
      }
      if (std::ranges::any_of(std::span(row).subspan(width), is_count)) {
        reject_line(line,
                    headings > 0
                        ? "there are more cells than headings: write the count as plain digits, or quote it"
                        : "with more than two columns, a header must name 'depth' and 'states'");
      }
      // A depth may be short, as in "1e+01": one that had been rounded would leave a gap.
      const std::optional<std::uint64_t> exact = exact_number(depth);
      if (!layers
               .emplace(exact ? *exact : required_count(depth, line), required_count(row[states[pair]], line))
               .second) {
        reject_line(line, "depth {} appears twice", depth);
      }
    }
  }
};

}  // namespace

std::vector<std::uint64_t> read_layers(std::string_view text, Summary& summary) {
  const std::vector<Statement> lines = lines_of(text);
  // The separator is the one that makes the most lines look like data. A colon stands for labels.
  const auto row_of = [](const Statement& line, char separator) {
    return separator == ':' ? labelled_layer(line.tokens) : texts_of(line.tokens, separator);
  };
  const char separator = *std::ranges::max_element(std::string_view(":;\t|, "), {}, [&](char mark) {
    return std::ranges::count_if(lines, [&](const Statement& line) {
      return std::ranges::count_if(row_of(line, mark), is_count) > 1;
    });
  });
  std::vector<std::uint64_t> counts = listed_counts(lines, summary);
  if (!counts.empty() &&
      std::ranges::all_of(lines, [&](const Statement& line) { return row_of(line, ':').empty(); })) {
    return counts;
  }
  counts.clear();
  summary = {};
  LayerTable table;
  for (const Statement& line : lines) {
    // A result's antipodes come last.
    if (!summary.antipodes && (table.layers.empty() || !take_summary(line.tokens, separator, summary))) {
      const Texts row = row_of(line, separator);
      table.add(row.empty() ? words_of(line.tokens) : row, line.number);
    }
  }
  for (const auto& [depth, states] : table.layers) {
    if (depth != counts.size()) {
      throw InputError(fmt::format("depth {} is missing", counts.size()));
    }
    counts.push_back(states);
  }
  for (const auto& [line, number] : table.lone_numbers) {
    if (!counts.empty() && number != std::reduce(counts.begin(), counts.end()) &&
        counts.size() - number > 1) {
      reject_line(line, "{} stands alone, and is not the total or the number of depths", number);
    }
  }
  return counts;
}

}  // namespace tilecensus::reading
