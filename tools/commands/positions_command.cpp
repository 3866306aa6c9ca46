#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>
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
  constexpr std::size_t deepest = 1'000'000;
  constexpr std::size_t largest = std::numeric_limits<std::size_t>::max();
  Puzzle puzzle = puzzle_from(arguments);
  require_searchable(puzzle);
  const std::optional<std::size_t> depth = arguments.integer(depth_option, 0, deepest);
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
          .is_json = arguments.choice<bool>(positions_format_option, {{"text", false}, {"json", true}})};
}

/// All of a JSON line that follows the position's text.
std::string json_line_end(const ListRequest& request) {
  Json fields{{"distance", request.depth}};
  if (!format_puzzle_line(request.puzzle).empty()) {
    fields.update(puzzle_fields(request.puzzle, {"board", "topology", "graph", "metric", "alike", "goal"}));
  }
  return fmt::format("\",{}\n", on_one_line(fields).substr(1));
}

/// Prints positions in forms that solve reads back: as Puzzle::format writes them, but many millions a
/// second.
class PositionPrinter {
 public:
  PositionPrinter(const ListRequest& request, std::stop_token stop)
      : stop_(std::move(stop)),
        heading_(request.is_json ? "" : format_puzzle_line(request.puzzle)),
        before_(request.is_json ? R"({"position":")" : ""),
        after_(request.is_json ? json_line_end(request) : "\n"),
        digits_(number(std::ranges::max(request.puzzle.goal().tiles())) + 1),
        longest_line_(before_.size() + sizeof(Digits::letters) * request.puzzle.cells() + after_.size()),
        buffer_(std::max<std::size_t>(PIPE_BUF, longest_line_)) {
    const Puzzle& puzzle = request.puzzle;
    const std::size_t columns = puzzle.shape().value_or(Shape{1, puzzle.cells()}).columns;
    for (Cell cell = 0; cell < puzzle.cells(); ++cell) {
      separators_ += (cell + 1) % columns == 0 ? '/' : ' ';
      const std::uint32_t tile = number(puzzle.goal()[cell]);
      auto& [letters, count] = digits_[tile];
      count = fmt::format_to_n(letters.data(), letters.size(), "{}", tile).size;
    }
  }

  void add(const Position& position) {
    char* end = std::ranges::copy(before_, buffer_.data() + used_).out;
    const char* separator = separators_.data();
    const Digits* const digits = digits_.data();
    for (const Tile tile : position.tiles()) {
      const auto [letters, count] = digits[number(tile)];
      std::memcpy(end, letters.data(), letters.size());
      end += count;
      *end++ = *separator++;
    }
    end = std::ranges::copy(after_, end - 1).out;  // No separator follows the last cell.
    used_ = static_cast<std::size_t>(end - buffer_.data());
    if (heading_.size() + used_ + longest_line_ > buffer_.size()) {
      flush();
    }
  }

  /// Prints all that was added. Only whole lines are ever printed. Throws StoppedError if a stop is requested
  /// while the reader takes nothing.
  void flush() {
    if (used_ > 0) {
      if (!wait_for_reader(stop_)) {
        throw StoppedError("the list was stopped before its end");
      }
      print(std::exchange(heading_, ""));
      print({buffer_.data(), std::exchange(used_, 0)});
      flush_output();
    }
  }

 private:
  /// A tile's number, padded to a size that is quick to copy.
  struct Digits {
    std::array<char, 4> letters{};
    std::size_t count = 0;
  };

  std::stop_token stop_;
  std::string heading_;  ///< until the first position is printed
  std::string before_;   ///< in each line
  std::string after_;
  std::string separators_;      ///< by the cell before it
  std::vector<Digits> digits_;  ///< by tile number
  std::size_t longest_line_;
  std::vector<char> buffer_;
  std::size_t used_ = 0;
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
  PositionPrinter printer(request, stop);
  const auto add = [&](const Position& position) { printer.add(position); };
  if (request.sample) {
    layer.sample(add, std::min(*request.sample, request.limit), request.seed);
  } else {
    layer.list(add, request.limit);
  }
  printer.flush();
}

ExitStatus run_positions(const Arguments& arguments) {
  const SignalWatcher watcher(time_limit_from(arguments));
  const ListRequest request = watcher.read_input([&] { return list_request_from(arguments); });
  Job job(arguments, request.puzzle, Purpose::listing);
  job.options.stop = watcher.token();
  job.options.max_depth = request.depth;

  std::optional<Layer> layer;
  // A folder that the user did not name stays until the reader has all that it wants.
  const auto clear_up = [&] {
    if (layer && !arguments.has(work_dir_option)) {
      std::move(*layer).remove_work_folders();
    }
  };
  try {
    job.search([&](const SearchOptions& options) { layer.emplace(request.puzzle, request.depth, options); });
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the search sets it or throws
    print_layer(*layer, request, job.options.stop);
  } catch (const StoppedError&) {
    throw StoppedError(job.stop_message() +
                       (job.options.work_dirs.empty() ? "" : ", and prints the whole list"));
  } catch (const OutputClosed&) {
    clear_up();
    throw;
  }
  clear_up();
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
