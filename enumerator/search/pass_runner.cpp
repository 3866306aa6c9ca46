#include "enumerator/search/pass_runner.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>
#include <set>
#include <utility>

#include "enumerator/search/pass_tasks.hpp"
#include "enumerator/search/recoder.hpp"
#include "enumerator/search/slice_cache.hpp"
#include "storage/system/stopwatch.hpp"
#include "storage/system/unlocked.hpp"

namespace tilecensus {
namespace {

/// How many tasks ahead of those under way the disk is asked to read.
constexpr std::size_t read_ahead_tasks = 12;
/// Inputs that outlive their use while the ranks settle add to the peak, so a slow rank holds the others up.
constexpr std::uint64_t inputs_per_deferred_byte = 16;
/// Recoding goes this far below the alarm, since each pause loses what is in the cache.
constexpr double relief_fraction = 0.03;

/// Each thread takes the earliest task whose inputs are made. One lock guards all but the work itself.
class PassRunner {
 public:
  PassRunner(const SearchContext& context, SearchState& state, PassTasks& tasks, const PassHooks& hooks,
             std::future<void>& settling)
      : context_(context), state_(state), tasks_(tasks), hooks_(hooks), settling_(settling) {
    for (auto task = static_cast<NodeIndex>(tasks.stored_nodes()); task < nodes_.size(); ++task) {
      inputs_to_make_[task] = std::ranges::count_if(
          nodes_[task].inputs, [&](NodeIndex input) { return input >= tasks.stored_nodes(); });
      if (inputs_to_make_[task] == 0) {
        ready_.insert(ready_.end(), task);
      }
      work_left_ += lasting_work(task);
    }
  }

  /// Returns whether all tasks are done. No further one begins once `must_pause` says so.
  bool run(const std::function<bool()>& must_pause) {
    erase_needless();
    const std::size_t threads = context_.workers.budget().all_threads();
    context_.workers.run_tasks(threads, threads, 0,
                               [&](std::size_t /*task*/, std::span<std::uint8_t> /*buffer*/) {
                                 Lock lock(mutex_);
                                 try {
                                   while (tasks_left_ > 0 && !has_failed_ && !must_pause()) {
                                     advance(lock);
                                   }
                                 } catch (...) {
                                   has_failed_ = true;
                                   changed_.notify_all();
                                   throw;
                                 }
                               });
    if (settling_.valid()) {
      settling_.wait();
    }
    erase_needless();
    return tasks_left_ == 0;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// A middle slice is no progress, since a stop loses it.
  [[nodiscard]] double lasting_work(NodeIndex task) const {
    return tasks_.is_middle(task) ? 0 : tasks_.work(task);
  }

  /// Does a task, or a spill that makes space for one, or else waits until another thread has.
  void advance(Lock& lock) {
    const NodeIndex task = ready_.empty() ? 0 : *ready_.begin();
    const SliceCache::Claim claim = ready_.empty() ? SliceCache::Claim() : cache_.claim(task, needs_of(task));
    if (claim.is_granted) {
      ready_.erase(task);
      do_task(lock, task, claim.placed);
    } else if (claim.to_spill) {
      do_spill(lock, *claim.to_spill);
    } else {
      changed_.wait(lock);
      return;
    }
    erase_needless();
    changed_.notify_all();
  }

  [[nodiscard]] std::vector<SliceCache::Need> needs_of(NodeIndex task) const {
    std::vector<SliceCache::Need> needs;
    std::uint64_t input_bytes = 0;
    for (const NodeIndex input : tasks_.fills(task) ? std::span<const NodeIndex>() : nodes_[task].inputs) {
      needs.push_back({input, tasks_.record(input).decoded_bytes});
      input_bytes += needs.back().bytes;
    }
    const MemoryBudget& budget = context_.workers.budget();
    budget.require_fit(input_bytes, memory_.size());
    // A union is seldom larger than its parts. If it is, it is stored instead.
    const std::uint64_t own_bytes =
        std::min({input_bytes, budget.record_bytes, memory_.size() - input_bytes}) / alignof(std::uint64_t) *
        alignof(std::uint64_t);
    if (tasks_.is_middle(task) && own_bytes > 0) {
      needs.push_back({task, own_bytes});
    }
    return needs;
  }

  [[nodiscard]] std::span<std::uint8_t> memory_of(NodeIndex node) const {
    return memory_.subspan(cache_.range(node).offset, cache_.range(node).size);
  }

  void do_task(Lock& lock, NodeIndex task, std::span<const NodeIndex> placed) {
    for (const NodeIndex node : placed) {
      is_loading_[node] = node != task;
    }
    read_ahead(lock, task);
    for (const NodeIndex input : placed) {
      if (input != task) {
        load(lock, input);
      }
    }
    const auto is_loading = [&](NodeIndex input) { return is_loading_[input]; };
    changed_.wait(lock, [&] { return has_failed_ || std::ranges::none_of(nodes_[task].inputs, is_loading); });
    if (has_failed_) {
      return;
    }
    std::uint64_t kept_bytes = 0;
    {
      const std::span<std::uint8_t> memory = memory_of(task);
      const Unlocked unlocked(lock);
      kept_bytes = tasks_.make(task, memory);
    }
    end_task(task, kept_bytes);
  }

  void read_ahead(Lock& lock, NodeIndex task) {
    const std::size_t ahead = task + context_.workers.budget().threads * read_ahead_tasks;
    for (const NodeIndex input :
         ahead < nodes_.size() ? nodes_[ahead].inputs : std::span<const NodeIndex>()) {
      if (input < tasks_.stored_nodes() && !cache_.holds(input)) {
        const Unlocked unlocked(lock);
        context_.store.prefetch(tasks_.record(input).id);
      }
    }
  }

  void load(Lock& lock, NodeIndex node) {
    {
      const std::span<std::uint8_t> memory = memory_of(node);
      const Unlocked unlocked(lock);
      tasks_.load(node, memory);
    }
    is_loading_[node] = false;
    state_.unfinished.decoded_bytes += tasks_.record(node).stored_bytes;
    changed_.notify_all();
  }

  void end_task(NodeIndex task, std::uint64_t kept_bytes) {
    cache_.release(task, kept_bytes);
    if (kept_bytes == 0) {
      needed_.mark_stored(task);
    }
    for (const NodeIndex input : nodes_[task].inputs) {
      if (!cache_.holds(input)) {
        tasks_.forget(input);
      }
    }
    for (const NodeIndex reader : nodes_[task].readers) {
      if (--inputs_to_make_[reader] == 0) {
        ready_.insert(reader);
      }
    }
    --tasks_left_;
    const double work = lasting_work(task);
    hooks_.on_task(work / std::max({work_left_, work, 1.0}));
    work_left_ -= work;
  }

  void do_spill(Lock& lock, NodeIndex node) {
    {
      const Unlocked unlocked(lock);
      tasks_.spill(node);
    }
    cache_.end_spill(node);
    needed_.mark_stored(node);
  }

  void erase_needless() {
    for (const NodeIndex node :
         state_.keeps_latest_ball() ? std::vector<NodeIndex>() : needed_.take_needless()) {
      to_erase_.push_back(tasks_.record(node).id);
      needless_bytes_ += tasks_.record(node).stored_bytes;
    }
    if (settling_.valid()) {
      const bool can_defer = needless_bytes_ <= tasks_.expiries().earlier_bytes() / inputs_per_deferred_byte;
      if (can_defer && settling_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) {
        return;
      }
      settling_.get();
      hooks_.on_settled();
    }
    for (const RecordId id : std::exchange(to_erase_, {})) {
      context_.store.erase(id);
    }
  }

  const SearchContext& context_;
  SearchState& state_;
  PassTasks& tasks_;
  const PassHooks& hooks_;
  std::future<void>& settling_;
  std::span<const PassNode> nodes_ = tasks_.nodes();
  std::span<std::uint8_t> memory_ = context_.workers.cache();

  std::mutex mutex_;
  std::condition_variable changed_;
  SliceCache cache_{nodes_, tasks_.stored_nodes(), memory_.size()};
  NeededRecords needed_{nodes_, tasks_.stored_nodes()};
  std::vector<std::uint32_t> inputs_to_make_ = std::vector<std::uint32_t>(nodes_.size());
  std::vector<bool> is_loading_ = std::vector<bool>(nodes_.size());
  std::set<NodeIndex> ready_;
  std::size_t tasks_left_ = nodes_.size() - tasks_.stored_nodes();
  bool has_failed_ = false;
  std::vector<RecordId> to_erase_;
  std::uint64_t needless_bytes_ = 0;
  double work_left_ = 0;
};

}  // namespace

std::optional<MixReport> run_pass(const SearchContext& context, SearchState& state, const PassPlan& plan,
                                  const PassHooks& hooks) {
  const std::stop_token& stop = context.setup.options.stop;
  const Stopwatch watch;
  std::optional<PassTasks> tasks(std::in_place, context, state, plan, false);
  state.unfinished.serial_seconds += watch.seconds();
  const Expiries expiries = tasks->expiries();
  const auto keep = [&](const RecordInfo& record, std::span<const std::uint8_t> bytes) {
    context.store.put(record, bytes, expiries.of(slice_of(record)));
  };
  Recoder recoder(context, plan.mix, [&](SliceId slice) { return expiries.of(slice); });
  bool may_recode = plan.mix.codings.size() > 1 || is_costly(plan.mix.codings.back());
  const auto must_pause = [&] {
    return stop.stop_requested() || (may_recode && plan.mix.is_alarming(context.store.usage()));
  };
  MixReport report;
  std::future<void> settling;
  const bool is_whole = context.communicator.exchange(keep, [&] {
    if (hooks.on_settled) {
      settling = std::async(std::launch::async | std::launch::deferred, [&] { context.settle(); });
    }
    while (true) {
      const bool is_done = PassRunner(context, state, *tasks, hooks, settling).run(must_pause);
      report += tasks->mix().report();
      if (is_done || stop.stop_requested()) {
        return is_done;
      }
      // Recoding takes the cache and changes the records, so what is left of the pass starts again.
      may_recode =
          recoder.shrink_to(static_cast<std::uint64_t>((1 - relief_fraction) * plan.mix.alarm_bytes));
      tasks.emplace(context, state, plan, true);
    }
  });
  context.workers.book_seconds(state.unfinished);
  return is_whole ? std::optional(report) : std::nullopt;
}

}  // namespace tilecensus
