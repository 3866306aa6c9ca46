// Measures the goal's component by following every move out of every block that it touches.
//
// Relabelling tiles within their classes keeps a state in its block, and commutes with every move. So one
// move of one state shows what that move does to the whole block. The walk records the ordering with which it
// first enters each block. Any later arrival closes a loop, and differs from that entry by a relabelling
// that maps the component onto itself. The loops generate the group of all such relabellings, and the
// component's part of a block is the entry under each member of the group.
//
// Nothing here knows of parity, and the group is listed member by member.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "enumerator/theorem/class_index.hpp"
#include "tilecensus/components.hpp"

namespace tilecensus {

class BlockCensus {
 public:
  /// Walks the blocks, with the options' threads. Throws InputError if they do not fit the options' memory,
  /// and StoppedError if a stop is requested.
  BlockCensus(const Puzzle& puzzle, std::size_t class_size, const SearchOptions& options);

  [[nodiscard]] const BlockCoverage& coverage() const { return coverage_; }
  /// Of the goal's component.
  [[nodiscard]] std::uint64_t size() const { return coverage_.blocks_reached * coverage_.group_order; }
  [[nodiscard]] bool contains(const Position& position) const;

 private:
  ClassIndex index_;
  BlockCoverage coverage_;
  /// For each block, one more than the ordering with which the walk entered it; 0 if it never did.
  std::vector<std::atomic<std::uint32_t>> entries_;
  std::vector<bool> in_group_;
};

}  // namespace tilecensus
