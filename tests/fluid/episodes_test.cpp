#include <bit>
#include <cmath>
#include <limits>

#include <gmock/gmock.h>

#include "core/scene/world_sampler.hpp"
#include "core/tank/worlds.hpp"
#include "tests/conformance/fixture.hpp"
#include "tests/fluid/flows.hpp"
#include "tests/support/captured_work.hpp"

// A host's writes, resets and switches, for figures in a fluid.
namespace undula::test {
namespace {

using testing::ElementsAre;
using Values = std::vector<double>;
using Flags = std::vector<std::uint8_t>;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

class FluidEpisodes : public Conformance {
 protected:
  /// A heavy swimmer on the floor of a small tank, with draws of its own in each world.
  Scene eels(std::int64_t worlds) const {
    Scene scene = swimmer(folder, 0.3, -1.3);
    fluid_of(scene).size = {0.6, 0.15, 0.09};
    fluid_of(scene).cell = 0.03;
    fluid_of(scene).coupling = FluidCoupling::sampled;
    fluid_of(scene).tolerance = 1e-3;
    scene.articulations[0].properties.position[2] = -0.015;
    scene.simulation.worlds = worlds;
    scene.variations = {{"eel.density", Variation::Kind::uniform, {1500, 2500}, ""},
                        {"eel.scale", Variation::Kind::uniform, {0.999, 1}, ""},
                        {"fluid.viscosity", Variation::Kind::uniform, {0.1, 1}, ""}};
    return scene;
  }

  /// Of every field that can be read, and of the report.
  static std::vector<std::uint64_t> bits(Batch& batch, std::int64_t world) {
    const WorldReport report = batch.reports()[world];
    Values all{report.max_penetration, report.couple_faces, report.pressure_iterations};
    for (const Field field :
         {Field::link_poses, Field::velocity, Field::joint_velocities, Field::energy,
          Field::contact_impulse, Field::fluid_impulse, Field::fluid_velocity, Field::pressure,
          Field::time, Field::status, Field::force, Field::joint_targets, Field::enabled}) {
      const Values values = batch.read(field);
      const auto each = std::ssize(values) / batch.worlds();
      all.insert(all.end(), values.begin() + world * each, values.begin() + (world + 1) * each);
    }
    std::vector<std::uint64_t> found(all.size());
    std::ranges::transform(all, found.begin(),
                           [](double value) { return std::bit_cast<std::uint64_t>(value); });
    return found;
  }

  /// The same number everywhere in the worlds of the mask.
  static void fill(Batch& batch, Field field, double value, const Flags& mask) {
    const Values values(batch.worlds() * values_in(batch.shape(field)), value);
    batch.write_array(field, host_array(values), 0, host_array(mask));
  }

  ScratchFolder folder;
};
INSTANTIATE_TEST_SUITE_P(, FluidEpisodes, testing::ValuesIn(targets), target_name);

using FluidAccessStages = FluidEpisodes;
INSTANTIATE_TEST_SUITE_P(, FluidAccessStages, testing::Values(targets[0], targets[2]), target_name);

TEST_P(FluidEpisodes, ANanFailsItsWorldAloneAndAResetWorldEqualsAFreshOne) {
  Scene scene = eels(3);
  scene.simulation.substeps = 1;  // So that no look ahead stops the overflow before the solves.
  Batch healthy = start(scene);
  Batch spoilt = start(scene);
  healthy.step(2);
  spoilt.step();
  for (const Field field : {Field::torque, Field::vertex_forces, Field::joint_targets}) {
    fill(spoilt, field, 0.01, {1, 1, 0});
  }
  fill(spoilt, Field::fluid_velocity, nan, {1, 0, 0});
  fill(spoilt, Field::joint_forces, largest<double>, {0, 1, 0});
  spoilt.step();
  constexpr auto non_finite = static_cast<double>(WorldStatus::non_finite);
  EXPECT_THAT(spoilt.read(Field::status), ElementsAre(non_finite, non_finite, 0));
  EXPECT_THAT(spoilt.read(Field::time), ElementsAre(0.01, 0.01, 0.02));
  EXPECT_EQ(bits(spoilt, 2), bits(healthy, 2));

  const auto frozen = bits(spoilt, 0);
  fill(spoilt, Field::velocity, 1, {1, 0, 0});
  EXPECT_EQ(bits(spoilt, 0), frozen);

  spoilt.reset_where(host_array(Flags{1, 1, 0}));
  EXPECT_EQ(bits(spoilt, 2), bits(healthy, 2));
  spoilt.step(2);
  EXPECT_EQ(bits(spoilt, 0), bits(healthy, 0));
  EXPECT_EQ(bits(spoilt, 1), bits(healthy, 1));
  EXPECT_GT(healthy.read(Field::contact_impulse)[2], 0);
}

TEST_P(FluidEpisodes, WritingWhatWasReadChangesNothing) {
  Batch plain = start(eels(1));
  Batch rewritten = start(eels(1));
  plain.step(2);
  rewritten.step();
  for (const Field field :
       {Field::position, Field::orientation, Field::velocity, Field::angular_velocity,
        Field::joints, Field::joint_velocities, Field::fluid_velocity, Field::joint_targets}) {
    std::vector<float> values(values_in(rewritten.shape(field)));
    rewritten.read_array(field, host_array(values));
    rewritten.write_array(field, host_array(values));
  }
  std::vector<float> scale(1);
  rewritten.read_parameter("eel.scale", host_array(scale));
  rewritten.write_parameter("eel.scale", host_array(scale));
  rewritten.step();
  EXPECT_EQ(bits(rewritten, 0), bits(plain, 0));
}

TEST_P(FluidEpisodes, ARedrawnWorldEqualsOneAloneWithTheValuesOfThatEpisode) {
  Scene scene = eels(2);
  Batch batch = start(scene);
  batch.reset_where(host_array(Flags{0, 1}), true);
  EXPECT_THAT(batch.read(Field::episode), ElementsAre(0, 1));

  WorldValues values;
  WorldSampler(scene).draw(1, values, 1);
  scene.variations.clear();
  scene.simulation.worlds = 1;
  scene.articulations[0].properties = values.articulations[0];
  fluid_of(scene).properties = values.fluid;
  Batch alone = start(scene);
  for (Batch* each : {&batch, &alone}) {
    fill(*each, Field::joint_targets, 0.1, Flags(each->worlds(), 1));
    each->step();
  }
  EXPECT_EQ(bits(batch, 1), bits(alone, 0));
}

TEST_P(FluidEpisodes, ValuesThatCannotRunFailOnlyTheirWorldUntilTheyAreMended) {
  Batch batch = start(eels(4));
  constexpr auto invalid = static_cast<double>(WorldStatus::invalid);
  const auto tune = [&](const std::string& key, const Values& values, const Flags& mask) {
    Buffer buffer(batch.device(), ElementType::float64, {std::ssize(values)});
    buffer.upload(host_array(values));
    batch.write_parameter(key, buffer.array(), host_array(mask));
    batch.wait();
  };
  tune("fluid.density", Values(4, -1), {1, 0, 0, 0});
  tune("eel.scale", Values(4, 50), {0, 1, 0, 0});
  tune("eel.position.z", Values(4, 1), {0, 0, 1, 0});
  tune("eel.orientation", Values(16, 0), {0, 0, 0, 1});
  EXPECT_THAT(batch.read(Field::status), ElementsAre(invalid, invalid, 0, 0));
  tune("fluid.density", Values(4, 900), {1, 0, 0, 0});
  batch.reset_where();
  batch.step();
  EXPECT_THAT(batch.read(Field::status), ElementsAre(0, invalid, invalid, invalid));
}

TEST_P(FluidEpisodes, ARetunedFluidHasItsNewEnergyAndBuoyancy) {
  Batch batch = start(sphere_in_cube(8, 0.16, 0.06, 2, 0.1));
  batch.write_array(Field::enabled, host_array(Flags{0}));
  fill(batch, Field::fluid_velocity, 0.01, {1});
  // Of the eight faces along each row, the wall's has no flow.
  const double energy = 3 * 7.0 / 8 * 1000 * std::pow(0.16, 3) * square(0.01) / 2;
  EXPECT_NEAR(batch.read(Field::energy)[0] / energy, 1, 10 * rounding());
  batch.write_parameter("fluid.density", host_array(Values{2000}));
  EXPECT_NEAR(batch.read(Field::energy)[0] / energy, 2, 10 * rounding());

  fill(batch, Field::fluid_velocity, 0, {1});
  batch.write_array(Field::enabled, host_array(Flags{1}));
  batch.step();
  EXPECT_NEAR(batch.read(Field::velocity)[2], 0, 1e-14);
}

TEST_P(FluidEpisodes, AFigureThatIsOffLeavesTheFlowAsItIsWithoutIt) {
  Scene scene = eels(1);
  fluid_of(scene).properties.lid_velocity = {0.1, 0, 0};
  scene.variations.clear();
  Batch hidden = start(scene);
  hidden.write_array(Field::enabled, host_array(Flags{0}));
  const Values poses = hidden.read(Field::link_poses);
  scene.articulations.clear();
  scene.drives.clear();
  Batch empty = start(scene);
  hidden.step(2);
  empty.step(2);
  EXPECT_GT(empty.read(Field::energy)[0], 0);
  EXPECT_EQ(hidden.read(Field::fluid_velocity), empty.read(Field::fluid_velocity));
  EXPECT_EQ(hidden.read(Field::link_poses), poses);
  EXPECT_THAT(hidden.read(Field::fluid_impulse), testing::Each(0));
}

TEST_P(FluidEpisodes, AForceActsAsTheSameWeightWouldWithTheAddedMass) {
  Scene scene = sphere_in_cube(8, 0.16, 0.06, 0.5, 0);
  Batch buoyant = start(scene);
  scene.simulation.gravity = {};
  Batch pushed = start(scene);
  pushed.write(Field::force, Values{0, 0, 500 * pi / 6 * std::pow(0.06, 3) * gravity});
  buoyant.step(2);
  pushed.step(2);
  EXPECT_NEAR(pushed.read(Field::velocity)[2] / buoyant.read(Field::velocity)[2], 1,
              10 * fluid_of(scene).tolerance);
}

TEST_P(FluidEpisodes, TargetsThatJumpAtEveryStepAreFollowedByALightSwimmer) {
  Scene scene = swimmer(folder, 0, 0);
  fluid_of(scene).size = {0.72, 0.48, 0.12};
  fluid_of(scene).cell = sized(0.03, 0.06);
  scene.articulations[0].properties.density = 100;
  scene.simulation.gravity = {};
  Batch batch = start(scene);
  const double rate = 4 * 2 * pi * scene.drives[0].properties.frequency;
  for (int step = 1; step <= sized(25, 1); ++step) {
    const Values before = batch.read(Field::joints);
    const Values targets{std::sin(5.0 * step * step), step % 2 == 0 ? 1.0 : -1.0,
                         std::cos(7.0 * step * step)};
    batch.write(Field::joint_targets, targets);
    batch.step();
    for (int joint = 0; joint < 3; ++joint) {
      // Backward Euler at the substeps' middles is within this of the exponential.
      const double error = targets[joint] - before[joint];
      ASSERT_NEAR(batch.read(Field::joints)[joint],
                  targets[joint] - error * std::exp(-rate * scene.simulation.dt), 0.1);
    }
  }
  expect_all_ok(batch);
  EXPECT_LT(
      measured("speed", std::hypot(batch.read(Field::velocity)[0], batch.read(Field::velocity)[1])),
      2 * rate * 0.12);  // What a stroke gives the end of a link.
}

TEST_P(FluidEpisodes, TheCoupleFacesOfAWorldEncloseItsBall) {
  Batch batch = start(sphere_in_cube(8, 0.16, 0.08, 2, 0.1, FluidBoundary::voxel));
  const Values centre = batch.read(Field::position);
  const std::vector<tank::ShownFace> faces = tank::couple_faces(batch, 0);
  double volume = 0;
  for (const tank::ShownFace& face : faces) {
    const int axis = face.side / 2;
    volume += (face.side % 2 == 0 ? 1 : -1) * (face.centre[axis] - centre[axis]) * face.area / 3;
  }
  EXPECT_NEAR(volume / std::pow(0.02, 3), std::round(volume / std::pow(0.02, 3)), 1e-9);
  EXPECT_NEAR(volume / (pi / 6 * std::pow(0.08, 3)), 1, 0.15);  // 34 cells, give or take 5.
}

TEST_P(FluidAccessStages, ACapturedLoopOfWritesStepsReadsAndResetsEqualsTheSameCalls) {
  Batch captured = start(eels(2));
  Batch called = start(eels(2));
  const Device& device = captured.device();
  Buffer targets(device, ElementType::float32, {2, 3});
  Buffer done(device, ElementType::uint8, {2});
  const Buffer joints(device, ElementType::float64, {2, 3});
  targets.upload(host_array(std::vector<float>(6, 0.05F)));
  done.upload(host_array(Flags{0, 1}));
  const auto loop = [&](Batch& batch) {
    batch.write_array(Field::joint_targets, targets.array());
    batch.step();
    batch.reset_where(done.array(), true);
    batch.read_array(Field::joints, joints.array());
  };
  loop(called);
  called.wait();
  const CapturedWork work(device, captured.stream(), [&] { loop(captured); });
  work.launch();
  Values found(6);
  joints.download(host_array(found));
  EXPECT_GT(found[0], 0.005);
  EXPECT_EQ(found[3], 0);
  EXPECT_EQ(bits(captured, 0), bits(called, 0));
  EXPECT_EQ(bits(captured, 1), bits(called, 1));
}

TEST_P(FluidAccessStages, EveryKindOfWriteReadsBackOnAWholeGrid) {
  Batch batch = start(sphere_in_cube(16, 0.16, 0.05, 2, 0.1));
  batch.write_parameter("ball.scale", host_array(Values{1.1}));
  batch.write_parameter("fluid.density", host_array(Values{900}));
  for (const Field field : {Field::vertex_forces, Field::fluid_velocity}) {
    fill(batch, field, 0.01, {1});
  }
  for (const Field field : {Field::orientation, Field::position, Field::velocity,
                            Field::angular_velocity, Field::torque}) {
    const double value = field == Field::orientation ? 0.5 : 0.01;
    fill(batch, field, value, {1});
    EXPECT_THAT(batch.read(field), testing::Each(testing::DoubleNear(value, 1e-14)));
  }
  std::vector<std::int32_t> count{-1};
  batch.read_contacts({.capacity = 0, .counts = host_array(count), .members = {}, .values = {}});
  EXPECT_EQ(count[0], 0);
}

}  // namespace
}  // namespace undula::test
