// Every call reaches the batch with its arguments in the right places. Tolerances of 1e-5 are a
// hundred roundings of a float near 1.

#include <cmath>

#include <undula/batch.hpp>
#include <undula/version.hpp>

#include "tests/c_api/fixture.hpp"
#include "tests/support/captured_work.hpp"

namespace undula::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

UNDULA_C_SUITE(CBatches);

TEST(CNames, AreThoseOfTheCppApi) {
#define NAMED(field) std::pair<undula_field, std::string>(UNDULA_##field, #field)
  // clang-format off
  for (const auto& [field, name] : {
           NAMED(POSITION), NAMED(ORIENTATION), NAMED(VELOCITY), NAMED(ANGULAR_VELOCITY),
           NAMED(ENERGY), NAMED(CONTACT_IMPULSE), NAMED(MODAL), NAMED(VERTICES), NAMED(JOINTS),
           NAMED(JOINT_VELOCITIES), NAMED(LINK_POSES), NAMED(FLUID_IMPULSE), NAMED(FLUID_VELOCITY),
           NAMED(PRESSURE), NAMED(MODAL_VELOCITY), NAMED(NORMALS), NAMED(TIME), NAMED(STATUS),
           NAMED(EPISODE), NAMED(FORCE), NAMED(TORQUE), NAMED(VERTEX_FORCES), NAMED(ENABLED),
           NAMED(JOINT_TARGETS), NAMED(JOINT_FORCES), NAMED(FIXTURE_POSES),
           NAMED(FIXTURE_TARGETS)}) {
    EXPECT_STRCASEEQ(undula_field_name(field), name.c_str());
  }
  for (const auto& [status, name] : {
           NAMED(WORLD_OK), NAMED(WORLD_NON_FINITE), NAMED(WORLD_TOO_FAST), NAMED(WORLD_ESCAPED),
           NAMED(WORLD_CROWDED), NAMED(WORLD_TANGLED), NAMED(WORLD_UNCONVERGED),
           NAMED(WORLD_INVALID)}) {
    EXPECT_STRCASEEQ(undula_world_status_name(status), name.c_str() + sizeof "WORLD");
    EXPECT_EQ(undula_world_status_advice(status), status_advice(static_cast<WorldStatus>(status)));
  }
  // clang-format on
#undef NAMED
  for (const int other : {-1, 1000}) {
    EXPECT_STREQ(undula_field_name(other), "unknown");
    EXPECT_STREQ(undula_world_status_name(other), "unknown");
    EXPECT_STREQ(undula_world_status_advice(other), "unknown");
  }
  EXPECT_EQ(undula_version(), version());
}

TEST_P(CBatches, OptionsAndShapesComeBack) {
  undula_batch_options given = options();
  given.worlds = 3;
  given.first_world = 7;
  given.precision = UNDULA_FLOAT64;
  const CBatch batch = start(scene_of(cube_scene), given);
  ASSERT_OK(undula_batch_step(batch, 4));
  undula_batch_info info{};
  info.size = sizeof info;
  ASSERT_OK(undula_batch_get_info(batch, &info));
  EXPECT_EQ(std::tuple(info.worlds, info.first_world, info.steps_taken, info.bodies, info.dt),
            std::tuple(3, 7, 4, 1, 0.002));
  EXPECT_EQ(info.precision, UNDULA_FLOAT64);
  EXPECT_EQ(info.stream == nullptr, GetParam() == "cpu");

  undula_device_info device{};
  device.size = sizeof device;
  undula_device_info found = device;
  ASSERT_OK(undula_batch_device(batch, &device));
  ASSERT_OK(undula_device_find(backend(), 0, &found));
  EXPECT_STREQ(device.backend, backend());
  EXPECT_STREQ(device.name, found.name);

  undula_shape shape{};
  ASSERT_OK(undula_batch_shape(batch, UNDULA_ORIENTATION, 0, &shape));
  EXPECT_EQ(std::tuple(shape.count, shape.rank, shape.type), std::tuple(12, 3, UNDULA_FLOAT64));
  EXPECT_THAT(shape.lengths, ElementsAre(3, 1, 4, 1, 1, 1));
  ASSERT_OK(undula_batch_shape(batch, UNDULA_STATUS, 0, &shape));
  EXPECT_EQ(std::tuple(shape.count, shape.rank, shape.type), std::tuple(3, 1, UNDULA_INT32));
  EXPECT_THAT(list(batch, UNDULA_BODY_NAMES), ElementsAre("cube"));
}

TEST_P(CBatches, WrittenVelocitiesAndForcesGiveParabolas) {
  const CBatch batch = start(scene_of(cube_scene));
  const std::vector<float> velocities{1, 0, 0, 0, 2, 0};
  ASSERT_OK(undula_batch_write(batch, UNDULA_VELOCITY, velocities.data(), 6));
  const undula_array second = on_device(on_host(std::vector<std::uint8_t>{0, 1}));
  const undula_array lift = on_device(on_host(std::vector<double>{0, 0, g, 0, 0, g}));
  ASSERT_OK(undula_batch_write_array(batch, UNDULA_FORCE, 0, lift, &second));
  ASSERT_OK(undula_batch_step(batch, 50));
  std::vector<float> positions(6);
  ASSERT_OK(undula_batch_read(batch, UNDULA_POSITION, positions.data(), 6));
  EXPECT_THAT(positions, Pointwise(DoubleNear(1e-5), {0.1, 0.0, 0.5 - g * 0.005, 0.0, 0.2, 0.5}));
}

TEST_P(CBatches, AViewFollowsTheBatchAndOutlivesIt) {
  CBuffer view;
  std::vector<float> expected;
  {
    const CBatch batch = start(scene_of(cube_scene));
    ASSERT_OK(undula_batch_view(batch, UNDULA_VERTICES, 0, view.out()));
    ASSERT_OK(undula_batch_step(batch, 50));
    undula_array rest{};
    undula_array triangles{};
    ASSERT_OK(undula_batch_surface(batch, 0, &rest, &triangles));
    EXPECT_EQ(triangles.size / 3, 2 * (rest.size / 3) - 4);  // Euler's formula.
    for (std::int64_t i = 0; i < 2 * rest.size; ++i) {
      expected.push_back(static_cast<float>(static_cast<const double*>(rest.data)[i % rest.size] +
                                            (i % 3 == 2 ? 0.5 - g * 0.005 : 0)));
    }
  }
  std::vector<float> vertices(expected.size());
  ASSERT_OK(undula_buffer_download(view, on_host(vertices)));
  EXPECT_THAT(vertices, Pointwise(testing::FloatNear(1e-5F), expected));
}

TEST_P(CBatches, ContactsCarryTheWeightThatAParameterSets) {
  const CBatch batch = start(scene_of(cube_scene, {"cube.position.z=0.05", "cube.modes=0"}));
  undula_shape shape{};
  ASSERT_OK(undula_batch_parameter_shape(batch, "cube.velocity", &shape));
  EXPECT_EQ(shape.count, 6);
  const std::vector<std::uint8_t> flags{0, 1};
  const undula_array second = on_host(flags);
  std::vector<double> densities{3000, 3000};
  ASSERT_OK(undula_batch_write_parameter(batch, "cube.density", on_host(densities), &second));
  ASSERT_OK(undula_batch_read_parameter(batch, "cube.density", on_host(densities)));
  EXPECT_THAT(densities, ElementsAre(1000, 3000));

  ASSERT_OK(undula_batch_step(batch, 40));
  constexpr int capacity = 32;
  std::vector<std::int32_t> counts(2);
  std::vector<std::int32_t> members(2 * capacity * 2);
  std::vector<double> values(2 * capacity * 9);
  ASSERT_OK(undula_batch_read_contacts(batch, capacity, on_host(counts), on_host(members),
                                       on_host(values)));
  for (int world = 0; world < 2; ++world) {
    ASSERT_LE(counts[world], capacity);
    double support = 0;
    for (int i = world * capacity; i < world * capacity + counts[world]; ++i) {
      EXPECT_EQ(std::pair(members[2 * i], members[2 * i + 1]), std::pair(0, 1));
      support += values[9 * i + 8];
    }
    EXPECT_NEAR(support / (densities[world] * 1e-3 * g), 1, 0.01);  // The solver is iterative.
  }
}

TEST_P(CBatches, ResetsChooseTheirWorldsAndASnapshotUndoesThem) {
  const CBatch batch = start(scene_of(cube_scene, {"vary.cube.velocity.x={uniform=[1, 2]}"}));
  const std::vector<double> first = read(batch, UNDULA_VELOCITY);
  ASSERT_OK(undula_batch_step(batch, 5));
  const std::string saved = snapshot(batch);
  const std::vector<double> later = read(batch, UNDULA_VELOCITY);

  const std::int64_t world = 1;
  ASSERT_OK(undula_batch_reset(batch, &world, 1, 0));
  EXPECT_THAT(read(batch, UNDULA_TIME), Pointwise(DoubleNear(1e-7), {0.01, 0.0}));
  EXPECT_EQ(read(batch, UNDULA_VELOCITY)[3], first[3]);
  const undula_array mask = on_device(on_host(std::vector<std::uint8_t>{1, 0}));
  ASSERT_OK(undula_batch_reset_where(batch, &mask, 1));
  EXPECT_THAT(read<std::int32_t>(batch, UNDULA_EPISODE), ElementsAre(1, 0));
  EXPECT_NE(read(batch, UNDULA_VELOCITY)[0], first[0]);

  ASSERT_OK(undula_batch_restore(batch, saved.data(), std::ssize(saved)));
  EXPECT_EQ(read(batch, UNDULA_VELOCITY), later);
}

TEST_P(CBatches, ANumberThatIsNotFiniteFailsOneWorldUntilItsReset) {
  const CBatch batch = start(scene_of(cube_scene));
  const std::vector<float> velocities{0, 0, 0, NAN, 0, 0};
  ASSERT_OK(undula_batch_write(batch, UNDULA_VELOCITY, velocities.data(), 6));
  ASSERT_OK(undula_batch_step(batch, 2));
  undula_world_report report{};
  report.size = sizeof report;
  ASSERT_OK(undula_batch_report(batch, 1, &report));
  EXPECT_EQ(report.status, UNDULA_WORLD_NON_FINITE);
  EXPECT_THAT(read<std::int32_t>(batch, UNDULA_STATUS), ElementsAre(0, report.status));
  ASSERT_OK(undula_batch_reset_where(batch, nullptr, 0));
  EXPECT_THAT(read<std::int32_t>(batch, UNDULA_STATUS), ElementsAre(0, 0));
}

TEST_P(CBatches, AServoOfAModelInMemoryReachesItsTargets) {
  const CBatch batch = start(scene_of(arm_scene));
  EXPECT_THAT(list(batch, UNDULA_JOINT_NAMES), ElementsAre("shoulder"));
  EXPECT_THAT(list(batch, UNDULA_TARGET_NAMES), ElementsAre("shoulder"));
  EXPECT_THAT(list(batch, UNDULA_LINK_NAMES), ElementsAre("upper"));
  const std::vector<float> targets{0.3F, -0.2F};
  ASSERT_OK(undula_batch_write(batch, UNDULA_JOINT_TARGETS, targets.data(), 2));
  ASSERT_OK(undula_batch_step(batch, 100));
  EXPECT_THAT(read(batch, UNDULA_JOINTS), Pointwise(DoubleNear(0.01), targets));  // Within 5%.
}

TEST_P(CBatches, AGraphReplaysAWriteAndSteps) {
  const CBatch batch = start(scene_of(cube_scene));
  undula_batch_info info{};
  info.size = sizeof info;
  ASSERT_OK(undula_batch_get_info(batch, &info));
  undula_device_info found{};
  found.size = sizeof found;
  ASSERT_OK(undula_batch_device(batch, &found));
  Device device;
  device.backend = found.backend;
  device.emulated = found.emulated != 0;
  const undula_array forces = on_device(on_host(std::vector<float>{1, 0, 0, 2, 0, 0}));
  const CapturedWork work(device, info.stream, [&] {
    must(undula_batch_write_array(batch, UNDULA_FORCE, 0, forces, nullptr));
    must(undula_batch_step(batch, 10));
  });
  work.launch();
  ASSERT_OK(undula_buffer_upload(last_buffer(), on_host(std::vector<float>{0, 3, 0, 0, 4, 0})));
  work.launch();
  EXPECT_THAT(read(batch, UNDULA_VELOCITY),
              Pointwise(DoubleNear(1e-5), {0.02, 0.06, -0.04 * g, 0.04, 0.08, -0.04 * g}));
}

// The emulator runs work as late as CUDA allows, so a missing order shows as a wrong result.
TEST_P(CBatches, StreamsOrderOneBatchAfterAnother) {
  const CScene scene = scene_of(cube_scene);
  const CBatch first = start(scene);
  undula_batch_info info{};
  info.size = sizeof info;
  ASSERT_OK(undula_batch_get_info(first, &info));
  undula_batch_options on_its_stream = options();
  on_its_stream.stream = info.stream;
  const undula_array between = on_device(on_host(std::vector<float>(6)));

  for (const std::string way : {"option", "set_stream", "follow", "precede"}) {
    const CBatch second = start(scene, way == "option" ? on_its_stream : options());
    undula_batch_info own = info;
    ASSERT_OK(undula_batch_get_info(second, &own));
    if (way == "set_stream") {
      ASSERT_OK(undula_batch_set_stream(second, info.stream));
    }
    ASSERT_OK(undula_batch_step(first, 3));
    ASSERT_OK(undula_batch_read_array(first, UNDULA_VELOCITY, 0, between));
    if (way == "follow" || way == "precede") {
      ASSERT_OK(way == "follow" ? undula_batch_follow(second, info.stream)
                                : undula_batch_precede(first, own.stream));
    }
    ASSERT_OK(undula_batch_write_array(second, UNDULA_VELOCITY, 0, between, nullptr));
    const std::vector<double> received = read(second, UNDULA_VELOCITY);
    EXPECT_EQ(received, read(first, UNDULA_VELOCITY)) << way;
  }
}

}  // namespace
}  // namespace undula::test
