// Fuzzes the checkpoint reader.

#include <cstdlib>
#include <tilecensus/errors.hpp>
#include <vector>

#include "storage/records/checkpoint.hpp"
#include "storage/records/ledger.hpp"
#include "tests/support/sealed_bytes.hpp"

namespace tilecensus {
namespace {

/// What the reader accepts must encode to the same bytes, and be safe for the store to work from.
void try_checkpoint(const std::vector<std::uint8_t>& bytes) {
  Checkpoint checkpoint;
  try {
    checkpoint = decode_checkpoint(bytes, "checkpoint");
  } catch (const Error&) {
    return;
  }
  Ledger ledger(checkpoint, 1);
  const Checkpoint same = ledger.begin_commit().checkpoint;
  if (encode_checkpoint(checkpoint) != bytes || same.records != checkpoint.records) {
    std::abort();
  }
  for (const StoredRecord& record : checkpoint.records) {
    ledger.erase(record.info.id);
  }
}

std::vector<std::uint8_t> sample_checkpoint() {
  Checkpoint sample;
  sample.next_file = FileNumber{3};
  sample.state = "state";
  sample.folders = {"a", "b"};
  sample.files = {{FileNumber{1}, 0, 200}, {FileNumber{2}, 1, 100}};
  sample.records = {{{{0, 0}, 0}}, {{{0, 1}, 20}, FileNumber{1}, 100}, {{{1, 0}, 20}, FileNumber{2}, 0}};
  return encode_checkpoint(sample);
}

}  // namespace
}  // namespace tilecensus

/// The input is tried as it is, sealed, and as a sealed patch to a valid checkpoint.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tilecensus;
  std::vector<std::uint8_t> bytes(data, data + size);
  try_checkpoint(bytes);
  reseal(bytes);
  try_checkpoint(bytes);
  bytes = sample_checkpoint();
  patch(bytes, {data, size});
  reseal(bytes);
  try_checkpoint(bytes);
  return 0;
}
