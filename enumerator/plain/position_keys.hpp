// Tells positions apart exactly, up to the symmetries of the goal, at a cost that does not grow with the
// board.
//
// A key has a field of bits for each cell, which says what kind of tile is on it. So it is the XOR of one
// term for each tile, and a step of the blank replaces one term. The same holds for the key of each symmetric
// image, and for a hash that all the images have in common.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include "enumerator/puzzle/lists.hpp"
#include "enumerator/puzzle/symmetries.hpp"

namespace tilecensus {

inline std::size_t bits_per_cell(const Position& goal) {
  return std::bit_width(different_values(goal.tiles()).size() - 1);
}

/// The top bit of the last word is never used.
template <std::size_t Words>
struct PositionKey {
  std::array<std::uint64_t, Words> words;

  PositionKey operator^(PositionKey other) const {
    std::ranges::transform(words, other.words, other.words.begin(), std::bit_xor());
    return other;
  }

  // The comparisons of std::array branch on each word, which no CPU could predict here.
  bool operator==(const PositionKey& other) const {
    return std::inner_product(words.begin(), words.end(), other.words.begin(), std::uint64_t{0},
                              std::bit_or(), std::bit_xor()) == 0;
  }
  bool operator<(const PositionKey& other) const {
    unsigned is_less = 0;
    for (std::size_t word = 0; word < Words; ++word) {
      is_less =
          unsigned{words[word] < other.words[word]} | (unsigned{words[word] == other.words[word]} & is_less);
    }
    return is_less != 0;
  }
};

/// Where a cell's field lies in a key. It may span two words, but lies within two bytes.
struct KeyField {
  std::uint32_t first_byte = 0;
  std::uint32_t shift = 0;
};

/// A move of the blank, ready to be made on keys.
struct KeyMove {
  /// One tile's step, with the first terms of its two cells.
  struct Step {
    KeyField field;
    std::uint32_t left = 0;
    std::uint32_t entered = 0;
  };

  Cell from = 0;
  Cell to = 0;
  std::vector<Step> steps = {};
  std::span<const KeyMove> next = {};  ///< the blank's moves from there, except the one that undoes this
};

template <std::size_t Words>
class PositionKeys {
 public:
  using Key = PositionKey<Words>;

  /// The group must start with the identity.
  PositionKeys(const Puzzle& puzzle, const std::vector<Symmetry>& group)
      : kinds_(different_values(puzzle.goal().tiles())),
        bits_(bits_per_cell(puzzle.goal())),
        cells_(puzzle.cells()),
        hash_terms_(term(cells_, 0)),
        key_terms_(hash_terms_.size() * group.size()),
        goal_(group.size()) {
    const Position& goal = puzzle.goal();
    std::vector<std::uint64_t> noise(hash_terms_.size());
    std::ranges::generate(noise, std::mt19937_64());
    for (std::size_t image = 0; image < images(); ++image) {
      const std::vector<Tile> renamed = renamed_tiles(goal, group[image]);
      for (Cell cell = 0; cell < cells_; ++cell) {
        const Cell new_cell = group[image][cell];
        for (std::size_t kind = 1; kind < kinds_.size(); ++kind) {
          const std::size_t new_kind = index_in(kinds_, renamed[number(kinds_[kind])]);
          hash_terms_[term(cell, kind)] += noise[term(new_cell, new_kind)];
          key_terms_[term(cell, kind) * images() + image] = key_with(new_cell, new_kind);
        }
        goal_[image] = goal_[image] ^ key_with(cell, index_in(kinds_, goal[cell]));
      }
    }
    link_moves(puzzle);
  }

  [[nodiscard]] std::size_t images() const { return goal_.size(); }
  /// By image. The goal's hash is 0.
  [[nodiscard]] const std::vector<Key>& goal() const { return goal_; }
  /// Any of the goal's moves may follow it.
  [[nodiscard]] const KeyMove& empty_move() const { return empty_move_; }
  [[nodiscard]] std::uint64_t memory_bytes() const { return key_terms_.size() * sizeof(Key); }

  /// What a move adds to the hash of a position.
  [[nodiscard, gnu::always_inline]] std::uint64_t hash_change(const Key& position,
                                                              const KeyMove& move) const {
    std::uint64_t change = 0;
    for (const KeyMove::Step& step : move.steps) {
      const std::size_t kind = kind_in(position, step.field);
      change += hash_terms_[step.entered + kind] - hash_terms_[step.left + kind];
    }
    return change;
  }

  /// From the keys of all images before a move, those after it.
  [[gnu::always_inline]] void make_move(const Key* before, const KeyMove& move, Key* after) const {
    const Key& position = *before;
    const std::size_t count = images();
    for (const KeyMove::Step& step : move.steps) {
      const std::size_t kind = kind_in(position, step.field);
      const Key* const left = &key_terms_[(step.left + kind) * count];
      const Key* const entered = &key_terms_[(step.entered + kind) * count];
      for (std::size_t image = 0; image < count; ++image) {
        after[image] = before[image] ^ left[image] ^ entered[image];
      }
      before = after;
    }
  }

  [[nodiscard]] Position position_of(const Key& key) const {
    const auto number_on = [&](Cell cell) { return number(kinds_[kind_in(key, field_of(cell))]); };
    return {transformed(indices_below(cells_), number_on), Tiles::alike};
  }

 private:
  [[nodiscard]] std::uint32_t term(Cell cell, std::size_t kind) const { return cell * kinds_.size() + kind; }

  /// Each cell's list of moves is there twice over, so that all but any one of them lie side by side.
  void link_moves(const Puzzle& puzzle) {
    for (Cell blank = 0; blank < cells_; ++blank) {
      std::vector<KeyMove>& list = moves_.emplace_back();
      for (std::size_t index = 0; index < 2 * puzzle.moves(blank).size(); ++index) {
        KeyMove& move = list.emplace_back(KeyMove{.from = blank, .to = blank});
        for (const Cell cell : puzzle.moves(blank)[index % puzzle.moves(blank).size()]) {
          move.steps.push_back({field_of(cell), term(cell, 0), term(move.to, 0)});
          move.to = cell;
        }
      }
    }
    for (std::vector<KeyMove>& list : moves_) {
      for (KeyMove& move : list) {
        const std::vector<KeyMove>& onward = moves_[move.to];
        move.next = {std::ranges::find(onward, move.from, &KeyMove::to) + 1, onward.size() / 2 - 1};
      }
    }
    const std::vector<KeyMove>& of_goal = moves_[puzzle.goal().blank()];
    empty_move_.next = std::span(of_goal).first(of_goal.size() / 2);
  }

  [[nodiscard]] Key key_with(Cell cell, std::size_t kind) const {
    Key key{};
    for (std::size_t bit = 0; bit < bits_; ++bit) {
      key.words[(cell * bits_ + bit) / 64] |= (kind >> bit & 1U) << (cell * bits_ + bit) % 64;
    }
    return key;
  }

  [[nodiscard]] KeyField field_of(Cell cell) const {
    const std::size_t first_byte = std::min(cell * bits_ / 8, sizeof(Key) - 2);
    return {static_cast<std::uint32_t>(first_byte),
            static_cast<std::uint32_t>(cell * bits_ - 8 * first_byte)};
  }

  [[nodiscard]] std::size_t kind_in(const Key& key, KeyField field) const {
    static_assert(std::endian::native == std::endian::little);
    std::uint16_t bytes = 0;
    std::memcpy(&bytes, reinterpret_cast<const std::uint8_t*>(&key) + field.first_byte, sizeof bytes);
    return bytes >> field.shift & field_mask_;
  }

  std::vector<Tile> kinds_;  ///< the blank first
  std::size_t bits_;
  unsigned field_mask_ = (1U << bits_) - 1;
  std::size_t cells_;
  std::vector<std::uint64_t> hash_terms_;  ///< by term(); the blank's are 0
  std::vector<Key> key_terms_;             ///< by term(), then by image
  std::vector<Key> goal_;
  std::vector<std::vector<KeyMove>> moves_;  ///< by the blank's cell: its moves
  KeyMove empty_move_;
};

}  // namespace tilecensus
