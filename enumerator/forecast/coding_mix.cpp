#include "enumerator/forecast/coding_mix.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tilecensus {
namespace {

/// The balance is spread over this fraction of the ball.
constexpr double horizon_fraction = 0.015;
/// A vote costs by the plane and saves by the byte, so large slices aim up to this much lower than others.
constexpr double size_bias = 0.15;
/// The smallest coding takes over once the budget left is within this fraction of the least that the rest
/// needs.
constexpr double reserve_fraction = 0.04;
/// The slices to come are expected to exceed their part of the forecast by no more than this fraction.
constexpr double most_surprise = 0.2;
/// Bounds on a slice's packed size over the mean of its inputs'.
constexpr double least_growth = 0.25;
constexpr double most_growth = 4;

}  // namespace

std::vector<Coding> codings_for(Compression compression, Medium medium, bool allows_costly) {
  std::vector<Coding> codings;
  for (const CodingTraits& traits : all_codings) {
    const bool is_wanted = compression == Compression::automatic || compression == traits.compression;
    const bool is_possible = (traits.coding != Coding::packed || medium == Medium::memory) &&
                             (!is_costly(traits.coding) || allows_costly);
    if (is_wanted && is_possible) {
      codings.push_back(traits.coding);
    }
  }
  return codings.empty() ? std::vector{Coding::small} : codings;
}

ByCoding<double> refit_ratios(const ByCoding<double>& earlier, const ByCoding<CodedBytes>& measured,
                              double ball_packed_bytes) {
  // The earlier ratios count as much as a measurement of this many bytes.
  const double trust = 1 + 0.05 * ball_packed_bytes;
  double stored = 1;
  double expected = 1;
  double packed = 0;
  for (const CodingTraits& traits : all_codings) {
    const Coding coding = traits.coding;
    if (coding != Coding::packed) {
      stored += static_cast<double>(measured[coding].stored);
      expected += static_cast<double>(measured[coding].packed) * earlier[coding];
      packed += static_cast<double>(measured[coding].packed);
    }
  }
  // All codings follow the surprise together. Each departs from the rest only as far as its own differs.
  const double surprise = stored / expected;
  const double common_factor = std::lerp(1.0, surprise, packed / (packed + trust));
  ByCoding<double> ratios;
  for (const CodingTraits& traits : all_codings) {
    const Coding coding = traits.coding;
    const bool follows = coding != Coding::packed;
    const double own_stored = static_cast<double>(measured[coding].stored) / (follows ? surprise : 1);
    const double own_ratio =
        (own_stored + trust * earlier[coding]) / (static_cast<double>(measured[coding].packed) + trust);
    ratios[coding] = own_ratio * (follows ? common_factor : 1);
  }
  return ratios;
}

std::vector<Coding> worthwhile_codings(std::span<const Coding> codings, const ByCoding<double>& ratios) {
  const auto saving_rate = [&](Coding from, Coding to) {
    return (ratios[from] - ratios[to]) /
           (traits_of(to).costs.nanoseconds - traits_of(from).costs.nanoseconds);
  };
  std::vector<Coding> hull;
  for (const Coding coding : codings) {
    if (!hull.empty() && ratios[coding] >= ratios[hull.back()]) {
      continue;
    }
    while (hull.size() >= 2 &&
           saving_rate(hull[hull.size() - 2], hull.back()) < saving_rate(hull.back(), coding)) {
      hull.pop_back();
    }
    hull.push_back(coding);
  }
  return hull;
}

MixReport& MixReport::operator+=(const MixReport& more) {
  for (const CodingTraits& traits : all_codings) {
    bytes[traits.coding] += more.bytes[traits.coding];
  }
  peak_live_bytes = std::max(peak_live_bytes, more.peak_live_bytes);
  spilled_bytes += more.spilled_bytes;
  return *this;
}

CodingMix::CodingMix(MixPlan plan, std::vector<SliceInputs> slices, CodedBytes made)
    : plan_(std::move(plan)), slices_(std::move(slices)), ratios_(plan_.ratios), charged_(slices_.size()) {
  for (const SliceInputs& slice : slices_) {
    total_weight_ += slice.weight();
  }
  total_weight_ = std::max(total_weight_, 1.0);
  weight_left_ = total_weight_;
  budget_per_weight_ = (plan_.budget_bytes - static_cast<double>(made.stored)) / total_weight_;
  if (plan_.packed_bytes > 0) {
    const double packed_left = plan_.packed_bytes - static_cast<double>(made.packed);
    packed_per_weight_ = std::clamp(packed_left / total_weight_, least_growth, most_growth);
  }
}

Coding CodingMix::choose(std::size_t slice, StoreUsage usage) {
  const std::scoped_lock lock(mutex_);
  const double weight = slices_[slice].weight();
  const Coding wanted = must_save(usage) ? plan_.codings.back() : by_balance(weight);
  const Coding coding = plan_.worthwhile(wanted, slices_[slice].packed_bytes);
  charged_[slice] = weight * packed_per_weight_ * ratios_[coding];
  balance_ += weight * budget_per_weight_ - charged_[slice];
  weight_left_ -= weight;
  report_.peak_live_bytes = std::max(report_.peak_live_bytes, usage.live_bytes);
  return coding;
}

void CodingMix::record_result(std::size_t slice, Coding coding, const RecordInfo& record) {
  const std::scoped_lock lock(mutex_);
  balance_ += charged_[slice] - static_cast<double>(record.stored_bytes);
  packed_shortfall_ +=
      slices_[slice].weight() * packed_per_weight_ - static_cast<double>(record.decoded_bytes);
  report_.bytes[coding] += {.stored = record.stored_bytes, .packed = record.decoded_bytes};
  ratios_ = refit_ratios(plan_.ratios, report_.bytes, total_weight_ * packed_per_weight_);
}

Coding CodingMix::choose_for_spill(std::uint64_t packed_bytes, StoreUsage usage) const {
  const bool is_short = is_tight_ || plan_.is_alarming(usage);
  return plan_.worthwhile(is_short ? plan_.codings.back() : plan_.codings.front(), packed_bytes);
}

void CodingMix::record_spill(const RecordInfo& record) {
  const std::scoped_lock lock(mutex_);
  report_.spilled_bytes += record.stored_bytes;
}

/// The forecast is better for the whole ball than for its parts. So if the slices so far came out small, the
/// others may well come out large.
double CodingMix::packed_left() const {
  const double expected = weight_left_ * packed_per_weight_;
  return expected + std::clamp(packed_shortfall_, 0.0, std::abs(most_surprise * expected));
}

bool CodingMix::must_save(StoreUsage usage) const {
  const double budget_left = balance_ + weight_left_ * budget_per_weight_;
  const double least_needed = packed_left() * ratios_[plan_.codings.back()];
  return budget_left < (1 + reserve_fraction) * least_needed || is_tight_ || plan_.is_alarming(usage);
}

/// The coding whose ratio is nearest to the one that the slice can afford.
Coding CodingMix::by_balance(double weight) const {
  const double horizon = std::max(horizon_fraction * total_weight_, weight);
  const double affordable = (budget_per_weight_ + balance_ / horizon) / packed_per_weight_;
  const double mean_weight = total_weight_ / static_cast<double>(slices_.size());
  const double aim = affordable * (1 - size_bias * std::min(weight / mean_weight - 1, 1.0));

  const std::vector<Coding> ladder = worthwhile_codings(plan_.codings, ratios_);
  return std::ranges::min(ladder, {}, [&](Coding coding) { return std::abs(ratios_[coding] - aim); });
}

}  // namespace tilecensus
