// Which slices each depth writes, and which it reads to make them.
//
// The search keeps balls: B(d) holds every state within d moves of the goal, so B(d+1) = B(d) + N(B(d)).
// If every move changes the blank's colour, a ball keeps only the states whose distance has the parity of d,
// and B(d+1) = N(B(d)). Either way an output slice is the union of one input slice for each move.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "enumerator/layout/layout.hpp"
#include "enumerator/layout/routes.hpp"

namespace tilecensus {

class Schedule {
 public:
  /// The layout must outlive it. It keeps nothing for any one slice.
  explicit Schedule(const Layout& layout) : layout_(layout) {
    for (Cell blank = 0; blank < layout.puzzle().cells(); ++blank) {
      const std::span<const Move> moves = layout.puzzle().moves(blank);
      moves_.emplace_back(moves.begin(), moves.end());
      const auto keeps_colour = [&](const Move& move) {
        return layout.is_odd(move.back()) == layout.is_odd(blank);
      };
      if (std::ranges::any_of(moves, keeps_colour)) {
        period_ = 1;
      }
    }
    for (std::vector<Move>& moves : moves_) {
      if (period_ == 1) {
        moves.emplace_back();
      }
      width_ = std::max(width_, moves.size());
    }
  }

  /// After how many depths a slice is written again: 2 if every move changes the blank's colour, else 1.
  [[nodiscard]] std::size_t period() const { return period_; }
  /// The most inputs that any output has.
  [[nodiscard]] std::size_t width() const { return width_; }

  /// The first depth whose ball may have a slice. So may that of every period after it.
  [[nodiscard]] std::size_t phase(SliceId slice) const {
    return period_ == 2 && layout_.is_odd(layout_.blank_cell(slice)) ? 1 : 0;
  }

  /// Whether a stored slice belongs to a depth's ball.
  [[nodiscard]] bool is_output(SliceId slice, std::size_t depth) const {
    return phase(slice) == depth % period_;
  }
  /// All those, empty or not, in ascending order.
  [[nodiscard]] std::vector<SliceId> outputs(std::size_t depth) const {
    std::vector<SliceId> slices;
    for (std::size_t index = 0; index < layout_.slices(); ++index) {
      const auto slice = static_cast<SliceId>(index);
      if (is_output(slice, depth) && layout_.is_stored(slice)) {
        slices.push_back(slice);
      }
    }
    return slices;
  }

  /// The moves whose undoing leads into a slice with this blank. The empty move keeps what was there.
  [[nodiscard]] std::span<const Move> moves(Cell blank) const { return moves_[blank]; }
  /// For each of those moves, the stored slice that is read. Moves can be undone, so these are its readers
  /// too.
  [[nodiscard]] std::vector<SliceId> inputs(SliceId output) const {
    const SliceKey key = layout_.key(output);
    std::vector<SliceId> slices;
    slices.reserve(width_);
    for (const Move& move : moves_[layout_.cell_at(key.blank)]) {
      slices.push_back(layout_.stored(key_after(layout_, key, move)).slice);
    }
    return slices;
  }

 private:
  const Layout& layout_;
  std::size_t period_ = 2;
  std::vector<std::vector<Move>> moves_;
  std::size_t width_ = 1;
};

}  // namespace tilecensus
