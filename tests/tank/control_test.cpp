#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>
#include <undula/error.hpp>

#include "tests/tank/figures.hpp"

// What a host writes to figures and applies to them, against closed forms.
namespace undula::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;
using Values = std::vector<double>;

UNDULA_FIGURE_SUITE(FigureControl);

/// Leapfrog is exact for constant forces, so only rounding is left.
constexpr double exact = 1e-11;
constexpr const char* ball = "shape = 'sphere'\nradius = 0.05\ndensity = 1000\n";
constexpr const char* servo = "[[drive]]\nname = 'hold'\njoint = 'pivot'\n";

auto near(const Values& expected, double tolerance = exact) {
  return Pointwise(DoubleNear(tolerance), expected);
}

Values first(Values values, std::size_t count) {
  values.resize(count);
  return values;
}

void tune(Batch& batch, const std::string& key, const Values& values) {
  batch.write_parameter(key, host_array(values));
}

TEST_P(FigureControl, AForceAndATorqueHoldAndTheirWorkIsKept) {
  Batch batch = start(body_scene(ball, weightless));
  set(batch, Field::force, {1, 2, 3, 9, 9, 9});
  set(batch, Field::torque, {0, 0.01, 0, 9, 9, 9});
  batch.step(50);
  const double gain = 0.1 / bob_mass;
  EXPECT_THAT(batch.read(Field::velocity), near({gain, 2 * gain, 3 * gain, 0, 0, 0}));
  EXPECT_THAT(batch.read(Field::angular_velocity), near({0, 10 * gain, 0, 0, 0, 0}));
  EXPECT_NEAR(energy(batch), 14 * 0.1 * gain / 2 + 0.01 * 0.1 * 10 * gain / 2, exact);
  EXPECT_THAT(batch.read(Field::force), ElementsAre(1, 2, 3, 9, 9, 9));
  batch.reset_where();
  batch.step(5);
  EXPECT_EQ(energy(batch), 0);
}

TEST_P(FigureControl, AForceAtTheCentreBendsNoJoint) {
  Batch batch = start(scene_of(eel(), "", weightless));
  set(batch, Field::force, {0, 5, 0});
  batch.step(20);
  const double mass = 3 * 1000 * pi * 0.04 * 0.04 * (0.3 + 4 * 0.04 / 3);
  EXPECT_THAT(batch.read(Field::velocity), near({0, 5 * 0.04 / mass, 0}));
  EXPECT_THAT(batch.read(Field::joints), near({0, 0}));
}

TEST_P(FigureControl, VertexForcesKeepTheirDirectionsAsTheLinksTurn) {
  // Forces of fixed directions have a potential, whatever the path.
  const auto error = [&](double dt, int steps) {
    Scene scene = scene_of(eel(), "scale = 2\n", weightless);
    scene.simulation.dt = dt;
    Batch batch = start(scene);
    set(batch, Field::joints, {0.5, -0.3});
    const Values before = batch.read(Field::vertices);
    Values forces(before.size());
    for (std::size_t i = 0; i < forces.size(); ++i) {
      forces[i] = 30 * std::sin(0.7 * static_cast<double>(i * i));
    }
    set(batch, Field::vertex_forces, forces);
    batch.step(steps);
    const Values after = batch.read(Field::vertices);
    double work = 0;
    for (std::size_t i = 0; i < forces.size(); ++i) {
      work += forces[i] * (after[i] - before[i]);
    }
    EXPECT_GT(magnitude(value(batch, Field::joints) - 0.5), 0.004);
    return energy(batch) / work - 1;
  };
  EXPECT_NEAR(measured("work", error(0.002, 200)), 0, 1e-4);
  // What is left is the integrator's, which is of second order.
  EXPECT_NEAR(error(0.002, 40) / error(0.001, 80), 4, 0.5);
}

TEST_P(FigureControl, AJointForceNeedsNoDriveAndATorqueDrivesTargetIsCapped) {
  Batch plain = start(scene_of(pendulum(), "", weightless));
  EXPECT_THAT(plain.shape(Field::joint_targets), ElementsAre(0));
  set(plain, Field::joint_forces, {0.2});
  plain.step(50);
  EXPECT_NEAR(value(plain, Field::joints), 0.2 * 0.01 / (2 * pendulum_inertia), exact);

  Batch driven = start(
      scene_of(pendulum(), std::string(servo) + "kind = 'torque'\noffset = 0.1\nmax_torque = 1",
               weightless));
  set(driven, Field::joint_targets, {0.2});
  driven.step(10);
  EXPECT_NEAR(value(driven, Field::joint_velocities), 0.3 * 0.02 / pendulum_inertia, exact);
  set(driven, Field::joint_targets, {-50});
  driven.step(10);
  EXPECT_NEAR(value(driven, Field::joint_velocities), -0.7 * 0.02 / pendulum_inertia, exact);
}

TEST_P(FigureControl, ADefaultServoClosesAJumpOfItsTargetAtItsRate) {
  Batch batch = start(scene_of(pendulum(), std::string(servo) + "offset = 0.25"));
  EXPECT_THAT(batch.target_names(0), ElementsAre("pivot"));
  set(batch, Field::joint_targets, {0.75});
  for (int step = 1; step <= 200; ++step) {
    batch.step();
    // 5% in each step. Backward Euler lags the exponential by under a step's share.
    ASSERT_NEAR(value(batch, Field::joints), 1 - std::exp(-0.05 * step), 0.05 / 2) << step;
  }
  EXPECT_NEAR(value(batch, Field::joints), 1, 2e-4);
}

TEST_P(FigureControl, EachDriveOfABallJointHasItsOwnTarget) {
  std::string drives;
  for (const char* keys :
       {"'x'\naxis = [1, 0, 0]", "'y'\naxis = [0, 1, 0]", "'z'\naxis = [0, 0, 1]"}) {
    drives += std::string("[[drive]]\njoint = 'hip'\nname = ") + keys + "\n";
  }
  Batch batch = start(scene_of(
      "<body><joint name='hip' type='ball'/><geom size='0.05' pos='0 0 -0.5'/></body>", drives));
  EXPECT_THAT(batch.target_names(0), ElementsAre("hip:x", "hip:y", "hip:z"));
  set(batch, Field::joint_targets, {0.3, 0, -0.4});
  batch.step(250);
  EXPECT_THAT(batch.read(Field::joints),
              near({std::cos(0.25), 0.6 * std::sin(0.25), 0, -0.8 * std::sin(0.25)}, 3e-3));
}

TEST_P(FigureControl, EachPartOfTheRootsStateIsWrittenWithoutTheOthers) {
  Batch batch = start(scene_of(eel(), "orientation = [1, 0.2, 0.1, 0]\n"));
  const std::pair<Field, Values> parts[] = {
      {Field::joints, {0.4, -0.2}},    {Field::joint_velocities, {1, 2}},
      {Field::velocity, {1, -2, 0.5}}, {Field::angular_velocity, {3, 1, -1}},
      {Field::position, {4, 5, 6}},    {Field::orientation, {0.5, 0.5, -0.5, 0.5}}};
  for (const auto& [field, values] : parts) {
    set(batch, field, values);
  }
  for (const auto& [field, values] : parts) {
    EXPECT_THAT(batch.read(field), near(values)) << field_name(field);
  }
  batch.step(10);
  EXPECT_THAT(batch.read(Field::position), near({4.02, 4.96, 6.01 - gravity * 0.0002}));
  EXPECT_THAT([&] { set(batch, Field::orientation, {0, 0, 0, 0}); },
              ThrowsMessage<InputError>(HasSubstr("zero quaternion to body 0 in world 0")));
  EXPECT_THAT([&] { batch.read(Field::fixture_poses); },
              ThrowsMessage<InputError>(HasSubstr("walls cannot be driven")));
  EXPECT_THAT(batch.shape(Field::modal_velocity), ElementsAre(0));
}

TEST_P(FigureControl, AHingedRootIsMovedWithItsHingeAndTurnsOnlyAboutIt) {
  Batch batch = start(scene_of(pendulum(), "", weightless));
  set(batch, Field::position, {1, 0, 0});
  set(batch, Field::velocity, {7, 7, 7});
  set(batch, Field::angular_velocity, {7, 2, 7});
  batch.step(10);
  EXPECT_THAT(first(batch.read(Field::link_poses), 3), near({1, 0, 0.5}));
  EXPECT_NEAR(value(batch, Field::joints), 0.04, exact);
}

TEST_P(FigureControl, ABodyAtRestListsItsWeightAndOneThatIsOffKeepsItsState) {
  Batch batch = start(body_scene(
      "shape = 'box'\nsize = [0.1, 0.1, 0.1]\ndensity = 500\nposition = [0, 0, 0.05]\n", ground));
  constexpr int capacity = 6;
  std::vector<std::int32_t> count(1);
  std::vector<std::int32_t> members(std::size_t{2} * capacity);
  Values values(std::size_t{9} * capacity);
  const ContactArrays out{capacity, host_array(count), host_array(members), host_array(values)};
  batch.step(10);
  batch.read_contacts(out);
  EXPECT_THAT(members, ElementsAre(0, 2, 0, 2, 0, 2, 0, 2, -1, -1, -1, -1));
  double carried = 0;
  for (std::size_t at = 0; at < std::size_t{9} * count[0]; at += 9) {
    EXPECT_THAT((Values{magnitude(values[at]), values[at + 2], values[at + 5]}),
                near({0.05, 0, 1}, 1e-9));
    carried += values[at + 8];
  }
  EXPECT_NEAR(carried / (0.5 * gravity), 1, 1e-6);  // The solver's tolerance.

  set(batch, Field::position, {0, 0, -3, 0, 0, 10});
  set(batch, Field::velocity, {1, 0, -1, 0, 0, 0});
  batch.write_array(Field::enabled, host_array(std::vector<std::uint8_t>{0, 1}));
  const Values place = batch.read(Field::position);
  batch.step(10);
  batch.read_contacts(out);
  expect_all_ok(batch);
  EXPECT_EQ(count[0], 0);
  EXPECT_EQ(value(batch, Field::energy), 0);
  EXPECT_EQ(batch.read(Field::position), place);

  set(batch, Field::position, {0, 0, 1, 0, 0, 10});
  batch.write_array(Field::enabled, host_array(std::vector<std::uint8_t>{1, 1}));
  batch.step(10);
  EXPECT_THAT(first(batch.read(Field::velocity), 3), near({1, 0, -1 - 0.02 * gravity}));
}

TEST_P(FigureControl, ParametersActAtOnceButAStartWaitsForAReset) {
  Batch batch = start(body_scene(std::string(ball) + "velocity = [1, 0, 0]\n", weightless));
  batch.step(10);
  tune(batch, "body.scale", {2});
  tune(batch, "body.density", {500});
  tune(batch, "body.position", {0, 7, 0});
  tune(batch, "simulation.gravity", {0, 0, -2});
  EXPECT_NEAR(value(batch, Field::energy), 4 * bob_mass / 2, exact);
  batch.step(10);
  EXPECT_THAT(first(batch.read(Field::position), 3), near({0.04, 0, -0.0004}));
  batch.reset_where();
  EXPECT_THAT(first(batch.read(Field::position), 3), near({0, 7, 0}));
  EXPECT_NEAR(value(batch, Field::energy), 4 * bob_mass / 2, exact);
}

TEST_P(FigureControl, FrictionDrivesAndPulsesAreRetunedInTheMiddleOfARun) {
  Batch sliding = start(
      body_scene("shape = 'box'\nsize = [0.1, 0.1, 0.1]\ndensity = 1000\nposition = [0, 0, 0.05]\n"
                 "velocity = [1, 0, 0]\nfriction = 0\n[[force]]\nname = 'wind'\nbody = 'body'\n"
                 "force = [0, 0, 0]\n",
                 ground));
  sliding.step(5);
  tune(sliding, "body.friction", {0.125});
  tune(sliding, "wind.force", {1, 0, 0});
  sliding.step(10);
  EXPECT_NEAR(value(sliding, Field::velocity), 1 + 0.02 * (1 - 0.25 * gravity), 1e-7);

  Batch driven = start(scene_of(pendulum(), std::string(servo) + "kind = 'torque'", weightless));
  driven.step(5);
  tune(driven, "hold.offset", {0.3});
  driven.step(10);
  EXPECT_NEAR(value(driven, Field::joint_velocities), 0.3 * 0.02 / pendulum_inertia, exact);
}

}  // namespace
}  // namespace undula::test
