// Groups of permutations of the cells, by the Schreier-Sims method.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <vector>

#include "tilecensus/position.hpp"
#include "tilecensus/puzzle.hpp"

namespace tilecensus {

/// A one-to-one map of the cells onto themselves.
class Permutation {
 public:
  /// Takes cell i to images[i], and fixes the later cells. The images must be 0..size-1, once each.
  explicit Permutation(std::span<const Cell> images = {});

  [[nodiscard]] Cell operator()(Cell cell) const { return images_[cell]; }
  /// First `inner`, then this.
  [[nodiscard]] Permutation operator*(const Permutation& inner) const;
  [[nodiscard]] Permutation inverse() const;

 private:
  std::array<std::uint8_t, max_puzzle_cells> images_{};
};

/// A colour on each cell.
using Colouring = std::array<std::uint8_t, max_cells>;

/// The colourings that a group makes of one.
struct Orbit {
  Colouring least{};  ///< in lexicographic order
  std::uint64_t size = 0;
};

/// All products of some generators, held as a chain of subgroups: link k fixes the cells below k.
class PermutationGroup {
 public:
  /// The group that holds only the identity. Its members may move only the first `cells` cells.
  explicit PermutationGroup(std::size_t cells = max_cells);

  void add_generator(const Permutation& generator) { add_generator(0, generator); }

  /// Past 20 cells it needs a wider type than the default.
  template <typename Number = std::uint64_t>
  [[nodiscard]] Number order() const {
    Number product = 1;
    for (const Link& link : chain_) {
      product *= link.orbit_size;
    }
    return product;
  }
  [[nodiscard]] bool contains(const Permutation& permutation) const { return contains(0, permutation); }
  /// For up to max_cells. It is quickest if the rarest colours are the lowest.
  [[nodiscard]] Orbit orbit_of(const Colouring& colouring) const;
  /// The caller makes sure that they are few.
  [[nodiscard]] std::vector<Permutation> members() const;
  /// Each is equally likely.
  [[nodiscard]] Permutation random_member(std::mt19937_64& random) const;

 private:
  struct Link {
    std::vector<Permutation> generators;
    /// For each cell to which link k can take cell k, one member that takes it back.
    std::vector<std::optional<Permutation>> way_back;
    std::size_t orbit_size = 1;  ///< the number of those cells
  };

  [[nodiscard]] bool contains(Cell link, Permutation permutation) const;
  void add_generator(Cell link, const Permutation& generator);

  std::vector<Link> chain_;
};

}  // namespace tilecensus
