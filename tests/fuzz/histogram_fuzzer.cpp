// Any bytes are either refused in one line, or give counts that are read the same when written as CSV.
#include <fmt/format.h>

#include <cstdint>

#include "tests/fuzz/fuzz_reader.hpp"
#include "tilecensus/histogram.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tilecensus;
  if (const std::optional<SavedHistogram> histogram = read_or_refuse(data, size, read_histogram)) {
    std::string csv = "depth,states\n";
    for (std::size_t depth = 0; depth < histogram->layers.size(); ++depth) {
      csv += fmt::format("{},{}\n", depth, histogram->layers[depth]);
    }
    const SavedHistogram written = read_histogram(csv);
    require(written.layers == histogram->layers && !first_difference(written, written));
  }
  return 0;
}
