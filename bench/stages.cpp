#include "bench/stages.hpp"

#include <algorithm>
#include <array>
#include <random>

#include <undula/error.hpp>

#include "bench/collision.hpp"
#include "core/batch/prepare.hpp"

namespace undula::bench {
namespace {

constexpr std::string_view ball = R"(
  [[body]]
  name = "ball"
  shape = "sphere"
  radius = 0.1
  position = [0, 0, 0.6]

  [vary]
  ball.velocity.x = { uniform = [-2, 2] }
  ball.velocity.y = { uniform = [-2, 2] }
)";

constexpr std::string_view cube = R"(
  [[body]]
  name = "cube"
  shape = "box"
  size = [0.2, 0.2, 0.2]
  position = [0, 0, 0.1]
  damping_mass = 100
)";

constexpr std::string_view box = R"(
  [[container]]
  shape = "box"
  size = [1, 1, 1]
  position = [0, 0, 0.5]
)";

constexpr std::string_view sphere = R"(
  [[container]]
  shape = "sphere"
  radius = 0.5
  position = [0, 0, 0.5]
)";

/// Sets every mode ringing in the first step.
constexpr std::string_view tap = R"(
  [[force]]
  body = "ball"
  force = [30, 20, 10]
  point = [0.05, 0.07, 0.05]
  stop = 0.002
)";

constexpr std::string_view sixteen = R"(
  [[body]]
  name = "ball"
  shape = "sphere"
  radius = 0.1
  copies = 16
  spacing = 0.3
  position = [0, 0, 0.5]

  [vary]
  ball.velocity.x = { uniform = [-1, 1] }
  ball.velocity.y = { uniform = [-1, 1] }
)";

constexpr std::string_view five_cubes = R"(
  [[body]]
  name = "cube"
  shape = "box"
  size = [0.1, 0.1, 0.1]
  young = 1e7
  copies = [1, 1, 5]
  spacing = 0.1
  position = [0, 0, 0.25]
)";

Scene scene_of(std::string_view first, std::string_view second) {
  return parse_scene(std::string(first) + std::string(second));
}

/// A failed world stops working, which would pass for speed.
void require_ok(Batch& batch) {
  for (const WorldReport& report : batch.reports()) {
    if (report.status != WorldStatus::ok) {
      throw Error("a world failed as " + std::string(status_name(report.status)));
    }
  }
}

/// Items are body-steps.
void time_steps(benchmark::State& state, Batch& batch, std::int64_t steps) {
  batch.wait();
  for ([[maybe_unused]] auto iteration : state) {
    batch.step(steps);
    batch.wait();
  }
  require_ok(batch);
  state.SetItemsProcessed(state.iterations() * batch.worlds() * batch.shape(Field::position)[0] *
                          steps);
}

void free_flight(benchmark::State& state, const BatchOptions& options) {
  Scene scene = scene_of(tap, ball);
  scene.simulation.gravity = {};
  scene.bodies[0].properties.damping_stiffness = 0;  // Modes at rest would cost nothing.
  Batch batch(scene, options);
  batch.step(1);
  time_steps(state, batch, 100);
}

void resting_contact(benchmark::State& state, const BatchOptions& options) {
  Batch batch(scene_of(box, cube), options);
  batch.step(100);
  time_steps(state, batch, 10);
}

void stack(benchmark::State& state, const BatchOptions& options) {
  Batch batch(scene_of(box, five_cubes), options);
  batch.step(250);
  time_steps(state, batch, 10);
}

/// Items are boxes, scattered through a cube.
void tree_build(benchmark::State& state, const BatchOptions& options) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> draw(0, 1);
  std::vector<Aabb> boxes(options.worlds);
  for (Aabb& each : boxes) {
    const Vec3<float> corner{draw(random), draw(random), draw(random)};
    each = {corner, corner + Vec3<float>{0.01F, 0.01F, 0.01F}};
  }
  const auto tree = choose_backend(options.backend, options.device).backend->create_tree(boxes);
  tree->build();
  tree->wait();
  for ([[maybe_unused]] auto iteration : state) {
    tree->build();
    tree->wait();
  }
  state.SetItemsProcessed(state.iterations() * options.worlds);
}

/// Items are balls, each 1 mm deep in the sphere's 1,280 triangles. Includes the copy to the host.
void detection(benchmark::State& state, const BatchOptions& options) {
  Scene scene = scene_of(sphere, ball);
  scene.bodies[0].properties.position = {0, 0, 0.102};
  const PreparedScene prepared = prepare_scene(scene, options);
  const auto batch = start_batch(scene, prepared);
  std::vector<Detection> found(options.worlds);
  const Vec3<double> push{0, 0, -0.003};
  batch->detect(0, push, found);
  for ([[maybe_unused]] auto iteration : state) {
    batch->detect(0, push, found);
  }
  if (!(found.back().deepest.gap < 0)) {
    throw Error("the ball does not touch the wall");
  }
  state.SetItemsProcessed(state.iterations() * options.worlds);
}

/// Times copies of `values` numbers per world, of each field, to the host.
void time_reads(benchmark::State& state, Batch& batch, std::initializer_list<Field> fields,
                std::int64_t values) {
  std::vector<float> out(batch.worlds() * values);
  batch.step(2);
  batch.read(*fields.begin(), out);
  for ([[maybe_unused]] auto iteration : state) {
    for (const Field field : fields) {
      batch.read(field, out);
    }
  }
}

/// Items are deformed vertices.
void vertices(benchmark::State& state, const BatchOptions& options) {
  Batch batch(scene_of(tap, ball), options);
  const std::int64_t count = batch.shape(Field::vertices)[0];
  time_reads(state, batch, {Field::vertices}, 3 * count);
  state.SetItemsProcessed(state.iterations() * options.worlds * count);
}

/// Items are worlds, each with the fields of a run's default frame.
void read_fields(benchmark::State& state, const BatchOptions& options) {
  Batch batch(scene_of(tap, ball), options);
  time_reads(state, batch, {Field::position, Field::velocity, Field::energy}, 3);
  state.SetItemsProcessed(state.iterations() * options.worlds);
}

/// Items are worlds, each with a thrown ball that touches the floor.
void time_snapshots(benchmark::State& state, const BatchOptions& options, bool restoring) {
  Scene scene = scene_of(box, ball);
  scene.bodies[0].properties.position = {0, 0, 0.1};
  Batch batch(scene, options);
  batch.step(5);
  std::vector<std::byte> bytes = batch.snapshot();
  for ([[maybe_unused]] auto iteration : state) {
    if (restoring) {
      batch.restore(bytes);
      batch.wait();
    } else {
      bytes = batch.snapshot();
    }
  }
  state.SetItemsProcessed(state.iterations() * options.worlds);
  state.SetBytesProcessed(state.iterations() * std::ssize(bytes));
}

void take_snapshot(benchmark::State& state, const BatchOptions& options) {
  time_snapshots(state, options, false);
}

void restore_snapshot(benchmark::State& state, const BatchOptions& options) {
  time_snapshots(state, options, true);
}

/// Items are body-steps over the first 2 s of a throw. Every iteration starts afresh, because a
/// ball that has come to rest is another job.
void time_throws(benchmark::State& state, const BatchOptions& options, const Scene& scene) {
  constexpr std::int64_t steps = 1000;
  const PreparedScene prepared = prepare_scene(scene, options);
  const auto batch = start_batch(scene, prepared);
  const WorldRecords start = batch->read_worlds(0, options.worlds);
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    batch->write_worlds(0, start);
    batch->wait();
    state.ResumeTiming();
    batch->step(steps);
    batch->wait();
  }
  const std::vector<WorldStatus> status = batch->read_worlds(0, options.worlds).status;
  if (std::ranges::count(status, WorldStatus::ok) != options.worlds) {
    throw Error("a world failed");
  }
  state.SetItemsProcessed(state.iterations() * options.worlds * std::ssize(scene.bodies) * steps);
}

void ball_in_box(benchmark::State& state, const BatchOptions& options) {
  time_throws(state, options, scene_of(box, ball));
}

void ball_in_sphere(benchmark::State& state, const BatchOptions& options) {
  time_throws(state, options, scene_of(sphere, ball));
}

void sixteen_balls(benchmark::State& state, const BatchOptions& options) {
  time_throws(state, options, scene_of(box, sixteen));
}

}  // namespace

std::span<const Stage> stages() {
  static constexpr std::array<Stage, 14> all{{{"free_flight", free_flight, 1024, 65536},
                                              {"tree_build", tree_build, 65536, 1 << 20},
                                              {"collision_refit", collision_refit, 81920, 1003520},
                                              {"collision_pairs", collision_pairs, 81920, 1003520},
                                              {"detection", detection, 1024, 65536},
                                              {"resting_contact", resting_contact, 64, 8192},
                                              {"vertices", vertices, 1024, 8192},
                                              {"read_fields", read_fields, 4096, 65536},
                                              {"snapshot", take_snapshot, 4096, 65536},
                                              {"restore", restore_snapshot, 4096, 65536},
                                              {"step/ball_in_box", ball_in_box, 256, 16384},
                                              {"step/ball_in_sphere", ball_in_sphere, 64, 8192},
                                              {"step/sixteen_balls", sixteen_balls, 4, 1024},
                                              {"step/stack", stack, 4, 2048}}};
  return all;
}

}  // namespace undula::bench
