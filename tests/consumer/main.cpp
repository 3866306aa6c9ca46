// Uses each part of the public API, and fails if an answer is wrong.
#include <tilecensus/tilecensus.hpp>

#include <cstdlib>
#include <iostream>
#include <set>

#if __has_include("storage/records/record_store.hpp")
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

bool plans() {
  const Plan plan = make_plan(Puzzle(Shape{2, 3}), {});
  return plan.states == 360 && plan.depths.size() == 22 && suits_memory(Puzzle(Shape{2, 3}), {});
}

bool lists_and_samples() {
  Layer layer(Puzzle(Shape{3, 3}), 30);
  std::set<Position> listed;
  std::size_t drawn_from_the_list = 0;
  layer.list([&](const Position& position) { listed.insert(position); });
  layer.sample([&](const Position& position) { drawn_from_the_list += listed.count(position); }, 10, 1);
  return layer.size() == 221 && listed.size() == 221 && drawn_from_the_list == 10;
}

bool checks_the_theorem() {
  const ComponentReport report = count_components(Puzzle(Shape{2, 3}));
  const Position loyd = read_positions("1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0").front().position;
  const SolvabilityVerdict verdict = Solvability(Puzzle(parse_shape("4x4"))).check(loyd);
  return report.components == 2 && report.disagreements.empty() && !verdict.solvable &&
         verdict.inversions == 1 && inverted_pairs(loyd, 5).size() == 1;
}

bool works_in_a_folder(const std::filesystem::path& folder) {
  const Puzzle puzzle(Shape{2, 3});
  SearchOptions options;
  options.work_dirs = {folder / short_name(puzzle)};
  const bool fits = !expected_disk_shortage(puzzle, options);
  const Census census = enumerate_with_table(puzzle, options, folder / "table");
  const std::optional<RunStatus> status = read_status(options.work_dirs.front());
  const std::optional<Solution> solution = Solver(folder / "table").solve(census.antipodes.front());
  replace_file(folder / "census.json", to_json(puzzle, census));
  return fits && status && status->census.complete() && verify_run(options.work_dirs).folders.size() == 1 &&
         solution && solution->size() == 21 && std::filesystem::file_size(folder / "census.json") > 0;
}

bool solves_on_a_graph() {
  const Puzzle triangle(read_graph("1 2\n2 3\n3 1\n"));
  const std::optional<Solution> solution = Solver(triangle).solve(Position({2, 1, 0}));
  return solution && solution->size() == 3;
}

bool solves_large_boards() {
  const Puzzle puzzle(Shape{4, 4});
  const std::vector positions{after(puzzle.goal(), {14, 13, 9})};
  const std::vector<Answer> answers = Solver(puzzle).solve_all(positions);
  return answers[0].lower_bound == 3 && quick_solution(positions[0], {4, 4}, puzzle.goal()).has_value();
}

bool compares() {
  const Census census = enumerate(Puzzle(Shape{2, 2}));
  const std::optional<Difference> difference = first_difference(
      read_histogram(to_json(Puzzle(Shape{2, 2}), census)), read_histogram("0 1\n1 2\n2 3\n"));
  return census.mean_distance() == 3 && difference && difference->depth == 2;
}

bool refuses_a_large_board() {
  try {
    return enumerate(Puzzle(Shape{6, 6})).states() == 0;
  } catch (const InputError&) {
    return true;
  }
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::filesystem::path folder = std::string(argv[0]) + "-files";
  const bool passed = counts_the_eight_puzzle() && stops_on_request() && ranks_and_unranks() && plans() &&
                      lists_and_samples() && checks_the_theorem() && works_in_a_folder(folder) &&
                      solves_on_a_graph() && solves_large_boards() && compares() && refuses_a_large_board();
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
