#include "tilecensus/picture.hpp"

#include <gtest/gtest.h>

#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

TEST(Picture, AnyBytesStayText) {
  const std::string svg = to_svg({"<a>&\"\x01\xff\uffff", {}, Shape{1, 2}, std::nullopt});
  EXPECT_NE(svg.find("<title>&#60;a&#62;&#38;&#34;\ufffd\ufffd\ufffd</title>"), std::string::npos) << svg;
}

TEST(Picture, RefusesAPositionOfAnotherSize) {
  const Picture picture{"", {}, Shape{2, 2}, std::nullopt, {{Position::ordered(3), {}}}};
  EXPECT_THROW(to_svg(picture), InputError);
  EXPECT_THROW(to_grids(picture), InputError);
}

}  // namespace
}  // namespace tilecensus
