#include <cmath>
#include <numbers>

#include "tests/conformance/fixture.hpp"
#include "tests/fluid/flows.hpp"

namespace undula::test {
namespace {

class Swimming : public Conformance {
 protected:
  /// Along x, after two and a half strokes.
  double travel(const Scene& scene) {
    Batch batch = start(scene);
    const double before = batch.read(Field::position)[0];
    batch.step(sized(250, 2));
    expect_all_ok(batch);
    return batch.read(Field::position)[0] - before;
  }

  ScratchFolder folder;
};
INSTANTIATE_TEST_SUITE_P(, Swimming, testing::Values(targets[0], targets[2]), target_name);

using SlowSwimming = Swimming;
INSTANTIATE_TEST_SUITE_P(, SlowSwimming, testing::Values(targets[0], targets[2]), target_name);

TEST_P(Swimming, AWaveTowardsTheTailMovesItHeadFirstAndTheReverseBackwards) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  constexpr double tenth_of_its_length = 0.054;
  EXPECT_GT(travel(swimmer(folder, 0.6, -1.3)), tenth_of_its_length);
  EXPECT_LT(travel(swimmer(folder, 0.6, 1.3)), -tenth_of_its_length);
}

TEST_P(Swimming, OnVoxelsTheReverseWaveMovesItBackwardsWithEitherCoupling) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  Scene scene = swimmer(folder, 0.6, 1.3);
  fluid_of(scene).boundary = FluidBoundary::voxel;
  const double exact = measured("exact", travel(scene));
  EXPECT_LT(exact, -fluid_of(scene).cell);  // More than the grid could hide.
  fluid_of(scene).coupling = FluidCoupling::sampled;
  EXPECT_NEAR(measured("sampled", travel(scene)) / exact, 1, 0.05);
}

TEST_P(SlowSwimming, SampledCouplingCarriesItAsFarAsExactCoupling) {
  Scene scene = swimmer(folder, 0.6, -1.3);
  fluid_of(scene).cell = sized(0.01, 0.02);  // 1,400 faces; the bar is set for 2,200.
  fluid_of(scene).boundary = FluidBoundary::voxel;
  const double exact = travel(scene);
  fluid_of(scene).coupling = FluidCoupling::sampled;
  // The bar on a body's acceleration is 5%; the floor is a hundredth of a cell.
  EXPECT_NEAR(travel(scene), exact, 0.05 * exact + 2e-4);
}

TEST_P(Swimming, AServoThatForcesItThroughAWallFailsTheWorldUnlessItIsCapped) {
  Scene scene = swimmer(folder, 1.2, 0);
  scene.fluid.reset();
  scene.simulation.gravity = {};
  Container& channel = scene.containers.emplace_back();
  channel.name = "channel";
  channel.geometry = {.shape = Shape::box, .mesh = {}, .size = {1, 0.08, 0.07}};
  Batch forced = start(scene);
  forced.step(40);
  EXPECT_EQ(status_name(forced.reports()[0].status), "escaped");
  scene.drives[0].properties.max_torque = 1;
  Batch capped = start(scene);
  capped.step(40);
  expect_all_ok(capped);
  EXPECT_LT(capped.reports()[0].max_penetration, 1e-3);
}

TEST_P(Swimming, WithNoStrokeItStaysPut) {
  EXPECT_NEAR(travel(swimmer(folder, 0, 0)), 0, 1e-12);
}

TEST_P(Swimming, AServoTracksItsSignalThoughTheWaterOutweighsTheFigure) {
  Scene scene = swimmer(folder, 0.5, -1.3);
  scene.articulations[0].properties.density = 100;
  scene.simulation.gravity = {};
  Batch batch = start(scene);
  for (int step = 1; step <= sized(100, 2); ++step) {
    batch.step();
    const double time = step * scene.simulation.dt;
    for (int joint = 0; joint < 3 && time >= scene.drives[0].properties.ramp; ++joint) {
      ASSERT_NEAR(batch.read(Field::joints)[joint],
                  0.5 * std::sin(2 * std::numbers::pi * time - 1.3 * joint), 0.05 * 0.5);
    }
  }
  expect_all_ok(batch);
}

}  // namespace
}  // namespace undula::test
