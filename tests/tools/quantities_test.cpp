#include "tools/output/quantities.hpp"

#include <gtest/gtest.h>

#include "tilecensus/files.hpp"

namespace tilecensus::tools {
namespace {

TEST(Quantities, SizesArePowersOf1024) {
  EXPECT_EQ(parse_size("4096"), 4096U);
  EXPECT_EQ(parse_size("512M"), 512U << 20U);
  EXPECT_EQ(parse_size("1.5g"), 3U << 29U);
  EXPECT_EQ(parse_size("2 TiB"), std::uint64_t{2} << 40U);
}

TEST(Quantities, MalformedSizesAreRefused) {
  for (const char* text :
       {"", "0", "0.5b", "G", "-1G", "1.2.3G", "1,5G", "1G2", "6X", "1e9", "nan", "99999999999T"}) {
    EXPECT_EQ(parse_size(text), std::nullopt) << text;
  }
}

TEST(Quantities, DurationsAddUpTheirParts) {
  EXPECT_EQ(parse_duration("90"), 90);
  EXPECT_EQ(parse_duration("0.5s"), 0.5);
  EXPECT_EQ(parse_duration("8H"), 8 * 3600);
  EXPECT_EQ(parse_duration("1d 2h30min"), 86400 + 9000);
}

TEST(Quantities, MalformedDurationsAreRefused) {
  for (const char* text : {"", "0s", "h", "-1s", "1h30", "8:00", "5ms", "soon"}) {
    EXPECT_EQ(parse_duration(text), std::nullopt) << text;
  }
}

TEST(Quantities, FiguresAreShownInFittingUnits) {
  EXPECT_EQ(format_count(999), "999");
  EXPECT_EQ(format_count(10'461'394'944'000), "10,461,394,944,000");
  EXPECT_EQ(format_size(999), "999 B");
  EXPECT_EQ(format_size(1'250'000'000), "1.25 GB");
  EXPECT_EQ(format_rate(23.4e6), "23.4M states/s");
  EXPECT_EQ(format_duration(0.42), "0.42s");
  EXPECT_EQ(format_duration(59.7), "1m00s");
  EXPECT_EQ(format_duration(7500), "2h05m");
}

}  // namespace
}  // namespace tilecensus::tools
