#include "enumerator/solve/tables/table_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "enumerator/layout/layout.hpp"
#include "enumerator/puzzle/lists.hpp"
#include "storage/records/fields.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

constexpr std::uint32_t table_version = 1;
/// The bytes are the same. The number keeps older releases from taking alike tiles for damage.
constexpr std::uint32_t alike_table_version = 2;
/// Likewise for a layout with symmetries that those releases could not use, and for a box.
constexpr std::uint32_t group_table_version = 3;
constexpr std::uint32_t most_header_bytes = 4096;
/// It bounds the walk through any file. No puzzle within max_cells comes near it.
constexpr std::uint32_t most_table_radius = 100'000;

/// What every version starts with.
struct TablePreamble {
  std::uint64_t magic = 0;
  std::uint32_t version = 0;
  std::uint32_t header_bytes = 0;
};

/// The earliest that can hold the table. Version 1 has at most one symmetry, which takes the tiles of the
/// byte axis to those of the word axis in their order.
std::uint32_t table_version_for(const TableHeader& header) {
  const Position& goal = header.puzzle.goal();
  if (header.puzzle.graph().box()) {
    return group_table_version;
  }
  if (goal.has_alike_tiles()) {
    return alike_table_version;
  }
  if (!header.layout || header.layout->symmetries.empty()) {
    return table_version;
  }
  const std::vector<AxisRenaming> renamings = Layout(header.puzzle, *header.layout).shape().renamings;
  const bool is_mirror = renamings.size() == 2 && renamings[1].members[byte_axis] == identity_quartet &&
                         (renamings[1].exchanges_axes || header.layout->classes[byte_axis].empty());
  return is_mirror ? table_version : group_table_version;
}

/// Cells and tiles are stored a byte each.
void write_small_numbers(FieldWriter& fields, const auto& numbers) {
  fields.bytes(transformed(numbers, [](auto value) { return static_cast<std::uint8_t>(value); }));
}

template <class Number>
std::vector<Number> read_small_numbers(FieldReader& fields) {
  return transformed(fields.bytes(), [](std::uint8_t byte) { return static_cast<Number>(byte); });
}

void write_table_puzzle(FieldWriter& fields, const Puzzle& puzzle) {
  write_small_numbers(fields, puzzle.goal().tiles());
  if (const std::optional<Box> box = puzzle.graph().box()) {
    for (const std::size_t field : {std::size_t{0}, box->layers, box->rows, box->columns}) {
      fields.u32(static_cast<std::uint32_t>(field));
    }
    return;
  }
  const Shape shape = puzzle.shape().value_or(Shape());
  fields.u32(static_cast<std::uint32_t>(shape.rows));
  fields.u32(static_cast<std::uint32_t>(shape.columns));
  if (puzzle.shape()) {
    fields.u32(static_cast<std::uint32_t>(puzzle.topology()));
    fields.u32(static_cast<std::uint32_t>(puzzle.metric()));
    return;
  }
  std::vector<Cell> ends;
  for (const auto& [first, second] : puzzle.graph().edges()) {
    ends.insert(ends.end(), {first, second});
  }
  write_small_numbers(fields, ends);
}

Puzzle read_table_puzzle(FieldReader& fields) {
  const Position goal(read_small_numbers<std::uint32_t>(fields), Tiles::alike);
  require_format(goal.cells() <= max_cells, "its board is too large");
  const Shape shape{.rows = fields.u32(), .columns = fields.u32()};
  if (shape.rows == 0 && shape.columns > 0) {
    return Puzzle(Graph::of_box({shape.columns, fields.u32(), fields.u32()})).with_goal(goal);
  }
  if (shape != Shape()) {
    const std::uint32_t topology = fields.u32();
    const std::uint32_t metric = fields.u32();
    require_format(topology < topology_names.size(), "its topology is unknown");
    require_format(metric < metric_names.size(), "its metric is unknown");
    return Puzzle(shape, static_cast<Topology>(topology), static_cast<Metric>(metric)).with_goal(goal);
  }
  const std::vector<Cell> ends = read_small_numbers<Cell>(fields);
  std::vector<Edge> edges;
  for (std::size_t index = 1; index < ends.size(); index += 2) {
    edges.emplace_back(ends[index - 1], ends[index]);
  }
  return Puzzle(Graph(goal.cells(), edges)).with_goal(goal);
}

void write_table_layout(FieldWriter& fields, const LayoutSpec& layout) {
  // Naming every member makes a new one a compile error here, where it needs a new version.
  const auto& [cell_order, classes, fixed_classes, symmetries] = layout;
  write_small_numbers(fields, cell_order);
  std::vector<Cell> images;
  for (const Symmetry& symmetry : symmetries) {
    images.insert(images.end(), symmetry.begin(), symmetry.end());
  }
  write_small_numbers(fields, images);
  fields.u32(static_cast<std::uint32_t>(fixed_classes.front()));  // Within max_cells, it is the only one.
  for (const std::vector<Tile>& members : classes) {
    write_small_numbers(fields, members);
  }
}

LayoutSpec read_table_layout(FieldReader& fields) {
  LayoutSpec layout;
  layout.cell_order = read_small_numbers<Cell>(fields);
  for (const Cell image : read_small_numbers<Cell>(fields)) {
    if (layout.symmetries.empty() || layout.symmetries.back().size() == layout.cell_order.size()) {
      layout.symmetries.emplace_back();
    }
    layout.symmetries.back().push_back(image);
  }
  layout.fixed_classes = {fields.u32()};
  while (!fields.at_end()) {
    layout.classes.push_back(read_small_numbers<Tile>(fields));
  }
  return layout;
}

}  // namespace

std::string to_bytes(const TableHeader& header) {
  FieldWriter fields(most_header_bytes);
  fields.u64(header.body_bytes);
  fields.u32(header.radius);
  write_table_puzzle(fields, header.puzzle);
  if (header.layout) {
    write_table_layout(fields, *header.layout);
  }
  const std::vector<std::uint8_t> bytes = std::move(fields).seal();
  const auto preamble = std::bit_cast<std::array<char, sizeof(TablePreamble)>>(
      TablePreamble{table_magic, table_version_for(header), static_cast<std::uint32_t>(bytes.size())});
  return std::string(preamble.begin(), preamble.end()).append(bytes.begin(), bytes.end());
}

TableHeader read_table_header(File& file, const std::filesystem::path& path) {
  std::vector<std::uint8_t> bytes(sizeof(TablePreamble) + most_header_bytes);
  const std::size_t length = file.read(0, bytes);
  TablePreamble preamble;
  std::memcpy(static_cast<void*>(&preamble), bytes.data(), sizeof preamble);
  if (preamble.magic != table_magic) {
    throw InputError(fmt::format("'{}' is not a distance table", path.string()));
  }
  if (length >= sizeof preamble &&
      (preamble.version < table_version || preamble.version > group_table_version)) {
    throw InputError(fmt::format("the table '{}' has version {}, and this release reads up to version {}",
                                 path.string(), preamble.version, group_table_version));
  }
  try {
    require_format(sizeof preamble + preamble.header_bytes <= length, "it is cut short");
    FieldReader fields(std::span{bytes}.subspan(sizeof preamble, preamble.header_bytes));
    const std::uint64_t body_bytes = fields.u64();
    const std::uint32_t radius = fields.u32();
    require_format(radius <= most_table_radius, "its radius is out of range");
    TableHeader header{read_table_puzzle(fields),
                       fields.at_end() ? std::nullopt : std::optional(read_table_layout(fields)), body_bytes,
                       radius};
    require_format(preamble.version == table_version_for(header),
                   "its version does not fit its goal and layout");
    return header;
  } catch (const std::runtime_error& fault) {
    throw_table_damage(path, fmt::format("in its header, {}", fault.what()));
  }
}

void throw_table_damage(const std::filesystem::path& path, const std::string& fault) {
  throw DamageError(fmt::format("the table '{}' is damaged ({}): save it again", path.string(), fault));
}

std::uint64_t table_file_bytes(const TableHeader& header) {
  const std::uint64_t pages = (header.body_bytes + table_page_bytes - 1) / table_page_bytes;
  return to_bytes(header).size() + header.body_bytes + pages * sizeof(std::uint64_t);
}

void seal_table(File& file, const TableHeader& header) {
  constexpr std::uint64_t batch_bytes = 64 * table_page_bytes;
  std::string head = to_bytes(header);
  std::vector<std::uint8_t> batch;
  for (std::uint64_t done = 0; done < header.body_bytes; done += batch.size()) {
    batch.resize(std::min(batch_bytes, header.body_bytes - done));
    if (file.read(head.size() + done, batch) != batch.size()) {
      throw DamageError("the table was cut short while it was written");
    }
    std::vector<std::uint64_t> checksums;
    for (std::size_t start = 0; start < batch.size(); start += table_page_bytes) {
      checksums.push_back(checksum_of({&batch[start], std::min(table_page_bytes, batch.size() - start)}));
    }
    file.write(head.size() + header.body_bytes + done / table_page_bytes * sizeof(std::uint64_t),
               raw_bytes(checksums), {});
  }
  file.write(0, raw_bytes(head), {});
}

std::string cached_table_name(const Puzzle& puzzle) {
  return fmt::format("tilecensus-{}.table", short_name(puzzle));
}

std::optional<std::uint64_t> word_at(File& file, std::uint64_t offset) {
  std::array<std::uint64_t, 1> word{};
  return file.read(offset, raw_bytes(word)) == sizeof word ? std::optional(word[0]) : std::nullopt;
}

}  // namespace tilecensus
