#include <algorithm>
#include <array>

#include <undula/error.hpp>

#include "tests/conformance/fixture.hpp"

namespace undula::test {
namespace {

UNDULA_CONFORMANCE_SUITE(Worlds);

TEST_P(Worlds, AWorldHasTheSameBitsAloneAndInABatch) {
  const std::int64_t worlds = sized(300, 3);
  const std::int64_t steps = sized(200, 12);
  for (const Scene& scene : {thrown_balls(worlds), mixed_bodies(sized(5, 2))}) {
    Batch all = start(scene);
    all.step(steps);
    EXPECT_NE(world_bits(all, 0), world_bits(all, 1));
    for (const std::int64_t world : {std::int64_t{0}, all.worlds() - 1}) {
      BatchOptions one = options();
      one.worlds = 1;
      one.first_world = world;
      Batch alone(scene, one);
      alone.step(steps);
      EXPECT_EQ(world_bits(alone, 0), world_bits(all, world)) << "world " << world;
    }
  }
}

TEST_P(Worlds, AnyNumberOfThreadsGivesTheSameBits) {
  const Scene scene = thrown_balls(sized(150, 2));
  const std::int64_t steps = sized(15, 3);
  Batch serial = start(scene);
  serial.step(steps);
  for (const int threads : {2, 7}) {
    BatchOptions threaded = options();
    threaded.threads = threads;
    Batch batch(scene, threaded);
    batch.step(1);
    batch.step(steps - 1);
    EXPECT_EQ(batch.read(Field::vertices), serial.read(Field::vertices));
    const std::vector<WorldReport> reports = batch.reports();
    EXPECT_EQ(reports.back().max_strain, serial.reports().back().max_strain);
    for (std::int64_t world = 0; world < batch.worlds(); ++world) {
      ASSERT_EQ(world_bits(batch, world), world_bits(serial, world)) << "world " << world;
    }
  }
}

TEST_P(Worlds, StepsInOneCallOrInManyGiveTheSameBits) {
  const std::int64_t steps = sized(400, 14);
  for (const Scene& scene : {thrown_balls(sized(4, 1)), mixed_bodies(1)}) {
    Batch once = start(scene);
    once.step(steps);
    Batch often = start(scene);
    for (std::int64_t step = 0; step < steps; ++step) {
      often.step(0);
      often.step(1);
      often.reports();  // Looking changes nothing.
    }
    EXPECT_EQ(often.steps_taken(), steps);
    for (std::int64_t world = 0; world < once.worlds(); ++world) {
      EXPECT_EQ(world_bits(often, world), world_bits(once, world));
    }
  }
}

TEST_P(Worlds, LongFlightsHaveTheSameBitsHoweverTheirStepsAreGrouped) {
  // A push falls within the flight. The most damped world's ringing dies away to nothing in it.
  Scene scene = thrown_balls(1);
  sweep(scene, "body.damping_stiffness", {0, 1e-4, 4e-3});
  add_force(scene, {{20, 0, 0}, 0.101, 0.106});
  const std::int64_t steps = sized(1400, 70);
  Batch once = start(scene);
  once.step(steps);
  expect_all_ok(once);
  for (const std::int64_t group : {1, 7}) {
    Batch often = start(scene);
    while (often.steps_taken() < steps) {
      often.step(group);
    }
    for (std::int64_t world = 0; world < once.worlds(); ++world) {
      EXPECT_EQ(world_bits(often, world), world_bits(once, world)) << group << " steps a call";
    }
  }
}

TEST_P(Worlds, AGroupOfStepsFliesThroughNoWallOfAnyKind) {
  const std::string ball = R"(
    simulation = { dt = 0.004, seed = 3 }
    body = [{ name = "ball", shape = "sphere", radius = 0.1, modes = 0, restitution = 0.8 }]
    [vary]
    ball.velocity.x = { uniform = [-4, 4] }
    ball.velocity.z = { uniform = [-4, 4] }
    simulation.gravity.y = { uniform = [-30, 30] }
  )";
  for (const char* walls :
       {R"(container = [{ name = "a", shape = "sphere", radius = 0.25 }])",
        R"(container = [{ name = "a", shape = "box", size = [0.4, 0.5, 0.6], )"
        R"(orientation = [0.8, 0.4, 0.2, 0.4] }])",
        R"(obstacle = [{ name = "a", shape = "plane", position = [0, 0, -0.15], )"
        R"(orientation = [0.96, 0, 0.28, 0] }])"}) {
    Scene scene = parse_scene(walls + ball, "walls");
    scene.simulation.worlds = sized(64, 3);
    const std::int64_t steps = sized(250, 60);
    Batch once = start(scene);
    once.step(steps);
    expect_all_ok(once);
    Batch often = start(scene);
    while (often.steps_taken() < steps) {
      often.step(1);
    }
    const std::vector<Point> impulses = points(once, Field::contact_impulse);
    EXPECT_TRUE(std::ranges::any_of(impulses, [](const Point& a) { return length(a) > 0; }));
    for (std::int64_t world = 0; world < once.worlds(); ++world) {
      EXPECT_EQ(world_bits(often, world), world_bits(once, world)) << walls;
    }
  }
}

TEST_P(Worlds, FailedWorldsAreFlaggedAndFrozenAndChangeNoOther) {
  Scene clean = thrown_balls(1);
  Scene poisoned = clean;
  sweep(clean, "body.velocity.y", {0, 0, 0, 1});
  sweep(poisoned, "body.velocity.y", {0, 1e200, 1e6, 1});
  Batch expected = start(clean);
  Batch found = start(poisoned);
  expected.step(12);
  found.step(2);
  const std::vector<std::uint64_t> frozen = world_bits(found, 2);
  found.step(10);

  const std::vector<WorldReport> reports = found.reports();
  EXPECT_EQ(status_name(reports[1].status), "non_finite");
  EXPECT_EQ(status_name(reports[2].status), "too_fast");
  EXPECT_EQ(world_bits(found, 2), frozen);
  const double end = 12 * clean.simulation.dt;
  EXPECT_EQ(found.read(Field::time), (std::vector<double>{end, 0, 0, end}));
  for (const int world : {0, 3}) {
    EXPECT_EQ(status_name(reports[world].status), "ok");
    EXPECT_EQ(world_bits(found, world), world_bits(expected, world));
  }
}

TEST_P(Worlds, TooFewSubstepsNeverLoseABodySilently) {
  Scene scene = ball_in_box();
  scene.simulation.substeps = 1;
  scene.simulation.dt = 0.01;
  scene.bodies[0] = free_bar(0).bodies[0];
  body_of(scene).position = {0, 0, 0.5};
  body_of(scene).velocity = {3000, 1000, -2000};
  scene.simulation.worlds = sized(32, 4);
  draw_orientation(scene);
  Batch batch = start(scene);
  batch.step(sized(10, 2));
  const std::vector<double> depths = WallGauge(scene).depths(batch);
  const std::vector<WorldReport> reports = batch.reports();
  int escaped = 0;
  for (std::size_t world = 0; world < reports.size(); ++world) {
    escaped += reports[world].status == WorldStatus::escaped ? 1 : 0;
    if (reports[world].status == WorldStatus::ok) {
      EXPECT_LE(depths[world], length(to_vec3(bar_size)) / 2) << "world " << world;
    }
  }
  EXPECT_GT(measured("escaped", escaped), 0);
}

TEST_P(Worlds, APartOfAFieldEqualsThatPartOfTheWhole) {
  Batch batch = start(mixed_bodies(4));
  batch.step(3);
  for (const Field field :
       {Field::position, Field::orientation, Field::velocity, Field::angular_velocity,
        Field::energy, Field::contact_impulse, Field::modal, Field::vertices}) {
    for (const int body : {0, 1, 2}) {
      const std::vector<double> whole = batch.read(field, body);
      const auto each = std::ssize(whole) / 4;
      std::vector<float> part(2 * each);
      batch.read(field, part, body, 1);
      EXPECT_EQ(part, std::vector<float>(whole.begin() + each, whole.begin() + 3 * each))
          << "field " << static_cast<int>(field) << ", body " << body;
    }
  }
}

TEST_P(Worlds, BadArgumentsAreRefusedAndChangeNothing) {
  Scene scene = free_bar(1);
  scene.simulation.worlds = 2;
  Batch batch = start(scene);
  const std::vector<std::uint64_t> before = world_bits(batch, 0);
  std::array<double, 9> room{};
  std::array<WorldReport, 3> reports{};
  const std::span<double> values(room);
  EXPECT_THROW(batch.read(Field::position, values.first(4)), InputError);
  EXPECT_THROW(batch.read(Field::position, values), InputError);
  EXPECT_THROW(batch.read(Field::position, values.first(3), 0, 2), InputError);
  EXPECT_THROW(batch.read(Field::position, values.first(3), 0, -1), InputError);
  EXPECT_THROW(batch.read(Field::modal, 1), InputError);
  EXPECT_THROW(batch.read(Field::vertices, -1), InputError);
  EXPECT_THROW(batch.read(reports), InputError);
  EXPECT_THROW(batch.read(std::span(reports).first(1), -1), InputError);
  EXPECT_THROW(batch.surface(1), InputError);
  EXPECT_THROW(batch.step(-1), InputError);
  EXPECT_EQ(batch.steps_taken(), 0);
  EXPECT_EQ(world_bits(batch, 0), before);
}

TEST_P(Worlds, ABatchThatCannotFitIsRefused) {
  EXPECT_THROW(start(thrown_balls(max_worlds)), InputError);
}

}  // namespace
}  // namespace undula::test
