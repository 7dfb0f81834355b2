#include <cmath>

#include <gmock/gmock.h>
#include <undula/mesh_data.hpp>
#include <undula/undula.hpp>

#include "tests/tank/bodies.hpp"

// Contact between figures, bodies and obstacles, without a fluid.
namespace undula::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

UNDULA_FIGURE_SUITE(Collisions);
UNDULA_FIGURE_SUITE(CollisionStages);

/// A trough along y whose sides rise at 30 degrees from the origin, as an open mesh.
Fixture trough() {
  const double rise = std::tan(pi / 6);
  Fixture fixture;
  fixture.name = "trough";
  fixture.geometry.data = std::make_shared<const MeshData>(MeshData{
      .surface = {
          {{-1, -1, rise}, {-1, 1, rise}, {0, -1, 0}, {0, 1, 0}, {1, -1, rise}, {1, 1, rise}},
          {{0, 2, 3}, {0, 3, 1}, {2, 4, 5}, {2, 5, 3}}}});
  return fixture;
}

TEST_P(Collisions, ALinkThatStrikesAFreeElasticBallKeepsTheMomentum) {
  // The eel's tail swings into the ball, off its centre.
  Batch batch = start(scene_of(eel(),
                               "[[drive]]\njoint = 'tail'\noffset = 1.2\nramp = 0.12\n" +
                                   body(soft_ball() + "position = [-0.8, -0.17, 0.01]"),
                               weightless));
  batch.step(60);
  expect_all_ok(batch);
  const double eel_mass = 3 * 1000 * pi * square(0.04) * (0.3 + 4 * 0.04 / 3);
  const Point given = of_body(batch, Field::contact_impulse, 0);
  const Point of_ball = soft_ball_mass() * of_body(batch, Field::velocity, 0);
  EXPECT_GT(length(of_ball), 1);
  EXPECT_LT(measured("momentum", length(of_ball + eel_mass * of_body(batch, Field::velocity, 1)) /
                                     length(of_ball)),
            1e-3);
  EXPECT_LT(length(given - of_ball), 1e-9);
  EXPECT_LT(length(given + of_body(batch, Field::contact_impulse, 1)), 1e-9);
  EXPECT_GT(batch.reports()[0].max_strain, 0.01);
  EXPECT_LT(batch.reports()[0].max_penetration, 1e-3);
}

TEST_P(Collisions, TwoRigidBallsPartAsNewtonSays) {
  for (const double restitution : {0.0, 0.6, 1.0}) {
    const std::string keys = ball + ("restitution = " + std::to_string(restitution) + "\n");
    Batch batch =
        start(body_scene(keys + "velocity = [2, 0, 0]\n" +
                             body(keys + "modes = 0\ndensity = 3000\nposition = [0.211, 0, 0]"),
                         weightless));
    batch.step(6);
    EXPECT_NEAR(of_body(batch, Field::velocity, 0).x, 0.5 - 1.5 * restitution, 1e-6);
    EXPECT_NEAR(of_body(batch, Field::velocity, 1).x, 0.5 + 0.5 * restitution, 1e-6);
    EXPECT_LT(batch.reports()[0].max_penetration, 1e-12);
  }
}

TEST_P(Collisions, TwoElasticBallsReboundAsTheyDoInAnElasticWorld) {
  const std::string balls = body(soft_ball() + "velocity = [0, 0, 1]") +
                            body(soft_ball() + "position = [0, 0, 0.203]\nvelocity = [0, 0, -1]");
  Batch mixed = start(with_figure(balls, weightless));
  Batch plain(parse_scene(std::string(weightless) + balls), {.backend = BackendKind::cpu});
  mixed.step(30);
  plain.step(30);
  // The two schemes differ in how they treat the first touch, by a few substeps' worth.
  EXPECT_NEAR(of_body(mixed, Field::velocity, 1).z, of_body(plain, Field::velocity, 1).z, 0.05);
  EXPECT_GT(of_body(mixed, Field::velocity, 1).z, 0.5);
  EXPECT_LT(energy(mixed), soft_ball_mass());
}

TEST_P(Collisions, AStackOfFlushCubesStandsAndEachCarriesItsWeight) {
  Batch batch = start(
      with_figure(body(std::string(cube) +
                       "modes = 0\ncopies = [1, 1, 3]\nspacing = 0.2\nposition = [0, 0, 0.3]"),
                  ground));
  batch.step(sized(200, 10));
  const Point before = of_body(batch, Field::contact_impulse, 1);
  batch.step(5);
  EXPECT_LT(length(of_body(batch, Field::position, 2) - Point{0, 0, 0.5}), 1e-5);
  EXPECT_NEAR((of_body(batch, Field::contact_impulse, 1) - before).z / (0.01 * 8 * gravity), 1,
              1e-3);
}

TEST_P(Collisions, APlankRestsAcrossABeamOnItsEdgesAlone) {
  Batch batch =
      start(body_scene("shape = 'box'\nsize = [0.4, 0.05, 0.02]\nposition = [0.01, 0, 0.061]\n",
                       "[[obstacle]]\nshape = 'box'\nsize = [0.05, 0.4, 0.1]\n"));
  batch.step(sized(200, 20));
  EXPECT_LT(length(vector(batch, Field::position) - Point{0.01, 0, 0.06}), 1e-4);
  EXPECT_LT(value(batch, Field::energy), 1e-9);
}

TEST_P(Collisions, ARingHangsOnAPeg) {
  Batch batch = start(
      body_scene("shape = 'torus'\nradius = 0.07\ntube_radius = 0.02\norientation = [1, 1, 0, 0]\n"
                 "restitution = 0\nposition = [0, 0, -0.038]\n",
                 "[[obstacle]]\nshape = 'capsule'\nradius = 0.01\nlength = 0.4\norientation = [1, "
                 "1, 0, 0]\n"));
  batch.step(sized(200, 15));
  // Facets leave a millimetre of play.
  EXPECT_NEAR(value(batch, Field::position, 2), -0.04, 1e-3);
}

TEST_P(Collisions, ABallRestsInATroughOfTwoFacesWithBothForces) {
  Scene scene = body_scene(std::string(ball) + "friction = 0\nrestitution = 0\n" +
                           "position = [0, 0.3, 0.116]");
  scene.obstacles.push_back(trough());
  Batch batch = start(scene);
  batch.step(20);
  EXPECT_NEAR(value(batch, Field::position, 2), 0.1 / std::cos(pi / 6), 1e-9);
  std::vector<std::int32_t> count(1);
  std::vector<std::int32_t> members(4);
  std::vector<double> values(18);
  batch.read_contacts({2, host_array(count), host_array(members), host_array(values)});
  ASSERT_EQ(count[0], 2);
  EXPECT_THAT(members, ElementsAre(0, 2, 0, 2));
  for (const double lift : {values[8], values[17]}) {
    EXPECT_NEAR(lift / (4 * pi / 3 * gravity), 0.5, 1e-5);
  }
}

TEST_P(Collisions, ARodRestsOnARidgeOfAMeshThoughItsEndsAreNearerOtherFaces) {
  Scene scene = body_scene(
      "shape = 'capsule'\nradius = 0.02\nlength = 0.6\nrestitution = 0\n"
      "orientation = [1, 0, 1, 0]\nposition = [0, 0, 0.021]\n");
  SurfaceMesh ridges;
  for (int i = 0; i < 5; ++i) {
    for (const double y : {-1.0, 1.0}) {
      ridges.vertices.push_back({0.2 * (i - 2), y, i % 2 == 0 ? 0 : -0.1});
    }
  }
  for (int i = 0; i < 8; i += 2) {
    ridges.triangles.push_back({i, i + 2, i + 3});
    ridges.triangles.push_back({i, i + 3, i + 1});
  }
  scene.obstacles.push_back(trough());
  scene.obstacles[0].geometry.data = std::make_shared<const MeshData>(MeshData{.surface = ridges});
  Batch batch = start(scene);
  batch.step(20);
  EXPECT_LT(length(vector(batch, Field::position) - Point{0, 0, 0.02}), 1e-5);
  EXPECT_LT(batch.reports()[0].max_penetration, 1e-5);
}

TEST_P(CollisionStages, FiguresThatStartInsideEachOtherPassThroughUntilTheyHaveParted) {
  const Scene scene =
      scene_of(eel(), body(std::string(ball) + "modes = 0\nvelocity = [0, 0, 10]"), weightless);
  Batch batch = start(scene);
  EXPECT_THAT(batch.warnings(), ElementsAre(HasSubstr("pass through each other until")));
  batch.step(6);  // By now they overlap so little that they would otherwise be solid.
  Batch copy = start(scene);
  copy.restore(batch.snapshot());
  set(copy, Field::force, {0, 0, -2e4, 0, 0, 0});
  copy.step(3);
  EXPECT_EQ(length(of_body(copy, Field::contact_impulse, 0)), 0);

  batch.step(2);
  EXPECT_EQ(of_body(batch, Field::velocity, 0).z, 10);
  set(batch, Field::force, {0, 0, -2e4, 0, 0, 0});
  batch.step(7);
  EXPECT_LT(of_body(batch, Field::velocity, 1).z, -1);
  EXPECT_LT(batch.reports()[0].max_penetration, 2e-3);
}

TEST_P(Collisions, ABallSwingsInARoundContainerWithThePendulumsPeriod) {
  Batch batch = start(body_scene(
      std::string(ball) + "friction = 0\nposition = [0.003, 0, -0.09995]\n",
      "[[container]]\nshape = 'capsule'\nradius = 0.2\nlength = 30\norientation = [1, 1, 0, 0]\n"));
  batch.step(sized(100, 20));
  const double phase = value(batch, Field::time) * root(gravity / 0.1);
  EXPECT_NEAR(value(batch, Field::position) / 0.003, std::cos(phase), 0.005);
}

TEST_P(Collisions, AMixedPileSettlesWithoutGainingEnergy) {
  const std::string shapes[] = {
      "shape = 'capsule'\nradius = 0.05\nlength = 0.2\nmodes = 0\norientation = [1, 1, 0.1, 0]",
      "shape = 'box'\nsize = [0.3, 0.1, 0.08]\nmodes = 0\norientation = [1, 0.1, 0.2, 0.3]",
      "shape = 'torus'\nradius = 0.1\nmodes = 0", soft_ball(), std::string(ball) + "modes = 0"};
  std::string bodies;
  for (int i = 0; i < 5; ++i) {
    bodies += body(shapes[i] + "\nposition = [" + std::to_string(0.02 * (i % 2)) + ", 0, " +
                   std::to_string(0.2 * i - 0.32) + "]");
  }
  Batch batch =
      start(with_figure(bodies, "[[container]]\nshape = 'box'\nsize = [0.4, 0.4, 1.2]\n"));
  const double first = energy(batch);
  double least = first;
  double rise = 0;
  for (int step = 0; step < sized(700, 3); ++step) {
    batch.step();
    least = min(least, energy(batch));
    rise = max(rise, energy(batch) - least);
  }
  expect_all_ok(batch);
  EXPECT_LT(rise, 1e-3 * (first - least) + 1e-9);
  EXPECT_LT(measured("penetration", batch.reports()[0].max_penetration), 2e-3);
}

TEST_P(Collisions, ABodyThatIsOffIsNotStruck) {
  Batch batch = start(body_scene(
      ball + std::string("velocity = [2, 0, 0]\n") + body(soft_ball() + "position = [0.21, 0, 0]"),
      weightless));
  set(batch, Field::enabled, {1, 0, 1});
  batch.step(10);
  EXPECT_EQ(value(batch, Field::velocity), 2);
}

TEST_P(Collisions, BadStartsAreRefusedAndSlightOverlapsEased) {
  const auto refused = [&](const Scene& scene, const char* words) {
    EXPECT_THAT([&] { start(scene); }, ThrowsMessage<InputError>(HasSubstr(words)));
  };
  const std::string rock = "[[obstacle]]\nname = 'rock'\nshape = 'sphere'\nradius = 0.3\n";
  refused(body_scene(ball, rock), "body 'body' starts inside obstacle 'rock'");
  refused(with_figure(body(soft_ball()), ground), "starts outside plane");
  refused(body_scene(ball + body(soft_ball() + "name = 'other'")), "starts inside 'other'");
  refused(with_figure(body(soft_ball()), "[[container]]\nshape = 'box'\nsize = [0.1, 0.1, 0.1]\n"),
          "starts outside container");
  Scene open = body_scene(ball);
  open.containers.push_back(trough());
  refused(open, "container 'trough' is not closed");

  Batch eased =
      start(body_scene(ball + std::string("position = [0.397, 0, 0]"), weightless + rock));
  EXPECT_THAT(eased.warnings(), Contains(HasSubstr("overlaps obstacle 'rock', by 0.003 m")));
  eased.step(25);
  EXPECT_GT(value(eased, Field::position), 0.3999);

  eased.write_parameter("body.position", host_array(std::vector{0.1, 0.0, 0.0}));
  eased.reset(std::vector<std::int64_t>{0});
  EXPECT_EQ(eased.reports()[0].status, WorldStatus::invalid);
}

TEST_P(Collisions, TooManyNeighboursFailTheWorldAsCrowded) {
  Batch batch =
      start(with_figure(body(std::string(ball) + "modes = 0\ncopies = [2, 2, 1]\nspacing = 0.2"),
                        std::string(weightless) + "simulation.max_neighbours = 1\n"));
  batch.step();
  EXPECT_EQ(batch.reports()[0].status, WorldStatus::crowded);
}

TEST_P(CollisionStages, AgreeWithTheReference) {
  Scene scene = scene_of(
      eel(),
      "position = [0.2, 0, 0.3]\nvelocity = [0, 0, -1]\n" +
          body(soft_ball() + "position = [0, 0.01, 0.158]\nvelocity = [0, 0, -0.5]") +
          body("shape = 'box'\nsize = [0.1, 0.1, 0.1]\nmodes = 0\nposition = [0.1, 0, 0.391]\n"
               "velocity = [0, 0, -2]\norientation = [1, 0, 0, 0.3]"));
  scene.obstacles.push_back(trough());
  scene.obstacles[0].position = {0, 0, 0.04};
  const Validation validation = validate(scene, options());
  EXPECT_EQ(validation.stages.size(), 4U);
  for (const StageResult& stage : validation.stages) {
    EXPECT_LE(stage.error, stage.tolerance) << stage.name;
  }
}

}  // namespace
}  // namespace undula::test
