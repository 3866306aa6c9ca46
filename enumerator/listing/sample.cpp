// A sample is the start of a shuffle of the positions' numbers. It is looked up a batch at a time, which
// bounds the memory and changes nothing in the result. The slices' counts lead to the slice of a number, and
// the counts of its blocks and words to the bit.
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

#include "enumerator/listing/layer_reader.hpp"
#include "enumerator/listing/shuffle.hpp"

namespace tilecensus {
namespace {

/// A batch decodes each slice that it meets, so a larger one is quicker, but the first position comes later.
constexpr std::size_t least_batch_draws = std::size_t{1} << 12U;
constexpr std::size_t most_batch_draws = std::size_t{1} << 22U;

struct Draw {
  std::uint64_t number = 0;  ///< in the layer
  std::uint32_t turn = 0;    ///< in the batch
  Address address = {};
  bool is_image = false;
};

/// The index of the set bit that has so many others below it.
std::size_t select_bit(std::uint64_t word, std::uint64_t bits_below) {
  for (; bits_below > 0; --bits_below) {
    word &= word - 1;
  }
  return static_cast<std::size_t>(std::countr_zero(word));
}

/// Finds the addresses of a slice's draws, which are in ascending order.
void locate_in_slice(const LayerReader& layer, const LayerSlice& slice, std::span<Draw> draws,
                     std::span<std::uint8_t> buffer) {
  layer.throw_if_stopped();
  std::uint64_t first_of_word = slice.first;
  visit_gained_blocks(layer.workers(), slice.gain, buffer, [&](BlockId block, GainedWords words) {
    for (std::size_t word = 0; word < words.size(); ++word) {
      if (words[word] == 0) {
        continue;
      }
      const std::uint64_t end = first_of_word + slice.positions_per_bit * std::popcount(words[word]);
      for (; !draws.empty() && draws.front().number < end; draws = draws.subspan(1)) {
        Draw& draw = draws.front();
        const std::uint64_t offset = draw.number - first_of_word;
        const std::size_t bit = select_bit(words[word], offset / slice.positions_per_bit);
        draw.address = {slice.id, block, static_cast<BitId>(64 * word + bit)};
        draw.is_image = offset % slice.positions_per_bit == 1;
      }
      first_of_word = end;
    }
    return !draws.empty();
  });
  if (!draws.empty()) {
    layer.throw_miscounted(slice);
  }
}

void locate(const LayerReader& layer, std::span<Draw> draws, std::size_t threads) {
  std::vector<std::pair<const LayerSlice*, std::span<Draw>>> tasks;
  for (const LayerSlice& slice : layer.slices()) {
    const std::span own(draws.begin(), std::ranges::lower_bound(draws, slice.end(), {}, &Draw::number));
    if (!own.empty()) {
      tasks.emplace_back(&slice, own);
    }
    draws = draws.subspan(own.size());
  }
  layer.workers().run_tasks(tasks.size(), threads, layer.buffer_bytes(),
                            [&](std::size_t task, std::span<std::uint8_t> buffer) {
                              locate_in_slice(layer, *tasks[task].first, tasks[task].second, buffer);
                            });
}

}  // namespace

void LayerReader::sample(const Layer::Visitor& visit, std::uint64_t count, std::uint64_t seed) const {
  count = std::min(count, size());
  if (count == 0) {
    return;
  }
  WorkerPool& workers = context_.workers;
  const Layout& layout = workers.layout();
  // The threads get up to half of the search's cache, and the draws the rest.
  const std::span<std::uint8_t> cache = workers.cache();
  const std::size_t threads = std::clamp<std::size_t>(
      cache.size() / 2 / std::max<std::size_t>(buffer_bytes(), 1), 1, workers.budget().threads);
  const std::span<std::uint8_t> rest = cache.subspan(threads * buffer_bytes());
  const std::size_t batch_draws = std::clamp(rest.size() / sizeof(Draw), least_batch_draws, most_batch_draws);
  std::pmr::monotonic_buffer_resource memory(rest.data(), rest.size());
  std::pmr::vector<Draw> draws(&memory);

  const Shuffle shuffle(size(), seed);
  for (std::uint64_t done = 0; done < count; done += draws.size()) {
    draws.resize(std::min<std::uint64_t>(batch_draws, count - done));
    workers.run([&] {
      tbb::parallel_for(std::size_t{0}, draws.size(), [&](std::size_t turn) {
        draws[turn] = {.number = shuffle[done + turn], .turn = static_cast<std::uint32_t>(turn)};
      });
    });
    std::ranges::sort(draws, {}, &Draw::number);
    locate(*this, draws, threads);
    std::ranges::sort(draws, {}, &Draw::turn);
    for (const Draw& draw : draws) {
      throw_if_stopped();
      const Position stored = layout.position(draw.address);
      visit(draw.is_image ? layout.mirrored(stored) : stored);
    }
  }
}

}  // namespace tilecensus
