#include "enumerator/cluster/rank_part.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "storage/system/machine.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

struct RankCosts {
  DepthReport report;
  StoreUsage store;
  std::uint64_t peak_memory_bytes = 0;
  std::uint64_t sent_bytes = 0;
  double cpu_seconds = 0;
};

}  // namespace

RankPart::RankPart(Communicator& communicator, const Layout& layout, const Schedule& schedule,
                   RecordStore& store)
    : communicator_(communicator),
      layout_(layout),
      schedule_(schedule),
      store_(store),
      partition_(layout, schedule, communicator_.size()),
      load_(partition_.heaviest_load()),
      cpu_at_pooling_(process_cpu_seconds()),
      posted_at_pooling_(communicator_.posted_bytes()) {}

std::vector<SliceId> RankPart::outputs(std::size_t depth) const {
  std::vector<SliceId> slices = schedule_.outputs(depth);
  std::erase_if(slices, [&](SliceId slice) { return !owns(slice); });
  return slices;
}

SliceId RankPart::last_reader(SliceId slice) const {
  SliceId last{};
  for (const SliceId reader : schedule_.inputs(slice)) {
    last = owns(reader) ? std::max(last, reader) : last;
  }
  return last;
}

Ball RankPart::own_ball(std::size_t depth) const {
  const Ball ball = stored_ball(store_, layout_, depth);
  std::vector<RecordInfo> own;
  std::ranges::copy_if(ball.records(), std::back_inserter(own),
                       [&](const RecordInfo& record) { return owns(slice_of(record)); });
  return Ball(std::move(own));
}

void RankPart::post(const RecordInfo& record, std::span<const std::uint8_t> bytes) const {
  if (communicator_.size() > 1) {
    communicator_.post(partition_.other_readers(slice_of(record)), record, bytes);
  }
}

void RankPart::settle() const {
  store_.make_durable();
  communicator_.meet();
}

Ball RankPart::whole_ball(std::size_t depth) const {
  if (communicator_.size() == 1) {
    return stored_ball(store_, layout_, depth);
  }
  const Ball own = own_ball(depth);
  return Ball(communicator_.gather(std::vector(own.records().begin(), own.records().end())));
}

std::vector<Position> RankPart::gather(const std::set<Position>& own) const {
  std::vector<Rank> lehmer_ranks;
  std::ranges::transform(own, std::back_inserter(lehmer_ranks), rank);
  std::vector<Position> all;
  for (const Rank lehmer_rank : communicator_.gather(lehmer_ranks)) {
    all.push_back(unrank(lehmer_rank, layout_.puzzle().goal()));
  }
  return all;
}

SharingCosts RankPart::pool_costs(DepthReport& report, Usage& usage) {
  const double cpu_before = std::exchange(cpu_at_pooling_, process_cpu_seconds());
  const std::uint64_t posted_before = std::exchange(posted_at_pooling_, communicator_.posted_bytes());
  const auto costs = communicator_.gather<RankCosts>({{.report = report,
                                                       .store = store_.usage(),
                                                       .peak_memory_bytes = usage.peak_memory_bytes,
                                                       .sent_bytes = posted_at_pooling_ - posted_before,
                                                       .cpu_seconds = cpu_at_pooling_ - cpu_before}});
  SharingCosts sharing;
  others_usage_ = {};
  for (std::size_t rank = 0; rank < costs.size(); ++rank) {
    const RankCosts& cost = costs[rank];
    sharing.sent_bytes += cost.sent_bytes;
    sharing.mean_cpu_seconds += cost.cpu_seconds / static_cast<double>(costs.size());
    sharing.most_cpu_seconds = std::max(sharing.most_cpu_seconds, cost.cpu_seconds);
    if (rank != communicator_.rank()) {
      report.decoded_bytes += cost.report.decoded_bytes;
      report.tasks += cost.report.tasks;
      report.kernel_seconds += cost.report.kernel_seconds;
      report.codec_seconds += cost.report.codec_seconds;
      report.io_seconds += cost.report.io_seconds;
      usage.cpu_seconds += cost.cpu_seconds;
      usage.peak_memory_bytes = std::max(usage.peak_memory_bytes, cost.peak_memory_bytes);
      others_usage_.bytes += cost.store.bytes;
      others_usage_.peak_bytes += cost.store.peak_bytes;
    }
  }
  return sharing;
}

}  // namespace tilecensus
