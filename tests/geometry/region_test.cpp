#include "core/geometry/region.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <undula/error.hpp>

namespace undula::geometry {
namespace {

using testing::HasSubstr;

std::string refusal_of(const std::string& text) {
  try {
    const Region region(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Region, ComparesACoordinateWithANumberFromEitherSide) {
  const Vector3 point{1, 2, 3};
  for (const char* text : {"x<1.5", "x <= 1", "y>+1e0", "Z>=3", "1.5>x", "y=2", "2 == y", "0<x<2",
                           "4>z>=3", "x>-.5", "x<0.15D+1", "y>19d-1and z=3", "\tx <\n2 "}) {
    EXPECT_TRUE(Region(text).contains(point)) << text;
  }
  for (const char* text : {"x<1", "y>2", "z<=2.9", "1.5<x", "y=2.1", "y=1.9", "1<x<2", "0<x<1"}) {
    EXPECT_FALSE(Region(text).contains(point)) << text;
  }
}

TEST(Region, AndBindsTighterThanOrUnlessBracketsSayOtherwise) {
  const Vector3 point{1, 2, 3};
  EXPECT_TRUE(Region("x<2 or y<0 and z<0").contains(point));
  EXPECT_FALSE(Region("(x<2 or y<0) and z<0").contains(point));
  EXPECT_TRUE(Region("x<0||(y>0&&z>0)").contains(point));
  EXPECT_FALSE(Region("x<0 OR y>0 AND z<0").contains(point));
}

TEST(Region, EqualityAllowsForSinglePrecision) {
  const std::vector<Vector3> points{{0, 0, 0}, {0.1F, 0, 0}};
  EXPECT_TRUE(Region("x=0.1", points).contains(points[1]));
  EXPECT_TRUE(Region("x<=0.1", points).contains(points[1]));
  EXPECT_FALSE(Region("x<=0.0999", points).contains(points[1]));
}

TEST(Region, ErrorsShowThePlace) {
  EXPECT_THAT(refusal_of("w<1"), HasSubstr("x, y, z or a number at character 1, before 'w<1'"));
  EXPECT_THAT(refusal_of("x<0,5"), HasSubstr("'or' or the end at character 4, before ',5'"));
  EXPECT_THAT(refusal_of("x<y"), HasSubstr("expected a number at character 3"));
  EXPECT_THAT(refusal_of("1<2"), HasSubstr("expected x, y or z at character 3"));
  EXPECT_THAT(refusal_of("x 1"), HasSubstr("expected <, <=, >, >= or = at character 3"));
  EXPECT_THAT(refusal_of("(x<1"), HasSubstr("or ')' at the end"));
  EXPECT_THAT(refusal_of("x<1 and"), HasSubstr("at the end"));
  for (const char* text : {"", "x<nan", "x<inf", "x<1e999", "x<1 andy<1", "xy<1", "x<1<2"}) {
    EXPECT_THAT(refusal_of(text), HasSubstr("expected")) << text;
  }
  EXPECT_THAT(refusal_of(std::string(10000, '(')), HasSubstr("at character 33"));
}

}  // namespace
}  // namespace undula::geometry
