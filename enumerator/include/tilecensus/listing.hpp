// The positions at one distance from the goal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>

#include "tilecensus/enumerate.hpp"
#include "tilecensus/plan.hpp"

namespace tilecensus {

/// All positions at exactly one depth, held compressed in memory or in work folders.
/// One thread at a time may use it. Once the options' stop is requested, its searching and listing throw
/// StoppedError.
class Layer {
 public:
  /// Called for one position at a time, which lasts until it returns. It may throw to end the list.
  using Visitor = std::function<void(const Position&)>;

  /// Searches to that depth, in one process with the block engine; max_depth and antipode_limit play no part.
  /// A work folder is resumed if it was made for a Layer of this puzzle, and has not gone past what this one
  /// needs. Any other, such as that of a run, is refused with InputError.
  Layer(const Puzzle& puzzle, std::size_t depth, const SearchOptions& options = {});
  /// The same, for a layer that will advance() as far as `last_depth`.
  Layer(const Puzzle& puzzle, std::size_t depth, std::size_t last_depth, const SearchOptions& options);
  Layer(Layer&& other) noexcept;
  Layer& operator=(Layer&& other) noexcept;
  ~Layer();

  /// Searches on, and becomes the layer of the next depth. Throws InputError past the last depth. After any
  /// other error it has no positions to give.
  void advance();

  /// The number of positions. It is 0 only past the radius.
  [[nodiscard]] std::uint64_t size() const;
  /// The greatest depth that has positions, if the search went past it.
  [[nodiscard]] std::optional<std::size_t> radius() const;

  /// Visits each position once, up to a limit. The order depends on the layout and the symmetry alone.
  void list(const Visitor& visit, std::uint64_t limit = std::numeric_limits<std::uint64_t>::max());

  /// Visits `count` positions, or all if there are fewer, drawn uniformly and without repeats. They come in
  /// random order, and a larger sample starts with the smaller. The seed, the layout and the symmetry alone
  /// decide them.
  void sample(const Visitor& visit, std::uint64_t count, std::uint64_t seed);

  /// Deletes the search's files, and each work folder that this leaves empty.
  void remove_work_folders() &&;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// As expected_disk_shortage() for a run, but with the space that a Layer needs.
std::optional<DiskVerdict> expected_disk_shortage(const Puzzle& puzzle, std::size_t depth,
                                                  const SearchOptions& options);

}  // namespace tilecensus
