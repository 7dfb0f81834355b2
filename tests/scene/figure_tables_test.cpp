#include "core/scene/world_sampler.hpp"
#include "tests/scene/scenes.hpp"

namespace undula::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* tank = "[fluid]\nsize = [0.1, 0.1, 0.16]\ncell = 0.0025\n";
constexpr const char* eel = "[[articulation]]\nname = 'eel'\nmodel = 'eel.xml'\n";

Scene read(const std::string& text, const std::vector<std::string>& changes = {}) {
  return parse_scene(text, "models/scene.toml", changes);
}

void expect_refusals(const std::string& start, const std::vector<Refused>& cases) {
  for (const auto& [input, message] : cases) {
    const std::string text = start + input;
    EXPECT_THAT(refusal_of([&] { read(text); }), HasSubstr(message)) << input;
  }
}

TEST(FigureTables, AFluidAloneIsAScene) {
  const Fluid fluid = read(std::string(tank) + R"(position = [0, 0, 0.08]
    density = 970
    viscosity = 0
    friction = 0.5
    lid_velocity = [1, 2, 0]
    slip = [false, true, false]
    boundary = "voxel"
    coupling = "sampled"
    stride = 3
    edge_rule = false
    tolerance = 1e-8
    max_iterations = 50)")
                          .fluid.value_or(Fluid{});
  EXPECT_THAT(fluid.size, ElementsAre(0.1, 0.1, 0.16));
  EXPECT_THAT(fluid.position, ElementsAre(0, 0, 0.08));
  EXPECT_EQ(fluid.cell, 0.0025);
  EXPECT_EQ(fluid.properties.density, 970);
  EXPECT_EQ(fluid.properties.viscosity, 0);
  EXPECT_EQ(fluid.properties.friction, 0.5);
  EXPECT_THAT(fluid.properties.lid_velocity, ElementsAre(1, 2, 0));
  EXPECT_THAT(fluid.slip, ElementsAre(false, true, false));
  EXPECT_EQ(fluid.boundary, FluidBoundary::voxel);
  EXPECT_EQ(fluid.coupling, FluidCoupling::sampled);
  EXPECT_EQ(fluid.stride, 3);
  EXPECT_FALSE(fluid.edge_rule);
  EXPECT_EQ(fluid.tolerance, 1e-8);
  EXPECT_EQ(fluid.max_iterations, 50);
}

TEST(FigureTables, OverridesReachEveryKindOfValue) {
  const Scene scene =
      read(std::string(tank) + eel + "[[drive]]\njoint = 'tail'\n",
           {"fluid.slip=true", "fluid.boundary=voxel", "fluid.size.z=0.2", "eel.root=fixed",
            "eel.model=other.urdf", "tail.kind=torque", "tail.joint=[a,b]", "tail.damping=2"});
  const Fluid fluid = scene.fluid.value_or(Fluid{});
  EXPECT_THAT(fluid.slip, ElementsAre(true, true, true));
  EXPECT_EQ(fluid.boundary, FluidBoundary::voxel);
  EXPECT_EQ(fluid.size[2], 0.2);
  EXPECT_EQ(scene.articulations[0].root, Root::fixed);
  EXPECT_EQ(scene.articulations[0].model, "models/other.urdf");
  EXPECT_EQ(scene.drives[0].articulation, "eel");
  EXPECT_EQ(scene.drives[0].kind, DriveKind::torque);
  EXPECT_THAT(scene.drives[0].joints, ElementsAre("a", "b"));
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("tail.damping is ignored")));
}

TEST(FigureTables, ADriveTakesItsJointsNameOnlyIfThatIsFree) {
  std::string text = eel;
  for (const char* joint : {"'tail'", "'hip'", "'hip'", "'eel'", "['a', 'b']", "'arm.x'"}) {
    text += std::string("[[drive]]\njoint = ") + joint + "\n";
  }
  std::vector<std::string> names;
  for (const Drive& drive : read(text).drives) {
    names.push_back(drive.name);
  }
  EXPECT_THAT(names, ElementsAre("tail", "drive1", "drive2", "drive3", "drive4", "drive5"));
}

TEST(FigureTables, EachWorldDrawsItsFluidFigureAndDrives) {
  const Scene scene = read(std::string(tank) + eel + R"(orientation = [0, 0, 0, 1]
    [[drive]]
    name = "stroke"
    joint = ["a", "b"]
    amplitude = 0.6
    [vary]
    fluid.viscosity = { values = [0.1, 0.2] }
    stroke.frequency = { linspace = [1, 3, 3] }
    fluid.density = { uniform = [900, 950] }
    eel.orientation.z = { uniform = [2, 3] })");
  EXPECT_EQ(scene.simulation.worlds, 6);
  WorldValues values;
  WorldSampler(scene).draw(4, values);
  EXPECT_EQ(values.fluid.viscosity, 0.2);
  EXPECT_NEAR(values.fluid.density, 925, 25);
  EXPECT_EQ(values.drives.at(0).frequency, 2);
  EXPECT_EQ(values.drives.at(0).amplitude, 0.6);
  EXPECT_LT(values.drives.at(0).stiffness, 0);
  EXPECT_THAT(values.articulations.at(0).orientation, ElementsAre(0, 0, 0, 1));
}

TEST(FigureTables, AGridThatDoesNotFitIsRefusedWithOneThatDoes) {
  EXPECT_NO_THROW(read("[fluid]\nsize = [6.28319, 6.28319, 0.0981748]\ncell = 0.0981748"));
  EXPECT_THAT(refusal_of([] { read(tank, {"fluid.cell=0.003"}); }),
              HasSubstr("33.3333 by 33.3333 by 53.3333 cells; each must be a whole number, so use "
                        "cell = 0.002857143, or size = [0.099, 0.099, 0.159]"));
  EXPECT_NO_THROW(read(tank, {"fluid.cell=0.002857143"}));
  const std::string message = refusal_of([] { read(tank, {"fluid.cell=1e-5"}); });
  EXPECT_THAT(message, HasSubstr("more than 2^30"));
  EXPECT_NO_THROW(read(tank, {"fluid." + message.substr(message.rfind("cell = "))}));
}

TEST(FigureTables, BadFluidsAreRefused) {
  expect_refusals(
      tank, {{"viscosity = -1", ":4: fluid.viscosity must be 0 or more"},
             {"boundary = 'cutcell'",
              ":4: unknown boundary 'cutcell' in fluid.boundary; did you mean 'cut-cell'"},
             {"slip = [true, false]", ":4: fluid.slip must be true or false, or a list of 3"},
             {"edge_rule = 1", ":4: fluid.edge_rule must be true or false"},
             {"lid_velocity = [0, 0, 1]", ":4: fluid.lid_velocity must have z = 0"},
             {"[vary]\nfluid.lid_velocity.z = { uniform = [0, 1] }", "must have z = 0"},
             {"slip = true\nlid_velocity = [1, 0, 0]", ":5: fluid.lid_velocity would move nothing"},
             {"[vary]\nfluid.cell = { values = [1] }", "fluid.cell cannot vary"}});
}

TEST(FigureTables, BadDrivesAreRefused) {
  expect_refusals(
      std::string(eel) + "[[drive]]\n",
      {{"", ":4: drive0.joint is missing"},
       {"joint = ['a', 'a']", ":5: drive0.joint lists 'a' twice"},
       {"joint = 'a'\narticulation = 'eels'", ":6: a.articulation is 'eels', which names no"},
       {"joint = 'a'\nstiffness = -1", ":6: a.stiffness must be 0 or more"},
       {"joint = 'a'\n[[articulation]]\nmodel = 'b.xml'", "a.articulation is missing"},
       {"joint = 'a'\n[[articulation]]", "articulation1.model is missing"}});
  EXPECT_THAT(refusal("[[drive]]\njoint = 'a'"), HasSubstr("has no [[articulation]]"));
}

TEST(FigureTables, AnyBodyOrStillFixtureCanJoinFiguresAndFluid) {
  for (const char* world : {eel, tank}) {
    for (const char* table :
         {ball, "[[body]]\nmesh = 'a.msh'\nfix = 'x<0'",
          "[[container]]\nshape = 'sphere'\nradius = 1", "[[obstacle]]\nshape = 'plane'"}) {
      EXPECT_NO_THROW(read(std::string(world) + table)) << table;
    }
  }
}

TEST(FigureTables, FixturesThatMoveAreRefused) {
  expect_refusals(eel, {{"[[obstacle]]\nshape = 'plane'\nvelocity = [1, 0, 0]",
                         ":6: obstacle0.velocity must be zero"},
                        {"[[obstacle]]\nshape = 'plane'\ndriven = true", "must be false"}});
}

}  // namespace
}  // namespace undula::test
