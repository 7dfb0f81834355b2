// Resets, parameters, views and streams: what a training loop does with a batch.

#include <gmock/gmock.h>
#include <undula/error.hpp>

#include "core/scene/world_sampler.hpp"
#include "tests/conformance/crowds.hpp"
#include "tests/conformance/fixture.hpp"
#include "tests/support/captured_work.hpp"

namespace undula::test {
namespace {

UNDULA_CONFORMANCE_SUITE(Episodes);
UNDULA_CONFORMANCE_SUITE(AccessStages);

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

template <class T>
Buffer on_device(const Batch& batch, const std::vector<T>& values) {
  Buffer buffer(batch.device(), element_type_of<T>(), {std::ssize(values)});
  buffer.upload(host_array(values));
  return buffer;
}

std::vector<double> contents(const Buffer& buffer) {
  const Array array = buffer.array();
  std::vector<double> doubles(array.size);
  if (array.type == ElementType::float64) {
    buffer.download(host_array(doubles));
    return doubles;
  }
  std::vector<float> floats(array.size);
  buffer.download(host_array(floats));
  return {floats.begin(), floats.end()};
}

/// A field as its view holds it.
std::vector<double> rounded(Batch& batch, Field field) {
  std::vector<double> values = batch.read(field);
  for (double& value : values) {
    value = batch.precision() == Precision::float32 ? static_cast<float>(value) : value;
  }
  return values;
}

std::vector<double> parameter(Batch& batch, const char* key, std::int64_t each = 1) {
  std::vector<double> values(batch.worlds() * each);
  batch.read_parameter(key, host_array(values));
  return values;
}

TEST_P(Episodes, ANanFailsOnlyItsWorldAndAResetLeavesNoTraceOfIt) {
  const ScratchFolder folder;
  for (const Scene& scene : {thrown_balls(3), scrum(folder, 3)}) {
    Batch fresh = start(scene);
    Batch batch = start(scene);
    fresh.step(3);
    const std::vector<std::uint64_t> early = world_bits(fresh, 1);
    fresh.step(2);
    batch.step(3);
    // Every world is written, and all but one get what they had.
    for (const Field field : {Field::position, Field::orientation, Field::angular_velocity,
                              Field::modal, Field::modal_velocity, Field::velocity}) {
      std::vector<float> values(batch.read(field).size());
      batch.read_array(field, host_array(values));
      values[values.size() / 3] = field == Field::velocity ? nan : values[values.size() / 3];
      batch.write_array(field, host_array(values));
    }
    batch.step(2);
    EXPECT_EQ(batch.read(Field::status), (std::vector<double>{0, 1, 0}));
    EXPECT_EQ(world_bits(batch, 0), world_bits(fresh, 0));
    EXPECT_EQ(world_bits(batch, 2), world_bits(fresh, 2));

    batch.reset(std::vector<std::int64_t>{1});
    batch.step(3);
    fresh.step(3);
    EXPECT_EQ(world_bits(batch, 1), early);
    EXPECT_EQ(world_bits(batch, 2), world_bits(fresh, 2));
    EXPECT_EQ(batch.read(Field::time)[1], 3 * scene.simulation.dt);
  }
}

TEST_P(Episodes, AWorldThatOverflowedInContactUnderAHostsLoadsIsFreshAfterAReset) {
  const Scene scene = thrown_balls(1);
  Batch batch = start(scene);
  batch.step(2);
  batch.write_array(Field::torque, host_array(std::vector{1.0, 2.0, 3.0}));
  batch.write_array(Field::vertex_forces,
                    host_array(std::vector(batch.read(Field::vertices).size(), 1e30)));
  batch.step(2);
  ASSERT_NE(batch.reports()[0].status, WorldStatus::ok);
  batch.reset_where();
  batch.step(4);
  Batch fresh = start(scene);
  fresh.step(4);
  EXPECT_EQ(world_bits(batch, 0), world_bits(fresh, 0));
}

TEST_P(Episodes, ARedrawGivesTheDrawsOfThatWorldAndEpisode) {
  const Scene scene = parse_scene(R"(
    simulation = {gravity = [0, 0, 0], worlds = 4, seed = 7}
    [[body]]
    name = "ball"
    shape = "sphere"
    radius = 0.1
    modes = 0
    copies = [3, 1, 1]
    spacing = [1, 1, 1]
    [vary]
    "ball.position.x" = {uniform = [-1, 1]}
    "ball.density" = {log_uniform = [10, 1000]}
    "ball.orientation.z" = {normal = [0, 2]}
    "ball_1.density" = {values = [5, 6]}
  )");
  BatchOptions chosen = options();
  chosen.first_world = 10;
  Batch batch(scene, chosen);
  const Buffer mask = on_device(batch, std::vector<std::uint8_t>{0, 1, 1, 0});
  batch.reset_where(mask.array(), true);
  batch.reset(std::vector<std::int64_t>{2}, true);
  batch.reset_where();
  EXPECT_EQ(batch.read(Field::episode), (std::vector<double>{0, 1, 2, 0}));
  EXPECT_EQ(batch.parameter_shape("ball.position"), (std::vector<std::int64_t>{3, 3}));

  const std::vector<double> densities = parameter(batch, "ball.density", 3);
  const std::vector<double> orientations = batch.read(Field::orientation);
  const std::vector<Point> positions = points(batch, Field::position);
  WorldValues values;
  for (int world = 0; world < 4; ++world) {
    WorldSampler(scene).draw(10 + world, values, world % 3);
    for (int copy = 0; copy < 3; ++copy) {
      // A GPU's exp, log and cos may differ in the last bits.
      const BodyProperties& expected = values.bodies[copy];
      EXPECT_NEAR(densities[3 * world + copy], expected.density, 1e-13 * expected.density);
      EXPECT_EQ(positions[3 * world + copy].x, expected.position[0]);
      EXPECT_NEAR(orientations[4 * (3 * world + copy) + 3], expected.orientation[3],
                  100 * rounding());
    }
  }
}

TEST_P(Episodes, WrittenParametersGiveAfterAResetTheSceneThatHasThem) {
  Scene scene = cube_in_box();
  Batch batch = start(scene);
  const std::vector<std::pair<const char*, std::vector<double>>> changes{
      {"body.young", {3e6}},
      {"body.scale", {0.9}},
      {"room.friction", {0.8}},
      {"simulation.gravity.z", {-20}},
      {"body.velocity", {1, 0, -3}}};
  for (const auto& [key, values] : changes) {
    batch.write_parameter(key, host_array(values));
    EXPECT_EQ(parameter(batch, key, std::ssize(values)), values);
  }
  EXPECT_EQ(length(points(batch, Field::velocity)[0]), 0);
  batch.step(1);
  EXPECT_NEAR(points(batch, Field::velocity)[0].z, -20 * scene.simulation.dt, 10 * rounding());

  body_of(scene).young = 3e6;
  body_of(scene).scale = 0.9;
  body_of(scene).velocity = {1, 0, -3};
  scene.containers[0].friction = 0.8;
  scene.simulation.gravity[2] = -20;
  Batch fresh = start(scene);
  batch.reset_where();
  batch.step(4);
  fresh.step(4);
  EXPECT_GT(points(fresh, Field::contact_impulse)[0].z, 0);
  EXPECT_EQ(world_bits(batch, 0), world_bits(fresh, 0));
}

TEST_P(Episodes, AValueOutOfRangeIsRefusedOnTheHostAndFailsItsWorldOnTheDevice) {
  Scene scene = ball_in_box();
  scene.simulation.worlds = 3;
  Batch batch = start(scene);
  const std::vector<float> moduli{2e6F, -1, 3e6F};
  EXPECT_THAT([&] { batch.write_parameter("body.young", host_array(moduli)); },
              ThrowsMessage<InputError>(HasSubstr("above 0, not -1 in world 1")));
  EXPECT_EQ(parameter(batch, "body.young"), std::vector(3, 1e6));

  batch.write_parameter("body.young", on_device(batch, moduli).array());
  batch.write_parameter("body.position.z", host_array(std::vector{0.5, 0.5, 7.0}));
  batch.step(1);
  const auto invalid = static_cast<double>(WorldStatus::invalid);
  EXPECT_EQ(batch.read(Field::status), (std::vector<double>{0, invalid, 0}));
  batch.reset_where();
  EXPECT_EQ(batch.read(Field::status), (std::vector<double>{0, invalid, invalid}));
  const std::vector<std::uint8_t> second{0, 1, 0};
  batch.write_parameter("body.young", host_array(std::vector{nan, 1e6, nan}), host_array(second));
  batch.reset_where(host_array(second));
  EXPECT_EQ(batch.read(Field::status), (std::vector<double>{0, 0, invalid}));
}

TEST_P(Episodes, AViewFollowsEveryChangeAndOutlivesItsBatch) {
  Buffer view;
  std::vector<double> last;
  {
    Batch batch = start(thrown_balls(3));
    view = batch.view(Field::velocity);
    EXPECT_EQ(view.shape(), (std::vector<std::int64_t>{3, 1, 3}));
    EXPECT_EQ(batch.view(Field::velocity).array().data, view.array().data);
    const void* unheld = batch.view(Field::position).array().data;
    const std::vector<double> first = contents(view);
    batch.step(2);
    EXPECT_EQ(contents(view), rounded(batch, Field::velocity));
    EXPECT_EQ(contents(batch.view(Field::position)), rounded(batch, Field::position));
    EXPECT_EQ(batch.view(Field::position).array().data, unheld);
    batch.write_array(Field::velocity, host_array(std::vector(9, 0.5)));
    EXPECT_EQ(contents(view), std::vector(9, 0.5));
    batch.reset_where();
    EXPECT_EQ(contents(view), first);
    batch.step(1);
    last = rounded(batch, Field::velocity);
  }
  EXPECT_EQ(contents(view), last);
}

TEST_P(Episodes, AWholeFrameCanBeCapturedOnTheHostsStream) {
  const ScratchFolder folder;
  for (const Scene& scene : {thrown_balls(2), scrum(folder, 1)}) {
    const Batch lender = start(free_bar(0));
    Batch batch = start(scene);
    Batch direct = start(scene);
    batch.set_stream(lender.stream());
    EXPECT_EQ(batch.stream(), lender.stream());
    const Buffer normals = batch.view(Field::normals);
    const Buffer forces = on_device(batch, std::vector<float>(batch.read(Field::force).size(), 2));
    Buffer mask = on_device(batch, std::vector<std::uint8_t>(batch.worlds()));
    const auto frame = [&](Batch& chosen) {
      chosen.reset_where(mask.array(), true);
      chosen.write_array(Field::force, forces.array());
      chosen.step(1);
    };
    const CapturedWork work(batch.device(), batch.stream(), [&] { frame(batch); });
    // The memory for these does not exist at the time of the capture.
    const std::vector<double> pokes(batch.read(Field::vertices).size(), 0.01);
    for (int round = 0; round < 3; ++round) {
      mask.upload(host_array(std::vector<std::uint8_t>(batch.worlds(), round == 1)));
      batch.write_array(Field::vertex_forces, host_array(pokes));
      direct.write_array(Field::vertex_forces, host_array(pokes));
      work.launch();
      frame(direct);
    }
    EXPECT_EQ(contents(normals), rounded(direct, Field::normals));
    EXPECT_EQ(world_bits(batch, 0), world_bits(direct, 0));
  }
}

TEST_P(Episodes, StreamsAreOrderedWithoutTheHost) {
  for (const bool by_following : {true, false}) {
    Batch source = start(thrown_balls(2));
    Batch target = start(thrown_balls(2));
    const Buffer velocities = source.view(Field::velocity);
    source.step(2);
    if (by_following) {
      target.follow(source.stream());
    } else {
      source.precede(target.stream());
    }
    target.write_array(Field::velocity, velocities.array());
    const std::vector<double> found = rounded(target, Field::velocity);
    EXPECT_EQ(found, rounded(source, Field::velocity));
  }
}

TEST_P(Episodes, LoadedWorldsEqualANewBatchOfThem) {
  const Scene scene = thrown_balls(8);
  Batch whole = start(scene);
  whole.step(3);
  BatchOptions chosen = options();
  chosen.worlds = 2;
  Batch batch(scene, chosen);
  for (const auto& [first, count] : {std::pair{3, 2}, {5, 3}, {1, 1}}) {
    batch.reset_where({}, true);
    batch.load_worlds(first, count);
    batch.step(3);
    EXPECT_EQ(batch.worlds(), count);
    EXPECT_EQ(world_bits(batch, count - 1), world_bits(whole, first + count - 1));
  }
  EXPECT_THROW(batch.load_worlds(0, 2 * batch.fitting_worlds()), OutOfMemory);
  EXPECT_THROW(batch.load_worlds(0, 0), InputError);
  EXPECT_EQ(world_bits(batch, 0), world_bits(whole, 1));
}

TEST_P(Episodes, BadArraysAreRefusedWithTheCauseAndChangeNothing) {
  Batch batch = start(thrown_balls(2));
  batch.step(2);
  const std::vector<std::uint64_t> before = world_bits(batch, 1);
  std::vector<float> six(6);
  const auto refuses = [&](const char* cause, const std::function<void()>& call) {
    EXPECT_THAT(call, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  const auto write = [&](Field field, ConstArray values, int body = 0, ConstArray mask = {}) {
    return [=, &batch] { batch.write_array(field, values, body, mask); };
  };
  refuses("[2, 1, 4] needs 8", write(Field::orientation, host_array(six)));
  refuses("holds int32", write(Field::velocity, {six.data(), 6, ElementType::int32}));
  refuses("null", write(Field::velocity, {nullptr, 6}));
  refuses("aligned", write(Field::velocity, {reinterpret_cast<char*>(six.data()) + 1, 6}));
  refuses("only be read", write(Field::energy, host_array(six)));
  refuses("no body 1", write(Field::modal, host_array(six), 1));
  refuses("the mask", write(Field::velocity, host_array(six), 0, host_array(six)));
  refuses("driven = true", write(Field::fixture_poses, host_array(six)));
  refuses("[[articulation]]", write(Field::joint_targets, host_array(six)));
  refuses("only be written", [&] { batch.view(Field::vertex_forces); });
  refuses("world 2", [&] { batch.reset(std::vector<std::int64_t>{1, 2}); });
  refuses("young", [&] { batch.parameter_shape("body.yuong"); });
  refuses("cannot vary", [&] { batch.parameter_shape("body.poisson"); });
  refuses("velocity", [] { field_named("velocty"); });
  refuses("'body'", [&] { batch.body_index("bdy"); });
  if (batch.device().backend == "cuda") {
    refuses("not on this one",
            write(Field::velocity, {six.data(), 6, ElementType::float32, Location::device}));
  }
  EXPECT_THROW(Buffer(batch.device(), ElementType::float64, {1 << 30, 1 << 30}), OutOfMemory);
  EXPECT_EQ(world_bits(batch, 1), before);
}

/// Small enough for the checks on every memory access.
TEST_P(AccessStages, EveryKindOfAccessLeavesWorldsThatStep) {
  Scene scene = free_bar(6);
  scene.simulation.worlds = 2;
  draw_uniform(scene, "body.density", 500, 900);
  add_block(scene, {0.1, 0.1, 0.1}, {0, 0, 0.08});
  scene.simulation.gravity = {0, 0, -gravity};
  add_plane(scene).position = {0, 0, -0.03};
  scene.obstacles[0].driven = true;
  Batch batch = start(scene);
  batch.step(1);
  for (const Field field :
       {Field::position, Field::orientation, Field::angular_velocity, Field::modal, Field::torque,
        Field::fixture_poses, Field::fixture_targets}) {
    std::vector<double> values = batch.read(field);
    values[0] += 1e-4;
    batch.write_array(field, host_array(values));
    EXPECT_NEAR(batch.read(field)[0], values[0], field == Field::orientation ? 1e-4 : 1e-6);
  }
  batch.write_array(Field::vertex_forces, host_array(batch.read(Field::normals)));
  batch.write_parameter("body.scale", host_array(std::vector{1.0, 0.999}));
  batch.step(1);
  std::vector<std::int32_t> counts(2);
  std::vector<std::int32_t> members(4);
  std::vector<float> values(18);
  batch.read_contacts({1, host_array(counts), host_array(members), host_array(values)});
  EXPECT_GT(counts[0], 0);
  batch.reset(std::vector<std::int64_t>{1}, true);
  batch.step(1);
  expect_all_ok(batch);
}

}  // namespace
}  // namespace undula::test
