#include "enumerator/search/pass_tasks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "enumerator/puzzle/lists.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// One state, packed as a slice.
class PackedSeed {
 public:
  explicit PackedSeed(Address address)
      : block_{.id = address.block, .occupancy = {PlaneSet{1} << index_of(address.bit) / plane_bits, false}},
        mask_(std::uint64_t{1} << index_of(address.bit) % plane_bits / 8) {
    bytes_[0] = 1U << index_of(address.bit) % 8;
  }

  PackedSlice slice() { return {{{&block_, 1}, {&mask_, 1}, {bytes_.data(), 1}}}; }

 private:
  PackedBlock block_;
  std::uint64_t mask_;
  std::array<std::uint8_t, 1 + packed_slack> bytes_{};
};

Ball ball_before(const SearchContext& context, Pass pass) {
  return pass.first == 0 ? Ball() : stored_ball(context.store, context.setup.layout, pass.first - 1);
}

}  // namespace

PassTasks::PassTasks(const SearchContext& context, const SearchState& state, const PassPlan& plan,
                     bool is_tight)
    : context_(context),
      state_(state),
      plan_(plan),
      seed_(state.seed ? std::optional(layout_.address(*state.seed)) : std::nullopt),
      expiries_(context, ball_before(context, plan.pass), plan.next_pass) {
  std::vector<std::vector<SliceId>> stored;
  for (std::size_t depth = plan.pass.first; depth <= plan.pass.last; ++depth) {
    const Ball ball = ball_before(context, {depth});
    stored.push_back(transformed(ball.records(), slice_of));
    records_.insert(records_.end(), ball.records().begin(), ball.records().end());
    counted_.push_back(depth == plan.pass.first ? Ball() : counted_ball(context.store, layout_, depth - 1));
  }
  const Ball made = context.own_ball(plan.pass.last);
  stored.push_back(transformed(made.records(), slice_of));
  nodes_ = order_pass(context.setup.schedule, stored, seed_ ? std::optional(seed_->slice) : std::nullopt,
                      [&](SliceId slice) { return context.owns(slice); });
  stored_nodes_ = records_.size();
  const MemoryBudget& budget = context.workers.budget();
  const std::size_t tasks = nodes_.size() - stored_nodes_ + made.records().size();
  budget.require_fit(tasks * context.setup.schedule.period(), budget.most_slices);
  records_.resize(nodes_.size());
  packed_.resize(nodes_.size());
  make_mix(made, is_tight);
}

/// A slice is expected to be about as large as its inputs are on average.
void PassTasks::make_mix(const Ball& made, bool is_tight) {
  std::vector<double> sizes = transformed(
      records_, [](const RecordInfo& record) { return static_cast<double>(record.decoded_bytes); });
  work_.assign(nodes_.size(), 1);
  index_in_mix_.resize(nodes_.size());
  std::vector<SliceInputs> outputs;
  for (auto task = static_cast<NodeIndex>(stored_nodes_); task < nodes_.size(); ++task) {
    for (const NodeIndex input : fills(task) ? std::span<const NodeIndex>() : nodes_[task].inputs) {
      work_[task] += sizes[input];
    }
    const std::size_t moves = context_.setup.schedule.moves(layout_.blank_cell(nodes_[task].slice)).size();
    const SliceInputs inputs{static_cast<std::uint64_t>(work_[task]), std::max<std::size_t>(moves, 1)};
    sizes[task] = inputs.weight();
    if (!is_middle(task)) {
      index_in_mix_[task] = outputs.size();
      outputs.push_back(inputs);
    }
  }
  CodedBytes made_bytes;
  for (const RecordInfo& record : made.records()) {
    made_bytes += {.stored = record.stored_bytes, .packed = record.decoded_bytes};
  }
  mix_.emplace(plan_.mix, std::move(outputs), made_bytes);
  if (is_tight) {
    mix_->tighten();
  }
}

bool PassTasks::fills(NodeIndex task) const {
  return std::ranges::any_of(nodes_[task].inputs, [&](NodeIndex input) {
    return records_[input].count == layout_.states_per_slice();
  });
}

void PassTasks::load(NodeIndex node, std::span<std::uint8_t> memory) {
  packed_[node] = context_.workers.worker().load(records_[node], memory);
}

std::uint64_t PassTasks::make(NodeIndex task, std::span<std::uint8_t> memory) {
  const PassNode& node = nodes_[task];
  const std::size_t depth = plan_.pass.first + node.step - 1;
  RecordInfo& record = records_[task];
  record = {.id = record_id(depth, node.slice), .count = layout_.states_per_slice()};
  if (!fills(task)) {
    record = merge(task, memory);
  }
  const std::uint64_t earlier = state_.slice_counts[node.slice];
  if (record.count < earlier || record.count > layout_.states_per_slice()) {
    throw CheckError(fmt::format("slice {} went from {} states to {} at depth {}, which no sound search does",
                                 index_of(node.slice), earlier, record.count, depth));
  }
  if (is_middle(task) && !counted_[node.step].find(node.slice)) {
    const RecordInfo counts{.id = record_id(count_sets + depth, node.slice),
                            .count = record.count,
                            .decoded_bytes = record.decoded_bytes};
    context_.store.put(counts, {}, Expiry::last);
  }
  if (record.stored_bytes == 0 && record.decoded_bytes > 0) {
    return record.decoded_bytes;
  }
  store(task, record);
  return 0;
}

/// Into `memory` if it fits there, and otherwise into the worker's record.
RecordInfo PassTasks::merge(NodeIndex task, std::span<std::uint8_t> memory) {
  const PassNode& node = nodes_[task];
  SliceWorker& worker = context_.workers.worker();
  worker.begin();
  for (const Move& move : context_.setup.schedule.moves(layout_.blank_cell(node.slice))) {
    const Route route = context_.routes.into(node.slice, move);
    const auto is_source = [&](NodeIndex input) { return nodes_[input].slice == route.source(); };
    if (const auto input = std::ranges::find_if(node.inputs, is_source); input != node.inputs.end()) {
      worker.add(packed_[*input], route);
    }
  }
  std::optional<PackedSeed> seed;
  if (seed_ && seed_->slice == node.slice && node.step == 1) {
    worker.add(seed.emplace(*seed_).slice(), context_.routes.into(node.slice, {}));
  }
  const RecordId id = records_[task].id;
  if (!is_middle(task)) {
    const Coding coding = mix_->choose(index_in_mix_[task], context_.store.usage());
    const RecordInfo record = worker.finish(id, coding);
    mix_->record_result(index_in_mix_[task], coding, record);
    return record;
  }
  if (const std::optional<RecordInfo> kept = worker.finish_in(memory, id, packed_[task])) {
    return *kept;
  }
  return worker.finish(
      id, mix_->choose_for_spill(static_cast<std::uint64_t>(work_[task]), context_.store.usage()));
}

void PassTasks::spill(NodeIndex node) {
  // Other threads may read the record's other fields meanwhile.
  RecordInfo record = records_[node];
  const Coding coding = mix_->choose_for_spill(record.decoded_bytes, context_.store.usage());
  record.stored_bytes = context_.workers.worker().encode(slice_of(record), packed_[node], coding);
  store(node, record);
  records_[node].stored_bytes = record.stored_bytes;
}

void PassTasks::store(NodeIndex node, const RecordInfo& record) {
  SliceWorker& worker = context_.workers.worker();
  if (is_middle(node)) {
    const std::uint64_t last_reader = nodes_[node].readers.back();
    worker.store(record, static_cast<Expiry>(last_reader * index_of(Expiry::last) / nodes_.size()));
    mix_->record_spill(record);
    return;
  }
  const std::span<const std::uint8_t> bytes = worker.store(record, expiries_.of(slice_of(record)));
  if (context_.communicator.size() > 1) {
    context_.communicator.post(context_.partition.other_readers(slice_of(record)), record, bytes);
  }
}

}  // namespace tilecensus
