#include <cmath>

#include <gmock/gmock.h>

#include "tests/conformance/fixture.hpp"
#include "tests/fluid/flows.hpp"

// Batches of fluid worlds, and each backend against the reference.
namespace undula::test {
namespace {

UNDULA_CONFORMANCE_SUITE(FluidWorlds);
UNDULA_CONFORMANCE_SUITE(FluidStages);

std::vector<double> part_of(Batch& batch, Field field, std::int64_t world) {
  const std::vector<double> all = batch.read(field);
  const auto each = std::ssize(all) / batch.worlds();
  return {all.begin() + world * each, all.begin() + (world + 1) * each};
}

Scene varied_sphere(const std::string& key, const std::vector<double>& values) {
  // Large enough that one world alone takes a GPU's whole grid, and three take a block each.
  Scene scene = sphere_in_cube(16, 0.16, 0.05, 2, 0.1);
  scene.variations.push_back({key, Variation::Kind::axis, values, ""});
  scene.simulation.worlds = std::ssize(values);
  return scene;
}

TEST_P(FluidWorlds, AWorldGivesTheSameBitsAloneInABatchAndOnAnyThreads) {
  const Scene scene = varied_sphere("ball.scale", {1.8, 0.9, 1.2});
  BatchOptions settings = options();
  settings.threads = 2;
  Batch together(scene, settings);
  together.step(3);
  settings = options();
  settings.worlds = 1;
  settings.first_world = 2;
  Batch alone(scene, settings);
  for (int step = 0; step < 3; ++step) {
    alone.step();
    alone.read(Field::pressure);
  }
  for (const Field field :
       {Field::velocity, Field::energy, Field::fluid_velocity, Field::pressure}) {
    EXPECT_EQ(part_of(together, field, 2), alone.read(field));
  }
}

TEST_P(FluidWorlds, AWorldThatOverflowsLeavesTheNextAsItWas) {
  const double huge = rounding() > 1e-10 ? 1e36 : 1e250;
  Scene scene = varied_sphere("ball.density", {2000, 2000});
  scene.simulation.dt = 1 / huge;  // So that the flow is not simply too fast.
  scene.simulation.duration = scene.output.every = scene.simulation.dt;
  Batch healthy = start(scene);
  Batch spoilt = start(scene);
  std::vector<double> velocity(std::size_t{3} * 16 * 16 * 16, 0.0);
  velocity[3000] = huge;
  spoilt.write(Field::fluid_velocity, velocity);
  healthy.step(2);
  spoilt.step(2);
  EXPECT_EQ(status_name(spoilt.reports()[0].status), "non_finite");
  EXPECT_EQ(status_name(spoilt.reports()[1].status), "ok");
  EXPECT_EQ(part_of(spoilt, Field::velocity, 1), part_of(healthy, Field::velocity, 1));
  EXPECT_EQ(part_of(spoilt, Field::pressure, 1), part_of(healthy, Field::pressure, 1));
}

TEST_P(FluidWorlds, EachHasItsOwnDensityAndViscosity) {
  Batch densities = start(varied_sphere("fluid.density", {1000, 2000, 4000}));
  densities.step(2);
  EXPECT_LT(part_of(densities, Field::velocity, 0)[2], -0.01);
  EXPECT_NEAR(part_of(densities, Field::velocity, 1)[2], 0, 1e-14);
  EXPECT_GT(part_of(densities, Field::velocity, 2)[2], 0.01);

  Batch viscosities = start(varied_sphere("fluid.viscosity", {0, 5}));
  viscosities.step(2);
  EXPECT_LT(part_of(viscosities, Field::velocity, 0)[2],
            1.1 * part_of(viscosities, Field::velocity, 1)[2]);
  EXPECT_GT(viscosities.reports()[1].substeps, viscosities.reports()[0].substeps);
}

std::vector<std::string> passed_stages(const Scene& scene, const BatchOptions& options) {
  std::vector<std::string> names;
  for (const StageResult& stage : validate(scene, options).stages) {
    EXPECT_LE(stage.error, stage.tolerance) << stage.name;
    names.push_back(stage.name);
  }
  return names;
}

TEST_P(FluidStages, OfASampledSwimmerMatchTheReference) {
  const ScratchFolder folder;
  Scene scene = swimmer(folder, 0.6, -1.3);
  fluid_of(scene).size = {0.6, 0.15, 0.12};
  fluid_of(scene).cell = 0.03;
  fluid_of(scene).boundary = FluidBoundary::voxel;
  fluid_of(scene).coupling = FluidCoupling::sampled;
  EXPECT_THAT(passed_stages(scene, options()),
              testing::ElementsAre("kinematics", "faces", "sampling", "interpolation", "pressure",
                                   "flow", "coupled"));
}

TEST_P(FluidStages, OfABoxOnTheFloorMatchTheReferenceOnAWholeGrid) {
  Scene scene = sphere_in_cube(16, 0.16, 0.05, 2, 0.1);
  scene.bodies[0].geometry = {.shape = Shape::box, .mesh = {}, .size = {0.04, 0.05, 0.03}};
  scene.bodies[0].properties.position[2] = -0.0649;
  scene.bodies[0].properties.velocity = {0.1, 0, 0};
  fluid_of(scene).tolerance = 1e-4;
  EXPECT_THAT(passed_stages(scene, options()),
              testing::ElementsAre("kinematics", "faces", "pressure", "flow", "coupled"));
}

}  // namespace
}  // namespace undula::test
