#include "tilecensus/enumerate.hpp"

#include <numeric>

#include "enumerator/search/block_search.hpp"
#include "enumerator/search/plain_search.hpp"
#include "enumerator/search/runs.hpp"

namespace tilecensus {

std::uint64_t Census::states() const {
  return std::reduce(histogram.begin(), histogram.end());
}

std::optional<std::size_t> Census::radius() const {
  return complete() ? std::optional(histogram.size() - 1) : std::nullopt;
}

Census enumerate(const Puzzle& puzzle, const SearchOptions& options) {
  if (options.engine == Engine::plain) {
    return plain_search(puzzle, options);
  }
  if (const std::unique_ptr<BlockSearch> search = BlockSearch::open(puzzle, options)) {
    return search->run();
  }
  // It was stopped while it checked the folders, so their checkpoint is all that is known.
  const std::optional<RunStatus> status = read_status(options.work_dirs.front());
  Census census = status ? status->census : Census();
  census.outcome = Outcome::stopped;
  return census;
}

}  // namespace tilecensus
