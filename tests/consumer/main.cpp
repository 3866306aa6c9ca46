// Uses each part of the public API, and fails if an answer is wrong.
#include <tilecensus/tilecensus.hpp>

#include <cstdlib>
#include <iostream>

#if __has_include("storage/record_store.hpp")
#error "a private header is on the include path"
#endif

namespace {

using namespace tilecensus;

bool counts_the_eight_puzzle() {
  std::size_t depths_reported = 0;
  SearchOptions options;
  options.on_progress = [&](const Progress& progress) { depths_reported += progress.finished ? 1 : 0; };
  const Census census = enumerate(Puzzle(Shape{3, 3}), options);
  std::cout << "3x3 has " << census.states() << " states\n";
  return census.states() == factorial(9) / 2 && census.radius() == 31 && depths_reported >= 31;
}

bool stops_on_request() {
  std::stop_source stop;
  SearchOptions options;
  options.stop = stop.get_token();
  options.on_progress = [&](const Progress& /*progress*/) { stop.request_stop(); };
  return enumerate(Puzzle(Shape{3, 3}), options).outcome == Outcome::stopped;
}

bool ranks_and_unranks() {
  const Position goal = Position::ordered(16);
  return unrank(rank(goal), 16) == goal;
}

bool refuses_a_large_board() {
  try {
    return Puzzle(Shape{5, 5}).cells() == 0;
  } catch (const InputError&) {
    return true;
  }
}

}  // namespace

int main() {
  const bool passed =
      counts_the_eight_puzzle() && stops_on_request() && ranks_and_unranks() && refuses_a_large_board();
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
