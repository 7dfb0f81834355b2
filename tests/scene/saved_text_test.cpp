#include "tests/scene/scenes.hpp"
#include "tests/support/text_variants.hpp"

namespace undula::test {
namespace {

using testing::StartsWith;

TEST(SceneText, GivesTheSameHoweverItWasSaved) {
  const std::string text = std::string(ball) + "young = 2.5e+06\nvelocity = [-1e-01, 0, 3e+00]\n";
  for (const auto& [how, variant] : saved_otherwise(text)) {
    const Body body = parse_scene(variant).bodies.at(0);
    EXPECT_EQ(body.name, "ball") << how;
    EXPECT_EQ(body.properties.young, 2.5e6) << how;
    EXPECT_EQ(body.properties.velocity, (Vector3{-0.1, 0, 3})) << how;
  }
}

TEST(SceneText, AFortranExponentIsReadOnlyInANumber) {
  const Scene scene = parse_scene(R"([[body]]  # it's 1d3
name = "1d3"
mesh = """a "1d3" \""" 2D2.msh""""
young = 1.D6
velocity = [.5d0,-2D+1, 0x1d3]
[[body]]
mesh = 'b\'
position = [1d1, 0, 0]
[vary]
1d3.density = { values = [1d3] }
)",
                                  "scene.toml", {"1d3.friction=25D-2"});
  const Body& body = scene.bodies.at(0);
  EXPECT_EQ(body.name, "1d3");
  EXPECT_EQ(body.geometry.mesh, R"(a "1d3" """ 2D2.msh")");
  EXPECT_EQ(body.properties.young, 1e6);
  EXPECT_EQ(body.properties.velocity, (Vector3{0.5, -20, 0x1d3}));
  EXPECT_EQ(body.properties.friction, 0.25);
  EXPECT_EQ(scene.bodies.at(1).properties.position[0], 10);
  EXPECT_THAT(refusal("young = 1d\n"), StartsWith("scene.toml:5: not valid TOML"));
}

TEST(SceneText, EndlessNestingIsRefused) {
  const std::string many(200'000, '.');
  for (const std::string& text :
       {replaced(many, ".", "a.") + "a = 1", replaced(many, ".", "'a' . ") + "a = 1",
        "a = " + replaced(many, ".", "["), "a = " + replaced(many, ".", "{a.a=")}) {
    EXPECT_THAT(refusal(text), StartsWith("scene.toml:5: not valid TOML"));
  }
}

}  // namespace
}  // namespace undula::test
