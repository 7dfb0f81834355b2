#include "tests/conformance/crowds.hpp"
#include "tests/conformance/fixture.hpp"

namespace undula::test {
namespace {

class CrowdedWorlds : public Conformance {
 protected:
  static Batch start_alone(const Scene& scene, std::int64_t world) {
    BatchOptions one = options();
    one.worlds = 1;
    one.first_world = world;
    return Batch(scene, one);
  }

  static void check_alone_and_in_a_batch(const Scene& scene, std::int64_t steps) {
    const std::int64_t last = scene.simulation.worlds - 1;
    Batch all = start(scene);
    Batch alone = start_alone(scene, last);
    all.step(steps);
    alone.step(steps);
    expect_all_ok(all);
    EXPECT_NE(world_bits(all, 0), world_bits(all, last));
    EXPECT_EQ(world_bits(alone, 0), world_bits(all, last));
    for (const Point& impulse : points(alone, Field::contact_impulse)) {
      EXPECT_GT(length(impulse), 0);
    }
  }

  /// Of three worlds, the middle one fails.
  static void check_failure(const Scene& scene, std::int64_t steps, std::string_view status) {
    Batch batch = start(scene);
    batch.step(steps);
    const std::vector<std::uint64_t> frozen = world_bits(batch, 1);
    const double stopped = batch.read(Field::time)[1];
    EXPECT_LT(stopped, batch.read(Field::time)[0]);
    batch.step(2);
    EXPECT_EQ(status_name(batch.reports()[1].status), status);
    EXPECT_EQ(batch.read(Field::time)[1], stopped);
    EXPECT_EQ(world_bits(batch, 1), frozen);
    for (const int world : {0, 2}) {
      Batch alone = start_alone(scene, world);
      alone.step(steps + 2);
      expect_all_ok(alone);
      EXPECT_EQ(world_bits(alone, 0), world_bits(batch, world)) << "world " << world;
    }
  }

  ScratchFolder folder;
};

INSTANTIATE_TEST_SUITE_P(, CrowdedWorlds, testing::ValuesIn(targets), target_name);

TEST_P(CrowdedWorlds, AWorldHasTheSameBitsAloneAndInABatch) {
  check_alone_and_in_a_batch(scrum(folder, sized(20, 2)), sized(100, 5));
}

TEST_P(CrowdedWorlds, AnyNumberOfThreadsAndOfCallsGivesTheSameBits) {
  const std::int64_t steps = sized(60, 4);
  for (const std::int64_t worlds : sized<std::vector<std::int64_t>>({1, 9}, {1})) {
    const Scene scene = scrum(folder, worlds);
    Batch once = start(scene);
    once.step(steps);
    for (const int threads : sized<std::vector<int>>({1, 2, 7}, {1})) {
      BatchOptions threaded = options();
      threaded.threads = threads;
      Batch often(scene, threaded);
      for (std::int64_t step = 0; step < steps; ++step) {
        often.step();
      }
      for (std::int64_t world = 0; world < worlds; ++world) {
        EXPECT_EQ(world_bits(often, world), world_bits(once, world)) << threads << " threads";
      }
    }
  }
}

TEST_P(CrowdedWorlds, NeighboursThatSlideIntoAWallFarFromTheOriginStopAtIt) {
  constexpr double far = 1e6;
  Scene scene = weightless();
  scene.containers = ball_in_box().containers;
  scene.containers[0].position = {far, 0, 0};
  for (const double side : {0.0, 0.0401}) {
    add_block(scene, {0.04, 0.04, 0.04}, {far + 0.47, side, 0}).velocity = {0.5, 0, 0};
  }
  Batch batch = start(scene);
  batch.step(steps_in(scene, 0.04));
  expect_all_ok(batch);
  for (const Point& position : points(batch, Field::position)) {
    EXPECT_LE(position.x - far, 0.48 + overlap_limit);
  }
}

TEST_P(CrowdedWorlds, TooManyNeighboursFailOnlyTheirWorldAsCrowded) {
  Scene scene = parse_scene(R"(
    [simulation]
    max_neighbours = 2

    [[body]]
    name = "block"
    shape = "box"
    size = [0.1, 0.1, 0.1]
    resolution = 2
    modes = 0
    order = 1
    copies = 8
    spacing = 0.1001

    [vary]
    block.scale = { values = [0.1, 1, 0.2] }
  )");
  check_failure(scene, 1, "crowded");
  scene.simulation.max_neighbours = 8;
  Batch roomy = start(scene);
  roomy.step(1);
  expect_all_ok(roomy);
}

TEST_P(CrowdedWorlds, ABodyCrushedInAPressFailsOnlyItsWorldAsTangled) {
  Scene scene = weightless();
  add_box_obstacle(scene, {1, 1, 0.4}, {0, 0, -0.2});
  add_box_obstacle(scene, {1, 1, 0.4}, {0, 0, 0.301}).velocity = {0, 0, -10};
  add_block(scene, {0.1, 0.1, 0.1}, {0, 0, 0.05});
  sweep(scene, "body.position.x", {-2, 0, 2});
  check_failure(scene, 10, "tangled");
}

}  // namespace
}  // namespace undula::test
