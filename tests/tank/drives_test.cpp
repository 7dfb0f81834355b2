#include <cmath>

#include "tests/tank/figures.hpp"

namespace undula::test {
namespace {

UNDULA_FIGURE_SUITE(FigureDrives);

TEST_P(FigureDrives, TheDefaultServoTracksAtAnyScaleAndFrequency) {
  double worst = 0;
  for (const double scale : sized<std::vector<double>>({0.01, 1, 100}, {1})) {
    for (const double frequency : sized<std::vector<double>>({0.5, 5, 100}, {20})) {
      // Held by its head, on its side, so that the servos carry its weight too.
      Batch batch = start(scene_of(
          eel(""), "orientation = [1, 1, 0, 0]\nscale = " + std::to_string(scale) +
                       "\n[[drive]]\njoint = ['neck', 'tail']\namplitude = 0.6\nphase_step = -1\n"
                       "frequency = " +
                       std::to_string(frequency)));
      const auto period = static_cast<int>(500 / frequency);
      batch.step(period / 2 + 1);
      for (int step = 0; step < period; ++step) {
        batch.step();
        const double phase = 2 * pi * frequency * 0.002 * static_cast<double>(batch.steps_taken());
        const std::vector<double> joints = batch.read(Field::joints);
        worst = max(worst, max(magnitude(joints[0] / 0.6 - std::sin(phase)),
                               magnitude(joints[1] / 0.6 - std::sin(phase - 1))));
      }
      expect_all_ok(batch);
      EXPECT_LT(worst, 0.01) << "scale " << scale << ", " << frequency << " Hz";
    }
  }
  measured("error", worst);
}

TEST_P(FigureDrives, AStrokeInEmptySpaceLeavesTheCentreOfMassWhereItIs) {
  for (const char* root : {"<freejoint/>",
                           "<joint type='slide' axis='1 0 0'/><joint type='slide' axis='0 1 0'/>"
                           "<joint axis='0 0 1'/>"}) {
    Batch batch = start(scene_of(
        eel(root),
        "[[drive]]\njoint = ['neck', 'tail']\namplitude = 0.6\nfrequency = 2\nphase_step = 1",
        weightless));
    const Point before = vector(batch, Field::position);
    batch.step(sized(1000, 30));
    EXPECT_LT(length(vector(batch, Field::position) - before), 1e-9);
    EXPECT_GT(energy(batch), 0.01);
  }
}

TEST_P(FigureDrives, ServosOnABallJointSetEachComponentOfItsTurn) {
  Batch batch =
      start(scene_of("<body><joint name='ball' type='ball'/><geom type='box' size='0.1 0.2 0.3' "
                     "pos='0.2 0 0'/></body>",
                     "[[drive]]\njoint = 'ball'\naxis = [1, 0, 0]\namplitude = 0.8\nfrequency = 5\n"
                     "[[drive]]\njoint = 'ball'\naxis = [0, 2, 0]\noffset = 0.5\nramp = 0.02\n"
                     "[[drive]]\njoint = 'ball'\naxis = [0, 0, 1]\n"));
  batch.step(60);
  const std::vector<double> q = batch.read(Field::joints);
  const Point turn = 2 * std::acos(q[0]) * normalised(Point{q[1], q[2], q[3]});
  EXPECT_LT(length(turn - Point{0.8 * std::sin(10 * pi * 0.12), 0.5, 0}), 0.02);
}

TEST_P(FigureDrives, ATorqueOrACappedServoAcceleratesByTorqueOverInertia) {
  for (const char* drive :
       {"kind = 'torque'\noffset = 0.2", "kind = 'torque'\noffset = 9\nmax_torque = 0.2",
        "offset = 2\nmax_torque = 0.2"}) {
    Batch batch = start(
        scene_of(pendulum(), std::string("[[drive]]\njoint = 'pivot'\n") + drive, weightless));
    batch.step(50);
    EXPECT_NEAR(value(batch, Field::joint_velocities), 0.2 * 0.1 / pendulum_inertia, 1e-9) << drive;
    EXPECT_NEAR(value(batch, Field::joints), 0.2 * 0.005 / pendulum_inertia, 1e-9) << drive;
  }
}

TEST_P(FigureDrives, ACappedServoLeavesItsCapAndASoftOneSagsByItsLoad) {
  Batch capped =
      start(scene_of(pendulum(), "[[drive]]\njoint = 'pivot'\noffset = 0.1\nmax_torque = 20"));
  Batch soft =
      start(scene_of(pendulum(), "[[drive]]\njoint = 'pivot'\noffset = 0.5\nstiffness = 400"));
  capped.step(200);
  soft.step(200);
  EXPECT_NEAR(value(capped, Field::joints), 0.1, 1e-4);
  const double angle = value(soft, Field::joints);
  EXPECT_NEAR(400 * (0.5 - angle), bob_mass * gravity * 0.5 * std::sin(angle), 1e-3);
}

TEST_P(FigureDrives, LimitsStopEveryKindOfJointAndEvenAServo) {
  Batch servo =
      start(scene_of(pendulum("range='-0.2 0.3'"), "[[drive]]\njoint = 'pivot'\noffset = 1"));
  servo.step(40);
  EXPECT_NEAR(value(servo, Field::joints), 0.3, 1e-4);
  EXPECT_NEAR(value(servo, Field::joint_velocities), 0, 1e-6);

  Batch slide = start(scene_of(
      "<body><joint type='slide' range='-0.01 1'/><geom size='0.1'/></body>", "scale = 2"));
  slide.step(40);
  EXPECT_NEAR(value(slide, Field::joints), -0.02, 1e-9);

  Batch ball = start(scene_of(
      "<body><joint type='ball' range='0 0.1'/><geom size='0.05' pos='0.1 0.1 0'/></body>"));
  ball.step(40);
  EXPECT_NEAR(2 * std::acos(value(ball, Field::joints)), 0.1, 2e-4);
  EXPECT_EQ(vector(ball, Field::contact_impulse), Point{});
}

}  // namespace
}  // namespace undula::test
