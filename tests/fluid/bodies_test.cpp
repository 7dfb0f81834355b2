#include <algorithm>
#include <cmath>
#include <numbers>

#include <gmock/gmock.h>

#include "tests/conformance/fixture.hpp"
#include "tests/fluid/flows.hpp"

// Single rigid bodies in a fluid.
namespace undula::test {
namespace {

using testing::HasSubstr;

UNDULA_CONFORMANCE_SUITE(Immersed);
UNDULA_CONFORMANCE_SUITE(SlowImmersed);

constexpr FluidBoundary boundaries[] = {FluidBoundary::cut_cell, FluidBoundary::voxel};

double volume_of(const Body& ball) {
  return 4 * std::numbers::pi / 3 * std::pow(ball.geometry.radius, 3);
}

double expected_acceleration(double ratio) {
  return gravity * (1 - ratio) / (ratio + boxed_added_mass);
}

TEST_P(Immersed, ASphereHasItsAddedMass) {
  constexpr double ratio = 0.1;
  const double acceleration = first_acceleration(options(), FluidBoundary::cut_cell, ratio);
  EXPECT_NEAR(gravity * (1 - ratio) / acceleration - ratio, boxed_added_mass,
              0.015 * boxed_added_mass);
}

TEST_P(SlowImmersed, ASphereOfAnyDensityStartsWithItsAcceleration) {
  for (const FluidBoundary boundary : boundaries) {
    const bool voxel = boundary == FluidBoundary::voxel;
    for (const double ratio : {0.1, 2.0, 10.0}) {
      const double acceleration = first_acceleration(options(), boundary, ratio);
      EXPECT_NEAR(acceleration / expected_acceleration(ratio), 1, voxel ? 0.07 : 0.015);
      EXPECT_NEAR((gravity * (1 - ratio) / acceleration - ratio) / boxed_added_mass, 1,
                  voxel ? 0.08 : 0.015);
    }
  }
}

TEST_P(SlowImmersed, ASphereSettlesAtTenCatesSpeeds) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  for (const FluidBoundary boundary : boundaries) {
    for (const Oil& oil : oils) {
      EXPECT_NEAR(peak_of(settling_speeds(options(), boundary, oil, 1.2)) / oil.peak_speed, 1,
                  boundary == FluidBoundary::voxel ? 0.15 : 0.05);
    }
  }
}

TEST_P(SlowImmersed, ALightSphereRisesSteadilyThroughWater) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  for (const FluidBoundary boundary : boundaries) {
    // Drag coefficients of 1.5 and 0.4 balance its buoyancy at 0.69 and 1.33 m/s.
    const Curve speeds = rising_speeds(options(), boundary);
    EXPECT_LT(peak_of(speeds), 1.33);
    EXPECT_GT(speeds.back().value, 0.69);
  }
}

TEST_P(SlowImmersed, ATurningSphereFeelsStokessTorque) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  // The walls add 1%, and the wall is placed to second order: (h / R)^2 is 6%.
  EXPECT_NEAR(spin_torque_ratio(options()), 1, 0.06);
}

TEST_P(Immersed, NeutralBodiesOfEveryShapeStayPut) {
  for (const FluidBoundary boundary : boundaries) {
    for (const Shape shape : {Shape::sphere, Shape::capsule, Shape::box}) {
      Scene scene = sphere_in_cube(12, 0.12, 0.04, 1, 1e-3, boundary);
      Body& body = scene.bodies[0];
      body.geometry = {
          .shape = shape, .mesh = {}, .size = {0.03, 0.04, 0.05}, .radius = 0.02, .length = 0.03};
      body.properties.orientation = {0.8, 0.36, 0.48, 0};
      Batch batch = start(scene);
      batch.step(sized(20, 2));
      expect_all_ok(batch);
      EXPECT_LT(batch.read(Field::energy)[0], 1e-28);
      EXPECT_GT(batch.reports()[0].couple_faces, 50);
    }
  }
}

TEST_P(Immersed, TheFluidsImpulseAndGravityMakeUpTheMomentum) {
  const Scene scene = sphere_in_cube(16, 0.16, 0.05, 3, 1);
  Batch batch = start(scene);
  const int steps = sized(12, 2);
  batch.step(steps);
  const double mass = 3000 * volume_of(scene.bodies[0]);
  const double weight_impulse = mass * gravity * steps * scene.simulation.dt;
  EXPECT_NEAR(batch.read(Field::fluid_impulse)[2] - weight_impulse,
              mass * batch.read(Field::velocity)[2], 1e-9 * weight_impulse);
}

TEST_P(Immersed, WithoutViscosityTheEnergyThatASphereReleasesBecomesKinetic) {
  Scene scene = sphere_in_cube(sized(32, 16), 0.32, 0.12, 0.5, 0);
  Batch batch = start(scene);
  const std::vector<double> before = batch.read(Field::energy);
  batch.step(2);  // A fiftieth of a cell, so that the limiter has taken nothing yet.
  const std::vector<double> after = batch.read(Field::energy);
  EXPECT_NEAR(after[0] / (before[2] - after[2]), 1, 0.02);
}

TEST_P(Immersed, LightAndHeavySpheresComeToRestAgainstTheTankWithTheirNetWeight) {
  for (const double ratio : {0.1, 10.0}) {
    Scene scene = sphere_in_cube(12, 0.12, 0.05, ratio, 1);
    const double wall = ratio < 1 ? 0.035 : -0.035;
    scene.bodies[0].properties.position[2] = sized(0.7, 1.0) * wall;
    Batch batch = start(scene);
    const double energy = batch.read(Field::energy)[2];
    for (int step = 0; step < sized(200, 2); ++step) {
      batch.step();
      const std::vector<double> energies = batch.read(Field::energy);
      ASSERT_LT(energies[0] + energies[2], energy + 1e-3 * std::abs(energy));
    }
    const double impulse = batch.read(Field::contact_impulse)[2];
    batch.step();
    expect_all_ok(batch);
    const double weight = 1000 * (ratio - 1) * volume_of(scene.bodies[0]) * gravity;
    EXPECT_NEAR((batch.read(Field::contact_impulse)[2] - impulse) / scene.simulation.dt / weight, 1,
                0.005);
    EXPECT_NEAR(batch.read(Field::position)[2], wall, 1e-4);
    EXPECT_NEAR(batch.read(Field::velocity)[2], 0, 1e-4);
    EXPECT_LT(batch.reports()[0].max_penetration, 2e-4);
  }
}

/// The most that any world's energy rises over its start, as a share of the most that it released.
double worst_gain(Batch& batch, int steps) {
  const std::vector<double> first = batch.read(Field::energy);
  std::vector<double> gain(batch.worlds(), 0);
  std::vector<double> released(batch.worlds(), 1e-9);
  for (int step = 0; step < steps; ++step) {
    batch.step();
    const std::vector<double> now = batch.read(Field::energy);
    for (std::size_t world = 0; world < gain.size(); ++world) {
      const double fall = first[3 * world + 2] - now[3 * world + 2];
      released[world] = std::max(released[world], fall);
      gain[world] = std::max(gain[world], now[3 * world] - fall);
    }
  }
  return std::ranges::max(gain) / std::ranges::min(released);
}

TEST_P(Immersed, LightPlatesThatRiseAgainstTheLidGainNoEnergy) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  // Their added mass is up to 30 times their own.
  Scene scene = sphere_in_cube(18, 0.18, 0.05, 0.1, 1e-3);
  scene.simulation.dt = 0.01;
  scene.bodies[0].geometry = {.shape = Shape::box, .mesh = {}, .size = {0.1, 0.1, 0.02}};
  scene.bodies[0].properties.orientation = {0.98, 0.16, 0.12, 0};
  scene.bodies[0].properties.position[2] = 0.03;
  scene.bodies[0].properties.restitution = 0.5;
  scene.variations.push_back({"ball.density", Variation::Kind::axis, {100, 150, 200}, ""});
  scene.simulation.worlds = 3;
  Batch batch = start(scene);
  EXPECT_LT(worst_gain(batch, 70), 0.01);
  expect_all_ok(batch);
  for (const WorldReport& report : batch.reports()) {
    EXPECT_LT(report.max_penetration, 1e-3);
  }
  EXPECT_NEAR(batch.read(Field::position)[2], 0.08, 0.003);
}

TEST_P(Immersed, ABubbleStartsAtTwiceGravityAndTouchesNothing) {
  Batch batch = start(sphere_in_cube(32, 0.2, 0.05, 0.001, 1e-3));
  batch.step(2);
  // Four times the bar for 16 cells across, as it has 8.
  EXPECT_NEAR(batch.read(Field::velocity)[2] / (2 * 0.005) / expected_acceleration(0.001), 1, 0.06);
  EXPECT_EQ(batch.read(Field::contact_impulse)[2], 0);
}

TEST_P(Immersed, ALongStepCostsABodyAtRestNoMoreSubstepsPerSecond) {
  Scene scene = sphere_in_cube(12, 0.12, 0.05, 0.1, 1e-3);
  scene.bodies[0].properties.position[2] = 0.035;
  scene.simulation.dt = sized(0.5, 0.05);
  Batch batch = start(scene);
  batch.step();
  expect_all_ok(batch);
  // Buoyancy could carry it 0.6 cells in 0.02 s.
  EXPECT_LT(batch.reports()[0].substeps / scene.simulation.dt, 2 / 0.02);
}

TEST_P(Immersed, ABodyThatTheGridCannotSeeIsReported) {
  Scene scene = sphere_in_cube(8, 0.08, 0.02, 2, 1e-3);
  EXPECT_THAT(start(scene).warnings(), testing::IsEmpty());
  scene.variations.push_back({"ball.scale", Variation::Kind::axis, {1, 0.25}, ""});
  scene.simulation.worlds = 2;
  Batch batch = start(scene);
  ASSERT_EQ(batch.warnings().size(), 1);
  EXPECT_THAT(batch.warnings()[0], HasSubstr("link 'ball' is thinner than the grid"));
  EXPECT_THAT(batch.warnings()[0], HasSubstr("lower fluid.cell to 0.0025"));
  batch.step(2);
  expect_all_ok(batch);
}

}  // namespace
}  // namespace undula::test
