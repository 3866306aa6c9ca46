// Counts a puzzle's components without assuming the answer, and compares the count with theory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "enumerator/search/peers.hpp"
#include "enumerator/theorem/block_census.hpp"
#include "enumerator/theorem/invariant.hpp"
#include "enumerator/theorem/prediction.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus {

/// From the most exhaustive to the quickest.
enum class Method {
  flood,   ///< visit every position
  blocks,  ///< follow every move of every block
  group,   ///< the order of the group of the blank's round trips
};

/// A flood makes one search for each component, and refuses to make more than these.
inline constexpr std::uint64_t most_flooded_components = 1000;

struct ComponentOptions {
  Method method = Method::group;
  std::size_t representative_limit = 10;
  /// A flood takes all of a search's resources. A block census takes the threads, the memory and the layout.
  SearchOptions search;
  /// The ranks that share a flood.
  std::shared_ptr<Peers> peers = std::make_shared<Peers>();
};

/// What is claimed of a puzzle's components.
struct Theory {
  Prediction prediction;
  std::optional<Invariant> invariant;
};

struct ComponentReport {
  Method method = Method::group;
  std::uint64_t components = 0;
  /// Relabelling the tiles turns any component into any other, so all have one size.
  std::uint64_t component_size = 0;
  /// One position from each component, up to the limit. The goal comes first.
  std::vector<Position> representatives;
  /// From a block census.
  std::optional<BlockCoverage> coverage;
  /// From a flood, if the theory has an invariant: one for each component.
  std::vector<Tally> tallies;
  /// One line for each way in which the theory fails.
  std::vector<std::string> disagreements;
};

/// Throws CheckError unless the size divides n!: rounding would hide a few missed positions.
std::uint64_t components_of_size(std::uint64_t size, std::size_t cells);

Theory theory_of(const Puzzle& puzzle);

/// The most exhaustive method that takes no more than seconds.
Method quick_method(const Puzzle& puzzle);

/// The theory is only put to the test: the counts do not depend on it. Throws the errors of errors.hpp.
ComponentReport count_components(const Puzzle& puzzle, const Theory& theory, const ComponentOptions& options);

/// "flood", "blocks" or "group".
std::string to_string(Method method);

}  // namespace tilecensus
