#include "enumerator/text/positions/document.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tilecensus::reading {
namespace {

Shape shape_of_list(std::size_t cells, const Facts& known) {
  if (known.rows || known.columns) {
    return {known.rows.value_or(cells / known.columns.value_or(1)),
            known.columns.value_or(cells / known.rows.value_or(1))};
  }
  if (known.hint && known.hint->cells() == cells) {
    return *known.hint;
  }
  return known.is_on_graph == true ? Shape{1, cells} : Shape{square_side(cells), square_side(cells)};
}

}  // namespace

void Facts::inherit(const Facts& outer) {
  const auto take = [&](auto... fact) { ((this->*fact = this->*fact ? this->*fact : outer.*fact), ...); };
  take(&Facts::goal, &Facts::rows, &Facts::columns, &Facts::hint, &Facts::topology, &Facts::metric,
       &Facts::graph, &Facts::is_on_graph, &Facts::is_result);
}

Facts& Document::facts() {
  if (!open_scopes_.empty()) {
    return open_scopes_.back();
  }
  const bool is_used = !entries_.empty() && entries_.back().section == &sections_.back();
  return is_used ? sections_.emplace_back() : sections_.back();
}

void Document::state_size(Shape size, std::size_t line) {
  for (const auto& [side, length] : {std::pair(&Facts::rows, size.rows), {&Facts::columns, size.columns}}) {
    if (length > 0) {
      state(side, static_cast<std::uint32_t>(length), line);
    }
  }
  expected_cells = std::size_t{facts().rows.value_or(0)} * facts().columns.value_or(0);
}

void Document::state_graph(const Graph& graph, std::size_t line) {
  facts().is_on_graph = true;
  facts().graph = std::make_shared<Graph>(graph);
  state_size(graph.written_shape(), line);
}

void Document::state_number(std::size_t number, std::uint32_t line) {
  if (!pool_.empty() || opening_number_) {
    return state_size({number, number}, line);
  }
  opening_number_ = {.line = line, .shape = {number, number}};
}

void Document::within_scope(const std::function<void()>& read) {
  const Tiles outer_tiles = tiles;
  open_scopes_.emplace_back();
  read();
  open_scopes_.pop_back();
  tiles = outer_tiles;
}

void Document::add(const Position& position, std::size_t rows, std::uint32_t line, std::string_view id) {
  const Grid grid{line, static_cast<std::uint32_t>(pool_.size()), {rows, position.cells() / rows}};
  std::ranges::transform(position.tiles(), std::back_inserter(pool_), number);
  if (std::exchange(goal_line, 0) != 0) {
    state(&Facts::goal, grid, line);
  } else {
    add_entry(grid, id);
  }
}

void Document::add_entry(const Grid& grid, std::string_view id) {
  if (positions() == max_text_items) {
    reject_line(grid.line, "the text has more than {} positions", max_text_items);
  }
  Facts own;
  std::for_each(open_scopes_.rbegin(), open_scopes_.rend(), [&](const Facts& scope) { own.inherit(scope); });
  if (own != used_scopes_.back()) {
    used_scopes_.push_back(own);
  }
  entries_.push_back({grid, std::string(id), &sections_.back(), &used_scopes_.back(), tiles});
}

/// A fact is for the positions after it. But if the text closes with its kind, or that kind `may_follow`, and
/// the text does not open with it, each is for the positions before it, and an only one is for all.
template <typename Fact>
void Document::put_before_positions(Fact Facts::*fact, bool may_follow) {
  const auto count = std::ranges::count_if(sections_, [&](const Facts& facts) { return bool(facts.*fact); });
  const bool opens = bool(sections_.front().*fact);
  const bool closes = bool(sections_.back().*fact);
  if (count > 1 && opens == closes && (closes || may_follow)) {
    reject_line(entries_.back().grid.line,
                "the goals or facts and the positions do not alternate: put each before its positions");
  }
  Facts* earlier = &sections_.front();
  for (Facts& section : sections_) {
    if (section.*fact && !opens && (closes || may_follow)) {
      std::swap(std::exchange(earlier, &section)->*fact, section.*fact);
    }
  }
}

Shape Document::shape_of(const Grid& grid, const Facts& known) const {
  const std::size_t cells = grid.shape.cells();
  const Shape shape = grid.shape.rows == 1 ? board.value_or(shape_of_list(cells, known)) : grid.shape;
  if (std::max(shape.rows, shape.columns) > max_side) {
    throw InputError(fmt::format("board {0} is too large: the limit is {1}x{1}", to_string(shape), max_side));
  }
  const auto found = [&] {
    return grid.shape.rows == 1 ? std::to_string(cells)
                                : fmt::format("{} rows of {}", shape.rows, shape.columns);
  };
  if (board && (shape != board || shape.cells() != cells)) {
    // A graph is read as one row, so the words for one row name no board.
    const std::string puzzle =
        board->rows == 1 ? "puzzle is one list" : "board is " + to_string(*board) + ",";
    reject_line(grid.line, "the {} of {} cells, but the position has {}", puzzle, board->cells(), found());
  }
  const Shape stated{known.rows.value_or(shape.rows), known.columns.value_or(shape.columns)};
  if ((known.rows || known.columns) && (stated != shape || shape.cells() != cells)) {
    reject_line(grid.line, "the stated size is {}, but the position is {}", to_string(stated),
                shape.cells() == cells ? to_string(shape) : found() + " cells");
  }
  if (shape.cells() != cells) {
    throw UnknownShapeError(
        fmt::format("line {}: {} cells make no square: put a slash between the rows", grid.line, cells));
  }
  if (cells == 1 && positions() > 1) {
    reject_line(grid.line,
                "a single cell stands apart from the positions: remove it, or make it a # comment");
  }
  const Shape goal = known.goal && known.goal->named == nullptr ? known.goal->shape : shape;
  if (known.goal && (goal.cells() != cells || (goal != shape && goal.rows > 1))) {
    reject_line(known.goal->line, "the goal is {} but the position at line {} is {}", to_string(goal),
                grid.line, to_string(shape));
  }
  return shape;
}

Position Document::position_of(const Grid& grid) const {
  const auto first = pool_.begin() + grid.first_tile;
  // The tiles were checked as they came, and distinct ones pass as alike too.
  return {std::vector(first, first + static_cast<std::ptrdiff_t>(grid.shape.cells())), Tiles::alike};
}

void Document::finish(const std::function<void(WrittenPosition)>& take) {
  Facts& opening = sections_.front();
  if (goal_line != 0) {
    reject_line(goal_line, "a goal is announced, but none follows");
  }
  if (entries_.empty() && opening.goal && opening.goal->named == nullptr) {
    add_entry(*opening.goal, "");  // The text is a goal and nothing else.
    opening.goal.reset();
  }
  if (entries_.empty()) {
    throw InputError(
        "no position found: write its tiles, like '1 2 3/4 5 6/7 8 0', and not a scramble's moves");
  }
  if (opening_number_ && opening_number_->shape.rows != positions()) {
    const auto side = static_cast<std::uint32_t>(opening_number_->shape.rows);
    const std::size_t cells = entries_[0].grid.shape.cells();
    if (opening.rows.value_or(side) != side || (cells != side && cells != opening_number_->shape.cells())) {
      reject_line(opening_number_->line, "{} is neither the size nor the number of the positions", side);
    }
    opening.rows = opening.columns = side;
  }
  const Facts& closing = facts();
  opening.hint = opening.hint ? opening.hint : closing.hint;
  put_before_positions(&Facts::goal, true);
  const auto put_before = [&](auto... fact) { (put_before_positions(fact, false), ...); };
  put_before(&Facts::rows, &Facts::columns, &Facts::topology, &Facts::metric, &Facts::graph,
             &Facts::is_on_graph);
  for (std::size_t section = 1; section < sections_.size(); ++section) {
    sections_[section].inherit(sections_[section - 1]);
  }
  for (const Entry& entry : entries_) {
    Facts known = *entry.scope;
    known.inherit(*entry.section);
    if (known.rows == entry.grid.shape.cells() && known.columns == known.rows) {
      known.rows = known.columns = std::nullopt;  // The size counts the cells.
    }
    WrittenPosition written{
        position_of(entry.grid), shape_of(entry.grid, known), entry.grid.line, {}, entry.id};
    written.stated = {
        {},         known.topology, known.metric, {}, known.is_on_graph == true, known.is_result == true,
        entry.tiles};
    if (known.graph && written.stated.is_on_graph) {
      written.stated.graph = *known.graph;
    }
    if (known.goal) {
      const NamedGoal named = known.goal->named;
      written.stated.goal =
          named ? arranged_as(written.position, named(written.shape)) : position_of(*known.goal);
    }
    take(std::move(written));
  }
}

}  // namespace tilecensus::reading
