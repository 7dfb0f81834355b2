#include <cmath>

#include "tests/tank/figures.hpp"

namespace undula::test {
namespace {

UNDULA_FIGURE_SUITE(FigureContact);

constexpr const char* cube =
    "shape = 'box'\nsize = [0.2, 0.2, 0.2]\nposition = [0, 0, 0.1]\nfriction = 0.5\n";
constexpr const char* ball = "shape = 'sphere'\nradius = 0.1\nfriction = 0.5\n";

TEST_P(FigureContact, ACubeOnASlopeIsStillAndReportsItsWeight) {
  Batch batch = start(body_scene(cube, std::string("simulation.gravity = [3, 2, -9]\n") + ground));
  batch.step(10);
  const Point position = vector(batch, Field::position);
  const Point impulse = vector(batch, Field::contact_impulse);
  batch.step(50);
  EXPECT_LT(measured("creep", length(vector(batch, Field::position) - position)), 1e-9);
  EXPECT_LT(
      length(10.0 * (vector(batch, Field::contact_impulse) - impulse) + 8.0 * Point{3, 2, -9}),
      1e-6);
}

TEST_P(FigureContact, ASlidingCubeStopsWhereCoulombSays) {
  Batch batch = start(body_scene(std::string(cube) + "velocity = [0.6, 0.3, 0]", ground));
  batch.step(80);
  const Point travel = (length(Point{0.6, 0.3, 0}) / (2 * 0.5 * gravity)) * Point{0.6, 0.3, 0};
  // The last substep, in which it stops, errs by up to mu g h^2 / 8.
  EXPECT_LT(
      measured("distance", length(vector(batch, Field::position) - travel - Point{0, 0, 0.1})),
      1e-5);
  EXPECT_LT(length(vector(batch, Field::velocity)), 1e-7);
}

TEST_P(FigureContact, ASlidingBallEndsUpRollingAtFiveSeventhsOfItsSpeed) {
  Batch batch = start(
      body_scene(std::string(ball) + "position = [0, 0, 0.1]\nvelocity = [0.7, 0, 0]", ground));
  batch.step(40);
  EXPECT_NEAR(value(batch, Field::velocity), 0.5, 1e-6);
  EXPECT_NEAR(value(batch, Field::angular_velocity, 1), 5, 1e-5);
}

TEST_P(FigureContact, ABounceKeepsTheSquareOfTheRestitutionOfTheHeight) {
  for (const double restitution : {0.0, 0.5, 1.0}) {
    Batch batch =
        start(body_scene(std::string(ball) + "position = [0, 0, 0.15]\nvelocity = [0, 0, -3]\n" +
                             "restitution = " + std::to_string(restitution),
                         ground));
    const auto height = [&] {
      return value(batch, Field::position, 2) - 0.1 +
             square(value(batch, Field::velocity, 2)) / (2 * gravity);
    };
    const double before = height();
    batch.step(20);
    EXPECT_NEAR(height() / before, square(restitution), 1e-9);
    EXPECT_LT(batch.reports()[0].max_penetration, 1e-12);
  }
}

TEST_P(FigureContact, ABoxThatRattlesAroundARoomNeverGainsEnergy) {
  Batch batch =
      start(body_scene("shape = 'box'\nsize = [0.3, 0.2, 0.1]\nrestitution = 1\nfriction = "
                       "1\nposition = [0, 0, -0.3]\n"
                       "velocity = [3, 1, -4]\nangular_velocity = [5, -9, 3]\n[[container]]\nshape "
                       "= 'box'\nsize = [1, 1, 1]"));
  double last = energy(batch);
  for (int step = 0; step < sized(3000, 30); ++step) {
    batch.step();
    const double now = energy(batch);
    ASSERT_LT(now - last, 1e-3) << step;  // J, of 85; easing out of the floor lifts it by microns.
    last = now;
  }
  EXPECT_GT(value(batch, Field::contact_impulse, 2), 10);
  EXPECT_LT(measured("penetration", batch.reports()[0].max_penetration), 1e-3);
}

TEST_P(FigureContact, AFallenFigureComesToRestAndTheFloorCarriesIt) {
  Batch batch = start(
      scene_of(eel(),
               "position = [0, 0, 0.041]\nvelocity = [0, 0, -1]\n"
               "[[drive]]\njoint = ['neck', 'tail']\noffset = 0.5\nramp = 0.02\nmax_torque = 50",
               ground));
  batch.step(1000);
  const double before = value(batch, Field::contact_impulse, 2);
  batch.step(10);
  const double mass = 3 * 1000 * pi * square(0.04) * (0.3 + 4 * 0.04 / 3);
  EXPECT_NEAR((value(batch, Field::contact_impulse, 2) - before) / (0.02 * mass * gravity), 1,
              1e-6);
  EXPECT_LT(measured("kinetic", value(batch, Field::energy)), 1e-12);
  EXPECT_NEAR(value(batch, Field::position, 2), 0.04, 1e-3);
}

}  // namespace
}  // namespace undula::test
