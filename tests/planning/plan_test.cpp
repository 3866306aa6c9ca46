#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "enumerator/planning/job_model.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

double foretold_states(const Forecast& forecast) {
  double states = 0;
  for (std::size_t depth = 0; depth < forecast.depths(); ++depth) {
    states += forecast.states(depth);
  }
  return states;
}

/// What a short calibration tells of a puzzle.
struct BriefLook {
  explicit BriefLook(JobModel&& job)
      : space(job.space()),
        forecast(job.forecast(CalibrationLength::brief)),
        depths(forecast.known().begin(), forecast.known().end()) {}
  explicit BriefLook(const Puzzle& puzzle, const SearchOptions& options = {})
      : BriefLook(JobModel(puzzle, options)) {}

  StateSpace space;
  Forecast forecast;
  std::vector<DepthReport> depths;
};

const BriefLook& brief_look_at_2x7() {
  static const BriefLook look(Puzzle(Shape{2, 7}));
  return look;
}

TEST(Forecast, AddsUpToTheComponentFromAnyNumberOfDepths) {
  const std::vector<Puzzle> puzzles = {Puzzle(Shape{1, 2}),
                                       Puzzle(Shape{1, 7}),
                                       Puzzle(Shape{1, 7}, Topology::cylinder),
                                       Puzzle(Shape{3, 3}),
                                       Puzzle(Shape{3, 3}, Topology::torus),
                                       Puzzle(Shape{2, 4}, Topology::plane, Metric::multi_tile),
                                       Puzzle(Graph(4, {{0, 3}, {1, 3}, {2, 3}}))};
  for (const Puzzle& puzzle : puzzles) {
    const BriefLook look(puzzle);
    for (std::size_t known = 0; known <= look.depths.size(); ++known) {
      SCOPED_TRACE(to_string(puzzle) + " from " + std::to_string(known));
      const Forecast forecast(look.space, std::span(look.depths).first(known), std::nullopt);
      EXPECT_NEAR(foretold_states(forecast), static_cast<double>(look.space.states), 0.01);
      EXPECT_LE(forecast.peak_bytes(only(Coding::small)), forecast.peak_bytes(only(Coding::fast)));
      EXPECT_LT(forecast.total_seconds(only(Coding::small), MachineSpeed()), 1);
    }
  }
}

TEST(Forecast, ForetellsTheBytesOfLaterBalls) {
  SearchOptions options;
  options.max_depth = 31;
  options.compression = Compression::small;
  std::uint64_t last_ball_bytes = 0;
  options.on_progress = [&](const Progress& progress) {
    last_ball_bytes = progress.finished ? progress.finished->ball_bytes : last_ball_bytes;
  };
  enumerate(Puzzle(Shape{2, 7}), options);
  ASSERT_LT(brief_look_at_2x7().depths.size(), 25U);
  EXPECT_NEAR(brief_look_at_2x7().forecast.ball_bytes({31}, only(Coding::small)) /
                  static_cast<double>(last_ball_bytes),
              1, 0.25);
}

TEST(Forecast, AutomaticCompressionTakesTheSpaceAndSavesTime) {
  const Forecast& forecast = brief_look_at_2x7().forecast;
  const auto within = [](double space) {
    return CodingPolicy{.codings = codings_for(Compression::automatic, Medium::disk, true),
                        .live_capacity = space};
  };
  const double least = forecast.peak_bytes(only(Coding::voted));
  const double most = forecast.peak_bytes(only(Coding::fast));
  EXPECT_DOUBLE_EQ(forecast.peak_bytes(within(least / 2)), least);
  EXPECT_DOUBLE_EQ(forecast.peak_bytes(within(2 * most)), most);

  double seconds = forecast.total_seconds(only(Coding::voted), MachineSpeed());
  for (const double fraction : {0.1, 0.5, 0.9}) {
    const double space = std::lerp(least, most, fraction);
    EXPECT_NEAR(forecast.peak_bytes(within(space)) / space, 1, 0.1);
    const double before = std::exchange(seconds, forecast.total_seconds(within(space), MachineSpeed()));
    EXPECT_LT(seconds, before);
  }
}

TEST(Calibration, ForetellsTheSameSizesWithAnyThreads) {
  const auto peak_with = [](std::size_t threads) {
    SearchOptions options;
    options.threads = threads;
    return BriefLook(Puzzle(Shape{2, 7}), options).forecast.peak_bytes(only(Coding::voted));
  };
  EXPECT_EQ(peak_with(1), peak_with(3));
}

TEST(Forecast, TheSlowerOfDiskAndProcessorsSetsTheTime) {
  const Forecast& forecast = brief_look_at_2x7().forecast;
  constexpr std::size_t shrinking = 80;
  constexpr std::size_t growing = 50;
  const auto seconds = [&](std::size_t depth, DiskRates rates) {
    return forecast.seconds({depth}, only(Coding::fast), {.threads = 4, .disk = rates});
  };
  EXPECT_DOUBLE_EQ(seconds(shrinking, {1, 1e12}),
                   forecast.seconds({shrinking}, only(Coding::fast), {.threads = 1}) / 4);
  EXPECT_DOUBLE_EQ(seconds(shrinking, {1, 1e6}), forecast.ball_bytes({shrinking}, only(Coding::fast)) / 1e6);
  EXPECT_GT(seconds(growing, {1e6, 1e12}), 10 * seconds(growing, {1e12, 1e12}));
}

TEST(Forecast, PassesAreAsLongAsTheMemoryAndTheDiskAllow) {
  const Puzzle puzzle(Shape{2, 7});
  const Layout layout(puzzle, choose_layout(puzzle));
  const Forecast forecast(StateSpace(layout, Schedule(layout), 8), brief_look_at_2x7().depths, std::nullopt);
  const double one_ball = forecast.peak_bytes(only(Coding::fast));
  const auto length_at_peak = [&](double cache_bytes, double disk_bytes) {
    const CodingPolicy policy{.codings = {Coding::fast},
                              .live_capacity = disk_bytes,
                              .longest_pass = 8,
                              .cache_bytes = cache_bytes};
    EXPECT_LE(forecast.peak_bytes(policy), disk_bytes);
    std::size_t next = 0;
    std::size_t length = 0;
    for (const Pass pass : forecast.passes(policy)) {
      EXPECT_EQ(pass.first, std::exchange(next, pass.last + 1));
      length = pass.first <= 66 ? pass.length() : length;
    }
    EXPECT_EQ(next, forecast.depths());
    return length;
  };
  EXPECT_GE(length_at_peak(4 * one_ball, 4 * one_ball), 6U);
  EXPECT_LE(length_at_peak(one_ball / 50, 4 * one_ball), 4U);
  EXPECT_EQ(length_at_peak(one_ball / 50, one_ball), 1U);
}

TEST(Plan, ShortJobsThatFitSuitMemory) {
  SearchOptions options;
  options.memory_bytes = 1 << 30;
  EXPECT_TRUE(suits_memory(Puzzle(Shape{3, 4}, Topology::torus), options));
  EXPECT_TRUE(suits_memory(Puzzle(Shape{1, 16}, Topology::cylinder), options));
  EXPECT_FALSE(suits_memory(Puzzle(Shape{2, 7}), options));
  options.max_depth = 40;
  EXPECT_TRUE(suits_memory(Puzzle(Shape{2, 7}), options));
  EXPECT_FALSE(suits_memory(Puzzle(Shape{2, 7}, Topology::plane, Metric::multi_tile), options));
  options.memory_bytes = 40 << 20;
  EXPECT_FALSE(suits_memory(Puzzle(Shape{2, 7}), options));
}

TEST(Plan, ASearchThatOutgrowsMemoryStartsAgainInTheFallback) {
  std::string story;
  const auto tell_of = [&](bool suits, std::vector<std::filesystem::path> work_dirs) {
    story.clear();
    SearchOptions options;
    options.work_dirs = std::move(work_dirs);
    const Fallback fallback{.folder = "absent",
                            .suits_memory = [suits] { return suits; },
                            .on_use = [&](bool outgrew) { story += outgrew ? "outgrew " : "at once "; }};
    search_with_fallback(fallback, options, [&] {
      if (options.work_dirs.empty()) {
        throw OutOfMemoryError("too large");
      }
      story += options.work_dirs.front().string();
    });
    return story;
  };
  EXPECT_EQ(tell_of(true, {}), "outgrew absent");
  EXPECT_EQ(tell_of(false, {}), "at once absent");
  EXPECT_EQ(tell_of(true, {"named"}), "named");
}

TEST(Plan, AStopRequestKeepsTheVerdictThatIsKnownAlready) {
  const Puzzle puzzle(Shape{2, 7});
  const TemporaryFolder folder;
  SearchOptions options;
  options.work_dirs = {folder.path()};
  options.max_depth = 26;
  enumerate(puzzle, options);

  std::stop_source stop;
  stop.request_stop();
  options.stop = stop.get_token();
  options.max_depth.reset();
  options.disk_limit_bytes = 100 << 20;
  EXPECT_TRUE(expected_disk_shortage(puzzle, options, read_status(folder.path())));
  options.work_dirs = {folder.path() / "new"};
  EXPECT_FALSE(expected_disk_shortage(puzzle, options));
}

// Its slices gain more from `small` than those of any flat board, so `fast` must be measured by itself.
TEST(Plan, AWrappedBoardRunsWithinTheLeastLimitThatIsSaidToFit) {
  const Puzzle puzzle(Shape{4, 3}, Topology::cylinder);
  const TemporaryFolder folder;
  SearchOptions options;
  options.work_dirs = {folder.path()};
  options.compression = Compression::fast;
  options.max_depth = 32;
  options.disk_limit_bytes = 1;
  const DiskVerdict verdict = expected_disk_shortage(puzzle, options).value_or(DiskVerdict());
  const std::uint64_t limit = verdict.needed_bytes + verdict.margin_bytes;
  options.disk_limit_bytes = limit;
  const Census census = enumerate(puzzle, options);
  EXPECT_EQ(census.outcome, Outcome::depth_reached);
  EXPECT_GT(census.usage.peak_disk_bytes, limit / 10 * 7);
}

TEST(Plan, ATinyJobRunsWithinTheLeastLimitThatIsSaidToFit) {
  for (const Puzzle& puzzle :
       {Puzzle(Shape{2, 3}), Puzzle(Shape{3, 3}, Topology::torus), Puzzle(Shape{2, 5}, Topology::mobius)}) {
    const TemporaryFolder folder;
    SearchOptions options;
    options.work_dirs = {folder.path()};
    options.disk_limit_bytes = 1;
    const DiskVerdict verdict = expected_disk_shortage(puzzle, options).value_or(DiskVerdict());
    options.disk_limit_bytes = verdict.needed_bytes + verdict.margin_bytes;
    EXPECT_TRUE(enumerate(puzzle, options).complete()) << to_string(puzzle);
  }
}

TEST(Plan, AResumeIsAdvisedNoDepthThatWouldStopAtOnce) {
  const Puzzle puzzle(Shape{3, 4});
  const TemporaryFolder folder;
  SearchOptions options;
  options.work_dirs = {folder.path()};
  options.compression = Compression::fast;
  options.disk_limit_bytes = 4 << 20;
  EXPECT_THROW(enumerate(puzzle, options), OutOfSpaceError);

  // The stored ball is larger than one in this compression, and leaves no space to write the first slice.
  options.compression = Compression::smallest;
  options.disk_limit_bytes.reset();
  const DiskVerdict verdict = expected_disk_shortage(puzzle, options).value_or(DiskVerdict());
  EXPECT_EQ(verdict.available_bytes, 4U << 20);
  EXPECT_FALSE(verdict.deepest_fit);

  options.disk_limit_bytes = 11 << 20;
  options.max_depth = expected_disk_shortage(puzzle, options).value_or(DiskVerdict()).deepest_fit;
  ASSERT_TRUE(options.max_depth);
  EXPECT_EQ(enumerate(puzzle, options).outcome, Outcome::depth_reached);
}

TEST(Plan, AResumeNeedsTheDiskToEndThePassThatHasBegun) {
  const Puzzle puzzle(Shape{3, 4});
  const TemporaryFolder folder;
  SearchOptions options;
  options.work_dirs = {folder.path()};
  options.compression = Compression::fast;
  options.max_depth = 33;
  enumerate(puzzle, options);
  options.max_depth.reset();

  SearchState state = *read_status(folder.path()).value().stored;
  state.pass_length = 4;
  const auto needed_bytes = [&](double fraction_done) {
    state.fraction_done = fraction_done;
    JobModel job(puzzle, options, 1, &state);
    return job.judge_disk(job.forecast(CalibrationLength::brief)).needed_bytes;
  };
  EXPECT_GT(needed_bytes(0.5), needed_bytes(0));
}

TEST(Calibration, EndsByItsWorkEvenIfItFindsFewStates) {
  const std::vector<DepthReport> thin_depths(100, {.states = 10, .tasks = 5000});
  EXPECT_TRUE(is_long_enough(thin_depths, CalibrationLength::full));
  EXPECT_FALSE(is_long_enough(std::span(thin_depths).first(2), CalibrationLength::brief));
}

TEST(Calibration, IsShortOnARingWithAChord) {
  std::vector<Edge> edges{{0, 8}};
  for (Cell cell = 0; cell < 16; ++cell) {
    edges.emplace_back(cell, (cell + 1) % 16);
  }
  SearchOptions options;
  options.threads = 1;
  const BriefLook look(Puzzle(Graph(16, edges)), options);
  std::uint64_t tasks = 0;
  for (const DepthReport& depth : look.depths) {
    tasks += depth.tasks;
  }
  EXPECT_LT(tasks, 60'000U);
}

TEST(RemainingEstimate, FollowsThePaceOfTheFinishedDepths) {
  const auto slowness_at = [](double seconds_a_depth) {
    std::vector<DepthReport> depths = brief_look_at_2x7().depths;
    std::ranges::for_each(depths, [&](DepthReport& report) { report.wall_seconds = seconds_a_depth; });
    return Forecast(brief_look_at_2x7().space, depths, 50).slowness({}, {});
  };
  EXPECT_NEAR(slowness_at(100) / slowness_at(10), 10, 0.5);
}

TEST(RemainingEstimate, ComesWithEveryReportAndEndsAtZero) {
  SearchOptions options;
  options.max_depth = 12;
  std::vector<double> seconds_left;
  options.on_progress = [&](const Progress& progress) {
    seconds_left.push_back(progress.seconds_left.value_or(-1));
  };
  enumerate(Puzzle(Shape{3, 3}), options);
  ASSERT_GE(seconds_left.size(), 13U);
  EXPECT_GT(seconds_left.front(), 0);
  EXPECT_EQ(std::ranges::min(seconds_left), 0);
  EXPECT_EQ(seconds_left.back(), 0);
}

}  // namespace
}  // namespace tilecensus
