#include "tests/conformance/crowds.hpp"
#include "tests/conformance/fixture.hpp"

namespace undula::test {
namespace {

constexpr double bar_mass = 1000 * bar_size[0] * bar_size[1] * bar_size[2];

/// The principal moments of a uniform box.
constexpr Point bar_inertia{
    bar_mass / 12 * (bar_size[1] * bar_size[1] + bar_size[2] * bar_size[2]),
    bar_mass / 12 * (bar_size[0] * bar_size[0] + bar_size[2] * bar_size[2]),
    bar_mass / 12 * (bar_size[0] * bar_size[0] + bar_size[1] * bar_size[1])};

Point angular_momentum(const Mat3<double>& rotation, const Point& spin) {
  const Point local = spin * rotation;
  return rotation *
         Point{bar_inertia.x * local.x, bar_inertia.y * local.y, bar_inertia.z * local.z};
}

UNDULA_CONFORMANCE_SUITE(Flight);

TEST_P(Flight, FreeFallIsHalfGTSquaredWhateverTheDamping) {
  Scene scene = free_bar(40);
  scene.simulation.gravity = {0, 0, -gravity};
  sweep(scene, "body.damping_mass", {0, 1000});
  sweep(scene, "body.damping_stiffness", {0, 0.1});
  Batch batch = start(scene);
  const std::int64_t steps = steps_in(scene, 1);
  batch.step(steps);
  double error = 0;
  for (const Point& position : points(batch, Field::position)) {
    error = max(length(position - Point{0, 0, -gravity / 2}) / (gravity / 2), error);
  }
  EXPECT_LE(measured("error", error), steps * rounding());  // One rounding of the speed per step.
}

TEST_P(Flight, EachWorldFollowsTheParabolaOfItsOwnGravity) {
  Scene scene = free_bar(0);
  body_of(scene).velocity = {1, 2, 3};
  const std::vector<double> pulls{-3, 0, 5};
  sweep(scene, "simulation.gravity.y", pulls);
  Batch batch = start(scene);
  batch.step(steps_in(scene, 0.2));
  const std::vector<Point> positions = points(batch, Field::position);
  for (std::size_t world = 0; world < pulls.size(); ++world) {
    const Point expected{0.2, 0.4 + pulls[world] * square(0.2) / 2, 0.6};
    EXPECT_LE(length(positions[world] - expected), 100 * rounding());  // One for each step.
  }
}

TEST_P(Flight, ABodyThatHasOnlyJustLeftTheFloorLandsOnItWithinOneCall) {
  // Some of these starts are clear of the floor by less than the rounding of the flight's height.
  constexpr int worlds = 512;
  const double radius = length(to_vec3(bar_size)) / 2;
  std::vector<double> heights(worlds);
  for (int world = 0; world < worlds; ++world) {
    heights[world] = radius * (1 + 0.02 * world / worlds);
  }
  Scene scene = free_bar(0);
  scene.simulation.dt = 0.02;
  scene.simulation.gravity = {0, 0, -gravity};
  body_of(scene).velocity = {0, 0, 90};
  add_plane(scene);
  sweep(scene, "body.position.z", heights);
  Batch batch = start(scene);
  batch.step(steps_in(scene, 2 * 90 / gravity + 0.1));
  expect_all_ok(batch);
  for (const Point& position : points(batch, Field::position)) {
    ASSERT_GT(position.z, 0);
  }
}

TEST_P(Flight, TumblingKeepsEnergyAndAngularMomentumForTenSeconds) {
  double energy_error = 0;
  double momentum_error = 0;
  for (const int modes : {0, 40}) {
    // Near the middle axis, so the bar flips over and over.
    const Point spin{0.5, 20, 0.5};
    const Point momentum = angular_momentum({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, spin);
    Scene scene = free_bar(modes);
    body_of(scene).angular_velocity = to_array(spin);
    Batch batch = start(scene);
    bool flipped = false;
    for (int frame = 0; frame < 100; ++frame) {
      batch.step(steps_in(scene, 0.1));
      const Mat3<double> rotation = rotations(batch)[0];
      const Point found = angular_momentum(rotation, points(batch, Field::angular_velocity)[0]);
      momentum_error = max(length(found - momentum) / length(momentum), momentum_error);
      energy_error =
          max(magnitude(total_energies(batch)[0] / (dot(spin, momentum) / 2) - 1), energy_error);
      flipped = flipped || rotation.y.y < -0.9;
    }
    EXPECT_TRUE(flipped);
  }
  EXPECT_LE(measured("energy_error", energy_error), 1e-3);
  EXPECT_LE(measured("momentum_error", momentum_error), 1e-3);
}

TEST_P(Flight, SpinAboutAPrincipalAxisTurnsByRateTimesTime) {
  const std::vector<double> rates{1, 30, 1000};
  Scene scene = free_bar(0);
  sweep(scene, "body.angular_velocity.z", rates);
  Batch batch = start(scene);
  batch.step(steps_in(scene, 0.1));
  const std::vector<Mat3<double>> frames = rotations(batch);
  for (std::size_t world = 0; world < rates.size(); ++world) {
    const double angle = rates[world] * 0.1;
    const double found = std::atan2(frames[world].y.x, frames[world].x.x);
    // What is left of the Cayley update's error is a^4 / 120 of each piece a <= 0.25.
    EXPECT_NEAR(std::remainder(found - angle, 2 * pi), 0, 4e-5 * angle) << rates[world] << " rad/s";
  }
}

TEST_P(Flight, AForceThatStartsAndStopsInsideStepsGivesItsExactImpulse) {
  constexpr double begin = 0.0013;
  const std::vector<double> stops{begin, 0.0017, 0.002, 0.0071};
  const Point force{3, -4, 5};
  for (const std::optional<Vector3>& point : {std::optional<Vector3>(), {{0.15, 0.05, 0.03}}}) {
    Scene scene = free_bar(40);
    add_force(scene, {to_array(force), begin, 1}, point);
    sweep(scene, "force0.stop", stops);
    Batch batch = start(scene);
    batch.step(6);
    const std::vector<Point> velocities = points(batch, Field::velocity);
    for (std::size_t world = 0; world < stops.size(); ++world) {
      const Point expected = ((stops[world] - begin) / bar_mass) * force;
      // The mass is a sum over the tets, and the impulse one over the substeps.
      EXPECT_LE(length(velocities[world] - expected), (1e-13 + 16 * rounding()) * length(expected))
          << "until " << stops[world];
    }
  }
}

TEST_P(Flight, APointForceGivesTheAngularMomentumOfItsLever) {
  const Point corner{0.15, 0.05, 0.03};
  const Point force{0.01, -0.02, 0.03};
  for (const int modes : {0, 40}) {
    Scene scene = free_bar(modes);
    body_of(scene).orientation = {0.8, 0.2, -0.4, 0.4};
    add_force(scene, {to_array(force), 0.001, 0.006}, to_array(corner));
    Batch batch = start(scene);
    const Point expected = 0.005 * cross(rotations(batch)[0] * corner, force);
    batch.step(5);
    const Point found =
        angular_momentum(rotations(batch)[0], points(batch, Field::angular_velocity)[0]);
    // The corner moves by a few micrometres, on a lever of 0.16 m.
    EXPECT_LE(length(found - expected), 1e-4 * length(expected)) << modes << " modes";
  }
}

TEST_P(Flight, AForceMovesOnlyTheBodyThatItNames) {
  Scene scene = free_bar(0);
  scene.bodies.insert(scene.bodies.begin(), scene.bodies[0]);
  scene.bodies[0].name = "bystander";
  body_of(scene, 0).position = {0, 5, 0};
  add_force(scene, {{bar_mass, 0, 0}});
  Batch batch = start(scene);
  batch.step(steps_in(scene, 0.1));
  const std::vector<Point> positions = points(batch, Field::position);
  EXPECT_EQ(to_array(positions[0]), (Vector3{0, 5, 0}));
  EXPECT_NEAR(positions[1].x, square(0.1) / 2, rounding());
}

}  // namespace
}  // namespace undula::test
