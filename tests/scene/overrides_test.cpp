#include "tests/scene/scenes.hpp"

namespace undula::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Overrides, SetNumbersComponentsAndListsAndTheLastOneWins) {
  const Scene scene =
      ball_with("velocity = [1, 2, 3]",
                {"simulation.dt=1", "simulation.dt = .5", "ball.velocity.y=-7",
                 "ball.position=[1, .5, 3]", "ball.modes=0", R"(output.fields=["modal"])"});
  EXPECT_EQ(scene.simulation.dt, 0.5);
  EXPECT_THAT(scene.bodies[0].properties.velocity, ElementsAre(1, -7, 3));
  EXPECT_THAT(scene.bodies[0].properties.position, ElementsAre(1, 0.5, 3));
  EXPECT_EQ(scene.bodies[0].modes, 0);
  EXPECT_THAT(scene.output.fields, ElementsAre("modal"));
}

TEST(Overrides, AListWhoseQuotesTheShellRemovedStillWorks) {
  EXPECT_THAT(ball_with("", {"output.fields=[position, energy]"}).output.fields,
              ElementsAre("position", "energy"));
  EXPECT_TRUE(ball_with("", {"output.fields=[]"}).output.fields.empty());
}

TEST(Overrides, CanRepairAValueThatIsOutOfRangeInTheFile) {
  EXPECT_EQ(ball_with("poisson = 0.5", {"ball.poisson=0.4"}).bodies[0].poisson, 0.4);
}

TEST(Overrides, ANewShapeDropsTheDimensionsOfTheOldOne) {
  const Geometry box = ball_with("", {"ball.size=[1,2,3]", "ball.shape=box"}).bodies[0].geometry;
  EXPECT_EQ(box.shape, Shape::box);
  EXPECT_THAT(box.size, ElementsAre(1, 2, 3));
  const Geometry mesh = parse_scene(ball, "jobs/a.toml", {"ball.mesh=b.msh"}).bodies[0].geometry;
  EXPECT_EQ(mesh.shape, Shape::mesh);
  EXPECT_EQ(mesh.mesh, "jobs/b.msh");
}

TEST(Overrides, ASetValueWinsOverVaryWithAWarningAndShrinksTheGrid) {
  const Scene scene = ball_with(R"([vary]
"ball.young" = { values = [1e6, 2e6, 3e6] }
"ball.velocity.x" = { uniform = [0, 1] }
"ball.density" = { values = [500, 600] })",
                                {"ball.young=5e6", "ball.velocity=[1,1,1]"});
  ASSERT_EQ(scene.variations.size(), 1U);
  EXPECT_EQ(scene.variations[0].key, "ball.density");
  EXPECT_EQ(scene.bodies[0].properties.young, 5e6);
  EXPECT_EQ(scene.simulation.worlds, 2);
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("ball.young"), HasSubstr("ball.velocity.x")));
}

TEST(Overrides, OneSetComponentLeavesTheOthersOfAVectorVarying) {
  const Scene scene = ball_with("[vary]\nball.velocity = { values = [[1, 2, 3], [4, 5, 6]] }",
                                {"ball.velocity.y=0"});
  EXPECT_THAT(scene.variations.at(0).numbers, ElementsAre(1, 0, 3, 4, 0, 6));
}

TEST(Overrides, ReplaceAnEntryOfVary) {
  const Scene scene = ball_with("[vary]\nball.young = { uniform = [1, 2] }",
                                {"vary.ball.young={values=[5, 6, 7]}"});
  ASSERT_EQ(scene.variations.size(), 1U);
  EXPECT_THAT(scene.variations[0].numbers, ElementsAre(5, 6, 7));
  EXPECT_EQ(scene.simulation.worlds, 3);
}

TEST(Overrides, BadOnesAreRefusedByQuotingThem) {
  const Refused cases[] = {
      {"ball.young", "expected KEY=VALUE"},
      {"dt=1", "'dt' is not a full key"},
      {"bal.young=1", "the scene has nothing named 'bal'; did you mean 'ball'?"},
      {"ball.yong=1", "unknown key 'yong' in [[body]]; did you mean 'young'?"},
      {"ball.young=soft", "ball.young must be a number, not the text \"soft\""},
      {"ball.young=", "ball.young must be a number"},
      {"ball.young=1,5", "ball.young must be a number"},
      {"ball.young=-1", "ball.young must be above 0"},
      {"ball.young.x=1", "unknown key 'ball.young.x'; ball.young has no components"},
      {"ball.velocity.w=1", "unknown key 'ball.velocity.w'; the components of ball.velocity are x"},
      {"ball.velocity.x=nan", "ball.velocity must be finite"},
      {"ball.length=1", "ball.length does not apply to a sphere"},
      {"ball.name=other", "a name cannot be set"},
      {"fluid.cell=1", "the scene has no [fluid]"},
  };
  for (const auto& [input, message] : cases) {
    EXPECT_THAT(refusal("", {input}), StartsWith(std::string("--set ") + input + ": " + message));
  }
}

}  // namespace
}  // namespace undula::test
