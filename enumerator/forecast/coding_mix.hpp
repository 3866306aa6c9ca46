// Chooses each slice's coding, so that a ball keeps to a budget of bytes at the least cost in time.
//
// The budget is dealt out along the slices in proportion to their expected sizes, and a running balance in
// real bytes carries each slice's error to the next ones. So the mix is even, which keeps the disk use level
// while one ball replaces another, and it corrects itself if the forecast was off.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "enumerator/forecast/coding_costs.hpp"
#include "storage/records/record_store.hpp"

namespace tilecensus {

/// What a ball may take, and how it may be coded.
struct MixPlan {
  /// Not empty, and from the quickest to the smallest. With only one, just `least_costly_bytes` matters.
  std::vector<Coding> codings = {Coding::fast};
  /// A slice with less packed input than this is coded `small` in place of a costly coding.
  std::uint64_t least_costly_bytes = 0;
  ByCoding<double> ratios = usual_ratios();
  double budget_bytes = 0;
  double packed_bytes = 0;  ///< the forecast, or 0 if there is none
  double alarm_bytes = 0;   ///< the most that the store's live records should take

  /// The coding that a slice of so many packed bytes gets in place of `wanted`.
  [[nodiscard]] Coding worthwhile(Coding wanted, std::uint64_t slice_bytes) const {
    return is_costly(wanted) && slice_bytes < least_costly_bytes ? Coding::small : wanted;
  }
  [[nodiscard]] bool is_alarming(StoreUsage usage) const {
    return static_cast<double>(usage.live_bytes) > alarm_bytes;
  }
};

/// A slice that is yet to be made.
struct SliceInputs {
  std::uint64_t packed_bytes = 0;  ///< of all its inputs
  std::size_t count = 1;
};

/// One depth's choices. Any thread may call it.
class CodingMix {
 public:
  /// `made` sums up the slices that an earlier process has made, and `slices` lists the others.
  CodingMix(MixPlan plan, std::vector<SliceInputs> slices, CodedBytes made = {});

  /// Once for each slice, in about their order.
  Coding choose(std::size_t slice, StoreUsage usage);
  /// Tells what came of a choice.
  void note(std::size_t slice, Coding coding, const RecordInfo& record);
  /// Gives all later slices the smallest coding.
  void tighten();

  [[nodiscard]] MixReport report() const;

 private:
  [[nodiscard]] double weight_of(std::size_t slice) const;
  [[nodiscard]] double packed_left() const;
  [[nodiscard]] bool must_save(StoreUsage usage) const;
  [[nodiscard]] Coding by_balance(double weight) const;

  MixPlan plan_;
  std::vector<SliceInputs> slices_;
  double total_weight_ = 0;
  double budget_per_weight_ = 0;
  double packed_per_weight_ = 1;

  mutable std::mutex mutex_;
  ByCoding<double> ratios_;
  std::vector<double> charged_;  ///< by slice, the bytes that were expected when its coding was chosen
  double packed_shortfall_ = 0;  ///< what the finished slices were expected to hold, less what they do
  bool is_tight_ = false;
  double weight_left_ = 0;
  double balance_ = 0;  ///< what the chosen slices were allowed, less what they took
  MixReport report_;
};

}  // namespace tilecensus
