#include "enumerator/forecast/coding_mix.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "enumerator/forecast/growth_model.hpp"

namespace tilecensus {
namespace {

const std::vector<Coding> codings_on_disk{Coding::fast, Coding::small, Coding::brief, Coding::voted};
/// Not the usual ones, so that the mix must learn them.
constexpr ByCoding<double> true_ratios{{1, 0.8, 0.5, 0.39, 0.35}};

/// One depth with made-up slices of uneven sizes, which grow the more the later they come.
class MadeUpDepth {
 public:
  MadeUpDepth() {
    std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
    for (std::size_t slice = 0; slice < slices; ++slice) {
      const std::uint64_t input_bytes = 1'000'000 * (1 + random() % 60);
      const double growth = 1 + 0.2 * static_cast<double>(slice) / slices;
      inputs_.push_back({.packed_bytes = 3 * input_bytes, .count = 3});
      packed_.push_back(growth * static_cast<double>(input_bytes));
      all_packed_ += packed_.back();
    }
  }

  struct Outcome {
    double ratio = 0;
    double first_half_ratio = 0;
    ByCoding<double> byte_fractions;
    ByCoding<double> slice_fractions;
  };

  /// Codes the slices from `first` on, to a budget of `ratio` times the packed size of all.
  [[nodiscard]] Outcome code(double ratio, double forecast_factor = 1, std::size_t first = 0) const {
    CodedBytes made;
    for (std::size_t slice = 0; slice < first; ++slice) {
      made += bytes_of(slice, Coding::fast);
    }
    CodingMix mix({.codings = codings_on_disk,
                   .budget_bytes = ratio * all_packed_,
                   .packed_bytes = forecast_factor * all_packed_,
                   .alarm_bytes = all_packed_},
                  {inputs_.begin() + static_cast<std::ptrdiff_t>(first), inputs_.end()}, made);
    Outcome outcome;
    for (std::size_t slice = first; slice < slices; ++slice) {
      const Coding coding = mix.choose(slice - first, {.live_bytes = made.stored});
      const CodedBytes bytes = bytes_of(slice, coding);
      mix.record_result(slice - first, coding,
                        {.id = {}, .stored_bytes = bytes.stored, .decoded_bytes = bytes.packed});
      made += bytes;
      outcome.byte_fractions[coding] += packed_[slice] / all_packed_;
      outcome.slice_fractions[coding] += 1.0 / slices;
      outcome.ratio = static_cast<double>(made.stored) / static_cast<double>(made.packed);
      outcome.first_half_ratio = slice < slices / 2 ? outcome.ratio : outcome.first_half_ratio;
    }
    return outcome;
  }

  static constexpr std::size_t slices = 4000;

 private:
  [[nodiscard]] CodedBytes bytes_of(std::size_t slice, Coding coding) const {
    return {.stored = static_cast<std::uint64_t>(packed_[slice] * true_ratios[coding]),
            .packed = static_cast<std::uint64_t>(packed_[slice])};
  }

  std::vector<SliceInputs> inputs_;
  std::vector<double> packed_;
  double all_packed_ = 0;
};

TEST(CodingMix, MeetsItsBudgetEvenlyAlthoughTheForecastIsOff) {
  const MadeUpDepth depth;
  for (const double ratio : {0.75, 0.6, 0.5, 0.45, 0.38}) {
    for (const double forecast_factor : {0.95, 1.0, 1.05}) {
      SCOPED_TRACE(testing::Message() << ratio << " with a forecast of " << forecast_factor);
      const MadeUpDepth::Outcome outcome = depth.code(ratio, forecast_factor);
      EXPECT_NEAR(outcome.ratio / ratio, 1, 0.01);
      EXPECT_NEAR(outcome.first_half_ratio / ratio, 1, 0.07);
    }
  }
}

TEST(CodingMix, UsesNoSlowerCodingThanItNeeds) {
  const MadeUpDepth depth;
  EXPECT_GT(depth.code(0.9).byte_fractions[Coding::fast], 0.999);
  EXPECT_LT(depth.code(0.65).byte_fractions[Coding::voted], 0.01);
  EXPECT_LT(depth.code(0.42).byte_fractions[Coding::fast], 0.01);
  EXPECT_GT(depth.code(0.42).byte_fractions[Coding::brief], 0.5);
  EXPECT_GT(depth.code(0.3).byte_fractions[Coding::voted], 0.999);
}

TEST(CodingMix, VotesOnTheLargeSlices) {
  const MadeUpDepth::Outcome outcome = MadeUpDepth().code(0.46);
  const auto of_votes = [](const ByCoding<double>& part) {
    return part[Coding::brief] + part[Coding::voted];
  };
  EXPECT_GT(of_votes(outcome.byte_fractions), 1.3 * of_votes(outcome.slice_fractions));
}

TEST(CodingMix, MakesUpForWhatAnEarlierProcessSpent) {
  EXPECT_NEAR(MadeUpDepth().code(0.5, 1, MadeUpDepth::slices / 4).ratio, 0.5, 0.005);
}

TEST(CodingMix, TightensAtTheAlarmButNeverVotesOnATinySlice) {
  CodingMix mix(
      {.codings = codings_on_disk, .least_costly_bytes = 50, .budget_bytes = 1e6, .alarm_bytes = 1000},
      {{100, 1}, {100, 1}, {10, 1}, {100, 1}});
  EXPECT_EQ(mix.choose(0, {.bytes = 2000, .live_bytes = 1000}), Coding::fast);
  EXPECT_EQ(mix.choose(1, {.live_bytes = 1001}), Coding::voted);
  EXPECT_EQ(mix.choose(2, {.live_bytes = 1001}), Coding::small);
  mix.tighten();
  EXPECT_EQ(mix.choose(3, {}), Coding::voted);
}

TEST(CodingCosts, ACodingThatAMixBeatsIsLeftOut) {
  EXPECT_EQ(worthwhile_codings(codings_on_disk, true_ratios), codings_on_disk);
  EXPECT_EQ(worthwhile_codings(codings_on_disk, {{1, 0.8, 0.79, 0.7, 0.35}}),
            (std::vector{Coding::fast, Coding::voted}));
  EXPECT_EQ(worthwhile_codings(codings_on_disk, {{1, 0.8, 0.5, 0.7, 0.6}}),
            (std::vector{Coding::fast, Coding::small}));
}

TEST(CodingCosts, AnUnusedCodingKeepsItsProportion) {
  // As in a long search: tiny balls that compress well, and then large ones that do not.
  ByCoding<double> ratios = usual_ratios();
  for (int depth = 10; depth < 40; ++depth) {
    const std::uint64_t packed = std::uint64_t{1} << depth;
    ByCoding<CodedBytes> measured;
    measured[Coding::fast] = {.stored = packed / 10 * (depth < 30 ? 4 : 9), .packed = packed};
    ratios = refit_ratios(ratios, measured, std::max(1e9, static_cast<double>(packed)));
  }
  EXPECT_NEAR(ratios[Coding::fast], 0.9, 0.01);
  EXPECT_NEAR(ratios[Coding::small] / ratios[Coding::fast],
              usual_ratios()[Coding::small] / usual_ratios()[Coding::fast], 0.01);
}

TEST(GrowthModel, ForetellsTheNextBallThroughAZigzag) {
  const auto packed = [](double depth) {
    return static_cast<std::uint64_t>(1e11 * std::exp(-std::pow(depth - 50, 2) / 100) *
                                      (1 + std::fmod(depth, 2) / 7));
  };
  std::vector<DepthReport> finished;
  EXPECT_EQ(next_packed_bytes(finished), 0);
  for (int depth = 30; depth < 70; ++depth) {
    if (finished.size() >= 4) {
      EXPECT_NEAR(next_packed_bytes(finished) / static_cast<double>(packed(depth)), 1, 0.01) << depth;
    }
    finished.push_back({.packed_bytes = packed(depth)});
  }
}

}  // namespace
}  // namespace tilecensus
