// Each check has a fixed amount of work, and fails only on evidence. One clock cuts them all short.
#include "tilecensus/verify.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmpxx.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <random>
#include <thread>
#include <utility>

#include "enumerator/plain/plain_search.hpp"
#include "enumerator/puzzle/component.hpp"
#include "enumerator/puzzle/lists.hpp"
#include "enumerator/search/resources.hpp"
#include "enumerator/solve/method.hpp"
#include "storage/system/stopwatch.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/solvability.hpp"

namespace tilecensus {
namespace {

/// A chi-squared test in its likelihood-ratio form.
struct Fit {
  double chi_squared = 0;
  std::size_t degrees_of_freedom = 0;

  /// At most this share of true samples fit so badly. The chi-squared distribution is only a limit for large
  /// counts, and errs most in its far tail. This is the Chernoff bound for a multinomial's relative entropy,
  /// which holds for any counts (Agrawal, arXiv:1904.02291).
  [[nodiscard]] double chance() const {
    const auto degrees = static_cast<double>(degrees_of_freedom);
    const double half = chi_squared / 2;
    return degrees == 0 || half <= degrees ? 1
                                           : std::exp(degrees - half + degrees * std::log(half / degrees));
  }
};

/// Both count by depth, and have one size. Neighbouring depths are pooled, since a few well-filled classes
/// show a shift sooner than many thin ones.
Fit fit_of(const std::vector<std::uint64_t>& sample, const std::vector<std::uint64_t>& histogram) {
  struct Pool {
    double seen = 0;
    double expected = 0;
  };
  const double size = std::accumulate(sample.begin(), sample.end(), 0.0);
  const double total = std::accumulate(histogram.begin(), histogram.end(), 0.0);
  std::vector<Pool> pools(1);
  for (std::size_t depth = 0; depth < histogram.size(); ++depth) {
    if (pools.back().expected >= 2 * std::sqrt(size)) {
      pools.emplace_back();
    }
    pools.back().seen += static_cast<double>(sample[depth]);
    pools.back().expected += size * static_cast<double>(histogram[depth]) / total;
  }
  Fit fit{.degrees_of_freedom = pools.size() - 1};
  for (const auto& [seen, expected] : pools) {
    fit.chi_squared += seen == 0 ? 0 : 2 * seen * std::log(seen / expected);
  }
  return fit;
}

class ResultChecker {
 public:
  ResultChecker(const SavedResult& result, VerifyOptions options)
      : result_(result), options_(std::move(options)) {}

  std::vector<ResultCheck> run() {
    std::vector<ResultCheck> checks;
    for (const auto& [name, check] : {std::pair("figures", &ResultChecker::figures),
                                      {"total", &ResultChecker::total},
                                      {"first depths", &ResultChecker::first_depths},
                                      {"sample", &ResultChecker::sample},
                                      {"antipodes", &ResultChecker::antipodes}}) {
      Verdict verdict{not_applicable, "the result contradicts itself"};
      try {
        if (checks.empty() || checks.front().outcome == passed) {
          verdict = (this->*check)();
        }
      } catch (const InputError& limit) {
        verdict = {not_applicable, limit.what()};
      }
      checks.push_back({name, verdict.first, std::move(verdict.second)});
    }
    return checks;
  }

 private:
  using enum CheckOutcome;
  using Verdict = std::pair<CheckOutcome, std::string>;

  static mpz_class sum_of(const std::vector<std::uint64_t>& counts) {
    return std::accumulate(counts.begin(), counts.end(), mpz_class());
  }

  [[nodiscard]] std::size_t radius() const { return census_.histogram.size() - 1; }

  void require_complete() const {
    if (!census_.complete()) {
      throw InputError("the search is incomplete");
    }
  }

  /// The other checks rely on this one.
  Verdict figures() {
    if (!result_.false_fields.empty()) {
      return {failed, fmt::format("these do not follow from the puzzle and its counts: {}",
                                  fmt::join(result_.false_fields, ", "))};
    }
    const std::vector<std::uint64_t>& layers = census_.histogram;
    for (std::size_t depth = 0; depth < std::max(layers.size(), census_.by_blank.size()); ++depth) {
      if (depth >= std::min(layers.size(), census_.by_blank.size()) || layers[depth] == 0 ||
          census_.by_blank[depth].size() != puzzle_.cells() ||
          sum_of(census_.by_blank[depth]) != layers[depth]) {
        return {failed,
                fmt::format("depth {} is empty, or is not the sum of its counts by blank cell", depth)};
      }
    }
    if (different_values(census_.antipodes).size() < census_.antipodes.size()) {
      return {failed, "an antipode is listed twice"};
    }
    std::vector unlisted = census_.complete() ? census_.by_blank.back() : std::vector<std::uint64_t>();
    for (const Position& antipode : census_.antipodes) {
      if (unlisted.empty() || !std::ranges::is_permutation(antipode.tiles(), puzzle_.goal().tiles()) ||
          unlisted[antipode.blank()]-- == 0) {
        return {failed,
                fmt::format("the last depth does not count the antipode {}", puzzle_.format(antipode))};
      }
    }
    return {passed, "the total, radius, mean, counts by blank cell and antipodes fit the histogram"};
  }

  Verdict total() {
    require_complete();
    const GoalComponent component(puzzle_);
    const mpz_class per_cell = puzzle_.goal().has_alike_tiles()
                                   ? mpz_class(component.orbit_of(puzzle_.goal()).size)
                                   : component.round_trips().order<mpz_class>();
    for (Cell cell = 0; cell < puzzle_.cells(); ++cell) {
      const mpz_class counted =
          sum_of(transformed(census_.by_blank, [&](const auto& row) { return row[cell]; }));
      if (counted != per_cell) {
        return {failed, fmt::format("{} positions have the blank at {}, but group theory gives {}",
                                    counted.get_str(), puzzle_.cell_name(cell), per_cell.get_str())};
      }
    }
    return {passed,
            fmt::format("group theory also gives {} positions, equally many for each cell of the blank",
                        census_.states())};
  }

  Verdict first_depths() {
    const std::vector<std::uint64_t>& layers = census_.histogram;
    if (layers.empty()) {
      return {not_applicable, "the search finished no depth"};
    }
    const std::uint64_t enough = suits_a_table(puzzle_) ? 1'000'000 : 10'000'000;
    std::size_t last = 0;
    for (std::uint64_t positions = 1; last < radius() && positions <= enough;) {
      positions += layers[++last];
    }
    const Resources resources(options_.solver.threads, options_.solver.memory_bytes);
    SearchOptions search;
    search.max_depth = census_.complete() && last == radius() ? last + 1 : last;
    search.antipode_limit = 0;
    search.stop = options_.solver.stop;
    const Census again = PlainRun::start(search, resources.threads, [&](PlainRun& plain) {
      return tree_search(puzzle_, plain, resources.memory_bytes);
    });
    for (std::size_t depth = 0; depth < again.histogram.size(); ++depth) {
      if (depth > radius() || again.by_blank[depth] != census_.by_blank[depth]) {
        return {failed, fmt::format("at depth {} a simpler search finds {} positions, by blank cell {}",
                                    depth, again.histogram[depth], fmt::join(again.by_blank[depth], " "))};
      }
    }
    if (again.complete() && again.histogram.size() < layers.size()) {
      return {failed, fmt::format("a simpler search finds nothing at depth {}", again.histogram.size())};
    }
    return {again.outcome == Outcome::stopped ? cut_short : passed,
            fmt::format("a simpler search repeats {} of the {} depths{}", again.histogram.size(),
                        layers.size(), again.complete() ? ", and finds no more: a full second search" : "")};
  }

  /// Quick positions finish first, so only a sample of a size that was fixed beforehand is fair. There are up
  /// to five such sizes, and they share the risk of a false alarm.
  Verdict sample() {
    constexpr double risk = 1e-6 / 5;
    constexpr std::size_t least_batch = 16;
    require_solver();
    const std::size_t planned = suits_a_table(puzzle_) && census_.states() > 1'000'000 ? 16'384 : 1024;
    const Solvability solvability(puzzle_);
    std::mt19937_64 random(1);  // NOLINT(cert-*, bugprone-random-generator-seed): a verdict must repeat
    std::vector<std::uint64_t> lengths(census_.histogram.size());
    std::string found = "too few random positions were solved to test the histogram";
    std::optional<double> deadline;
    for (std::size_t done = 0, size = 64; size <= planned;) {
      std::vector<Position> batch;
      while (batch.size() < std::min(size - done, std::max(least_batch, done / 4))) {
        batch.push_back(solvability.random_position(random));
      }
      const std::vector<Answer> answers = solver_.value().solve_all(batch);
      for (std::size_t index = 0; index < batch.size(); ++index) {
        if (answers[index].lower_bound > radius()) {
          return {failed, fmt::format("{} lies beyond the radius", puzzle_.format(batch[index]))};
        }
        ++lengths[answers[index].lower_bound];
        done += answers[index].solution ? 1 : 0;
      }
      if (done == size) {
        const Fit fit = fit_of(lengths, census_.histogram);
        found = fmt::format(
            "the distances of {} random positions {} the histogram (chi-squared {:.1f}, df {})", size,
            fit.chance() < risk ? "do not fit" : "fit", fit.chi_squared, fit.degrees_of_freedom);
        if (fit.chance() < risk) {
          return {failed, found};
        }
        size *= 4;
      }
      // Once the solver has built what it needs, half of the time left is kept for the antipodes.
      deadline = deadline.value_or((watch_.seconds() + options_.seconds) / 2);
      if (done < planned && (options_.solver.stop.stop_requested() || watch_.seconds() > deadline)) {
        return {cut_short, fmt::format("{}; {} were planned", found, planned)};
      }
    }
    return {passed, found};
  }

  Verdict antipodes() {
    require_solver();
    if (census_.antipodes.empty()) {
      return {not_applicable, "the result lists none"};
    }
    const std::vector<Answer> answers = solver_.value().solve_all(census_.antipodes);
    std::size_t solved = 0;
    for (std::size_t index = 0; index < answers.size(); ++index) {
      const auto& [solvable, solution, lower_bound] = answers[index];
      const std::string antipode = puzzle_.format(census_.antipodes[index]);
      if (!solvable) {
        return {failed, antipode + " is unsolvable"};
      }
      if (lower_bound > radius() || (solution && lower_bound < radius())) {
        return {failed, fmt::format("{} needs {}{} moves, not {}", antipode, solution ? "" : "at least ",
                                    lower_bound, radius())};
      }
      solved += solution ? 1 : 0;
    }
    return {solved == answers.size() ? passed : cut_short,
            fmt::format("the solver needs exactly {} moves for {} of the {} listed{}", radius(), solved,
                        answers.size(), solved == answers.size() ? "" : ", and did not finish the rest")};
  }

  void require_solver() {
    require_complete();
    if (!solver_) {
      solver_.emplace(puzzle_, options_.solver);
    }
  }

  const SavedResult& result_;
  const Puzzle& puzzle_ = result_.puzzle;
  const Census& census_ = result_.census;
  VerifyOptions options_;
  Stopwatch watch_;
  std::optional<Solver> solver_;
};

}  // namespace

std::vector<ResultCheck> verify_result(const SavedResult& result, VerifyOptions options) {
  constexpr double longest_seconds = 1e9;  // More would overflow the clock.
  std::stop_source stop;
  const std::stop_callback pass_on(std::exchange(options.solver.stop, stop.get_token()),
                                   [&] { stop.request_stop(); });
  const std::jthread clock([&](const std::stop_token& dismissed) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    const std::chrono::duration<double> limit(std::min(options.seconds, longest_seconds));
    std::condition_variable_any().wait_for(lock, dismissed, limit, [] { return false; });
    stop.request_stop();
  });
  return ResultChecker(result, options).run();
}

}  // namespace tilecensus
