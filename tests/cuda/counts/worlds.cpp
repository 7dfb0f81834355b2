// The jobs that step batches, read them and change them.

#include <stdexcept>

#include <undula/validate.hpp>

#include "tests/conformance/scenes.hpp"
#include "tests/cuda/counts/jobs.hpp"

namespace undula::test {
namespace {

constexpr BatchOptions on_cuda{.backend = BackendKind::cuda};

/// Enough that state which goes through global memory in every step shows.
constexpr int steps_per_launch = 4;

Job count_steps(const std::string& name, const Scene& scene, int steps = steps_per_launch) {
  Batch batch(scene, on_cuda);
  Job job = count_job(name, JobKind::step, batch, [&] { batch.step(steps); });
  for (const WorldReport& report : batch.reports()) {
    if (report.status != WorldStatus::ok) {
      throw std::runtime_error(name + ": a world is " + std::string(status_name(report.status)));
    }
  }
  return job;
}

Scene flying_balls(std::int64_t worlds) {
  Scene scene = ball_in_box();
  scene.simulation.worlds = worlds;
  draw_uniform(scene, "body.velocity.x", -2, 2);
  return scene;
}

/// One lands on the other, which lands on the floor.
Scene two_balls() {
  Scene scene = ball_in_box();
  scene.bodies.push_back(scene.bodies[0]);
  scene.bodies[1].name = "upper";
  body_of(scene, 0).position = {0, 0, 0.105};
  body_of(scene, 0).velocity = {0, 0, -0.5};
  body_of(scene, 1).position = {0.01, 0, 0.31};
  body_of(scene, 1).velocity = {0, 0, -1};
  return scene;
}

Scene swimmer() {
  return load_scene(UNDULA_EXAMPLES "/swimmer.toml",
                    {"simulation.worlds=1", "fluid.size=[0.8, 0.2, 0.2]", "fluid.cell=0.025",
                     "eel.position=[0, 0, 0]", "simulation.dt=0.002", "simulation.duration=0.002"});
}

Buffer room_for(const Batch& batch, Field field) {
  std::vector<std::int64_t> shape = batch.shape(field);
  shape.insert(shape.begin(), batch.worlds());
  return {batch.device(), ElementType::float32, shape};
}

Job count_vertices(const std::string& name, const Scene& scene) {
  Batch batch(scene, on_cuda);
  const Buffer vertices = room_for(batch, Field::vertices);
  return count_job(name, JobKind::step, batch,
                   [&] { batch.read_array(Field::vertices, vertices.array()); });
}

void count_access(std::vector<Job>& jobs) {
  jobs.push_back(count_vertices("Vertices", flying_balls(256)));
  Scene bars = free_bar(96);
  bars.simulation.worlds = 32;
  jobs.push_back(count_vertices("Many modes", bars));
  jobs.push_back(
      count_job("Set-up", JobKind::rest, [] { Batch(flying_balls(256), on_cuda).wait(); }, [] {}));
  Batch batch(flying_balls(256), on_cuda);
  const Buffer vectors = room_for(batch, Field::velocity);
  jobs.push_back(count_job("Read and write", JobKind::step, batch, [&] {
    batch.write_array(Field::velocity, vectors.array());
    batch.read_array(Field::position, vectors.array());  // So the next write changes something.
  }));
  jobs.push_back(count_job("Redraw", JobKind::rest, batch, [&] { batch.reset_where({}, true); }));
}

void count_inspection(std::vector<Job>& jobs) {
  constexpr int worlds = 32;
  constexpr int capacity = 4;
  Batch batch(thrown_balls(worlds), on_cuda);
  batch.step(2);
  std::vector<std::int32_t> counts(worlds);
  std::vector<std::int32_t> members(worlds * capacity * 2);
  std::vector<float> values(worlds * capacity * 9);
  jobs.push_back(count_job("Reports", JobKind::rest, batch, [&] {
    batch.reports();
    batch.read_contacts({capacity, host_array(counts), host_array(members), host_array(values)});
  }));
}

}  // namespace

void count_validation(std::vector<Job>& jobs) {
  Scene ball = thrown_balls(1);
  ball.simulation.duration = 0.004;
  const auto work = [&] {
    validate(ball, on_cuda);
    validate(swimmer(), on_cuda);
  };
  jobs.push_back(count_job("Validation", JobKind::rest, work, [] {}));
}

void count_worlds(std::vector<Job>& jobs) {
  jobs.push_back(count_steps("Flight", flying_balls(32)));
  Scene bouncing = thrown_balls(4);
  body_of(bouncing).position = {0, 0, 0.12};
  jobs.push_back(count_steps("Bounce", bouncing));
  jobs.push_back(count_steps("Two balls", two_balls()));
  jobs.push_back(count_steps("Swimmer", swimmer(), 1));
  count_access(jobs);
  count_inspection(jobs);
}

}  // namespace undula::test
