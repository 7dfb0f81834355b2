#include "tests/articulation/models.hpp"

namespace undula::test {
namespace {

using testing::HasSubstr;

/// Wide letters come early, so that bytes and characters part before the lines that matter.
std::u16string ball_text(const std::u16string& radius, const std::u16string& line_end) {
  return u"<mujoco><!-- \u00e9\u4e16\u754c\u4e16\u754c\u4e16\u754c\u4e16\u754c\U0001F41F -->" +
         line_end + u"<worldbody><body name='t\u00eate'>" + line_end + u"<geom size='" + radius +
         u"' mass='2'/>" + line_end + u"</body></worldbody></mujoco>" + line_end;
}

/// UTF-8 without and with a byte-order mark, and both orders of UTF-16.
std::vector<std::string> encodings_of(const std::u16string& text) {
  const std::string utf8 = std::filesystem::path(text).string();
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char16_t unit : text) {
    little += {static_cast<char>(unit & 0xFF), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit & 0xFF)};
  }
  return {utf8, "\xEF\xBB\xBF" + utf8, little, big, utf8 + '\0'};
}

TEST(ModelFiles, EveryEncodingAndLineEndGivesTheSameModelAndTheSameLines) {
  for (const char16_t* line_end : {u"\n", u"\r\n", u"\r"}) {
    for (const std::string& bytes : encodings_of(ball_text(u"+5E-1", line_end))) {
      const ArticulatedLink link = model_of(bytes).links.at(0);
      EXPECT_EQ(link.name, "t\xC3\xAAte");
      EXPECT_EQ(link.shapes.at(0).radius, 0.5);
    }
    for (const std::string& bytes : encodings_of(ball_text(u"0,5", line_end))) {
      EXPECT_THAT(refusal_of_model(bytes), HasSubstr("model.xml:3: 'size' of <geom> holds '0,5'"));
    }
  }
}

TEST(ModelFiles, IncludesAreSplicedInAndKeepTheirOwnLines) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path() / "parts");
  folder.write("parts/arm.xml", "<mujoco><body><include file='hand.xml'/></body></mujoco>");
  folder.write("parts/hand.xml", "<mujocoinclude><geom size='1' mass='3'/></mujocoinclude>");
  const auto path = folder.write(
      "a.xml", "<mujoco><worldbody><include file='parts/arm.xml'/></worldbody></mujoco>");
  EXPECT_EQ(read_articulation(path).mass(), 3);

  const auto refusal_with_hand = [&](const std::string& contents) {
    folder.write("parts/hand.xml", "<mujoco>\n" + contents + "</mujoco>");
    return refusal_of([&] { read_articulation(path); });
  };
  EXPECT_THAT(refusal_with_hand("<geom size='nan'/>"), HasSubstr("hand.xml:2: 'size'"));
  EXPECT_THAT(refusal_with_hand("<include file='a.xml'/>"), HasSubstr("or includes itself"));
  EXPECT_THAT(refusal_with_hand("<include file='none.xml'/>"),
              HasSubstr("hand.xml:2: cannot include"));
}

TEST(ModelFiles, WhatIsNoModelIsRefused) {
  EXPECT_THAT(refusal_of([] { read_articulation("none.urdf"); }),
              HasSubstr("none.urdf: cannot read the model: No such file"));
  EXPECT_THAT(refusal_of_model(""), HasSubstr("the file is empty"));
  EXPECT_THAT(refusal_of_model("<robot>\n<link>\n</robot>"), HasSubstr(":3: not valid XML"));
  EXPECT_THAT(refusal_of_model("<sdf/>"), HasSubstr(":1: the root element is <sdf>"));
  EXPECT_THAT(refusal_of_model("<robot/>"), HasSubstr("the model has no links"));
  std::string opening;
  std::string closing;
  for (int depth = 0; depth < 10'000; ++depth) {
    opening += "<body>";
    closing += "</body>";
  }
  EXPECT_THAT(refusal_of_model(opening + closing), HasSubstr("nested more than 500 deep"));
  EXPECT_TRUE(is_articulation_file("a/Robot.URDF"));
  EXPECT_FALSE(is_articulation_file("a.xml/part.obj"));
}

TEST(ModelFiles, PublicModelsHaveTheirListedMassesAndFreedoms) {
  const std::filesystem::path list = data_file("meshes/articulations.tsv");
  if (list.empty()) {
    GTEST_SKIP() << "UNDULA_TEST_DATA is not set";
  }
  std::ifstream rows(list);
  std::string rest;
  std::string file;
  double mass = 0;
  int dofs = 0;
  int count = 0;
  for (; std::getline(rows, rest) && rows >> file >> mass >> dofs; ++count) {
    const ArticulatedModel model = read_articulation(list.parent_path() / file);
    EXPECT_NEAR(model.mass(), mass, 5e-7) << file;  // The list has six decimals.
    EXPECT_EQ(model.dofs(), dofs) << file;
  }
  EXPECT_GE(count, 4);
}

}  // namespace
}  // namespace undula::test
