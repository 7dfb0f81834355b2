#include <cmath>

#include "tests/tank/figures.hpp"

// Figures without walls or drives. Leapfrog errs by (omega h)^2 / 24 in frequency, and the
// tolerances on phases are a few times that.
namespace undula::test {
namespace {

UNDULA_FIGURE_SUITE(FigureMotion);

TEST_P(FigureMotion, APendulumHasItsPeriodAtAnyScaleAndKeepsItsEnergy) {
  for (const double scale : sized<std::vector<double>>({0.01, 1, 100}, {1})) {
    Scene scene = scene_of(pendulum(), "scale = " + std::to_string(scale));
    constexpr double amplitude = 1;
    const double period = 4 * std::comp_ellint_1(std::sin(amplitude / 2)) *
                          std::sqrt(scale * pendulum_inertia / (bob_mass * gravity * 0.5));
    scene.simulation.dt = period / 400;
    Batch batch = start(scene);
    set(batch, Field::joints, {amplitude});
    const double before = energy(batch);
    batch.step(sized(4100, 100));
    // It crosses the bottom at about one amplitude per radian of phase.
    EXPECT_NEAR(measured("phase", value(batch, Field::joints)), 0, 2e-3) << scale;
    EXPECT_LT(value(batch, Field::joint_velocities), 0);
    const double gain = measured("energy", (energy(batch) - before) / magnitude(before));
    EXPECT_LT(gain, 1e-12) << scale;
    EXPECT_GT(gain, -1e-9) << scale;
  }
}

TEST_P(FigureMotion, ASpringWithArmatureAndDampingFollowsTheClosedForm) {
  Batch batch = start(scene_of(
      pendulum("stiffness='8' springref='0.3' damping='0.2' armature='0.05'"), "", weightless));
  const double inertia = pendulum_inertia + 0.05;
  const double decay = 0.2 / (2 * inertia);
  const double frequency = std::sqrt(8 / inertia - square(decay));
  batch.step(sized(1000, 100));
  const double time = 0.002 * static_cast<double>(batch.steps_taken());
  const double offset =
      -0.3 * std::exp(-decay * time) *
      (std::cos(frequency * time) + decay / frequency * std::sin(frequency * time));
  EXPECT_NEAR(measured("angle", value(batch, Field::joints) - 0.3 - offset), 0, 5e-5);
  EXPECT_NEAR(value(batch, Field::energy, 1), 8 * square(offset) / 2, 1e-4);
}

TEST_P(FigureMotion, SpringsAndDampersTooStiffForTheStepStayStable) {
  Batch ringing = start(scene_of(pendulum("stiffness='1e12' springref='1e-9'"), "", weightless));
  const double before = energy(ringing);
  ringing.step(sized(200, 2));
  EXPECT_NEAR(energy(ringing) / before, 1, 1e-6);

  Batch creeping = start(scene_of(pendulum("damping='1e6'")));
  set(creeping, Field::joints, {pi / 2});
  creeping.step(5);
  EXPECT_NEAR(value(creeping, Field::joint_velocities) * 1e6, -bob_mass * gravity * 0.5, 1e-3);
}

TEST_P(FigureMotion, ATumblingBoxFallsOnAParabolaAndKeepsItsSpin) {
  Batch batch =
      start(body_scene("shape = 'box'\nsize = [0.3, 0.2, 0.1]\nvelocity = [1, 0, "
                       "2]\nangular_velocity = [0.5, 12, 0.3]"));
  const Mat3<double> inertia{{0.025, 0, 0}, {0, 0.05, 0}, {0, 0, 0.065}};
  const auto angular_momentum = [&] {
    const std::vector<double> q = batch.read(Field::orientation);
    const Mat3<double> axes = rotation_matrix(to_quat({q[0], q[1], q[2], q[3]}));
    return axes * (inertia * (vector(batch, Field::angular_velocity) * axes));
  };
  const Point before = angular_momentum();
  batch.step(sized(2000, 60));
  const double time = 0.002 * static_cast<double>(batch.steps_taken());
  EXPECT_LT(
      length(vector(batch, Field::position) - Point{time, 0, time * (2 - gravity * time / 2)}),
      1e-10);
  EXPECT_LT(measured("momentum", length(angular_momentum() - before) / length(before)), 1e-10);
  const double twice_energy = dot(before, vector(batch, Field::angular_velocity));
  EXPECT_NEAR(measured("energy", twice_energy / dot(before, {0.5, 12, 0.3}) - 1), 0, 1e-6);
}

TEST_P(FigureMotion, ASymmetricTopPrecessesAtItsRate) {
  Batch batch = start(body_scene(
      "shape = 'box'\nsize = [0.2, 0.2, 0.1]\nangular_velocity = [2, 0, 5]", weightless));
  batch.step(sized(500, 50));
  // The axis turns about the angular momentum at its size over the transverse inertia.
  const Point rate{2, 0, 5 * 0.08 / 0.05};
  const double half = length(rate) * 0.002 * static_cast<double>(batch.steps_taken()) / 2;
  const Point expected =
      transposed(rotation_matrix(Quat<double>{std::cos(half), std::sin(half) * normalised(rate)}))
          .z;
  const std::vector<double> q = batch.read(Field::orientation);
  const Point found = transposed(rotation_matrix(to_quat({q[0], q[1], q[2], q[3]}))).z;
  EXPECT_LT(measured("axis", length(found - expected)), 1e-4);
}

TEST_P(FigureMotion, AFlailingChainKeepsItsEnergyAndItsCentreOfMassStaysOnCourse) {
  Batch batch = start(scene_of(eel(), "angular_velocity = [3, 2, 0]", weightless));
  set(batch, Field::joint_velocities, {9, -14});
  const double before = energy(batch);
  const Point position = vector(batch, Field::position);
  const Point velocity = vector(batch, Field::velocity);
  batch.step(sized(5000, 40));
  const double time = 0.002 * static_cast<double>(batch.steps_taken());
  EXPECT_NEAR(measured("energy", energy(batch) / before - 1), 0, 1e-8);
  EXPECT_LT(length(vector(batch, Field::velocity) - velocity), 1e-10);
  EXPECT_LT(length(vector(batch, Field::position) - position - time * velocity), 1e-9);
}

TEST_P(FigureMotion, HalvingTheStepQuartersTheError) {
  const auto joints_after = [&](int steps) {
    Scene scene = scene_of(eel(), "angular_velocity = [3, 2, 0]");
    scene.simulation.dt = 0.1 / steps;
    scene.simulation.substeps = 1;
    Batch batch = start(scene);
    set(batch, Field::joint_velocities, {4, -6});
    batch.step(steps);
    return value(batch, Field::joints, 1);
  };
  const double middle = joints_after(40);
  EXPECT_NEAR(measured("ratio", (joints_after(20) - middle) / (middle - joints_after(80))), 4, 0.5);
}

TEST_P(FigureMotion, AForceGivesItsImpulseAtTheCentreOrAtAPoint) {
  const std::string force =
      "[[force]]\nbody = 'figure'\nforce = [0, 6, 0]\nstart = 0.0005\nstop = 0.0035\n";
  const double mass = 3 * 1000 * pi * square(0.04) * (0.3 + 4 * 0.04 / 3);
  Batch centred = start(scene_of(eel(), force, weightless));
  Batch pointed = start(scene_of(eel(), force + "point = [1, 0, 0]", weightless));
  for (Batch* batch : {&centred, &pointed}) {
    batch->step(3);
    EXPECT_NEAR(value(*batch, Field::velocity, 1), 6 * 0.003 / mass, 1e-12);
  }
  EXPECT_NEAR(value(centred, Field::angular_velocity, 2), 0, 1e-12);
  EXPECT_GT(value(pointed, Field::angular_velocity, 2), 0.01);
}

}  // namespace
}  // namespace undula::test
