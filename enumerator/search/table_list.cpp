#include "enumerator/search/table_list.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "tilecensus/rank.hpp"

namespace tilecensus {
namespace {

/// In ascending order.
using RankList = std::vector<Rank>;

RankList layer_after(const Puzzle& puzzle, const RankList& previous, const RankList& latest) {
  RankList next;
  for (const Rank from : latest) {
    const Position position = unrank(from, puzzle.cells());
    for (const Move& move : puzzle.moves(position.blank())) {
      const Rank to = rank(after(position, move));
      if (!std::ranges::binary_search(previous, to) && !std::ranges::binary_search(latest, to)) {
        next.push_back(to);
      }
    }
  }
  std::ranges::sort(next);
  next.erase(std::unique(next.begin(), next.end()), next.end());
  return next;
}

std::uint64_t list_entry(TableFile& table, std::uint64_t index) {
  std::uint64_t entry = 0;
  for (std::uint64_t byte = 0; byte < list_entry_bytes; ++byte) {
    entry |= std::uint64_t{table.byte_at(index * list_entry_bytes + byte)} << (8 * byte);
  }
  return entry;
}

}  // namespace

std::vector<std::uint8_t> list_component(const Puzzle& puzzle) {
  std::vector<std::uint64_t> entries;
  RankList previous;
  RankList latest{rank(puzzle.goal())};
  for (std::uint64_t depth = 0; !latest.empty(); ++depth) {
    for (const Rank member : latest) {
      entries.push_back(static_cast<std::uint64_t>(member) * list_modulus + depth % list_modulus);
    }
    RankList next = layer_after(puzzle, previous, latest);
    previous = std::exchange(latest, std::move(next));
  }
  std::ranges::sort(entries);
  std::vector<std::uint8_t> body(entries.size() * list_entry_bytes);
  std::memcpy(body.data(), entries.data(), body.size());
  return body;
}

std::optional<unsigned> find_in_list(TableFile& table, const Position& position) {
  const auto wanted = static_cast<std::uint64_t>(rank(position));
  std::uint64_t first = 0;
  std::uint64_t end = table.header().body_bytes / list_entry_bytes;
  while (first < end) {
    const std::uint64_t middle = first + (end - first) / 2;
    const std::uint64_t entry = list_entry(table, middle);
    if (entry / list_modulus == wanted) {
      return static_cast<unsigned>(entry % list_modulus);
    }
    if (entry / list_modulus < wanted) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return std::nullopt;
}

}  // namespace tilecensus
