#include "tilecensus/rank.hpp"

#include <fmt/core.h>

#include <numeric>
#include <vector>

#include "tilecensus/errors.hpp"

namespace tilecensus {

std::uint64_t factorial(std::size_t n) {
  constexpr std::size_t largest = 20;
  if (n > largest) {
    throw InputError(
        fmt::format("{} cells have more positions than 64 bits count: the limit is {}", n, largest));
  }
  std::uint64_t product = 1;
  for (std::size_t factor = 2; factor <= n; ++factor) {
    product *= factor;
  }
  return product;
}

Rank rank(const Position& position) {
  std::uint64_t weight = factorial(position.cells());
  std::uint64_t sum = 0;
  for (Cell cell = 0; cell < position.cells(); ++cell) {
    weight /= position.cells() - cell;
    for (Cell later = cell + 1; later < position.cells(); ++later) {
      sum += position[later] < position[cell] ? weight : 0;
    }
  }
  return Rank{sum};
}

Position unrank(Rank rank, std::size_t cells) {
  auto rest = static_cast<std::uint64_t>(rank);
  std::uint64_t weight = factorial(cells);
  if (rest >= weight) {
    throw InputError(fmt::format("rank {} is out of range: {} cells have {} positions", rest, cells, weight));
  }
  std::vector<std::uint32_t> unused(cells);
  std::iota(unused.begin(), unused.end(), 0);
  std::vector<std::uint32_t> numbers;
  while (!unused.empty()) {
    weight /= unused.size();
    const auto chosen = unused.begin() + static_cast<std::ptrdiff_t>(rest / weight);
    rest %= weight;
    numbers.push_back(*chosen);
    unused.erase(chosen);
  }
  return Position(numbers);
}

}  // namespace tilecensus
