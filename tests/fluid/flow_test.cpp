#include <algorithm>
#include <cmath>
#include <random>

#include "tests/conformance/fixture.hpp"
#include "tests/fluid/flows.hpp"

// The fluid alone.
namespace undula::test {
namespace {

UNDULA_CONFORMANCE_SUITE(Flow);
UNDULA_CONFORMANCE_SUITE(SlowFlow);

TEST_P(Flow, ATaylorGreenVortexDecaysAtItsRate) {
  // The grid's Laplacian is too weak by h^2 / 12, which is 6.4e-5 of the energy after 2 s.
  const double duration = sized(2.0, 0.1);
  EXPECT_LT(std::abs(taylor_green_error(options(), 64, duration)), 2e-4 * duration / 2);
}

TEST_P(Flow, ThatErrorFallsAtLeastWithTheSquareOfTheCell) {
  const double duration = sized(1.0, 0.04);
  EXPECT_GT(std::abs(taylor_green_error(options(), 16, duration)),
            4 * std::abs(taylor_green_error(options(), 32, duration)));
}

TEST_P(SlowFlow, ACavityMatchesGhiasCentrelines) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  const Centrelines found = steady_centrelines(options());
  EXPECT_LT(largest_miss(found[0], ghia_centrelines()[0]), 0.012);
  EXPECT_LT(largest_miss(found[1], ghia_centrelines()[1]), 0.012);
}

TEST_P(Flow, ALidOverSlipperyEndsShearsTheMiddleOfALongTankIntoAParabola) {
  // With no net flow, u = s (3 s - 2) at height s, and the pressure rises by 6 mu U / H^2.
  constexpr int high = 8;
  constexpr int wide = 48;
  Scene scene = flat_cavity(high, 0.5);
  fluid_of(scene).size[0] = 1.0 * wide / high;
  scene.simulation.dt = 0.01;
  Batch batch = start(scene);
  batch.step(8);
  const std::vector<double> velocity = batch.read(Field::fluid_velocity);
  const std::vector<double> pressure = batch.read(Field::pressure);
  constexpr int middle = wide / 2 * high;
  for (int k = 0; k < high; ++k) {
    const double s = (k + 0.5) / high;
    // A parabola's second-order error at the walls is 6 h^2 / 8.
    EXPECT_NEAR(velocity[3 * (middle + k)], s * (3 * s - 2), 1.0 / (high * high));
  }
  EXPECT_NEAR((pressure[middle + high] - pressure[middle]) * high, 6 * 2, 0.04 * 12);
}

TEST_P(Flow, NoiseWithoutViscosityNeverGainsEnergy) {
  constexpr int cells = 12;
  Scene scene = flat_cavity(cells, 1);
  fluid_of(scene).size[1] = 1;
  fluid_of(scene).properties = {.density = 1, .viscosity = 0};
  Batch batch = start(scene);
  std::mt19937 random(7);
  std::vector<double> velocity(std::size_t{3} * cells * cells * cells);
  std::ranges::generate(velocity, [&] { return std::normal_distribution<>()(random); });
  batch.write(Field::fluid_velocity, velocity);
  double energy = batch.read(Field::energy)[0];
  for (int step = 0; step < sized(30, 1); ++step) {
    batch.step();
    const double next = batch.read(Field::energy)[0];
    ASSERT_LT(next, energy);
    energy = next;
  }
  expect_all_ok(batch);
  EXPECT_GT(energy, 0);
  EXPECT_GT(batch.reports()[0].substeps, 1);
}

TEST_P(Flow, AUniformFlowCannotExistInAClosedTank) {
  Scene scene = flat_cavity(7, 1);  // Odd, so that coarse cells hang over the walls.
  fluid_of(scene).size = {1, 5.0 / 7, 3.0 / 7};
  fluid_of(scene).properties = {.density = 1, .viscosity = 0};
  scene.simulation.dt = 1e-6;
  Batch batch = start(scene);
  batch.write(Field::fluid_velocity, std::vector<double>(std::size_t{3} * 7 * 5 * 3, 1.0));
  batch.step();
  expect_all_ok(batch);
  for (const double velocity : batch.read(Field::fluid_velocity)) {
    EXPECT_NEAR(velocity, 0, 10 * fluid_of(scene).tolerance);
  }
}

TEST_P(Flow, ASolveThatRunsOutOfIterationsFailsItsWorld) {
  Scene scene = flat_cavity(16, 100);
  fluid_of(scene).max_iterations = 1;
  Batch batch = start(scene);
  batch.step(2);
  const WorldStatus status = batch.reports()[0].status;
  EXPECT_EQ(status_name(status), "unconverged");
  EXPECT_NE(status_advice(status).find("fluid.max_iterations"), std::string_view::npos);
}

TEST_P(Flow, TooFewFixedSubstepsFailTheWorld) {
  Scene scene = flat_cavity(16, 100);  // The lid passes 1.6 cells in a step.
  for (const auto& [substeps, status] : {std::pair{1, "too_fast"}, std::pair{5, "ok"}}) {
    scene.simulation.substeps = substeps;
    Batch batch = start(scene);
    batch.step();
    EXPECT_EQ(status_name(batch.reports()[0].status), status);
  }
}

}  // namespace
}  // namespace undula::test
