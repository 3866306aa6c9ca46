// The unit of every score: a textbook breadth-first search, with Lehmer ranks and bitmaps over all n!
// positions. Never tune it, or scores will no longer compare. scripts/bench builds it with fixed flags.
//
//   yardstick ROWS COLS      (at most 12 cells; prints the histogram as CSV)
#include <array>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

using Tiles = std::array<uint8_t, 12>;
static int cells;

static uint32_t rank(const Tiles& tiles) {
  uint32_t result = 0;
  uint32_t seen = 0;
  for (int i = 0; i < cells; i++) {
    result = result * (cells - i) + tiles[i] - std::popcount(seen & ((1u << tiles[i]) - 1));
    seen |= 1u << tiles[i];
  }
  return result;
}

static Tiles unrank(uint32_t index) {
  Tiles tiles{};
  for (int i = cells - 1; i >= 0; i--) {
    tiles[i] = index % (cells - i);
    index /= cells - i;
  }
  uint64_t unused = 0xfedcba9876543210;  // one nibble per tile not yet placed
  for (int i = 0; i < cells; i++) {
    const int shift = 4 * tiles[i];
    const uint64_t below = (1ull << shift) - 1;
    tiles[i] = unused >> shift & 15;
    unused = (unused & below) | (unused >> 4 & ~below);
  }
  return tiles;
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity): splitting it would change the measure
int main(int argc, char** argv) {
  const int rows = argc == 3 ? std::atoi(argv[1]) : 0;
  const int cols = argc == 3 ? std::atoi(argv[2]) : 0;
  if (rows < 1 || cols < 1 || rows > 12 || cols > 12 || rows * cols > 12) {
    std::fputs("usage: yardstick ROWS COLS (at most 12 cells)\n", stderr);
    return 2;
  }
  cells = rows * cols;
  std::vector<std::vector<int>> neighbours(cells);
  uint64_t states = 1;
  Tiles goal{};
  for (int a = 0; a < cells; a++) {
    states *= a + 1;
    goal[a] = (a + 1) % cells;
    for (int b = 0; b < cells; b++) {
      if (std::abs(a / cols - b / cols) + std::abs(a % cols - b % cols) == 1) {
        neighbours[a].push_back(b);
      }
    }
  }
  std::vector<uint64_t> seen(states / 64 + 1);
  std::vector<uint64_t> layer(seen);
  std::vector<uint64_t> next(seen);
  seen[rank(goal) / 64] = layer[rank(goal) / 64] = 1ull << rank(goal) % 64;

  std::puts("depth,states");
  for (unsigned long depth = 0, count = 1; count > 0; depth++) {
    std::printf("%lu,%lu\n", depth, count);
#pragma omp parallel for schedule(dynamic, 4096)
    for (size_t word = 0; word < layer.size(); word++) {
      for (uint64_t bits = layer[word]; bits != 0; bits &= bits - 1) {
        const Tiles tiles = unrank(word * 64 + std::countr_zero(bits));
        int blank = 0;
        while (tiles[blank] != 0) {
          blank++;
        }
        for (const int cell : neighbours[blank]) {
          Tiles moved = tiles;
          std::swap(moved[blank], moved[cell]);
          const uint32_t index = rank(moved);
          const uint64_t bit = 1ull << index % 64;
          if (((seen[index / 64] | __atomic_load_n(&next[index / 64], __ATOMIC_RELAXED)) & bit) == 0) {
            __atomic_fetch_or(&next[index / 64], bit, __ATOMIC_RELAXED);
          }
        }
      }
    }
    count = 0;
    for (size_t word = 0; word < layer.size(); word++) {
      seen[word] |= layer[word] = std::exchange(next[word], 0);
      count += std::popcount(layer[word]);
    }
  }
}
