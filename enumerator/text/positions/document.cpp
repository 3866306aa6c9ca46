#include "enumerator/text/positions/document.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tilecensus::reading {
namespace {

constexpr std::string_view unpaired_goals =
    "the goals and the positions do not alternate: give one goal, or one for each";

bool is_list(Shape shape) {
  return shape.rows == 1 || shape.columns == 1;
}

void require_within_limit(Shape shape) {
  if (std::max(shape.rows, shape.columns) > max_side) {
    throw InputError(fmt::format("board {0} is too large: the limit is {1}x{1}", to_string(shape), max_side));
  }
}

}  // namespace

Document::Document(std::optional<Shape> board, Tiles tiles) : board_(board) {
  require_within_limit(board.value_or(Shape()));
  facts.tiles = tiles;
}

void Document::state_size(StatedSize size, std::size_t line) {
  if (size.number > 0 && pool_.empty() && !opening_number_ && !is_in_scope_) {
    opening_number_ = {.line = static_cast<std::uint32_t>(line), .size = size};
    return;
  }
  // Parts of a size add up, and each must agree with what is known of it.
  const StatedSize known = fresh_.size.value_or(StatedSize());
  fresh_.size = known.completed_by(size);
  state(&Facts::size, size.completed_by(known), line);
}

void Document::state_goal(const Placement& goal) {
  goal_line = 0;
  if (is_in_scope_ || facts.goal || positions_.empty()) {
    state(&Facts::goal, goal, goal.line);
    return;
  }
  if (facts_with_goal_ == used_facts_.size()) {
    reject_line(goal.line, unpaired_goals);
  }
  for (++late_goals_; facts_with_goal_ < used_facts_.size(); ++facts_with_goal_) {
    used_facts_[facts_with_goal_].goal = used_facts_[facts_with_goal_].goal.value_or(goal);
  }
}

void Document::within_scope(const std::function<void()>& read) {
  const Facts outer = facts;
  const bool was_in_scope = std::exchange(is_in_scope_, true);
  fresh_ = {};
  read();
  facts = outer;
  is_in_scope_ = was_in_scope;
  fresh_ = {};
}

void Document::add(const std::vector<Grid>& grids) {
  for (const Grid& grid : grids) {
    const Placement placement{grid.line, static_cast<std::uint32_t>(pool_.size()),
                              StatedSize::of(grid.shape)};
    std::ranges::transform(grid.position.tiles(), std::back_inserter(pool_), number);
    if (goal_line != 0) {
      state_goal(placement);
      continue;
    }
    if (used_facts_.empty() || used_facts_.back() != facts) {
      used_facts_.push_back(facts);
    }
    positions_.push_back({placement, used_facts_.size() - 1, grid.id});
    fresh_ = {};
    if (positions() > max_text_items) {
      reject_line(grid.line, "the text has more than {} positions", max_text_items);
    }
  }
}

void Document::require_fit(const Grid& grid) const {
  if (board_) {
    static_cast<void>(shape_of({grid.line, 0, StatedSize::of(grid.shape)}, Facts()));
  }
}

void Document::name_last_position(const std::string& id) {
  positions_.back().id = positions_.back().id.empty() ? id : positions_.back().id;
}

void Document::apply_closing_facts() {
  const std::size_t line = positions_.back().placement.line;
  if (late_goals_ > 1 && facts_with_goal_ < used_facts_.size()) {
    reject_line(line, unpaired_goals);
  }
  for (Facts& used : used_facts_) {
    const auto apply = [&](auto& fact, const auto& closing) {
      if (fact && closing && fact != closing) {
        reject_line(line,
                    "the goal or fact after this last position contradicts an earlier one: put each before "
                    "its positions");
      }
      fact = fact ? fact : closing;
    };
    apply(used.goal, late_goals_ == 1 && !used.goal ? used_facts_[facts_with_goal_ - 1].goal : fresh_.goal);
    apply(used.size, fresh_.size);
    apply(used.topology, fresh_.topology);
    apply(used.metric, fresh_.metric);
    apply(used.graph, fresh_.graph);
    used.hint = used.hint == StatedSize() ? facts.hint : used.hint;
  }
}

Shape Document::shape_of(const Placement& placement, const Facts& known) const {
  const Shape written = placement.size.shape();
  const std::size_t cells = written.cells();
  const Shape usual = known.is_on_graph ? Shape{1, cells} : Shape{square_side(cells), square_side(cells)};
  const Shape stated = known.size.value_or(StatedSize())
                           .shape_for(cells)
                           .value_or(known.hint.shape_for(cells).value_or(usual));
  const Shape shape = is_list(written) ? board_.value_or(stated) : written;
  const auto found = [&] {
    return is_list(written) ? std::to_string(cells)
                            : fmt::format("{} rows of {}", written.rows, written.columns);
  };
  if (board_ && (shape != board_ || shape.cells() != cells)) {
    // A graph is read as one row, so the words for one row name no board.
    const std::string board =
        board_->rows == 1 ? "puzzle is one list" : "board is " + to_string(*board_) + ",";
    reject_line(placement.line, "the {} of {} cells, but the position has {}", board, board_->cells(),
                found());
  }
  if (known.size && (shape.cells() == cells ? !known.size->allows(shape) : known.size->rows > 0)) {
    reject_line(
        placement.line, "the stated size is {}, but the position is {}{}", to_string(*known.size),
        shape.cells() == cells ? to_string(shape) : found() + " cells",
        known.size->number > 0 ? fmt::format("; nor are there {} positions", known.size->number) : "");
  }
  if (shape.cells() != cells) {
    throw UnknownShapeError(fmt::format("line {}: {} cells make no square: put a slash between the rows",
                                        placement.line, found()));
  }
  require_within_limit(shape);
  if (shape.cells() == 1 && positions() > 1) {
    reject_line(placement.line,
                "a single cell stands apart from the positions: remove it, or make it a # comment");
  }
  const Shape goal = known.goal && known.goal->named == nullptr ? known.goal->size.shape() : shape;
  if (known.goal && (goal.cells() != shape.cells() || (goal != shape && !is_list(goal)))) {
    reject_line(known.goal->line, "the goal is {} but the position at line {} is {}", to_string(goal),
                placement.line, to_string(shape));
  }
  return shape;
}

Position Document::position_of(const Placement& placement) const {
  const auto first = pool_.begin() + placement.first_tile;
  // The tiles were checked as they came, and distinct ones pass as alike too.
  return {std::vector(first, first + static_cast<std::ptrdiff_t>(placement.size.shape().cells())),
          Tiles::alike};
}

void Document::finish(const std::function<void(WrittenPosition)>& take) {
  if (goal_line != 0) {
    reject_line(goal_line, "a goal is announced, but none follows");
  }
  if (positions_.empty() && fresh_.goal && fresh_.goal->named == nullptr) {
    positions_.push_back({*fresh_.goal, 0, ""});  // The text is a goal and nothing else.
    facts.goal = fresh_.goal = std::nullopt;
    used_facts_.push_back(facts);
  }
  if (positions_.empty()) {
    throw InputError(
        "no position found: write its tiles, like '1 2 3/4 5 6/7 8 0', and not a scramble's moves");
  }
  apply_closing_facts();
  if (opening_number_ && opening_number_->size.number != positions()) {
    std::ranges::for_each(used_facts_,
                          [&](Facts& used) { used.size = used.size.value_or(opening_number_->size); });
    used_facts_.front().size->number = opening_number_->size.number;
  }
  for (const Entry& entry : positions_) {
    static_cast<void>(shape_of(entry.placement, used_facts_[entry.facts]));
  }
  for (const auto& [placement, index, id] : positions_) {
    const Facts& known = used_facts_[index];
    WrittenPosition written{position_of(placement),
                            shape_of(placement, known),
                            placement.line,
                            {{},
                             known.topology,
                             known.metric,
                             {},
                             known.is_on_graph || known.graph,
                             known.is_result,
                             known.tiles},
                            id};
    written.stated.graph = known.graph ? std::optional(*known.graph) : std::nullopt;
    if (known.goal) {
      const NamedGoal* const named = known.goal->named;
      written.stated.goal = named == nullptr ? position_of(*known.goal)
                                             : arranged_as(written.position, named->on(written.shape));
    }
    take(std::move(written));
  }
}

}  // namespace tilecensus::reading
