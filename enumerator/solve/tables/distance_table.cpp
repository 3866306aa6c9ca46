#include "enumerator/solve/tables/distance_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "enumerator/puzzle/component.hpp"
#include "enumerator/solve/method.hpp"
#include "storage/records/fields.hpp"
#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

constexpr unsigned list_modulus = 4;
constexpr std::uint64_t most_kept_bytes = 64 << 20;
constexpr std::uint64_t page_words = table_page_bytes / sizeof(std::uint64_t);

std::uint64_t entry_of(const Position& position, std::uint64_t depth = 0) {
  return static_cast<std::uint64_t>(rank(position)) * list_modulus + depth % list_modulus;
}

void drop_repeats_from(std::size_t first, StateList& entries) {
  const auto start = entries.begin() + static_cast<std::ptrdiff_t>(first);
  std::sort(start, entries.end());
  entries.erase(std::unique(start, entries.end()), entries.end());
}

/// The distance mod 4 that the list has for an entry's state.
std::optional<unsigned> listed_residue(std::span<const std::uint64_t> list, std::uint64_t entry) {
  const auto found = std::ranges::lower_bound(list, entry - entry % list_modulus);
  const bool is_listed = found != list.end() && *found / list_modulus == entry / list_modulus;
  return is_listed ? std::optional<unsigned>(*found % list_modulus) : std::nullopt;
}

/// Takes the first move to a nearer position, again and again. `residue_of` gives a position's distance
/// modulo `modulus`, if it knows it. Nothing if it does not know the first. Throws FormatFault if it leads
/// astray.
template <class ResidueOf>
std::optional<Solution> descend(const Puzzle& puzzle, const Position& start, std::size_t most_moves,
                                unsigned modulus, const ResidueOf& residue_of) {
  std::optional<unsigned> residue = residue_of(start);
  if (!residue) {
    return std::nullopt;
  }
  Solution solution;
  Position position = start;
  Position next = start;
  for (Cell came_from = position.blank(); position != puzzle.goal(); position = next) {
    require_format(solution.size() < most_moves, "its distances do not lead to the goal");
    residue = (*residue + modulus - 1) % modulus;
    const std::span<const Move> moves = puzzle.moves(position.blank());
    const auto nearer = std::ranges::find_if(moves, [&](const Move& move) {
      next = position;
      next = after(std::move(next), move);
      return move.back() != came_from && residue_of(next) == residue;
    });
    require_format(nearer != moves.end(), "its distances lead to a dead end");
    solution.push_back(*nearer);
    came_from = position.blank();
  }
  return solution;
}

std::unique_ptr<File> open_table_file(FileSystem& file_system, const std::filesystem::path& path) {
  std::unique_ptr<File> file = file_system.open(path, Access::read);
  if (std::error_code ignored; !file) {
    throw InputError(std::filesystem::exists(path, ignored)
                         ? fmt::format("'{}' is not a distance table", path.string())
                         : fmt::format("there is no table '{}': run --save-table writes one", path.string()));
  }
  return file;
}

}  // namespace

/// The layers follow each other in one list, each in ascending order.
StateList list_states(const Puzzle& puzzle, std::uint64_t states, const std::stop_token& stop) {
  StateList entries{entry_of(puzzle.goal(), 0)};
  entries.reserve(listing_bytes(states) / list_entry_bytes);
  std::size_t previous = 0;
  std::size_t latest = 0;
  for (std::uint64_t depth = 0; latest < entries.size() && entries.size() < states; ++depth) {
    const std::size_t next = entries.size();
    const auto holds = [&](std::size_t first, std::size_t end, std::uint64_t entry) {
      return listed_residue(std::span(entries).subspan(first, end - first), entry).has_value();
    };
    for (std::size_t index = latest; index < next; ++index) {
      throw_if_stopped(stop);
      const Position position = unrank(Rank{entries[index] / list_modulus}, puzzle.goal());
      for (const Move& move : puzzle.moves(position.blank())) {
        if (entries.size() == entries.capacity()) {
          drop_repeats_from(next, entries);
        }
        const std::uint64_t entry = entry_of(after(position, move), depth + 1);
        if (!holds(previous, latest, entry) && !holds(latest, next, entry)) {
          entries.push_back(entry);
        }
      }
    }
    drop_repeats_from(next, entries);
    previous = std::exchange(latest, next);
  }
  std::ranges::sort(entries);
  return entries;
}

std::optional<Solution> solve_from_list(const Puzzle& puzzle, const Position& position, const StateList& list,
                                        std::size_t most_moves) {
  return descend(puzzle, position, most_moves, list_modulus,
                 [&](const Position& reached) { return listed_residue(list, entry_of(reached)); });
}

DistanceTable::DistanceTable(std::filesystem::path path, std::uint64_t kept_bytes, FileSystem& file_system)
    : path_(std::move(path)),
      file_(open_table_file(file_system, path_)),
      header_(read_table_header(*file_, path_)),
      header_bytes_(to_bytes(header_)),
      page_in_slot_(std::bit_floor(
          std::min({kept_bytes, most_kept_bytes, 2 * header_.body_bytes}) / table_page_bytes | 1U)),
      slots_(page_in_slot_.size() * table_page_bytes) {
  if (header_.body_bytes > file_->size() || file_->size() != table_file_bytes(header_)) {
    throw_table_damage(path_,
                       fmt::format("it has {} bytes, not {}", file_->size(), table_file_bytes(header_)));
  }
  try {
    if (header_.layout) {
      map_.emplace(header_.puzzle, *header_.layout);
    }
  } catch (const InputError& error) {
    throw_table_damage(path_, error.what());
  }
  if (header_.body_bytes !=
      (map_ ? map_->body_bytes() : GoalComponent(header_.puzzle).size() * list_entry_bytes)) {
    throw_table_damage(path_, "its size does not fit its puzzle");
  }
  list_.resize(map_ ? 0 : header_.body_bytes / list_entry_bytes);
  for (std::size_t index = 0; index < list_.size(); ++index) {
    list_[index] = word(index);
  }
}

Solution DistanceTable::solve(const Position& position) {
  const auto mapped_residue = [&](const Position& reached) {
    return map_->residue(reached, [&](std::uint64_t bit) { return word(bit / 64) >> bit % 64 & 1U; });
  };
  try {
    std::optional<Solution> solution =
        map_ ? descend(header_.puzzle, position, header_.radius, map_->modulus(), mapped_residue)
             : solve_from_list(header_.puzzle, position, list_, header_.radius);
    require_format(solution.has_value(), "it lacks a solvable position");
    return std::move(solution).value();
  } catch (const FormatFault& fault) {
    throw_table_damage(path_, fault.what());
  }
}

void DistanceTable::check_all_pages() {
  for (std::uint64_t number = 0; number * table_page_bytes < header_.body_bytes; ++number) {
    word(number * page_words);
  }
}

std::uint64_t DistanceTable::word(std::uint64_t index) {
  const std::uint64_t number = index / page_words;
  const std::size_t slot = number & (page_in_slot_.size() - 1);
  const std::span<std::uint8_t> page = slots_.bytes().subspan(slot * table_page_bytes);
  if (page_in_slot_[slot] != number) {
    page_in_slot_[slot].reset();
    read_page(number, page);
    page_in_slot_[slot] = number;
  }
  std::uint64_t value = 0;
  std::memcpy(&value, &page[index % page_words * sizeof value], sizeof value);
  return value;
}

void DistanceTable::read_page(std::uint64_t number, std::span<std::uint8_t> slot) {
  const std::uint64_t start = number * table_page_bytes;
  const auto page = slot.first(std::min(table_page_bytes, header_.body_bytes - start));
  const std::uint64_t checksums_start = header_bytes_.size() + header_.body_bytes;
  if (file_->read(header_bytes_.size() + start, page) != page.size() ||
      word_at(*file_, checksums_start + number * sizeof(std::uint64_t)) != checksum_of(page)) {
    throw_table_damage(path_, fmt::format("the checksum of page {} is wrong", number));
  }
  // The pages of another table have sound checksums too.
  std::string header_now(header_bytes_.size(), 0);
  if (file_->read(0, raw_bytes(header_now)) != header_now.size() || header_now != header_bytes_) {
    throw_table_damage(path_, "it was overwritten while in use");
  }
}

}  // namespace tilecensus
