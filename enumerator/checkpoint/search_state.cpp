#include "enumerator/checkpoint/search_state.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>
#include <numeric>

#include "enumerator/layout/block.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {

// These names are part of the stored format.
NLOHMANN_JSON_SERIALIZE_ENUM(Topology, {{Topology::plane, "plane"},
                                        {Topology::cylinder, "cylinder"},
                                        {Topology::torus, "torus"},
                                        {Topology::mobius, "mobius"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Metric, {{Metric::single_tile, "stm"}, {Metric::multi_tile, "mtm"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape, rows, columns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayoutSpec, cell_order, classes, fixed_classes, mirror)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DepthReport, depth, states, ball_bytes, decoded_bytes, tasks, wall_seconds,
                                   serial_seconds, kernel_seconds, codec_seconds, io_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Usage, wall_seconds, cpu_seconds, peak_disk_bytes, peak_memory_bytes,
                                   threads, kernel, layout)

namespace {

using StateJson = nlohmann::json;

constexpr int state_version = 4;

StateJson position_to_json(const Position& position) {
  return std::vector<Tile>(position.tiles().begin(), position.tiles().end());
}

Position position_from_json(const StateJson& json) {
  return {json.get<std::vector<std::uint32_t>>(), Tiles::alike};
}

StateJson puzzle_to_json(const Puzzle& puzzle) {
  StateJson json{{"goal", position_to_json(puzzle.goal())}};
  if (const std::optional<Shape> shape = puzzle.shape()) {
    json["board"] = *shape;
    json["topology"] = puzzle.topology();
    json["metric"] = puzzle.metric();
  } else {
    json["edges"] = puzzle.graph().edges();
  }
  return json;
}

Puzzle puzzle_from_json(const StateJson& json) {
  const Position goal = position_from_json(json.at("goal"));
  const Puzzle board = json.contains("board")
                           ? Puzzle(json.at("board"), json.at("topology"), json.at("metric"))
                           : Puzzle(Graph(goal.cells(), json.at("edges")));
  require_searchable(board);
  return board.with_goal(goal);
}

template <class Value>
void write_if_set(StateJson& json, const char* name, const std::optional<Value>& value) {
  if (value) {
    json[name] = *value;
  }
}

template <class Value>
void read_if_set(const StateJson& json, const char* name, std::optional<Value>& value) {
  if (json.contains(name)) {
    value = json.at(name).get<Value>();
  }
}

/// Before version 4, there was one fixed class.
LayoutSpec layout_from_json(StateJson json) {
  if (json.contains("fixed_class")) {
    json["fixed_classes"] = StateJson::array({json.at("fixed_class")});
  }
  return json;
}

void write_slice_counts(StateJson& json, const SliceCounts& counts) {
  std::vector<std::size_t> gaps;
  std::vector<std::uint64_t> states;
  std::size_t next = 0;
  for (const SliceCount& entry : counts.entries) {
    gaps.push_back(index_of(entry.slice) - next);
    states.push_back(entry.states);
    next = index_of(entry.slice) + 1;
  }
  json["slice_gaps"] = gaps;
  json["slice_counts"] = states;
}

/// Before version 4, the empty slices were listed too, and there were no gaps.
SliceCounts slice_counts_from_json(const StateJson& json) {
  const std::vector<std::uint64_t> states = json.at("slice_counts");
  const auto gaps = json.value("slice_gaps", std::vector<std::uint32_t>(states.size()));
  SliceCounts counts;
  std::uint64_t slice = 0;
  for (std::size_t index = 0; index < states.size(); ++index, ++slice) {
    slice += gaps.at(index);
    if (slice > std::numeric_limits<std::uint32_t>::max()) {
      throw InputError("it counts a slice that cannot exist");
    }
    if (states[index] > 0) {
      counts.entries.push_back({static_cast<SliceId>(slice), states[index]});
    }
  }
  return counts;
}

SearchState state_from_json(const StateJson& json) {
  SearchState state(puzzle_from_json(json.at("puzzle")), layout_from_json(json.at("layout")));
  json.at("purpose").get_to(state.purpose);
  state.compression = parse_compression(json.at("compression").get<std::string>());
  json.at("by_blank").get_to(state.by_blank);
  json.at("depths").get_to(state.depths);
  state.slice_counts = slice_counts_from_json(json);
  json.at("complete").get_to(state.complete);
  json.at("notes").get_to(state.notes);
  json.at("usage").get_to(state.usage);
  json.at("share_done").get_to(state.share_done);
  json.at("unfinished").get_to(state.unfinished);
  read_if_set(json, "kept_from", state.kept_from);
  read_if_set(json, "seconds_left", state.seconds_left);
  read_if_set(json, "disk_limit_bytes", state.disk_limit_bytes);
  if (const auto bytes = json.value("out_dir", std::vector<std::uint8_t>()); !bytes.empty()) {
    state.out_dir = std::string(bytes.begin(), bytes.end());
  }
  state.ranks = json.value("ranks", state.ranks);
  state.revision = json.value("revision", state.revision);
  // Version 1 has none of these.
  read_if_set(json, "max_depth", state.max_depth);
  state.forgotten_depths = json.value("forgotten_depths", state.forgotten_depths);
  state.forgotten_states = json.value("forgotten_states", state.forgotten_states);
  state.ratios.values = json.value("coding_ratios", state.ratios.values);
  for (std::size_t depth = 0; depth < state.depths.size(); ++depth) {
    state.depths[depth].packed_bytes = json.at("depths").at(depth).value("packed_bytes", std::uint64_t{0});
  }
  if (json.contains("seed")) {
    require_same_tiles(state.seed.emplace(position_from_json(json.at("seed"))), state.puzzle.goal());
  }
  for (const StateJson& antipode : json.at("antipodes")) {
    state.antipodes.push_back(position_from_json(antipode));
  }
  const auto fits_puzzle = [&](const auto& counts) { return counts.size() == state.puzzle.cells(); };
  if (state.depths.size() != state.by_blank.size() || !std::ranges::all_of(state.by_blank, fits_puzzle)) {
    throw InputError("its counts do not fit its puzzle");
  }
  return state;
}

}  // namespace

std::uint64_t SearchState::states() const {
  std::uint64_t sum = forgotten_states;
  for (const DepthReport& depth : depths) {
    sum += depth.states;
  }
  return sum;
}

void SearchState::forget_depths() {
  forgotten_states = states();
  forgotten_depths = next_depth();
  by_blank.clear();
  depths.clear();
}

void SearchState::remember(const SearchOptions& options) {
  if (options.disk_limit_bytes) {
    disk_limit_bytes = options.disk_limit_bytes == no_disk_limit ? std::nullopt : options.disk_limit_bytes;
  }
  if (options.out_dir) {
    out_dir = options.out_dir->empty() ? std::nullopt : std::optional(absolute(*options.out_dir));
  }
}

std::string to_text(const SearchState& state) {
  StateJson json{{"version", state_version},
                 {"puzzle", puzzle_to_json(state.puzzle)},
                 {"layout", state.layout},
                 {"purpose", state.purpose},
                 {"compression", to_string(state.compression)},
                 {"coding_ratios", state.ratios.values},
                 {"by_blank", state.by_blank},
                 {"depths", state.depths},
                 {"complete", state.complete},
                 {"antipodes", StateJson::array()},
                 {"notes", state.notes},
                 {"usage", state.usage},
                 {"share_done", state.share_done},
                 {"unfinished", state.unfinished}};
  for (std::size_t depth = 0; depth < state.depths.size(); ++depth) {
    json["depths"][depth]["packed_bytes"] = state.depths[depth].packed_bytes;
  }
  write_slice_counts(json, state.slice_counts);
  write_if_set(json, "kept_from", state.kept_from);
  write_if_set(json, "seconds_left", state.seconds_left);
  write_if_set(json, "max_depth", state.max_depth);
  write_if_set(json, "disk_limit_bytes", state.disk_limit_bytes);
  if (state.out_dir) {
    // As bytes, since a path need not be UTF-8.
    json["out_dir"] =
        std::vector<std::uint8_t>(state.out_dir->native().begin(), state.out_dir->native().end());
  }
  if (state.forgotten_depths > 0) {
    json["forgotten_depths"] = state.forgotten_depths;
    json["forgotten_states"] = state.forgotten_states;
  }
  if (state.ranks > 1) {
    json["ranks"] = state.ranks;
    json["revision"] = state.revision;
  }
  if (state.seed) {
    json["seed"] = position_to_json(*state.seed);
  }
  for (const Position& antipode : state.antipodes) {
    json["antipodes"].push_back(position_to_json(antipode));
  }
  // The notes may hold a path, which need not be UTF-8.
  return json.dump(-1, ' ', false, StateJson::error_handler_t::replace);
}

SearchState state_from_text(const std::string& text) {
  int version = 0;
  try {
    const StateJson json = StateJson::parse(text);
    json.at("version").get_to(version);
    if (version >= 1 && version <= state_version) {
      return state_from_json(json);
    }
  } catch (const std::exception& error) {
    throw DamageError(fmt::format(
        "the checkpoint's search state is not sound ({}): start again in an empty folder", error.what()));
  }
  throw InputError(
      fmt::format("the checkpoint's search state has version {}, and this release reads up to version {}",
                  version, state_version));
}

void require_same_search(const SearchState& found, const SearchState& wanted,
                         const std::filesystem::path& folder) {
  if (found.puzzle != wanted.puzzle || found.purpose != wanted.purpose) {
    throw InputError(fmt::format("{} holds a {} of ({}), not a {} of ({}): use another folder",
                                 folder.string(), found.purpose, to_string(found.puzzle), wanted.purpose,
                                 to_string(wanted.puzzle)));
  }
}

Census census_of(const SearchState& state, std::optional<std::size_t> max_depth) {
  Census census;
  census.usage = state.usage;
  census.by_blank = state.by_blank;
  if (max_depth && *max_depth < state.by_blank.size()) {
    census.outcome = Outcome::depth_reached;
    census.by_blank.resize(*max_depth + 1);
  }
  if (state.complete && census.by_blank.size() == state.by_blank.size()) {
    census.outcome = Outcome::complete;
    census.antipodes = state.antipodes;
  }
  for (const std::vector<std::uint64_t>& counts : census.by_blank) {
    census.histogram.push_back(std::reduce(counts.begin(), counts.end()));
  }
  if (!census.histogram.empty() && census.histogram.back() == 0) {
    census.histogram.pop_back();
    census.by_blank.pop_back();
  }
  return census;
}

Progress progress_of(const SearchState& state) {
  Progress progress;
  progress.depth = state.next_depth();
  progress.states = state.states();
  progress.share_done = state.share_done;
  progress.seconds_left = state.seconds_left;
  double seconds = 0;
  for (const DepthReport& depth : state.depths) {
    seconds += depth.wall_seconds;
  }
  progress.states_per_second = seconds > 0 ? static_cast<double>(progress.states) / seconds : 0;
  return progress;
}

}  // namespace tilecensus
