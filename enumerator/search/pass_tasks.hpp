// What the tasks of a pass do: load slices, merge them, and keep or store the result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "enumerator/search/pass_plan.hpp"
#include "enumerator/search/pass_records.hpp"

namespace tilecensus {

/// It lists what is left of a pass, from the records in the store. Any thread may load, make or spill a
/// slice, as long as no other is changing that slice or those that it reads.
class PassTasks {
 public:
  /// `is_tight` gives all slices the smallest coding.
  PassTasks(const SearchContext& context, const SearchState& state, const PassPlan& plan, bool is_tight);

  [[nodiscard]] std::span<const PassNode> nodes() const { return nodes_; }
  /// The first so many nodes were in the store, and the others are the tasks.
  [[nodiscard]] std::size_t stored_nodes() const { return stored_nodes_; }
  [[nodiscard]] bool is_middle(NodeIndex node) const { return nodes_[node].step < plan_.pass.length(); }
  /// Once the slice is made.
  [[nodiscard]] const RecordInfo& record(NodeIndex node) const { return records_[node]; }
  /// An estimate, relative to the other tasks.
  [[nodiscard]] double work(NodeIndex task) const { return work_[task]; }
  /// Whether an input is full. The task's slice is then full too, and it reads nothing.
  [[nodiscard]] bool fills(NodeIndex task) const;

  void load(NodeIndex node, std::span<std::uint8_t> memory);
  /// Returns the bytes of `memory` that now hold the slice. If they are none, it is stored instead.
  std::uint64_t make(NodeIndex task, std::span<std::uint8_t> memory);
  void spill(NodeIndex node);
  /// Once no task will read it.
  void forget(NodeIndex node) { packed_[node] = PackedSlice(); }

  [[nodiscard]] const Expiries& expiries() const { return expiries_; }
  [[nodiscard]] const CodingMix& mix() const { return *mix_; }

 private:
  void make_mix(const Ball& made, bool is_tight);
  RecordInfo merge(NodeIndex task, std::span<std::uint8_t> memory);
  void store(NodeIndex node, const RecordInfo& record);

  const SearchContext& context_;
  const SearchState& state_;
  const PassPlan& plan_;
  const Layout& layout_ = context_.setup.layout;
  std::optional<Address> seed_;
  Expiries expiries_;
  std::vector<Ball> counted_;  ///< by step, the count records of earlier attempts
  std::size_t stored_nodes_ = 0;
  std::optional<CodingMix> mix_;

  // By node.
  std::vector<PassNode> nodes_;
  std::vector<RecordInfo> records_;
  std::vector<PackedSlice> packed_;
  std::vector<double> work_;
  std::vector<std::uint32_t> index_in_mix_;
};

}  // namespace tilecensus
