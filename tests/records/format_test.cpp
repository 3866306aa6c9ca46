#include <cstring>
#include <fstream>

#include "storage/records/checkpoint.hpp"
#include "storage/records/frontier_file.hpp"
#include "storage/system/checksum.hpp"
#include "storage/system/memory_region.hpp"
#include "tests/records/store_helpers.hpp"
#include "tests/support/sealed_bytes.hpp"

namespace tilecensus::store_tests {
namespace {

constexpr std::uint64_t five_gib = std::uint64_t{5} << 30;
constexpr std::uint64_t all_ones = ~std::uint64_t{0};

Checkpoint huge_checkpoint() {
  return {.run = RunId{0x1122334455667788},
          .sequence = 9,
          .next_file = FileNumber{4},
          .peak_bytes = 4 * five_gib,
          .peak_live_bytes = 3 * five_gib,
          .state = std::string("any\0text", 8),
          .folders = {"/a b", "/größe"},
          .files = {{FileNumber{3}, 1, 3 * five_gib}},
          .records = {{info_of({1, 2}, 0)}, {info_of({1, 3}, five_gib), FileNumber{3}, five_gib, 77}}};
}

TEST(Format, SizesAndOffsetsPassFourGibibytes) {
  const Checkpoint checkpoint = huge_checkpoint();
  EXPECT_TRUE(decode_checkpoint(encode_checkpoint(checkpoint), "c") == checkpoint);
  const Bytes header = encode_record_header(checkpoint.run, checkpoint.records[1]);
  EXPECT_EQ(header.size(), record_header_bytes);
  EXPECT_TRUE(decode_record_header(checkpoint.run, header) == checkpoint.records[1]);
}

TEST(Format, ACheckpointMustAgreeWithItself) {
  const auto expect_fault = [](const std::string& fault, const auto& spoil) {
    Checkpoint checkpoint = huge_checkpoint();
    spoil(checkpoint);
    expect_error<DamageError>(fault, [&] { return decode_checkpoint(encode_checkpoint(checkpoint), "c"); });
  };
  expect_fault("number of folders", [](Checkpoint& bad) { bad.folders.clear(); });
  expect_fault("in no folder", [](Checkpoint& bad) { bad.files[0].folder = 2; });
  expect_fault("files are out of order", [](Checkpoint& bad) { bad.next_file = FileNumber{3}; });
  expect_fault("records are out of order", [](Checkpoint& bad) { bad.records[0].info.id.index = 3; });
  expect_fault("in no file", [](Checkpoint& bad) { bad.records[1].file = FileNumber{2}; });
  expect_fault("past the end", [](Checkpoint& bad) { bad.records[1].offset = all_ones; });
  expect_fault("past the end", [](Checkpoint& bad) { bad.records[1].info.stored_bytes = all_ones; });
}

/// Address space counts memory that was never touched. VmSize is the present, and VmPeak the most so far.
std::uint64_t address_bytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != field;) {
  }
  std::uint64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes << 10;
}

TEST(Format, FalseLengthsAllocateNothing) {
  constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30;
  // An earlier test may have set a higher peak, which would hide an allocation.
  const MemoryRegion up_to_the_peak(address_bytes("VmPeak:") - address_bytes("VmSize:") + 1);
  const std::uint64_t peak_before = address_bytes("VmPeak:");
  constexpr std::size_t first_length = 52;
  const Bytes intact = encode_checkpoint(huge_checkpoint());
  int refusals = 0;
  for (std::size_t offset = first_length; offset + 2 * sizeof all_ones <= intact.size(); ++offset) {
    Bytes bytes = intact;
    std::memcpy(&bytes[offset], &five_gib, sizeof five_gib);
    reseal(bytes);
    try {
      EXPECT_EQ(encode_checkpoint(decode_checkpoint(bytes, "c")), bytes);
    } catch (const DamageError&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 50);
  EXPECT_LT(address_bytes("VmPeak:") - peak_before, gibibyte);

  const MemoryRegion control(3 * gibibyte);
  EXPECT_GT(address_bytes("VmPeak:") - peak_before, gibibyte)
      << "the measure would have missed an allocation";
}

TEST(Format, TheChecksumIsXxh3WholeOrInPieces) {
  EXPECT_EQ(checksum_of({}), 0x2d06800538d394c2U);
  const Bytes bytes = payload_of(info_of({}, 5000));
  RunningChecksum running;
  running.add(std::span(bytes).first(1234));
  running.add(std::span(bytes).subspan(1234));
  EXPECT_EQ(running.value(), checksum_of(bytes));
}

}  // namespace
}  // namespace tilecensus::store_tests
