// What a host does to elastic bodies and fixtures between steps, against closed forms.

#include <map>
#include <numeric>

#include <undula/error.hpp>

#include "tests/conformance/crowds.hpp"
#include "tests/conformance/fixture.hpp"

namespace undula::test {
namespace {

UNDULA_CONFORMANCE_SUITE(HostLoads);

constexpr double density = 1000;
constexpr double bar_mass = density * bar_size[0] * bar_size[1] * bar_size[2];
constexpr double cube_mass = density * cube_side * cube_side * cube_side;

void put(Batch& batch, Field field, const std::vector<double>& values, int body = 0) {
  batch.write_array(field, host_array(values), body);
}

struct Contacts {
  explicit Contacts(Batch& batch, int capacity = 64)
      : counts(batch.worlds()),
        members(batch.worlds() * capacity * 2),
        values(batch.worlds() * capacity * 9) {
    batch.read_contacts({capacity, host_array(counts), host_array(members), host_array(values)});
  }

  Point part(int contact, int which) const {
    const double* first = &values[9 * contact + 3 * which];
    return {first[0], first[1], first[2]};
  }

  std::vector<std::int32_t> counts;
  std::vector<std::int32_t> members;
  std::vector<double> values;
};

TEST_P(HostLoads, AForceAndATorqueHoldUntilTheyAreWrittenAgain) {
  Scene scene = free_bar(6);
  scene.simulation.worlds = 2;
  Batch batch = start(scene);
  put(batch, Field::force, {0, 0, 0, 9, 0, -18});
  put(batch, Field::torque, {0, 0, 0, 0, 0, 0.01});
  batch.step(3);
  batch.step(7);
  put(batch, Field::force, std::vector<double>(6));
  put(batch, Field::torque, std::vector<double>(6));
  batch.step(5);

  const double time = 10 * scene.simulation.dt;
  const double inertia = bar_mass * (square(bar_size[0]) + square(bar_size[1])) / 12;
  const Point speed = time / bar_mass * Point{9, 0, -18};
  EXPECT_EQ(length(points(batch, Field::velocity)[0]), 0);
  EXPECT_LT(length(points(batch, Field::velocity)[1] - speed), 100 * rounding());
  EXPECT_LT(length(points(batch, Field::position)[1] - time * speed), 100 * rounding() * time);
  EXPECT_NEAR(points(batch, Field::angular_velocity)[1].z, 0.01 * time / inertia, 100 * rounding());
}

/// The scene's own point forces, which other tests hold to closed forms, go by another route.
TEST_P(HostLoads, VertexForcesActAsTheScenesDoWhileTheBodyTumbles) {
  Scene scene = free_bar(6);
  body_of(scene).angular_velocity = {3, -20, 8};
  body_of(scene).scale = 1.5;
  Batch hosted = start(scene);
  const std::vector<Vector3>& vertices = hosted.surface(0).vertices;
  std::vector<double> forces(3 * vertices.size());
  for (const auto& [vertex, force] :
       {std::pair{std::size_t{0}, Vector3{40, -10, 25}}, {vertices.size() / 2, {-5, 30, 0}}}) {
    std::ranges::copy(force, &forces[3 * vertex]);
    add_force(scene, {force}, vertices[vertex]);
  }
  put(hosted, Field::vertex_forces, forces);
  Batch pushed = start(scene);
  hosted.step(20);
  pushed.step(20);
  for (const Field field : {Field::velocity, Field::angular_velocity, Field::modal}) {
    const std::vector<double> expected = pushed.read(field);
    const std::vector<double> found = hosted.read(field);
    const double size =
        std::sqrt(std::inner_product(expected.begin(), expected.end(), expected.begin(), 0.0));
    ASSERT_GT(size, 0);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      EXPECT_NEAR(found[i], expected[i], 1000 * rounding() * size) << field_name(field);
    }
  }
}

TEST_P(HostLoads, AWrittenModeRingsAtItsFrequencyAlsoAfterItsModulusChanges) {
  Scene scene = free_bar(6);
  body_of(scene).damping_stiffness = 0;
  const double omega = 2 * pi * frequencies_hz(bar_basis(6), 1e6, density)[0];
  const double time = 4 * scene.simulation.dt;
  Batch batch = start(scene);
  for (const double stiffer : {1.0, 4.0}) {
    batch.write_parameter("body.young", host_array(std::vector{stiffer * 1e6}));
    put(batch, Field::modal, {1e-3, 0, 0, 0, 0, 0});
    put(batch, Field::modal_velocity, {0.2, 0, 0, 0, 0, 0});
    batch.step(4);
    const double rate = omega * std::sqrt(stiffer);
    EXPECT_NEAR(batch.read(Field::modal)[0],
                1e-3 * std::cos(rate * time) + 0.2 / rate * std::sin(rate * time),
                1e-3 * 100 * rounding());
  }
}

TEST_P(HostLoads, EachPartOfAPoseIsWrittenWithoutChangingTheOthers) {
  Batch batch = start(free_bar(6));
  const std::vector<std::pair<Field, std::vector<double>>> written{
      {Field::angular_velocity, {1, 2, 3}},
      {Field::velocity, {4, 5, 6}},
      {Field::position, {7, 8, 9}},
      {Field::orientation, {0.5, -0.5, 0.5, 0.5}}};
  for (const auto& [field, values] : written) {
    put(batch, field, values);
  }
  batch.write_parameter("body.density", host_array(std::vector{250.0}));
  for (const auto& [field, values] : written) {
    const std::vector<double> found = batch.read(field);
    for (std::size_t i = 0; i < values.size(); ++i) {
      EXPECT_NEAR(found[i], values[i], 100 * rounding()) << field_name(field);
    }
  }
}

TEST_P(HostLoads, ABodyPutIntoAWallIsEasedOutAndOnePutOutsideFailsItsWorld) {
  Scene scene = cube_in_box();
  scene.simulation.worlds = 2;
  Batch batch = start(scene);
  batch.step(3);
  put(batch, Field::position, {0, 0, cube_side / 2 - 0.005, 0, 0, -3});
  batch.step(40);
  EXPECT_EQ(batch.reports()[0].status, WorldStatus::ok);
  EXPECT_EQ(batch.reports()[1].status, WorldStatus::invalid);
  EXPECT_NEAR(points(batch, Field::position)[0].z, cube_side / 2, overlap_limit);
}

TEST_P(HostLoads, ABodyThatIsOffStandsStillAndLetsOthersThrough) {
  Scene scene = weightless();
  scene.simulation.worlds = 2;
  add_ball(scene, {0, 0, 0}, 0).velocity = {10, 0, 0};
  add_ball(scene, {0.25, 0, 0}, 0).velocity = {0, 0.1, 0};
  Batch batch = start(scene);
  const std::vector<std::uint8_t> enabled{1, 0, 1, 1};
  batch.write_array(Field::enabled, host_array(enabled));
  batch.step(25);
  std::vector<Point> velocities = points(batch, Field::velocity);
  EXPECT_EQ(velocities[0].x, 10);
  EXPECT_EQ(points(batch, Field::position)[1].y, 0);
  EXPECT_GT(velocities[3].x, 5);
  EXPECT_EQ(batch.read(Field::enabled), (std::vector<double>{1, 0, 1, 1}));

  put(batch, Field::velocity, {-10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  batch.write_array(Field::enabled, host_array(std::vector<std::uint8_t>(4, 1)));
  batch.step(6);
  EXPECT_LT(points(batch, Field::velocity)[1].x, -5);
  expect_all_ok(batch);
}

TEST_P(HostLoads, ABodyFallsWhenWhatItRestsOnIsSwitchedOffOrTakenAway) {
  Scene scene = cube_in_box();
  scene.simulation.worlds = 2;
  scene.bodies[0].modes = 0;
  add_cube(scene, cube_side / 2, {0, 0, 1.25 * cube_side}, 0);
  Batch batch = start(scene);
  batch.step(5);
  batch.write_array(Field::enabled, host_array(std::vector<std::uint8_t>{0, 1, 1, 1}));
  std::vector<double> positions = batch.read(Field::position);
  positions[6] = 0.3;
  put(batch, Field::position, positions);
  batch.step(10);
  for (const int upper : {1, 3}) {
    EXPECT_NEAR(points(batch, Field::velocity)[upper].z, -gravity * 10 * scene.simulation.dt, 2e-3);
  }
}

TEST_P(HostLoads, ADrivenBatStrikesInEachWorldAtItsOwnSpeed) {
  for (const bool plane : {true, false}) {
    Scene scene = weightless();
    scene.simulation.worlds = 3;
    add_ball(scene, {0, 0, 0.11}, 0).restitution = 0.5;
    Obstacle& bat = plane ? add_plane(scene) : add_box_obstacle(scene, {1, 1, 0.02}, {0, 0, -0.01});
    bat.driven = true;
    bat.friction = 0;
    Batch batch = start(scene);
    std::vector<double> poses = batch.read(Field::fixture_poses);
    constexpr int steps = 4;
    for (int frame = 0; frame < 3; ++frame) {
      for (int world = 0; world < 3; ++world) {
        poses[7 * world + 2] += world * steps * scene.simulation.dt;
      }
      put(batch, Field::fixture_targets, poses);
      batch.step(steps);
    }
    EXPECT_EQ(batch.read(Field::fixture_poses), poses);
    for (int world = 0; world < 3; ++world) {
      // The ball's lowest vertex is under its centre, so only the solver's slop is left.
      EXPECT_NEAR(points(batch, Field::velocity)[world].z, 1.5 * world, 0.01 * world) << plane;
    }
  }
}

TEST_P(HostLoads, ADrivenTurntableCarriesABodyAsOneThatTheSceneTurns) {
  Scene scene = weightless();
  scene.simulation.gravity = {0, 0, -gravity};
  add_cube(scene, cube_side, {0.3, 0, cube_side / 2}, 0).friction = 1;
  Obstacle& table = add_plane(scene, {0, 1, 0});
  table.orientation = turned({1, 0, 0}, pi / 2);
  table.friction = 1;
  table.angular_velocity = {0, 0, 2};
  Batch scripted = start(scene);
  table.angular_velocity = {};
  table.driven = true;
  Batch driven = start(scene);
  for (int step = 2; step <= 20; step += 2) {
    const Quat<double> q =
        to_quat(turned({0, 0, 1}, 2 * step * scene.simulation.dt)) * to_quat(table.orientation);
    put(driven, Field::fixture_targets, {0, 0, 0, q.w, q.axis.x, q.axis.y, q.axis.z});
    driven.step(2);
  }
  scripted.step(20);
  const Point expected = points(scripted, Field::velocity)[0];
  EXPECT_GT(expected.y, 0.3);
  EXPECT_LT(length(points(driven, Field::velocity)[0] - expected), 1e-3 * length(expected));
}

TEST_P(HostLoads, APlacedFixtureGivesNoBlow) {
  Scene scene = weightless();
  add_ball(scene, {0, 0, 0.5}, 0);
  add_box_obstacle(scene, {1, 1, 0.1}, {0, 0, 0}).driven = true;
  Batch batch = start(scene);
  put(batch, Field::fixture_poses, {0, 0, 1, 1, 0, 0, 0});
  batch.step(2);
  EXPECT_EQ(length(points(batch, Field::velocity)[0]), 0);
  EXPECT_EQ(batch.read(Field::fixture_targets)[2], 1);
  batch.reset_where();
  EXPECT_EQ(batch.read(Field::fixture_poses)[2], 0);
}

TEST_P(HostLoads, TheContactsOfAStackCarryItsWeights) {
  Scene scene = cube_in_box();
  scene.bodies[0].modes = 0;
  add_cube(scene, cube_side / 2, {0, 0, 1.25 * cube_side}, 0);
  add_cube(scene, cube_side / 2, {0.35, 0, cube_side / 4}, 0);
  add_box_obstacle(scene, {0.2, 0.2, 0.1}, {-0.35, 0, 0.05});
  add_cube(scene, cube_side / 2, {-0.35, 0, 0.1 + cube_side / 4}, 0);
  Batch batch = start(scene);
  batch.step(20);
  const Contacts contacts(batch);
  std::map<std::pair<int, int>, double> lifts;
  for (int i = 0; i < contacts.counts[0]; ++i) {
    const int body = contacts.members[2 * i];
    const int other = contacts.members[2 * i + 1];
    const double side = body == 0 && other == 1 ? -1 : 1;
    lifts[side < 0 ? std::pair{other, body} : std::pair{body, other}] +=
        side * contacts.part(i, 2).z;
    EXPECT_NEAR(contacts.part(i, 1).z, side, 1e-3);
    EXPECT_NEAR(contacts.part(i, 0).z,
                other == 4   ? 0
                : other == 5 ? 0.1
                             : cube_side,
                overlap_limit);
  }
  const double small = gravity * cube_mass / 8;
  const std::map<std::pair<int, int>, double> weights{
      {{0, 4}, 9 * small}, {{1, 0}, small}, {{2, 4}, small}, {{3, 5}, small}};
  EXPECT_EQ(lifts.size(), weights.size());
  for (const auto& [pair, weight] : weights) {
    EXPECT_NEAR(lifts[pair], weight, 0.005 * weight) << pair.first;  // As for m g at rest.
  }
  EXPECT_EQ(contacts.members.back(), -1);
  EXPECT_EQ(Contacts(batch, 1).counts, contacts.counts);
  EXPECT_EQ(Contacts(batch, 0).counts, contacts.counts);
}

TEST_P(HostLoads, ABallsNormalsPointAwayFromItsCentre) {
  Scene scene = ball_in_box();
  scene.simulation.worlds = 3;
  draw_orientation(scene);
  Batch batch = start(scene);
  const std::vector<Point> vertices = points(batch, Field::vertices);
  const std::vector<Point> normals = points(batch, Field::normals);
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    // Triangles span up to 0.3 rad, and a vertex's fan is lopsided by less than a third of that.
    ASSERT_GT(dot(normals[i], normalised(vertices[i] - Point{0, 0, 0.6})), std::cos(0.1));
    ASSERT_NEAR(length(normals[i]), 1, 1e-12);
  }
}

}  // namespace
}  // namespace undula::test
