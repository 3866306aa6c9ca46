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
#include <memory>
#include <span>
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
  using Queue = PackedPosition[];  // NOLINT(modernize-avoid-c-arrays): a vector would touch every page

  void walk(const Puzzle& puzzle, const std::stop_token& stop);
  void expand(const Puzzle& puzzle, std::span<const PackedPosition> batch);
  void list_group();

  ClassIndex index_;
  BlockCoverage coverage_;
  /// For each block, one more than the ordering with which the walk entered it; 0 if it never did.
  std::vector<std::atomic<std::uint32_t>> entries_;
  /// The state with which each block was entered, level after level.
  std::unique_ptr<Queue> queue_;
  std::atomic<std::size_t> queued_ = 0;
  std::atomic<std::uint64_t> moves_followed_ = 0;
  /// By relabelling: whether it closes a loop, and whether it is a product of such.
  std::vector<std::atomic<bool>> closes_loop_;
  std::vector<bool> in_group_;
};

}  // namespace tilecensus
