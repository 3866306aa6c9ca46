#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>
#include <vector>

#include "enumerator/plain/plain_search.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

/// A bit for each rank.
class RankSet {
 public:
  explicit RankSet(std::uint64_t ranks) : words_((ranks + 63) / 64) {}

  /// Whether it is new. Any thread may call it.
  bool insert(Rank rank) {
    const auto value = static_cast<std::uint64_t>(rank);
    const std::uint64_t bit = std::uint64_t{1} << value % 64;
    std::atomic<std::uint64_t>& word = words_[value / 64];
    return (word.load(std::memory_order_relaxed) & bit) == 0 && (word.fetch_or(bit) & bit) == 0;
  }

  [[nodiscard]] std::size_t words() const { return words_.size(); }

  template <class Visitor>
  void for_each_in_word(std::size_t word, Visitor visit) const {
    for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
      visit(Rank{64 * word + std::countr_zero(bits)});
    }
  }

 private:
  std::vector<std::atomic<std::uint64_t>> words_;
};

/// Puts the layer's unseen neighbours in `next`, and counts them by the blank's cell.
std::vector<std::uint64_t> expand_layer(const Puzzle& puzzle, const RankSet& layer, RankSet& seen,
                                        RankSet& next, const PlainRun& run) {
  constexpr std::size_t words_per_task = 1024;
  std::vector<std::atomic<std::uint64_t>> by_blank(puzzle.cells());
  run.for_each_task((layer.words() + words_per_task - 1) / words_per_task, [&](std::size_t task) {
    std::vector<std::uint64_t> counts(puzzle.cells());
    const std::size_t end = std::min((task + 1) * words_per_task, layer.words());
    for (std::size_t word = task * words_per_task; word < end; ++word) {
      layer.for_each_in_word(word, [&](Rank from) {
        const Position position = unrank(from, puzzle.goal());
        Position neighbour = position;
        for (const Move& move : puzzle.moves(position.blank())) {
          neighbour = position;
          neighbour = after(std::move(neighbour), move);
          const Rank to = rank(neighbour);
          if (seen.insert(to)) {
            next.insert(to);
            ++counts[move.back()];
          }
        }
      });
    }
    for (Cell cell = 0; cell < puzzle.cells(); ++cell) {
      by_blank[cell] += counts[cell];
    }
  });
  return {by_blank.begin(), by_blank.end()};
}

std::vector<Position> first_positions(const RankSet& layer, const Position& goal, std::size_t limit) {
  std::vector<Position> positions;
  for (std::size_t word = 0; word < layer.words(); ++word) {
    layer.for_each_in_word(word, [&](Rank member) {
      if (positions.size() < limit) {
        positions.push_back(unrank(member, goal));
      }
    });
  }
  return positions;
}

}  // namespace

std::uint64_t ranked_search_bytes(const Puzzle& puzzle) {
  constexpr std::uint64_t sets = 3;
  return sets * arrangements(puzzle.goal()) / 8;
}

Census ranked_search(const Puzzle& puzzle, PlainRun& run) {
  const std::uint64_t ranks = arrangements(puzzle.goal());
  RankSet seen(ranks);
  RankSet layer(ranks);
  seen.insert(rank(puzzle.goal()));
  layer.insert(rank(puzzle.goal()));
  std::vector<std::uint64_t> by_blank(puzzle.cells());
  by_blank[puzzle.goal().blank()] = 1;

  while (!run.options.stop.stop_requested()) {
    run.add_layer(by_blank);
    if (run.has_reached_max_depth()) {
      return run.finish(Outcome::depth_reached);
    }
    RankSet next(ranks);
    by_blank = expand_layer(puzzle, layer, seen, next, run);
    if (std::ranges::max(by_blank) == 0 && !run.options.stop.stop_requested()) {
      return run.finish(Outcome::complete, first_positions(layer, puzzle.goal(), run.options.antipode_limit));
    }
    layer = std::move(next);
  }
  return run.finish(Outcome::stopped);
}

}  // namespace tilecensus
