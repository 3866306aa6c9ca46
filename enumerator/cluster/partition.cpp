#include "enumerator/cluster/partition.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <random>
#include <utility>

namespace tilecensus {
namespace {

struct Segment {
  std::size_t distance_sum = 0;  ///< of its slices, from the goal's
  /// Its stored slices, at even and at odd depths.
  std::array<std::size_t, 2> slices{};
  /// The other segments that it reads, once for each slice read.
  std::vector<std::size_t> neighbours;
};

/// Segments by their distance, nearest first, and their slices. Those of one *stratum* cost alike at every
/// depth, so that swapping two keeps the balance.
using Strata = std::map<std::pair<std::size_t, std::array<std::size_t, 2>>, std::vector<std::size_t>>;
using Owners = std::vector<std::uint32_t>;

/// Slices that differ only in the further fixed classes read the same segments. So one slice stands for each
/// *kind*: a segment with a cell of the blank. With one fixed class, each slice is a kind of its own.
class SliceKinds {
 public:
  explicit SliceKinds(const Layout& layout)
      : layout_(layout),
        class_sizes_(layout.spec().fixed_class_sizes()),
        numbers_(layout.puzzle().cells(), {class_sizes_.front()}) {}

  [[nodiscard]] std::size_t size() const { return numbers_.slices(); }

  [[nodiscard]] std::size_t kind_of(SliceId slice) const {
    const SliceKey key = layout_.key(slice);
    return index_of(numbers_.slice({.fixed = {key.fixed.front()}, .blank = key.blank}));
  }

  /// A stored slice of each kind that has one.
  [[nodiscard]] std::vector<SliceId> examples() const {
    std::vector<SliceId> slices;
    for (std::size_t kind = 0; kind < size(); ++kind) {
      SliceKey key = numbers_.key(static_cast<SliceId>(kind));
      for (std::size_t further = 1; further < class_sizes_.size(); ++further) {
        for (std::size_t tile = 0; tile < class_sizes_[further]; ++tile) {
          key.fixed[further] |= PlaceSet{1} << std::countr_zero(layout_.free_places(key));
        }
      }
      if (const SliceId slice = layout_.slice(key); layout_.is_stored(slice)) {
        slices.push_back(slice);
      }
    }
    return slices;
  }

 private:
  const Layout& layout_;
  std::vector<std::size_t> class_sizes_;  ///< of the fixed classes
  SliceNumbers numbers_;
};

/// By kind, the fewest moves from the goal's, or 0 if it cannot be reached.
std::vector<std::size_t> kind_distances(const Layout& layout, const Schedule& schedule,
                                        const SliceKinds& kinds) {
  std::vector<std::size_t> distances(kinds.size());
  std::vector<SliceId> reached{layout.address(layout.puzzle().goal()).slice};
  const std::size_t goal_kind = kinds.kind_of(reached.front());
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const std::size_t distance = distances[kinds.kind_of(reached[next])];
    for (const SliceId neighbour : schedule.inputs(reached[next])) {
      if (const std::size_t kind = kinds.kind_of(neighbour); distances[kind] == 0 && kind != goal_kind) {
        distances[kind] = distance + 1;
        reached.push_back(neighbour);
      }
    }
  }
  return distances;
}

std::vector<Segment> survey_segments(const Layout& layout, const Schedule& schedule) {
  const auto segment_of = [&](SliceId slice) { return index_of(slice) / layout.slices_per_segment(); };
  const SliceKinds kinds(layout);
  const std::vector<std::size_t> distances = kind_distances(layout, schedule, kinds);
  std::vector<Segment> segments(layout.slices() / layout.slices_per_segment());
  for (const SliceId output : kinds.examples()) {
    Segment& segment = segments[segment_of(output)];
    ++segment.slices[schedule.phase(output)];
    segment.distance_sum += distances[kinds.kind_of(output)];
    for (const SliceId input : schedule.inputs(output)) {
      if (segment_of(input) != segment_of(output)) {
        segment.neighbours.push_back(segment_of(input));
      }
    }
  }
  return segments;
}

Strata stratify(const std::vector<Segment>& segments) {
  // Thinner strata leave too few swaps, and thicker ones let the early depths fall to few ranks.
  constexpr std::size_t moves_per_stratum = 2;
  Strata strata;
  for (std::size_t index = 0; index < segments.size(); ++index) {
    const Segment& segment = segments[index];
    if (const std::size_t slices = segment.slices[0] + segment.slices[1]; slices > 0) {
      strata[{segment.distance_sum / slices / moves_per_stratum, segment.slices}].push_back(index);
    }
  }
  return strata;
}

/// Each segment goes to the rank that has least to do at the depths where the segment has most.
Owners spread_evenly(const std::vector<Segment>& segments, const Strata& strata, std::size_t ranks) {
  Owners owners(segments.size());
  std::vector<std::array<std::size_t, 2>> loads(ranks);
  for (const auto& [cost, stratum] : strata) {
    for (const std::size_t index : stratum) {
      const std::array<std::size_t, 2>& slices = segments[index].slices;
      const auto idlest = std::ranges::min_element(
          loads, {}, [&](const auto& load) { return load[0] * slices[0] + load[1] * slices[1]; });
      *idlest = {(*idlest)[0] + slices[0], (*idlest)[1] + slices[1]};
      owners[index] = static_cast<std::uint32_t>(idlest - loads.begin());
    }
  }
  return owners;
}

/// Annealing, in integers so that all machines agree: a swap may add a few crossings, and fewer each sweep.
void reduce_crossings(const std::vector<Segment>& segments, const Strata& strata, Owners& owners) {
  constexpr std::size_t sweeps = 1000;
  std::size_t most_neighbours = 0;
  for (const Segment& segment : segments) {
    most_neighbours = std::max(most_neighbours, segment.neighbours.size());
  }
  const auto crossings = [&](std::size_t index) {
    const auto is_foreign = [&](std::size_t neighbour) { return owners[neighbour] != owners[index]; };
    return static_cast<std::size_t>(std::ranges::count_if(segments[index].neighbours, is_foreign));
  };
  std::minstd_rand random;
  for (std::size_t sweeps_left = sweeps; sweeps_left > 0; --sweeps_left) {
    for (const auto& [cost, stratum] : strata) {
      for (const std::size_t first : stratum) {
        const std::size_t second = stratum[random() % stratum.size()];
        if (owners[first] == owners[second]) {
          continue;
        }
        const std::size_t tolerance = random() % (most_neighbours * sweeps_left / 2 + 1) / sweeps;
        const std::size_t before = crossings(first) + crossings(second);
        std::swap(owners[first], owners[second]);
        if (crossings(first) + crossings(second) > before + tolerance) {
          std::swap(owners[first], owners[second]);
        }
      }
    }
  }
}

}  // namespace

Partition::Partition(const Layout& layout, const Schedule& schedule, std::size_t ranks)
    : layout_(layout),
      schedule_(schedule),
      ranks_(ranks),
      slices_per_segment_(layout.slices_per_segment()),
      owners_(layout.slices() / slices_per_segment_) {
  if (ranks > 1) {
    const std::vector<Segment> segments = survey_segments(layout, schedule);
    const Strata strata = stratify(segments);
    owners_ = spread_evenly(segments, strata, ranks);
    reduce_crossings(segments, strata, owners_);
  }
}

std::vector<std::size_t> Partition::other_readers(SliceId slice) const {
  std::vector<std::size_t> ranks;
  for (const SliceId reader : schedule_.inputs(slice)) {
    if (owner(reader) != owner(slice) && std::ranges::find(ranks, owner(reader)) == ranks.end()) {
      ranks.push_back(owner(reader));
    }
  }
  return ranks;
}

RankLoad Partition::heaviest_load() const {
  if (ranks_ == 1) {
    return {};
  }
  std::vector<double> made(ranks_);
  std::vector<double> held(ranks_);
  std::vector<double> sent(ranks_);
  double slices = 0;
  for (const SliceId slice : SliceKinds(layout_).examples()) {
    ++slices;
    ++made[owner(slice)];
    ++held[owner(slice)];
    for (const std::size_t reader : other_readers(slice)) {
      ++sent[owner(slice)];
      ++held[reader];
    }
  }
  return {.made = std::ranges::max(made) / slices,
          .held = std::ranges::max(held) / slices,
          .sent = std::ranges::max(sent) / slices};
}

}  // namespace tilecensus
