// Chooses each slice's coding, so that a ball keeps to a budget of bytes at the least cost in time.
//
// The budget is spread along the slices in proportion to their expected sizes, and a running balance in
// real bytes carries each slice's error to the next ones. So the mix is even, which keeps the disk use level
// while one ball replaces another, and it corrects itself if the forecast was off.
//
// Sizes are relative to the packed size, which no coding changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "enumerator/codec/coding.hpp"
#include "storage/records/record_store.hpp"

namespace tilecensus {

/// A slice that packs to less gains too little from a costly coding to pay for what that stores about it.
inline constexpr std::uint64_t usual_least_costly_bytes = 32 << 10;

/// The codings that a search may use, from the quickest to the smallest.
std::vector<Coding> codings_for(Compression compression, Medium medium, bool allows_costly);

/// The size of some slices.
struct CodedBytes {
  std::uint64_t stored = 0;
  std::uint64_t packed = 0;

  CodedBytes& operator+=(CodedBytes more) {
    stored += more.stored;
    packed += more.packed;
    return *this;
  }
};

/// How the slices of one pass were coded.
struct MixReport {
  ByCoding<CodedBytes> bytes;
  std::uint64_t peak_live_bytes = 0;  ///< the most that the store's records took meanwhile
  std::uint64_t spilled_bytes = 0;    ///< of the middle slices that were stored, which `bytes` leaves out

  /// Adds a later part of the same pass.
  MixReport& operator+=(const MixReport& more);
};

/// The ratios after these measurements on a ball of `ball_packed_bytes`. A coding that was hardly used keeps
/// its proportion to the others.
ByCoding<double> refit_ratios(const ByCoding<double>& earlier, const ByCoding<CodedBytes>& measured,
                              double ball_packed_bytes);

/// Those of the codings, given from the quickest on, that no mix of the others beats in both size and time:
/// the lower convex hull. The cheapest way to any size between theirs mixes two neighbours.
std::vector<Coding> worthwhile_codings(std::span<const Coding> codings, const ByCoding<double>& ratios);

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

  /// It comes out about as large as its inputs are on average.
  [[nodiscard]] double weight() const {
    return static_cast<double>(packed_bytes) / static_cast<double>(count);
  }
};

/// One pass's choices. Any thread may call it.
class CodingMix {
 public:
  /// `made` sums up the slices that an earlier process has made, and `slices` lists the others.
  CodingMix(MixPlan plan, std::vector<SliceInputs> slices, CodedBytes made = {});

  /// Once for each slice, in about their order.
  Coding choose(std::size_t slice, StoreUsage usage);
  /// Tells what came of a choice.
  void record_result(std::size_t slice, Coding coding, const RecordInfo& record);
  /// The same for a middle slice, which is soon erased again and so gets the quickest that will do.
  [[nodiscard]] Coding choose_for_spill(std::uint64_t packed_bytes, StoreUsage usage) const;
  void record_spill(const RecordInfo& record);

  // These two only while no other thread calls.

  /// Gives all later slices the smallest coding.
  void tighten() { is_tight_ = true; }
  [[nodiscard]] const MixReport& report() const { return report_; }

 private:
  [[nodiscard]] double packed_left() const;
  [[nodiscard]] bool must_save(StoreUsage usage) const;
  [[nodiscard]] Coding by_balance(double weight) const;

  MixPlan plan_;
  std::vector<SliceInputs> slices_;
  double total_weight_ = 0;
  double budget_per_weight_ = 0;
  double packed_per_weight_ = 1;

  std::mutex mutex_;
  ByCoding<double> ratios_;
  std::vector<double> charged_;  ///< by slice, the bytes that were expected when its coding was chosen
  double packed_shortfall_ = 0;  ///< what the finished slices were expected to hold, less what they do
  bool is_tight_ = false;
  double weight_left_ = 0;
  double balance_ = 0;  ///< what the chosen slices were allowed, less what they took
  MixReport report_;
};

}  // namespace tilecensus
