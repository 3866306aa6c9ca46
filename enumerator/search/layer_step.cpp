#include "enumerator/search/layer_step.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_pipeline.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <iterator>
#include <memory>
#include <utility>

#include "enumerator/layout/cache_plan.hpp"
#include "enumerator/search/recoder.hpp"
#include "storage/system/stopwatch.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

/// Tasks differ in length, so several for each thread must be under way to keep all threads busy.
constexpr std::size_t tasks_per_thread = 4;
/// How many tasks ahead of the window the disk is asked to read.
constexpr std::size_t read_ahead_tasks = 8;
/// Inputs that outlive their use while the ranks settle add to the peak, so a slow rank holds the others up.
constexpr std::uint64_t inputs_per_deferred_byte = 16;
/// Recoding goes this far below the alarm, since each pause loses what is in the cache.
constexpr double relief_fraction = 0.03;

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

class LayerStep {
 public:
  LayerStep(const SearchContext& context, SearchState& state, const MixPlan& mix_plan, const StepHooks& hooks)
      : context_(context),
        state_(state),
        mix_plan_(mix_plan),
        hooks_(hooks),
        inputs_(depth_ == 0 ? Ball() : stored_ball(store_, layout_, depth_ - 1)) {
    if (state.seed) {
      seed_ = layout_.address(*state.seed);
    }
    // The next ball's bytes will lie along the slices much as this one's do.
    for (const RecordInfo& input : inputs_.records()) {
      bytes_before_.push_back(bytes_before_.back() + input.stored_bytes);
    }
    const Ball made = context_.own_ball(depth_);
    list_tasks(made);
    plan_loads();
    mix_ = make_mix(made);
  }

  std::optional<MixReport> run() {
    const auto keep = [&](const RecordInfo& record, std::span<const std::uint8_t> bytes) {
      store_.put(record, bytes, expiry_of(slice_of(record)));
    };
    const bool is_whole = context_.communicator.exchange(keep, [&] {
      if (hooks_.on_settled) {
        settling_ = std::async(std::launch::async | std::launch::deferred, [&] { context_.settle(); });
      }
      for (std::size_t input = 0; input < readers_left_.size(); ++input) {
        release_if_unread(input);
      }
      erase_released_inputs();
      run_tasks();
      while (admitted_ < tasks_.size() && !stop_.stop_requested()) {
        make_space();
        run_tasks();
      }
      return admitted_ == tasks_.size();
    });
    workers_.book_seconds(state_.unfinished);
    return is_whole ? std::optional(mix_->report()) : std::nullopt;
  }

 private:
  /// Each task passes five stages. The two parallel ones do the work; the others only keep the order.
  /// It ends early on a stop request, or if the store needs space.
  void run_tasks() {
    using tbb::filter_mode;
    const auto admit = [&](tbb::flow_control& flow) {
      const bool needs_space = may_recode_ && mix_plan_.is_alarming(store_.usage());
      if (admitted_ == tasks_.size() || stop_.stop_requested() || needs_space) {
        flow.stop();
        return admitted_;
      }
      return admitted_++;
    };
    const auto stage = [](filter_mode mode, auto work) {
      return tbb::make_filter<std::size_t, std::size_t>(mode, [work](std::size_t task) {
        work(task);
        return task;
      });
    };
    // Once a task is through this gate, every earlier task has loaded the inputs that they share.
    const auto gate = [](std::size_t /*task*/) {};
    const auto stages = tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, admit) &
                        stage(filter_mode::parallel, [&](std::size_t task) { load(task); }) &
                        stage(filter_mode::serial_in_order, gate) &
                        stage(filter_mode::parallel, [&](std::size_t task) { make(task); }) &
                        tbb::make_filter<std::size_t, void>(filter_mode::serial_in_order,
                                                            [&](std::size_t task) { retire(task); });
    workers_.run([&] { tbb::parallel_pipeline(plan_.window, stages); });
    if (settling_.valid()) {
      settling_.wait();
    }
    erase_released_inputs();
  }

  /// Recoding changes the inputs' sizes and takes the cache, so the tasks that are left get a new plan.
  void make_space() {
    mix_->tighten();
    may_recode_ =
        recoder_.shrink_to(static_cast<std::uint64_t>((1 - relief_fraction) * mix_plan_.alarm_bytes));
    for (const RecordInfo& record : store_.list(static_cast<std::uint32_t>(depth_ - 1))) {
      inputs_.replace(record);
    }
    std::fill_n(needs_.begin(), admitted_, std::vector<std::size_t>());
    plan_loads();
  }

  [[nodiscard]] const RecordInfo& input_at(std::size_t input) const { return inputs_.records()[input]; }

  /// The indices of an output's inputs that are not empty.
  [[nodiscard]] std::vector<std::size_t> inputs_of(SliceId output) const {
    std::vector<std::size_t> inputs;
    for (const SliceId slice : schedule_.inputs(output)) {
      if (const std::optional<std::size_t> input = inputs_.find(slice)) {
        inputs.push_back(*input);
      }
    }
    return inputs;
  }

  /// This rank's outputs that the inputs or the seed reach. Ascending order frees inputs early.
  [[nodiscard]] std::vector<SliceId> reached_outputs() const {
    std::vector<SliceId> outputs;
    if (seed_) {
      outputs.push_back(seed_->slice);
    }
    for (const RecordInfo& input : inputs_.records()) {
      std::ranges::copy(schedule_.inputs(slice_of(input)), std::back_inserter(outputs));
    }
    std::ranges::sort(outputs);
    outputs.erase(std::unique(outputs.begin(), outputs.end()), outputs.end());
    std::erase_if(outputs, [&](SliceId output) { return !context_.owns(output); });
    return outputs;
  }

  /// Those that are not made already. One with a full input is full, and reads nothing.
  void list_tasks(const Ball& made) {
    const std::vector<SliceId> outputs = reached_outputs();
    workers_.budget().require_fit(outputs.size() * schedule_.period(), workers_.budget().most_slices);
    for (const SliceId output : outputs) {
      if (made.find(output)) {
        continue;
      }
      std::vector<std::size_t> needs = inputs_of(output);
      bool fills = false;
      for (const std::size_t input : needs) {
        ++readers_left_[input];
        fills = fills || input_at(input).count == layout_.states_per_slice();
      }
      tasks_.push_back({output, fills});
      needs_.push_back(fills ? std::vector<std::size_t>() : std::move(needs));
    }
  }

  void plan_loads() {
    std::vector<std::uint64_t> sizes;
    for (const RecordInfo& input : inputs_.records()) {
      sizes.push_back(input.decoded_bytes);
    }
    const std::size_t threads = workers_.budget().threads;
    std::optional<CachePlan> plan =
        plan_cache(needs_, sizes, workers_.cache().size(), threads == 1 ? 1 : threads * tasks_per_thread);
    if (!plan) {
      workers_.budget().throw_slices_too_large();
    }
    plan_ = std::move(*plan);
  }

  std::unique_ptr<CodingMix> make_mix(const Ball& made) {
    CodedBytes made_bytes;
    for (const RecordInfo& record : made.records()) {
      made_bytes += {.stored = record.stored_bytes, .packed = record.decoded_bytes};
    }
    std::vector<SliceInputs> slices;
    slices.reserve(tasks_.size());
    for (std::size_t task = 0; task < tasks_.size(); ++task) {
      const std::size_t inputs = schedule_.moves(layout_.blank_cell(tasks_[task].output)).size();
      total_work_ += work_of(task);
      slices.push_back({.packed_bytes = work_of(task), .count = std::max<std::size_t>(inputs, 1)});
    }
    return std::make_unique<CodingMix>(mix_plan_, std::move(slices), made_bytes);
  }

  [[nodiscard]] Expiry expiry_of(SliceId output) const {
    SliceId last_reader{};  // on this rank
    for (const SliceId reader : schedule_.inputs(output)) {
      last_reader = context_.owns(reader) ? std::max(last_reader, reader) : last_reader;
    }
    const std::uint64_t before_last_reader = bytes_before_[inputs_.count_through(last_reader)];
    const double fraction =
        static_cast<double>(before_last_reader) / static_cast<double>(bytes_before_.back() + 1);
    return static_cast<Expiry>(fraction * index_of(Expiry::last));
  }

  [[nodiscard]] std::uint64_t work_of(std::size_t task) const {
    std::uint64_t bytes = 1;
    for (const std::size_t input : needs_[task]) {
      bytes += input_at(input).decoded_bytes;
    }
    return bytes;
  }

  void release_if_unread(std::size_t input) {
    if (readers_left_[input] > 0) {
      return;
    }
    decoded_[input] = PackedSlice();
    if (!state_.keeps_latest_ball()) {
      released_.push_back(input_at(input).id);
      released_bytes_ += input_at(input).stored_bytes;
    }
  }

  void erase_released_inputs() {
    if (settling_.valid()) {
      const bool can_defer = released_bytes_ <= bytes_before_.back() / inputs_per_deferred_byte;
      if (can_defer && settling_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) {
        return;
      }
      settling_.get();
      hooks_.on_settled();
    }
    for (const RecordId id : std::exchange(released_, {})) {
      store_.erase(id);
    }
  }

  void load(std::size_t task) {
    if (const std::size_t ahead = task + plan_.window + read_ahead_tasks; ahead < tasks_.size()) {
      for (const CacheLoad& coming : plan_.loads[ahead]) {
        store_.prefetch(input_at(coming.input).id);
      }
    }
    for (const auto [input, offset] : plan_.loads[task]) {
      const auto buffer = workers_.cache().subspan(offset, input_at(input).decoded_bytes);
      decoded_[input] = workers_.worker().load(input_at(input), buffer);
    }
  }

  void make(std::size_t task) {
    const auto [output, fills] = tasks_[task];
    SliceWorker& worker = workers_.worker();
    const RecordInfo record =
        fills ? RecordInfo{.id = record_id(depth_, output), .count = layout_.states_per_slice()}
              : merge_inputs(worker, task);
    const std::uint64_t earlier = state_.slice_counts[output];
    if (record.count < earlier || record.count > layout_.states_per_slice()) {
      throw CheckError(
          fmt::format("slice {} went from {} states to {} at depth {}, which no sound search does",
                      index_of(output), earlier, record.count, depth_));
    }
    const std::span<const std::uint8_t> bytes = worker.store(record, expiry_of(output));
    if (context_.communicator.size() > 1) {
      context_.communicator.post(context_.partition.other_readers(output), record, bytes);
    }
  }

  RecordInfo merge_inputs(SliceWorker& worker, std::size_t task) {
    const SliceId output = tasks_[task].output;
    worker.begin();
    for (const Move& move : schedule_.moves(layout_.blank_cell(output))) {
      const Route route = context_.routes.into(output, move);
      if (const std::optional<std::size_t> input = inputs_.find(route.source())) {
        worker.add(decoded_[*input], route);
      }
    }
    std::optional<PackedSeed> seed;
    if (seed_ && seed_->slice == output) {
      worker.add(seed.emplace(*seed_).slice(), context_.routes.into(output, {}));
    }
    const Coding coding = mix_->choose(task, store_.usage());
    const RecordInfo record = worker.finish(record_id(depth_, output), coding);
    mix_->record_result(task, coding, record);
    return record;
  }

  void retire(std::size_t task) {
    for (const std::size_t input : tasks_[task].fills ? inputs_of(tasks_[task].output) : needs_[task]) {
      --readers_left_[input];
      release_if_unread(input);
    }
    erase_released_inputs();
    for (const CacheLoad& load : plan_.loads[task]) {
      state_.unfinished.decoded_bytes += input_at(load.input).stored_bytes;
    }
    ++state_.unfinished.tasks;
    work_done_ += work_of(task);
    hooks_.on_task(static_cast<double>(work_done_) / static_cast<double>(total_work_));
  }

  struct Task {
    SliceId output;
    bool fills;
  };

  const SearchContext& context_;
  SearchState& state_;
  const MixPlan& mix_plan_;
  const StepHooks& hooks_;
  const Layout& layout_ = context_.setup.layout;
  const Schedule& schedule_ = context_.setup.schedule;
  const std::stop_token& stop_ = context_.setup.options.stop;
  RecordStore& store_ = context_.store;
  WorkerPool& workers_ = context_.workers;
  const std::size_t depth_ = state_.next_depth();
  std::optional<Address> seed_;

  Ball inputs_;
  // By input.
  std::vector<std::size_t> readers_left_ = std::vector<std::size_t>(inputs_.records().size());
  std::vector<PackedSlice> decoded_ = std::vector<PackedSlice>(inputs_.records().size());
  std::vector<std::uint64_t> bytes_before_ = {0};  ///< and then those of all

  Recoder recoder_{context_, mix_plan_, [this](SliceId slice) { return expiry_of(slice); }};
  bool may_recode_ = mix_plan_.codings.size() > 1 || is_costly(mix_plan_.codings.back());

  // By task.
  std::vector<Task> tasks_;
  std::vector<std::vector<std::size_t>> needs_;
  CachePlan plan_;
  std::unique_ptr<CodingMix> mix_;

  std::vector<RecordId> released_;  ///< read for the last time, and not yet erased
  std::uint64_t released_bytes_ = 0;
  std::future<void> settling_;

  std::size_t admitted_ = 0;  ///< the tasks that have begun
  std::uint64_t total_work_ = 0;
  std::uint64_t work_done_ = 0;
};

}  // namespace

std::optional<MixReport> run_layer_step(const SearchContext& context, SearchState& state,
                                        const MixPlan& mix_plan, const StepHooks& hooks) {
  const Stopwatch watch;
  LayerStep step(context, state, mix_plan, hooks);
  state.unfinished.serial_seconds += watch.seconds();
  return step.run();
}

}  // namespace tilecensus
