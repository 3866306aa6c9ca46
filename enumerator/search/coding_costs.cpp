#include "enumerator/search/coding_costs.hpp"

namespace tilecensus {

MixReport& MixReport::operator+=(const MixReport& more) {
  for (const Coding coding : all_codings) {
    bytes[coding] += more.bytes[coding];
  }
  peak_live_bytes += more.peak_live_bytes;
  return *this;
}

ByCoding<double> refit_ratios(const ByCoding<double>& earlier, const ByCoding<CodedBytes>& measured,
                              double ball_packed_bytes) {
  // The earlier ratios count as much as a measurement of this many bytes.
  const double trust = 1 + 0.05 * ball_packed_bytes;
  double stored = trust;
  double expected = trust;
  for (const Coding coding : all_codings) {
    if (coding != Coding::packed) {
      stored += static_cast<double>(measured[coding].stored);
      expected += static_cast<double>(measured[coding].packed) * earlier[coding];
    }
  }
  ByCoding<double> ratios;
  for (const Coding coding : all_codings) {
    const double guess = earlier[coding] * (coding == Coding::packed ? 1 : stored / expected);
    ratios[coding] = (static_cast<double>(measured[coding].stored) + trust * guess) /
                     (static_cast<double>(measured[coding].packed) + trust);
  }
  return ratios;
}

std::vector<Coding> worthwhile_codings(std::span<const Coding> codings, const ByCoding<double>& ratios) {
  const auto saving_rate = [&](Coding from, Coding to) {
    return (ratios[from] - ratios[to]) / (usual_costs[to] - usual_costs[from]);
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

}  // namespace tilecensus
