#include "tilecensus/enumerate.hpp"

#include <numeric>

#include "enumerator/search/block_search.hpp"
#include "enumerator/search/plain_search.hpp"
#include "enumerator/search/runs.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {

std::uint64_t Census::states() const {
  return std::reduce(histogram.begin(), histogram.end());
}

std::optional<std::size_t> Census::radius() const {
  return complete() ? std::optional(histogram.size() - 1) : std::nullopt;
}

Census enumerate(const Puzzle& puzzle, const SearchOptions& options) {
  return enumerate(puzzle, options, {});
}

Census enumerate(const Puzzle& puzzle, const SearchOptions& options, const SearchSettings& settings) {
  if (options.engine == Engine::plain) {
    if (settings.peers->size() > 1) {
      throw InputError("the plain engine cannot work across ranks: start one process");
    }
    return plain_search(puzzle, options);
  }
  if (const std::unique_ptr<BlockSearch> search = BlockSearch::open(puzzle, options, settings)) {
    return search->run();
  }
  // It was stopped while it checked the folders, so their checkpoint is all that is known.
  const std::optional<RunStatus> status =
      options.work_dirs.empty() ? std::nullopt : read_status(options.work_dirs.front());
  Census census = status ? status->census : Census();
  census.outcome = Outcome::stopped;
  return census;
}

}  // namespace tilecensus
