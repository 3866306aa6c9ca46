// The model against the log of the complete 4x4.
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "enumerator/forecast/forecast.hpp"

namespace tilecensus {
namespace {

std::vector<DepthReport> logged_depths() {
  std::ifstream log(TILECENSUS_SOURCE_DIR "/results/4x4-stm/run.log");
  std::vector<DepthReport> depths;
  for (std::string line; std::getline(log, line);) {
    std::istringstream row(line);
    DepthReport report;
    row >> report.depth >> report.states >> report.wall_seconds >> report.serial_seconds;
    row >> report.kernel_seconds >> report.codec_seconds >> report.io_seconds;
    if (row >> report.ball_bytes >> report.packed_bytes >> report.decoded_bytes >> report.tasks) {
      depths.push_back(report);
    }
  }
  return depths;
}

Forecast forecast_from(std::span<const DepthReport> known) {
  const Puzzle puzzle(Shape{4, 4});
  const Layout layout(puzzle, choose_layout(puzzle, {}));
  return {StateSpace(layout, Schedule(layout)), known, std::nullopt};
}

/// Thread seconds of the model over those of that run, whose machine is 1.15 times as fast as the nominal
/// one.
constexpr double seconds_per_real_second = 1.15 / 0.95;

TEST(Complete4x4, IsForetoldFromItsFirstDepths) {
  const std::vector<DepthReport> real = logged_depths();
  ASSERT_EQ(real.size(), 82U);
  const CodingPolicy policy{.codings = codings_for(Compression::automatic, Medium::disk, true),
                            .live_capacity = 78e9 - slack_bytes(78e9)};
  for (const std::size_t known : {26U, 40U}) {
    SCOPED_TRACE(known);
    const Forecast forecast = forecast_from(std::span(real).first(known));
    EXPECT_NEAR(forecast.peak_bytes(policy) / 77.9e9, 1, 0.05);
    EXPECT_NEAR(forecast.ball_bytes({52}, policy) / static_cast<double>(real[52].ball_bytes), 1, 0.05);
    EXPECT_NEAR(forecast.total_seconds(policy, MachineSpeed()) / seconds_per_real_second / 9'608, 1, 0.15);
  }
}

TEST(Complete4x4, HasTheTailOfTheModel) {
  const std::vector<DepthReport> real = logged_depths();
  const Forecast forecast = forecast_from(real);
  for (std::size_t depth = 60; depth <= 67; ++depth) {
    const double kernel_seconds =
        forecast.seconds({depth}, only(Coding::fast), {.codec_factor = 0}) / seconds_per_real_second;
    EXPECT_NEAR(kernel_seconds / real.at(depth).kernel_seconds, 1, 0.2) << depth;
  }
}

}  // namespace
}  // namespace tilecensus
