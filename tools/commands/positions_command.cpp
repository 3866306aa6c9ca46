#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include "tilecensus/errors.hpp"
#include "tilecensus/listing.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/job.hpp"
#include "tools/options/puzzle_options.hpp"
#include "tools/options/search_options.hpp"
#include "tools/options/signal_watcher.hpp"
#include "tools/output/console.hpp"
#include "tools/output/json.hpp"
#include "tools/output/quantities.hpp"
#include "tools/output/result.hpp"

namespace tilecensus::tools {
namespace {

constexpr Option depth_option{"--depth", "D", "The distance from the goal"};
constexpr Option sample_option{"--sample", "N", "Draw N of the positions at random, without repeats"};
constexpr Option seed_option{"--seed", "S", "Which sample to draw; default 0"};
constexpr Option limit_option{"--limit", "N", "Print at most N positions"};
constexpr Option positions_format_option{"--format", "NAME", "text (default), or json: one object a line"};
constexpr Option block_engine_option{engine_option.name, "NAME",
                                     "block (default); the plain engine cannot list"};

/// What to print of which layer.
struct ListRequest {
  Puzzle puzzle;
  std::size_t depth;
  std::optional<std::uint64_t> sample;
  std::uint64_t seed;
  std::uint64_t limit;
  bool is_json;
};

ListRequest list_request_from(const Arguments& arguments) {
  constexpr std::size_t largest = std::numeric_limits<std::size_t>::max();
  Puzzle puzzle = puzzle_from(arguments);
  require_searchable(puzzle);
  const std::optional<std::size_t> depth = arguments.integer(depth_option, 0, max_number);
  if (!depth) {
    throw InputError("missing --depth: the distance of the positions from the goal");
  }
  if (arguments.has(seed_option) && !arguments.has(sample_option)) {
    throw InputError("--seed chooses a sample, so it needs --sample");
  }
  return {.puzzle = std::move(puzzle),
          .depth = *depth,
          .sample = arguments.integer(sample_option, 0, largest),
          .seed = arguments.integer(seed_option, 0, largest).value_or(0),
          .limit = arguments.integer(limit_option, 0, largest).value_or(largest),
          .is_json = arguments.choice<Format>(positions_format_option) == Format::json};
}

/// All of a JSON line that follows the position's text.
std::string json_line_end(const ListRequest& request) {
  Json fields{{"distance", request.depth}};
  if (!format_puzzle_line(request.puzzle).empty()) {
    fields.update(puzzle_fields(request.puzzle, {"board", "topology", "graph", "metric", "alike", "goal"}));
  }
  return fmt::format("\",{}\n", on_one_line(fields).substr(1));
}

/// Writes positions in forms that solve reads back: as Puzzle::format does, but many millions a second.
class LineWriter {
 public:
  explicit LineWriter(const ListRequest& request)
      : line_(request.is_json ? R"({"position":")" : ""),
        start_(line_.size()),
        after_(request.is_json ? json_line_end(request) : "\n"),
        separators_(request.puzzle.format(request.puzzle.goal()) + ' ') {
    std::erase_if(separators_, [](char letter) { return letter != ' ' && letter != '/'; });
    line_.resize(start_ + sizeof(Digits::letters) * separators_.size() + after_.size());
    for (std::size_t tile = 0; tile < digits_.size(); ++tile) {
      auto& [letters, count] = digits_[tile];
      count = fmt::format_to_n(letters.data(), letters.size(), "{}", tile).size;
    }
  }

  /// It lasts until the next call.
  std::string_view line_of(const Position& position) {
    char* end = line_.data() + start_;
    const char* separator = separators_.data();
    for (const Tile tile : position.tiles()) {
      const auto [letters, count] = digits_[number(tile)];
      std::memcpy(end, letters.data(), letters.size());
      end += count;
      *end++ = *separator++;
    }
    return {line_.data(), std::ranges::copy(after_, end - 1).out};  // No separator follows the last cell.
  }

 private:
  /// A tile's number, padded to a size that is quick to copy.
  struct Digits {
    std::array<char, 4> letters{};
    std::size_t count = 0;
  };

  std::string line_;
  std::size_t start_;  ///< of the position in the line
  std::string after_;
  std::string separators_;                           ///< by the cell before it
  std::array<Digits, max_alike_number + 1> digits_;  ///< by tile number
};

void print_layer(Layer& layer, const ListRequest& request, const std::stop_token& stop) {
  if (layer.size() == 0) {
    print_note(fmt::format("no position is at depth {}: the greatest depth is {}", request.depth,
                           layer.radius().value_or(0)));
  } else if (request.sample > layer.size()) {
    print_note(fmt::format("the sample is all of depth {}, which has only {} of the {} positions asked for",
                           request.depth, format_count(layer.size()),
                           format_count(request.sample.value_or(0))));
  }
  const std::uint64_t count = std::min({layer.size(), request.limit, request.sample.value_or(layer.size())});
  StoppablePrinter printer(stop);
  printer.add(request.is_json || count == 0 ? "" : format_puzzle_line(request.puzzle));
  LineWriter writer(request);
  const auto add = [&](const Position& position) { printer.add(writer.line_of(position)); };
  if (request.sample) {
    layer.sample(add, count, request.seed);
  } else {
    layer.list(add, request.limit);
  }
  printer.flush();
}

ExitStatus run_positions(const Arguments& arguments) {
  const SignalWatcher watcher(arguments);
  const ListRequest request = watcher.read_input(list_request_from, arguments);
  Job job(arguments, request.puzzle, Purpose::listing, watcher.token());
  job.options.max_depth = request.depth;

  std::optional<Layer> layer;
  try {
    job.search([&](const SearchOptions& options) { layer.emplace(request.puzzle, request.depth, options); });
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the search sets it or throws
    print_layer(*layer, request, job.options.stop);
  } catch (const StoppedError&) {
    throw StoppedError(job.stop_message() +
                       (job.options.work_dirs.empty() ? "" : ", and prints the whole list"));
  } catch (const std::exception&) {
    // A reader that has had enough cannot be told from one that has failed.
    if (layer && !arguments.has(work_dir_option) && !job.options.work_dirs.empty()) {
      print_note(fmt::format("the list is cut short, so the finished search stays in '{}'",
                             job.default_folder().string()));
    }
    throw;
  }
  if (layer && !arguments.has(work_dir_option)) {
    std::move(*layer).remove_work_folders();
  }
  return ExitStatus::answered;
}

}  // namespace

Command positions_command() {
  return {
      .name = "positions",
      .summary = "List or sample the positions at one distance from the goal",
      .examples =
          {"tilecensus positions 3x3 --depth 31",
           "tilecensus positions 4x4 --depth 30 --sample 100 --seed 7 --format json",
           "tilecensus positions 2x4 --topology torus --depth 12 --limit 5 | tilecensus solve --file -"},
      .options = joined({puzzle_options(),
                         {depth_option, sample_option, seed_option, limit_option, positions_format_option},
                         job_options(),
                         {block_engine_option, no_symmetry_option}}),
      .run = run_positions,
  };
}

}  // namespace tilecensus::tools
