#include "enumerator/solve/tables/distance_table.hpp"

#include <algorithm>
#include <utility>

#include "enumerator/puzzle/component.hpp"
#include "enumerator/solve/method.hpp"
#include "storage/records/fields.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

constexpr unsigned list_modulus = 4;

std::uint64_t entry_of(const Position& position, std::uint64_t depth = 0) {
  return static_cast<std::uint64_t>(rank(position)) * list_modulus + depth % list_modulus;
}

void drop_repeats_from(std::size_t first, StateList& entries) {
  const auto start = entries.begin() + static_cast<std::ptrdiff_t>(first);
  std::sort(start, entries.end());
  entries.erase(std::unique(start, entries.end()), entries.end());
}

/// The distance mod 4 that the list has for an entry's state.
std::optional<unsigned> listed_residue(std::span<const std::uint64_t> list, std::uint64_t entry) {
  const auto found = std::ranges::lower_bound(list, entry - entry % list_modulus);
  const bool is_listed = found != list.end() && *found / list_modulus == entry / list_modulus;
  return is_listed ? std::optional<unsigned>(*found % list_modulus) : std::nullopt;
}

/// Takes the first move to a nearer position, again and again. `residue_of` gives a position's distance
/// modulo `modulus`, if it knows it. Throws FormatFault unless that leads to the goal.
template <class ResidueOf>
Solution descend(const Puzzle& puzzle, Position position, std::size_t most_moves, unsigned modulus,
                 const ResidueOf& residue_of) {
  Solution solution;
  const std::optional<unsigned> first_residue = residue_of(position);
  require_format(first_residue.has_value(), "it lacks a solvable position");
  unsigned residue = first_residue.value_or(0);
  Position next = position;
  for (Cell came_from = position.blank(); position != puzzle.goal(); position = next) {
    require_format(solution.size() < most_moves, "its distances do not lead to the goal");
    residue = (residue + modulus - 1) % modulus;
    const std::span<const Move> moves = puzzle.moves(position.blank());
    const auto nearer = std::ranges::find_if(moves, [&](const Move& move) {
      next = position;
      next = after(std::move(next), move);
      return move.back() != came_from && residue_of(next) == residue;
    });
    require_format(nearer != moves.end(), "its distances lead to a dead end");
    solution.push_back(*nearer);
    came_from = position.blank();
  }
  return solution;
}

Solution descend(const Puzzle& puzzle, const Position& position, std::size_t most_moves,
                 const StateList& list) {
  return descend(puzzle, position, most_moves, list_modulus,
                 [&](const Position& reached) { return listed_residue(list, entry_of(reached)); });
}

}  // namespace

/// The layers follow each other in one list, each in ascending order.
StateList list_states(const Puzzle& puzzle, std::uint64_t states, const std::stop_token& stop) {
  StateList entries{entry_of(puzzle.goal(), 0)};
  entries.reserve(listing_bytes(states) / list_entry_bytes);
  std::size_t previous = 0;
  std::size_t latest = 0;
  for (std::uint64_t depth = 0; latest < entries.size() && entries.size() < states; ++depth) {
    const std::size_t next = entries.size();
    const auto holds = [&](std::size_t first, std::size_t end, std::uint64_t entry) {
      return listed_residue(std::span(entries).subspan(first, end - first), entry).has_value();
    };
    for (std::size_t index = latest; index < next; ++index) {
      throw_if_stopped(stop);
      const Position position = unrank(Rank{entries[index] / list_modulus}, puzzle.goal());
      for (const Move& move : puzzle.moves(position.blank())) {
        if (entries.size() == entries.capacity()) {
          drop_repeats_from(next, entries);
        }
        const std::uint64_t entry = entry_of(after(position, move), depth + 1);
        if (!holds(previous, latest, entry) && !holds(latest, next, entry)) {
          entries.push_back(entry);
        }
      }
    }
    drop_repeats_from(next, entries);
    previous = std::exchange(latest, next);
  }
  std::ranges::sort(entries);
  return entries;
}

DistanceTable::DistanceTable(const std::filesystem::path& path, std::uint64_t page_bytes)
    : file_(*posix_file_system(), path, page_bytes) {
  const TableHeader& header = file_.header();
  try {
    if (header.layout) {
      map_.emplace(header.puzzle, *header.layout);
    }
  } catch (const InputError& error) {
    file_.throw_damage(error.what());
  }
  if (header.body_bytes != (map_ ? map_->body_bytes() : Component(puzzle()).size() * list_entry_bytes)) {
    file_.throw_damage("its size does not fit its puzzle");
  }
  list_.resize(map_ ? 0 : header.body_bytes / list_entry_bytes);
  for (std::size_t index = 0; index < list_.size(); ++index) {
    list_[index] = file_.word(index);
  }
}

Solution DistanceTable::solve(const Position& position) {
  const auto mapped_residue = [&](const Position& reached) {
    return map_->residue(reached, [&](std::uint64_t bit) { return file_.word(bit / 64) >> bit % 64 & 1U; });
  };
  try {
    const std::size_t radius = file_.header().radius;
    return map_ ? descend(puzzle(), position, radius, map_->modulus(), mapped_residue)
                : descend(puzzle(), position, radius, list_);
  } catch (const FormatFault& fault) {
    file_.throw_damage(fault.what());
  }
}

NearGoalSearch::NearGoalSearch(Puzzle puzzle) : puzzle_(std::move(puzzle)) {
  constexpr std::uint64_t most_states = 20'000;
  constexpr std::uint64_t arrangements_per_state = 2000;
  constexpr std::uint64_t nodes_per_state = 20;
  const std::uint64_t states = std::min(most_states, arrangements(puzzle_.goal()) / arrangements_per_state);
  list_ = list_states(puzzle_, states);
  nodes_left_ = states * nodes_per_state;
}

std::optional<Solution> NearGoalSearch::solve(const Position& position) {
  std::optional<Solution> solution = solve_within(position, 0, position.blank());
  for (std::size_t moves = 1; !solution && nodes_left_ > 0; ++moves) {
    solution = solve_within(position, moves, position.blank());
  }
  return solution;
}

/// The list has whole layers, so the first path to reach it starts a shortest solution.
// NOLINTNEXTLINE(misc-no-recursion): one level a move
std::optional<Solution> NearGoalSearch::solve_within(const Position& position, std::size_t moves,
                                                     Cell came_from) {
  if (moves == 0) {
    return listed_residue(list_, entry_of(position))
               ? std::optional(descend(puzzle_, position, list_.size(), list_))
               : std::nullopt;
  }
  for (const Move& move : puzzle_.moves(position.blank())) {
    if (move.back() != came_from && nodes_left_ > 0) {
      --nodes_left_;
      if (std::optional<Solution> rest = solve_within(after(position, move), moves - 1, position.blank())) {
        rest->insert(rest->begin(), move);
        return rest;
      }
    }
  }
  return std::nullopt;
}

}  // namespace tilecensus
