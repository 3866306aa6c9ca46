// What theory says of a puzzle's components. It is only put to the test: no count depends on it.
#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "tilecensus/components.hpp"

namespace tilecensus {

/// The parity that is claimed to tell two components apart.
struct Invariant {
  std::string name;
  /// 0 or 1. Swapping two tiles must change it, as it does any rule that counts inversions; that is what
  /// lets a flood evaluate it for a whole block at once. It is called from several threads.
  std::function<unsigned(const Position&)> value;
};

struct Theory {
  mpz_class components;
  std::string reason;  ///< the theorem and its case: "Wilson's theorem, for a cycle"
  /// Only for two components on a bipartite graph, without alike tiles.
  std::optional<Invariant> invariant = {};
};

/// The parity theorem on flat boards, and Wilson's elsewhere, with Burnside's lemma for alike tiles.
Theory theory_of(const Puzzle& puzzle);

ComponentReport count_components(const Puzzle& puzzle, const Theory& theory, const ComponentOptions& options);

/// Throws CheckError unless the size divides n!: rounding would hide a few missed positions.
mpz_class components_of_size(const mpz_class& size, std::size_t cells);

}  // namespace tilecensus
