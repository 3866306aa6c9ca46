#include "enumerator/checkpoint/search_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <limits>
#include <numeric>

#include "tilecensus/errors.hpp"
#include "tilecensus/json_values.hpp"

namespace tilecensus {
namespace {

constexpr int state_version = 5;

Position position_from_json(const Json& json) {
  return {json.get<std::vector<std::uint32_t>>(), Tiles::alike};
}

Json puzzle_to_json(const Puzzle& puzzle) {
  Json json{{"goal", puzzle.goal().tiles()}};
  if (const std::optional<Shape> shape = puzzle.shape()) {
    json["board"] = {{"rows", shape->rows}, {"columns", shape->columns}};
    json["topology"] = to_string(puzzle.topology());
    json["metric"] = to_string(puzzle.metric());
  } else if (const std::optional<Box> box = puzzle.graph().box()) {
    json["box"] = {box->layers, box->rows, box->columns};
  } else {
    json["edges"] = puzzle.graph().edges();
  }
  return json;
}

Puzzle board_from_json(const Json& json) {
  const std::optional<Topology> topology = find_topology(json.at("topology").get<std::string>());
  const std::optional<Metric> metric = find_metric(json.at("metric").get<std::string>());
  if (!topology || !metric) {
    throw InputError("its topology or metric is unknown");
  }
  return Puzzle({json.at("board").at("rows"), json.at("board").at("columns")}, *topology, *metric);
}

Graph graph_from_json(const Json& json, std::size_t cells) {
  if (json.contains("box")) {
    return Graph::of_box({json.at("box").at(0), json.at("box").at(1), json.at("box").at(2)});
  }
  return {cells, json.at("edges")};
}

Puzzle puzzle_from_json(const Json& json) {
  const Position goal = position_from_json(json.at("goal"));
  const Puzzle board =
      json.contains("board") ? board_from_json(json) : Puzzle(graph_from_json(json, goal.cells()));
  require_searchable(board);
  return board.with_goal(goal);
}

// Each of these lists serves for writing and for reading.

void visit_layout(auto& layout, const auto& visit) {
  visit("cell_order", layout.cell_order);
  visit("classes", layout.classes);
  visit("fixed_classes", layout.fixed_classes);
  visit("symmetries", layout.symmetries);
}

void visit_required_fields(auto& state, const auto& visit) {
  visit("purpose", state.purpose);
  visit("by_blank", state.by_blank);
  visit("complete", state.complete);
  visit("notes", state.owner_state);
  visit("share_done", state.fraction_done);
}

void visit_optional_fields(auto& state, const auto& visit) {
  visit("size_ratios", state.ratios.values);
  visit("kept_from", state.kept_from);
  visit("seconds_left", state.seconds_left);
  visit("max_depth", state.max_depth);
  visit("disk_limit_bytes", state.disk_limit_bytes);
  visit("forgotten_depths", state.forgotten_depths);
  visit("forgotten_states", state.forgotten_states);
  visit("pass_length", state.pass_length);
  visit("ranks", state.ranks);
  visit("revision", state.revision);
}

struct FieldsToJson {
  void operator()(const char* name, const auto& value) const { json[name] = value; }

  template <class Value>
  void operator()(const char* name, const std::optional<Value>& value) const {
    if (value) {
      json[name] = *value;
    }
  }

  Json& json;
};

struct FieldsFromJson {
  void operator()(const char* name, auto& value) const {
    if (are_required || json.contains(name)) {
      json.at(name).get_to(value);
    }
  }

  template <class Value>
  void operator()(const char* name, std::optional<Value>& value) const {
    if (json.contains(name)) {
      json.at(name).get_to(value.emplace());
    }
  }

  const Json& json;
  bool are_required = true;
};

/// Before version 4, there was one fixed class. Before version 5, there was at most one symmetry.
LayoutSpec layout_from_json(Json json) {
  if (json.contains("fixed_class")) {
    json["fixed_classes"] = Json::array({json.at("fixed_class")});
  }
  if (json.contains("mirror")) {
    json["symmetries"] = json.at("mirror").empty() ? Json::array() : Json::array({json.at("mirror")});
  }
  LayoutSpec layout;
  visit_layout(layout, FieldsFromJson{json});
  return layout;
}

/// Version 1 lacks the packed bytes. Before version 5, each pass had one depth.
DepthReport depth_from_json(Json json) {
  json.emplace("packed_bytes", 0);
  json.emplace("pass_length", 1);
  DepthReport report;
  for_each_depth_figure(report, FieldsFromJson{json});
  return report;
}

void write_slice_counts(Json& json, const SliceCounts& counts) {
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
SliceCounts slice_counts_from_json(const Json& json) {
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

SearchState state_from_json(const Json& json) {
  SearchState state(puzzle_from_json(json.at("puzzle")), layout_from_json(json.at("layout")));
  visit_required_fields(state, FieldsFromJson{json});
  visit_optional_fields(state, FieldsFromJson{.json = json, .are_required = false});
  for_each_usage_figure(state.usage, FieldsFromJson{json.at("usage")});
  state.compression = parse_compression(json.at("compression").get<std::string>());
  std::ranges::transform(json.at("depths"), std::back_inserter(state.depths), depth_from_json);
  state.unfinished = depth_from_json(json.at("unfinished"));
  state.slice_counts = slice_counts_from_json(json);
  if (const auto bytes = json.value("out_dir", std::vector<std::uint8_t>()); !bytes.empty()) {
    state.out_dir = std::string(bytes.begin(), bytes.end());
  }
  if (json.contains("seed")) {
    require_same_tiles(state.seed.emplace(position_from_json(json.at("seed"))), state.puzzle.goal());
  }
  std::ranges::transform(json.at("antipodes"), std::back_inserter(state.antipodes), position_from_json);
  const auto fits_puzzle = [&](const auto& counts) { return counts.size() == state.puzzle.cells(); };
  if (state.depths.size() != state.by_blank.size() || !std::ranges::all_of(state.by_blank, fits_puzzle)) {
    throw InputError("its counts do not fit its puzzle");
  }
  return state;
}

}  // namespace

std::uint64_t SearchState::states() const {
  return std::transform_reduce(depths.begin(), depths.end(), forgotten_states, std::plus(),
                               std::mem_fn(&DepthReport::states));
}

std::string to_text(const SearchState& state) {
  Json json{{"version", state_version},
            {"puzzle", puzzle_to_json(state.puzzle)},
            {"compression", to_string(state.compression)},
            {"depths", Json::array()},
            {"unfinished", depth_json(state.unfinished)},
            {"antipodes", Json::array()}};
  visit_required_fields(state, FieldsToJson{json});
  visit_optional_fields(state, FieldsToJson{json});
  visit_layout(state.layout, FieldsToJson{json["layout"]});
  for_each_usage_figure(state.usage, FieldsToJson{json["usage"]});
  std::ranges::transform(state.depths, std::back_inserter(json["depths"]), depth_json);
  if (state.out_dir) {
    // As bytes, since a path need not be UTF-8.
    json["out_dir"] =
        std::vector<std::uint8_t>(state.out_dir->native().begin(), state.out_dir->native().end());
  }
  if (state.seed) {
    json["seed"] = state.seed->tiles();
  }
  for (const Position& antipode : state.antipodes) {
    json["antipodes"].push_back(antipode.tiles());
  }
  // Last, since adding a field may copy the others.
  write_slice_counts(json, state.slice_counts);
  // The owner's state may hold a path, which need not be UTF-8.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

SearchState state_from_text(const std::string& text) {
  int version = 0;
  try {
    const Json json = Json::parse(text);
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
  progress.last_depth = progress.depth + state.pass_length - 1;
  progress.states = state.states();
  progress.share_done = state.fraction_done;
  progress.seconds_left = state.seconds_left;
  const double seconds = std::transform_reduce(state.depths.begin(), state.depths.end(), 0.0, std::plus(),
                                               std::mem_fn(&DepthReport::wall_seconds));
  progress.states_per_second = seconds > 0 ? static_cast<double>(progress.states) / seconds : 0;
  return progress;
}

}  // namespace tilecensus
