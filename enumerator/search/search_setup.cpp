#include "enumerator/search/search_setup.hpp"

#include <utility>

#include "enumerator/cluster/rank_folders.hpp"
#include "enumerator/puzzle/component.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {

LayoutSpec layout_for(const Puzzle& puzzle, const SearchOptions& options, const SearchSettings& settings) {
  if (settings.layout) {
    return *settings.layout;
  }
  return choose_layout(puzzle, {.mirror = options.symmetry, .variant = options.layout_variant});
}

SearchSetup::SearchSetup(const Puzzle& puzzle, const LayoutSpec& spec, SearchOptions of_options,
                         SearchSettings of_settings)
    : options(std::move(of_options)),
      settings(std::move(of_settings)),
      kernel(resolve_kernel(options.kernel)),
      resources(options),
      folders(rank_folders(options.work_dirs, options.cluster.rank())),
      layout(puzzle, spec),
      schedule(layout),
      component_size(settings.purpose == run_purpose || settings.purpose == listing_purpose
                         ? std::optional(Component(puzzle).size())
                         : std::nullopt),
      budget(divide_memory(layout, schedule, resources, options,
                           component_size.value_or(arrangements(puzzle.goal())))) {}

}  // namespace tilecensus
