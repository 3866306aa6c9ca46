#include "enumerator/text/positions/passage_builder.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tilecensus {
namespace {

/// Cuts short words such as "025", "164" and "738" into a cell for each character.
void separate_characters(Rows rows) {
  constexpr std::size_t hex_cells = 16;
  const std::size_t width = rows.front().cells.front().size();
  const auto is_one_word = [&](const Row& row) {
    return row.cells.size() == 1 && row.cells.front().size() == width && is_run_together(row.cells.front());
  };
  const bool is_column_of_numbers = width < 4 && (rows.size() == 1 || width * rows.size() > hex_cells);
  if (is_column_of_numbers || !std::ranges::all_of(rows, is_one_word)) {
    return;
  }
  for (Row& row : rows) {
    if (width > hex_cells) {
      reject_line(row.line, "{} is ambiguous: put spaces or commas between the tiles",
                  excerpt(row.cells.front()));
    }
    row.cells = characters_of(row.cells.front());
  }
}

}  // namespace

bool PassageBuilder::read_puzzle_line(std::string_view text) {
  const bool is_read = facts_.read_puzzle_line(text, line_);
  if (is_read) {
    note_new_facts();
  }
  return is_read;
}

bool PassageBuilder::read_fact(const LabelledValue& value) {
  const bool is_read = facts_.read_value(value);
  if (is_read) {
    note_new_facts();
  }
  return is_read;
}

void PassageBuilder::suggest_size(std::optional<Shape> shape) {
  if (shape && !facts_.size.is_binding) {
    end_passage();
    facts_.size = {.shape = *shape};
  }
}

void PassageBuilder::require_size(std::optional<Shape> shape) {
  if (shape) {
    facts_.size = {.shape = *shape, .is_binding = true};
    note_new_facts();
  }
}

void PassageBuilder::note_new_facts() {
  end_passage();
  has_unused_facts_ = true;
  facts_line_ = line_;
}

/// Facts that no position follows are about those before them.
void PassageBuilder::apply_facts_backwards() {
  const auto apply = [&](auto& earlier, const auto& later, bool is_stated_earlier) {
    if (is_stated_earlier && earlier != later) {
      reject_line(facts_line_, "it is unclear which positions this is about: put it before them");
    }
    earlier = later;
  };
  for (Passage& passage : passages_) {
    auto& [size, puzzle] = passage.facts;
    if (facts_.size.is_binding) {
      apply(size, facts_.size, size.is_binding);
    }
    apply(puzzle.topology, facts_.puzzle.topology, puzzle.topology.has_value());
    apply(puzzle.metric, facts_.puzzle.metric, puzzle.metric.has_value());
    apply(puzzle.goal, facts_.puzzle.goal, puzzle.goal.has_value());
    apply(puzzle.graph, facts_.puzzle.graph, puzzle.graph.has_value());
  }
}

void PassageBuilder::add_label(Label label) {
  const bool is_after_goal = heading_ != Label::other || current_.starts_with_goal;
  if (label == Label::goal || label == Label::unclear || (label == Label::start && is_after_goal)) {
    end_passage();
    heading_ = label;
    heading_line_ = line_;
  }
}

void PassageBuilder::make_goal_heading_unclear() {
  if (heading_ == Label::goal) {
    heading_ = Label::unclear;
  }
}

void PassageBuilder::add_goal_name(std::string_view name) {
  end_passage();
  passages_.emplace_back().goal_name = name;
}

void PassageBuilder::add_row(Row row, std::string_view id) {
  if (current_.rows.empty()) {
    begin_passage();
  }
  if (++rows_ > max_text_items) {
    reject_line(line_, "the text has more than {} rows", max_text_items);
  }
  row.id = id;
  current_.rows.push_back(std::move(row));
}

void PassageBuilder::add_rows(std::vector<RowGroup> groups, std::string_view id) {
  for (RowGroup& group : groups) {
    if (group.is_apart) {
      end_passage();
    }
    for (Row& row : group.rows) {
      add_row(std::move(row), id);
    }
    current_.has_slashes = group.has_slashes;
    if (group.is_apart) {
      end_passage();
    }
  }
}

/// A heading and a binding size are for the next passage only.
void PassageBuilder::begin_passage() {
  if (heading_ == Label::unclear) {
    reject_line(heading_line_,
                "it is unclear what the goal is: put it under 'goal:', not side by side with "
                "a start, or make this line a # comment");
  }
  may_continue_ = heading_ == Label::other && !has_unused_facts_;
  current_.starts_with_goal = std::exchange(heading_, Label::other) == Label::goal;
  current_.facts = facts_;
  facts_.size.is_binding = false;
  has_unused_facts_ = false;
}

/// Every position has a tile 1, so a gap with none on one side of it lies within a position.
/// Among alike tiles, the blank serves for that.
void PassageBuilder::end_passage() {
  if (current_.rows.empty()) {
    return;
  }
  separate_characters(current_.rows);
  const bool has_one = rows_with_tile(current_.rows, current_.facts.puzzle.tiles == Tiles::alike ? 0 : 1) > 0;
  if (continues_last(has_one)) {
    std::ranges::move(current_.rows, std::back_inserter(passages_.back().rows));
    last_has_one_ = last_has_one_ || has_one;
  } else {
    passages_.push_back(std::move(current_));
    last_has_one_ = has_one;
  }
  current_ = {};
}

bool PassageBuilder::continues_last(bool has_one) const {
  if (!may_continue_ || passages_.empty() || passages_.back().rows.empty() || passages_.back().has_slashes ||
      current_.has_slashes) {
    return false;
  }
  const bool same_width = passages_.back().rows.back().cells.size() == current_.rows.front().cells.size();
  return !last_has_one_ || (!has_one && same_width);
}

std::optional<std::string_view> PassageBuilder::last_row_text() const {
  if (current_.rows.empty()) {
    return std::nullopt;
  }
  return current_.rows.back().text;
}

std::vector<Passage> PassageBuilder::finish() && {
  end_passage();
  if (has_unused_facts_) {
    apply_facts_backwards();
  }
  return std::move(passages_);
}

}  // namespace tilecensus
