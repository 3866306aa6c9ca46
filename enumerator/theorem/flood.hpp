// Visits all n! positions, one component after another, on the block engine with nothing halved.
//
// Each component is seeded into the ball that holds the earlier ones, with a position that the ball lacks,
// and is whole when the ball stops growing. A bit is set only once, so the components are disjoint; the flood
// ends when no bit is clear, so they cover everything.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "enumerator/search/peers.hpp"
#include "enumerator/theorem/invariant.hpp"
#include "tilecensus/enumerate.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {

struct FloodedComponent {
  Position seed;
  std::uint64_t size = 0;
  Tally tally{};  ///< zeros without an invariant

  bool operator==(const FloodedComponent&) const = default;
};

/// A stop was requested. A flood in a work folder resumes from there.
class FloodStopped : public Error {
 public:
  FloodStopped() : Error("the flood was stopped") {}
};

/// Whether the largest ball is expected to fit the options' memory, where a flood is several times faster.
bool flood_fits_memory(const Puzzle& puzzle, const SearchOptions& options);

/// Every component, the goal's first. Each costs a search, so the caller makes sure that they are few.
std::vector<FloodedComponent> flood(const Puzzle& puzzle, const std::optional<Invariant>& invariant,
                                    const SearchOptions& options,
                                    std::shared_ptr<Peers> peers = std::make_shared<Peers>());

}  // namespace tilecensus
