#include "enumerator/solve/tables/table_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "storage/records/fields.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

constexpr std::uint32_t table_version = 1;
/// The bytes are the same. The number keeps older releases from taking alike tiles for damage.
constexpr std::uint32_t alike_table_version = 2;
constexpr std::uint64_t table_page_bytes = 4096;
constexpr std::uint32_t most_header_bytes = 4096;
/// It bounds the walk through any file. No puzzle within max_cells comes near it.
constexpr std::uint32_t most_table_radius = 100'000;

/// What every version starts with.
struct TablePreamble {
  std::uint64_t magic = 0;
  std::uint32_t version = 0;
  std::uint32_t header_bytes = 0;
};

using PageChecksum = std::array<std::uint8_t, sizeof(std::uint64_t)>;

std::uint32_t table_version_for(const Puzzle& puzzle) {
  return puzzle.goal().has_alike_tiles() ? alike_table_version : table_version;
}

PageChecksum page_checksum(std::span<const std::uint8_t> page) {
  return std::bit_cast<PageChecksum>(checksum_of(page));
}

TablePreamble read_table_preamble(File& file) {
  std::array<std::uint8_t, sizeof(TablePreamble)> bytes{};
  return file.read(0, bytes) == bytes.size() ? std::bit_cast<TablePreamble>(bytes) : TablePreamble();
}

/// Cells and tiles are stored a byte each.
template <class Range>
void write_small_numbers(FieldWriter& fields, const Range& numbers) {
  std::string bytes;
  for (const auto value : numbers) {
    bytes.push_back(static_cast<char>(value));
  }
  fields.text(bytes);
}

template <class Number>
std::vector<Number> read_small_numbers(FieldReader& fields) {
  std::vector<Number> numbers;
  for (const char byte : fields.text()) {
    numbers.push_back(static_cast<Number>(static_cast<std::uint8_t>(byte)));
  }
  return numbers;
}

void write_table_puzzle(FieldWriter& fields, const Puzzle& puzzle) {
  write_small_numbers(fields, puzzle.goal().tiles());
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
  if (shape != Shape()) {
    const auto topology = static_cast<Topology>(fields.u32());
    const auto metric = static_cast<Metric>(fields.u32());
    require_format(topology >= Topology::plane && topology <= Topology::mobius, "its topology is unknown");
    require_format(metric == Metric::single_tile || metric == Metric::multi_tile, "its metric is unknown");
    return Puzzle(shape, topology, metric).with_goal(goal);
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
  const auto& [cell_order, classes, fixed_classes, mirror] = layout;
  write_small_numbers(fields, cell_order);
  write_small_numbers(fields, mirror);
  fields.u32(static_cast<std::uint32_t>(fixed_classes.front()));  // Within max_cells, it is the only one.
  for (const std::vector<Tile>& members : classes) {
    write_small_numbers(fields, members);
  }
}

LayoutSpec read_table_layout(FieldReader& fields) {
  LayoutSpec layout;
  layout.cell_order = read_small_numbers<Cell>(fields);
  layout.mirror = read_small_numbers<Cell>(fields);
  layout.fixed_classes = {fields.u32()};
  while (!fields.at_end()) {
    layout.classes.push_back(read_small_numbers<Tile>(fields));
  }
  return layout;
}

TableHeader table_header_from(std::span<const std::uint8_t> sealed) {
  FieldReader fields(sealed);
  const std::uint64_t body_bytes = fields.u64();
  const std::uint32_t radius = fields.u32();
  require_format(radius <= most_table_radius, "its radius is out of range");
  Puzzle puzzle = read_table_puzzle(fields);
  return {std::move(puzzle), fields.at_end() ? std::nullopt : std::optional(read_table_layout(fields)),
          body_bytes, radius};
}

std::unique_ptr<File> open_table_file(FileSystem& file_system, const std::filesystem::path& path) {
  const FileKind kind = file_kind(file_system, path);
  if (kind == FileKind::empty || kind == FileKind::other) {
    throw InputError(fmt::format("'{}' is not a distance table", path.string()));
  }
  std::unique_ptr<File> file = file_system.open(path, Access::read);
  if (!file) {
    throw InputError(fmt::format("there is no table '{}'", path.string()));
  }
  return file;
}

}  // namespace

std::vector<std::uint8_t> to_bytes(const TableHeader& header) {
  FieldWriter fields(most_header_bytes);
  fields.u64(header.body_bytes);
  fields.u32(header.radius);
  write_table_puzzle(fields, header.puzzle);
  if (header.layout) {
    write_table_layout(fields, *header.layout);
  }
  std::vector<std::uint8_t> bytes = std::move(fields).seal();
  const auto preamble = std::bit_cast<std::array<std::uint8_t, sizeof(TablePreamble)>>(
      TablePreamble{table_magic, table_version_for(header.puzzle), static_cast<std::uint32_t>(bytes.size())});
  bytes.insert(bytes.begin(), preamble.begin(), preamble.end());
  return bytes;
}

std::uint64_t table_file_bytes(const TableHeader& header) {
  const std::uint64_t pages = (header.body_bytes + table_page_bytes - 1) / table_page_bytes;
  return to_bytes(header).size() + header.body_bytes + pages * sizeof(PageChecksum);
}

void seal_table(File& file, const TableHeader& header) {
  constexpr std::uint64_t batch_bytes = 64 * table_page_bytes;
  const std::vector<std::uint8_t> head = to_bytes(header);
  std::uint64_t end = head.size() + header.body_bytes;
  std::vector<std::uint8_t> batch;
  for (std::uint64_t done = 0; done < header.body_bytes; done += batch.size()) {
    batch.resize(std::min(batch_bytes, header.body_bytes - done));
    if (file.read(head.size() + done, batch) != batch.size()) {
      throw DamageError("the table was cut short while it was written");
    }
    std::vector<std::uint8_t> checksums;
    for (std::size_t start = 0; start < batch.size(); start += table_page_bytes) {
      const auto page = std::span(batch).subspan(start, std::min(table_page_bytes, batch.size() - start));
      std::ranges::copy(page_checksum(page), std::back_inserter(checksums));
    }
    file.write(end, checksums, {});
    end += checksums.size();
  }
  file.write(0, head, {});
  file.sync();
}

FileKind file_kind(FileSystem& file_system, const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
    return FileKind::other;
  }
  const std::unique_ptr<File> file = file_system.open(path, Access::read);
  if (!file) {
    return FileKind::missing;
  }
  if (file->size() == 0) {
    return FileKind::empty;
  }
  return read_table_preamble(*file).magic == table_magic ? FileKind::table : FileKind::other;
}

TableFile::TableFile(FileSystem& file_system, std::filesystem::path path)
    : path_(std::move(path)),
      file_(open_table_file(file_system, path_)),
      header_(read_header()),
      body_start_(to_bytes(header_).size()) {
  if (header_.body_bytes > file_->size() || file_->size() != table_file_bytes(header_)) {
    throw_damage(fmt::format("it has {} bytes, not {}", file_->size(), table_file_bytes(header_)));
  }
}

TableHeader TableFile::read_header() {
  const TablePreamble preamble = read_table_preamble(*file_);
  if (preamble.version != table_version && preamble.version != alike_table_version) {
    throw InputError(fmt::format("the table '{}' has version {}, and this release reads up to version {}",
                                 path_.string(), preamble.version, alike_table_version));
  }
  std::vector<std::uint8_t> sealed(std::min(preamble.header_bytes, most_header_bytes));
  sealed.resize(file_->read(sizeof preamble, sealed));
  try {
    require_format(sealed.size() == preamble.header_bytes, "it is cut short");
    TableHeader header = table_header_from(sealed);
    require_format(preamble.version == table_version_for(header.puzzle), "its version does not fit its goal");
    return header;
  } catch (const std::runtime_error& fault) {
    throw_damage(fmt::format("in its header, {}", fault.what()));
  }
}

std::uint8_t TableFile::byte_at(std::uint64_t offset) {
  if (loaded_page_ != offset / table_page_bytes) {
    load_page(offset / table_page_bytes);
  }
  return page_.at(offset % table_page_bytes);
}

void TableFile::check_all_pages() {
  for (std::uint64_t page = 0; page * table_page_bytes < header_.body_bytes; ++page) {
    load_page(page);
  }
}

void TableFile::load_page(std::uint64_t page) {
  loaded_page_.reset();
  const std::uint64_t start = page * table_page_bytes;
  page_.resize(std::min(table_page_bytes, header_.body_bytes - start));
  PageChecksum stored{};
  if (file_->read(body_start_ + start, page_) != page_.size() ||
      file_->read(body_start_ + header_.body_bytes + page * stored.size(), stored) != stored.size() ||
      stored != page_checksum(page_)) {
    throw_damage(fmt::format("the checksum of page {} is wrong", page));
  }
  loaded_page_ = page;
}

void TableFile::throw_damage(const std::string& fault) const {
  throw DamageError(fmt::format("the table '{}' is damaged ({}): save it again", path_.string(), fault));
}

}  // namespace tilecensus
