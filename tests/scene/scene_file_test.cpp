#include <cmath>

#include "core/scene/world_sampler.hpp"
#include "tests/scene/scenes.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* full_scene = R"(version = 1
[simulation]
dt = 0.004
duration = 3
substeps = 5
gravity = [1, 2, -3.5]
worlds = 1e3
seed = 9007199254740993

[[container]]
name = "room"
shape = "box"
size = [1, 2, 3]
resolution = 4
position = [0, 0, 0.5]
orientation = [0, 0, 1, 0]
friction = 0.7

[[body]]
name = "part"
mesh = "meshes/part.msh"
scale = 0.001
young = 2000000
poisson = 0.45
density = 900
damping_mass = 0.5
damping_stiffness = 2e-4
friction = 0.1
restitution = 0.9
modes = 12
order = 1
position = [0.1, 0.2, 0.3]
orientation = [0, 1, 0, 0]
velocity = [4, 5, 6]
angular_velocity = [7, 8, 9]

[[force]]
name = "push"
body = "part"
force = [400, 0, 1]
point = [0, 0.1, 0]
start = 0.25
stop = 0.5

[output]
every = 0.02
fields = ["modal", "contact_force"]
)";

TEST(SceneFile, EveryKeyReachesItsMember) {
  const Scene scene = parse_scene(full_scene, "jobs/scene.toml");
  EXPECT_EQ(scene.simulation.dt, 0.004);
  EXPECT_EQ(scene.simulation.duration, 3);
  EXPECT_EQ(scene.simulation.substeps, 5);
  EXPECT_THAT(scene.simulation.gravity, ElementsAre(1, 2, -3.5));
  EXPECT_EQ(scene.simulation.worlds, 1000);
  EXPECT_EQ(scene.simulation.seed, 9007199254740993U);  // 2^53 + 1, which no double holds.

  const Container& room = scene.containers.at(0);
  EXPECT_EQ(room.name, "room");
  EXPECT_EQ(room.geometry.shape, Shape::box);
  EXPECT_THAT(room.geometry.size, ElementsAre(1, 2, 3));
  EXPECT_EQ(room.geometry.resolution, 4);
  EXPECT_THAT(room.position, ElementsAre(0, 0, 0.5));
  EXPECT_THAT(room.orientation, ElementsAre(0, 0, 1, 0));
  EXPECT_EQ(room.friction, 0.7);
  EXPECT_EQ(room.source, "jobs/scene.toml:10");

  const Body& body = scene.bodies.at(0);
  EXPECT_EQ(body.geometry.shape, Shape::mesh);
  EXPECT_EQ(body.geometry.mesh, "jobs/meshes/part.msh");
  EXPECT_EQ(body.poisson, 0.45);
  EXPECT_EQ(body.modes, 12);
  EXPECT_EQ(body.order, 1);
  const BodyProperties& p = body.properties;
  EXPECT_THAT((std::array{p.scale, p.young, p.density, p.damping_mass, p.damping_stiffness,
                          p.friction, p.restitution}),
              ElementsAre(0.001, 2e6, 900, 0.5, 2e-4, 0.1, 0.9));
  EXPECT_THAT(p.position, ElementsAre(0.1, 0.2, 0.3));
  EXPECT_THAT(p.orientation, ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(p.velocity, ElementsAre(4, 5, 6));
  EXPECT_THAT(p.angular_velocity, ElementsAre(7, 8, 9));

  const Force& push = scene.forces.at(0);
  EXPECT_EQ(push.body, "part");
  EXPECT_EQ(push.point, (Vector3{0, 0.1, 0}));
  EXPECT_THAT(push.pulse.force, ElementsAre(400, 0, 1));
  EXPECT_EQ(push.pulse.start, 0.25);
  EXPECT_EQ(push.pulse.stop, 0.5);

  EXPECT_EQ(scene.output.every, 0.02);
  EXPECT_THAT(scene.output.fields, ElementsAre("modal", "contact_force"));
  EXPECT_TRUE(scene.warnings.empty());
}

constexpr const char* fixtures = R"(
[simulation]
max_neighbours = 100

[[obstacle]]
name = "ramp"
shape = "plane"
normal = [3, 0, 4]
position = [0, 0, -1]
friction = 0.8

[[obstacle]]
mesh = "paddle.obj"
scale = 0.001
orientation = [0, 0, 0, -1.001]
velocity = [1, 2, 3]
angular_velocity = [4, 5, 6]

[[container]]
shape = "capsule"
radius = 2
length = 3
scale = 2
velocity = [7, 8, 9]
angular_velocity = [0, 0, 10]
)";

TEST(SceneFile, FixturesTakeAnyShapeAndAMotion) {
  const Scene scene = ball_with(fixtures);
  EXPECT_EQ(scene.simulation.max_neighbours, 100);
  const Obstacle& ramp = scene.obstacles.at(0);
  EXPECT_EQ(ramp.geometry.shape, Shape::plane);
  EXPECT_THAT(ramp.geometry.normal, ElementsAre(3, 0, 4));
  EXPECT_THAT(ramp.position, ElementsAre(0, 0, -1));
  EXPECT_EQ(ramp.source, "scene.toml:9");
  const Obstacle& paddle = scene.obstacles.at(1);
  EXPECT_EQ(paddle.name, "obstacle1");
  EXPECT_EQ(paddle.geometry.mesh, "paddle.obj");
  EXPECT_EQ(paddle.scale, 0.001);
  EXPECT_THAT(paddle.orientation, ElementsAre(0, 0, 0, -1));
  EXPECT_THAT(paddle.velocity, ElementsAre(1, 2, 3));
  EXPECT_THAT(paddle.angular_velocity, ElementsAre(4, 5, 6));
  const Container& drum = scene.containers.at(0);
  EXPECT_EQ(drum.geometry.shape, Shape::capsule);
  EXPECT_THAT((std::array{drum.geometry.radius, drum.geometry.length, drum.scale}),
              ElementsAre(2, 3, 2));
  EXPECT_THAT(drum.velocity, ElementsAre(7, 8, 9));
  EXPECT_THAT(drum.angular_velocity, ElementsAre(0, 0, 10));
}

TEST(SceneFile, AnObstaclesFrictionVariesAndFollowsTheContainers) {
  const Scene scene = ball_with(fixtures, {"vary.obstacle1.friction={values=[0.1, 0.2]}",
                                           "container0.friction=0.5", "ramp.normal.y=1"});
  EXPECT_THAT(scene.obstacles.at(0).geometry.normal, ElementsAre(3, 1, 4));
  WorldValues values;
  WorldSampler(scene).draw(1, values);
  EXPECT_THAT(values.container_friction, ElementsAre(0.5, 0.8, 0.2));
  EXPECT_THAT(refusal(fixtures, {"vary.ramp.velocity.x={values=[1]}"}),
              HasSubstr("ramp.velocity.x cannot vary"));
}

TEST(SceneFile, LoadsWithByteOrderMarkAndCrlfFromANonAsciiPath) {
  std::string text = "\xef\xbb\xbf";
  for (const char c : std::string_view(full_scene)) {
    text += c == '\n' ? "\r\n" : std::string(1, c);
  }
  const ScratchFolder folder;
  const auto path = folder.write("szène.toml", text);
  const Scene scene = load_scene(path);
  EXPECT_EQ(scene.bodies.at(0).geometry.mesh, folder.path() / "meshes/part.msh");
  EXPECT_EQ(scene.bodies.at(0).source, path.string() + ":19");
}

TEST(SceneFile, UnreadableFilesAreRefusedWithTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT(refusal_of([&] { load_scene(folder.path() / "none.toml"); }),
              HasSubstr("none.toml: cannot read the scene file: No such file"));
  EXPECT_THAT(refusal_of([&] { load_scene(folder.path()); }), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal_of([&] { load_scene(folder.write("wide.toml", "\xff\xfe[")); }),
              HasSubstr("UTF-16"));
  EXPECT_THAT(refusal_of([&] { load_scene(folder.write("empty.toml", "")); }),
              HasSubstr("empty.toml: the scene has no [[body]]"));
}

TEST(SceneFile, MissingNamesAreNumberedAndGiveWayToWrittenOnes) {
  const Scene scene = parse_scene(R"(
body = [{shape = "torus"}, {shape = "torus", radius = 0.75}, {shape = "torus", name = "body0"}]
container = [{shape = "sphere", radius = 2}]
force = [{body = "body1", force = [1, 0, 0]}]
)");
  EXPECT_EQ(scene.bodies.at(0).name, "body0_");
  EXPECT_EQ(scene.bodies.at(1).name, "body1");
  EXPECT_EQ(scene.containers.at(0).name, "container0");
  EXPECT_EQ(scene.forces.at(0).name, "force0");
  EXPECT_EQ(scene.bodies.at(0).geometry.radius, 0.1);
  EXPECT_EQ(scene.bodies.at(1).geometry.tube_radius, 0.25);
}

TEST(SceneFile, AnOrientationFarFromUnitLengthIsScaledWithAWarning) {
  const Scene scene =
      ball_with("[[container]]\nshape = 'sphere'\nradius = 1\norientation = [0, 0, 0, 2]");
  EXPECT_THAT(scene.containers.at(0).orientation, ElementsAre(0, 0, 0, 1));
  EXPECT_THAT(scene.warnings, ElementsAre(StartsWith("scene.toml:8: container0.orientation")));
}

TEST(SceneFile, BadInputIsRefusedWithLineAndCause) {
  const Refused cases[] = {
      {"yuong = 1", "5: unknown key 'yuong' in [[body]]; did you mean 'young'?"},
      {"youngs_modulus = 1", "5: unknown key 'youngs_modulus' in [[body]]; did you mean 'young'?"},
      {"[output]\nqqq = 1", "6: unknown key 'qqq' in [output]; expected one of: every, fields"},
      {"[simulaton]", "5: unknown key 'simulaton'; did you mean 'simulation'?"},
      {"young = ", "5: not valid TOML"},
      {"poisson = 0.5", "5: ball.poisson must be above -1 and below 0.5, not 0.5"},
      {"young = nan", "5: ball.young must be above 0, not nan"},
      {"young = inf", "5: ball.young must be above 0, not inf"},
      {"young = '1e6'", "5: ball.young must be a number, not the text \"1e6\""},
      {"friction = -0.1", "5: ball.friction must be 0 or more"},
      {"restitution = 1.1", "5: ball.restitution must be from 0 to 1"},
      {"modes = 2.5", "5: ball.modes must be a whole number"},
      {"modes = 4294967297", "5: ball.modes must be from 0"},
      {"order = 3", "5: ball.order must be 1 or 2"},
      {"velocity = [1, 2]", "5: ball.velocity must be a list of 3 numbers, not a list of 2"},
      {"velocity = [1, inf, 0]", "5: ball.velocity must be finite"},
      {"orientation = [0, 0, 0, 0]", "5: ball.orientation must not be zero"},
      {"size = [1, 1, 1]", "5: ball.size does not apply to a sphere"},
      {"mesh = 'a.msh'", "5: ball.mesh does not apply to a sphere"},
      {"[simulation]\ndt = -0.002", "6: simulation.dt must be above 0, not -0.002"},
      {"[simulation]\ndt = 0", "6: simulation.dt must be above 0"},
      {"[simulation]\ndt = 1e-30", "6: simulation.dt is too small"},
      {"[simulation]\nworlds = 0", "6: simulation.worlds must be from 1"},
      {"[simulation]\nseed = -1", "6: simulation.seed must be 0 or more"},
      {"[[simulation]]", "5: write [simulation], in single brackets"},
      {"[container]", "5: write [[container]], in double brackets"},
      {"[[container]]", "5: container0.mesh is missing"},
      {"[[container]]\nshape = 'plane'", "6: container0.shape cannot be \"plane\""},
      {"[[body]]", "5: body1.mesh is missing: a body needs a mesh file or a shape"},
      {"[[body]]\nshape = 'capsule'\nradius = 1", "5: body1.length is missing"},
      {"[[body]]\nshape = 'spere'", "6: unknown shape 'spere' in body1.shape; did you mean"},
      {"[[body]]\nshape = 'torus'\ntube_radius = 1", "7: body1.tube_radius must be below"},
      {"[[body]]\nname = 'ball'", "6: duplicate name 'ball'"},
      {"[[body]]\nname = '../up'", "6: the name '../up' cannot be used"},
      {"[[body]]\nname = 'a\tb'", "6: the name 'a\tb' cannot be used"},
      {"[[body]]\nname = 'output'", "6: the name 'output' is reserved"},
      {"[[force]]\nbody = 'ball'", "5: force0.force is missing"},
      {"[[force]]\nbody = 'bal'\nforce = [1, 0, 0]", "6: force0.body is 'bal', which names no"},
      {"[[force]]\nbody = 'ball'\nforce = [1, 0, 0]\nstart = 2\nstop = 1", "9: force0.stop must"},
      {"[output]\nfields = ['postion']", "6: output.fields lists the unknown field 'postion'; did"},
      {"fix = ['y>1', 'x<']", "5: ball.fix 'y>1 or x<': expected a number at the end"},
      {"fix = [1]", "5: each of ball.fix must be text in quotes"},
      {"fix = 'x<0'\nvelocity = [1, 0, 0]", "6: ball.velocity must be zero in every world"},
      {"fix = 'x<0'\n[vary]\n'ball.angular_velocity.x' = {uniform = [0, 1]}",
       "1: ball.angular_velocity must be zero in every world"},
      {"[fluid]", "5: fluid.size is missing"},
      {"[[obstacle]]", "5: obstacle0.mesh is missing: an obstacle needs a mesh file or a shape"},
      {"[[obstacle]]\nshape = 'plane'\nnormal = [0, 0, 0]", "7: obstacle0.normal must not be zero"},
      {"[[obstacle]]\nshape = 'plane'\nsize = [1, 1, 1]", "7: obstacle0.size does not apply to a"},
      {"[[obstacle]]\nmesh = 'a.obj'\nnormal = [1, 0, 0]", "7: obstacle0.normal does not apply"},
      {"[[obstacle]]\nshape = 'torus'\nscale = 0", "7: obstacle0.scale must be above 0"},
      {"[[obstacle]]\nshape = 'torus'\ntube_radius = 1", "7: obstacle0.tube_radius must be below"},
      {"[[body]]\nshape = 'plane'\nradius = 1", "6: body1.shape cannot be \"plane\""},
      {"[simulation]\nmax_neighbours = 0", "6: simulation.max_neighbours must be from 1 to 4096"},
      {"[simulation]\nmax_neighbours = 4097", "6: simulation.max_neighbours must be from 1 to"},
  };
  for (const auto& [input, message] : cases) {
    EXPECT_THAT(refusal(input), StartsWith(std::string("scene.toml:") + message));
  }
}

TEST(SceneFile, ANewerFormatIsRefusedBeforeItsUnknownKeys) {
  EXPECT_THAT(refusal_of([] { parse_scene("novelty = 1\nversion = 2"); }),
              StartsWith("scene.toml:2: the scene has format version 2"));
}

TEST(CheckScene, AppliesTheSameRulesToASceneBuiltInCode) {
  Scene scene;
  EXPECT_EQ(refusal_of([&] { check_scene(scene); }), "the scene has no body");
  Body& body = scene.bodies.emplace_back();
  body.name = "ball";
  body.geometry.shape = Shape::sphere;
  body.geometry.radius = 0.1;
  EXPECT_NO_THROW(check_scene(scene));
  body.properties.density = std::nan("");
  EXPECT_EQ(refusal_of([&] { check_scene(scene); }), "ball.density must be above 0, not nan");
  body.properties.density = 1;
  scene.variations.push_back({"ball.velocity", Variation::Kind::axis, {1, 2}, ""});
  EXPECT_THAT(refusal_of([&] { check_scene(scene); }), HasSubstr("all its components"));
}

}  // namespace
}  // namespace undula::test
