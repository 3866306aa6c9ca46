// Fuzzes the readers of frontier files.

#include <cstdlib>
#include <tilecensus/errors.hpp>
#include <vector>

#include "storage/records/frontier_file.hpp"
#include "tests/support/sealed_bytes.hpp"
#include "tests/support/simulated_disk.hpp"

namespace tilecensus {
namespace {

constexpr RunId fuzzed_run{7};
constexpr std::size_t payload_bytes = 8;
constexpr std::size_t record_bytes = record_header_bytes + payload_bytes;
constexpr std::uint8_t sample_records = 3;

struct Sample {
  std::vector<std::uint8_t> bytes;
  std::vector<StoredRecord> live_records;  ///< only the middle one, so that the others' headers are believed
};

Sample sample_file() {
  Sample sample;
  for (std::uint8_t index = 0; index < sample_records; ++index) {
    const std::vector<std::uint8_t> payload(payload_bytes, index);
    const StoredRecord record{
        {{0, index}, payload_bytes}, FileNumber::first, sample.bytes.size(), checksum_of(payload)};
    const auto header = encode_record_header(fuzzed_run, record);
    sample.bytes.insert(sample.bytes.end(), header.begin(), header.end());
    sample.bytes.insert(sample.bytes.end(), payload.begin(), payload.end());
    if (index == 1) {
      sample.live_records.push_back(record);
    }
  }
  return sample;
}

/// A file that passes the check must give back what was put.
void try_file(const Sample& sample) {
  SimulatedDisk disk;
  disk.overwrite("file", sample.bytes);
  const auto file = disk.open("file", Access::read);
  try {
    check_frontier_file(*file, fuzzed_run, {FileNumber::first, 0, sample.bytes.size()}, sample.live_records,
                        {});
  } catch (const DamageError&) {
    return;
  }
  for (const StoredRecord& record : sample.live_records) {
    std::vector<std::uint8_t> payload(payload_bytes);
    read_payload(*file, record, payload);
    if (payload != std::vector(payload_bytes, static_cast<std::uint8_t>(record.info.id.index))) {
      std::abort();
    }
  }
}

}  // namespace
}  // namespace tilecensus

/// The input is tried as a file, and as a patch to a valid file whose headers are then sealed.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tilecensus;
  try_file({{data, data + size}, {}});
  Sample sample = sample_file();
  patch(sample.bytes, {data, size});
  for (std::size_t index = 0; index < sample_records; ++index) {
    reseal(std::span(sample.bytes).subspan(index * record_bytes, record_header_bytes));
  }
  try_file(sample);
  return 0;
}
