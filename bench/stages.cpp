#include "bench/stages.hpp"

#include <algorithm>
#include <array>

#include <undula/error.hpp>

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

/// Items are worlds, each with the fields of a run's default frame.
void read_fields(benchmark::State& state, const BatchOptions& options) {
  Batch batch(scene_of(tap, ball), options);
  std::vector<float> out(3 * options.worlds);
  batch.step(2);
  batch.read(Field::position, out);
  for ([[maybe_unused]] auto iteration : state) {
    for (const Field field : {Field::position, Field::velocity, Field::energy}) {
      batch.read(field, out);
    }
  }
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
void ball_in_sphere(benchmark::State& state, const BatchOptions& options) {
  constexpr std::int64_t steps = 1000;
  const Scene scene = scene_of(sphere, ball);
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
  state.SetItemsProcessed(state.iterations() * options.worlds * steps);
}

}  // namespace

std::span<const Stage> stages() {
  static constexpr std::array<Stage, 8> all{{{"free_flight", free_flight, 1024, 65536},
                                             {"detection", detection, 1024, 65536},
                                             {"resting_contact", resting_contact, 64, 8192},
                                             {"read_fields", read_fields, 4096, 65536},
                                             {"snapshot", take_snapshot, 4096, 65536},
                                             {"restore", restore_snapshot, 4096, 65536},
                                             {"step/ball_in_sphere", ball_in_sphere, 64, 8192},
                                             {"step/stack", stack, 4, 2048}}};
  return all;
}

}  // namespace undula::bench
