// The jobs of the modal stepper, the collider, the sampler, the eigen-solve and the benchmark.

#include <cmath>
#include <numbers>

#include <undula/benchmark.hpp>
#include <undula/collision.hpp>
#include <undula/modal_stepper.hpp>
#include <undula/sampling.hpp>

#include "tests/conformance/scenes.hpp"
#include "tests/cuda/counts/jobs.hpp"
#include "tests/cuda/eigen_mesh.hpp"

namespace undula::test {
namespace {

constexpr BackendKind cuda = BackendKind::cuda;

Buffer ones(const Device& device, std::int64_t count) {
  return on_device(device, std::vector<float>(count, 1));
}

void count_stepper(std::vector<Job>& jobs) {
  constexpr int instances = 32;
  ModalStepper stepper(compute_modes(make_sphere(ball_radius)),
                       {.backend = cuda, .instances = instances});
  const Buffer at_vertices =
      ones(stepper.device(), 3 * instances * std::ssize(stepper.surface().vertices));
  const Buffer of_modes = ones(stepper.device(), instances * stepper.mode_count());
  jobs.push_back(count_job("Modal stepper", JobKind::step, stepper, [&] {
    stepper.write_array(ModalField::velocities, of_modes.array());
    stepper.step(0.002, {.vertex_forces = at_vertices.array()});
    stepper.read_array(ModalField::coordinates, of_modes.array());
    stepper.read_array(ModalField::displacements, at_vertices.array());
  }));
}

void count_collider(std::vector<Job>& jobs) {
  std::vector meshes(2, boundary_surface(make_sphere(1, 16)));
  for (Vector3& vertex : meshes[1].vertices) {
    vertex = {vertex[0] + 0.5, vertex[1] + 0.2, vertex[2] + 0.1};
  }
  std::vector<float> coordinates;
  for (const SurfaceMesh& mesh : meshes) {
    for (const Vector3& vertex : mesh.vertices) {
      coordinates.insert(coordinates.end(), vertex.begin(), vertex.end());
    }
  }
  Collider collider(meshes, {.backend = cuda});
  const Device& device = collider.device();
  const Buffer vertices = on_device(device, coordinates);
  const Buffer pairs = on_device(device, std::vector<std::int32_t>{0, 1});
  const Buffer intersections(device, ElementType::int32, {1024, 3});
  const Buffer count(device, ElementType::int32, {1});
  jobs.push_back(count_job("Collider", JobKind::step, collider, [&] {
    collider.refit_array(vertices.array());
    collider.rebuild();
    collider.query_array(pairs.array(), intersections.array(), count.array());
  }));
}

/// Evenly spread over a sphere of radius 1, along a spiral, and so in no useful order.
std::vector<float> spiral(int count) {
  const double golden_angle = std::numbers::pi * (3 - std::sqrt(5.0));
  std::vector<float> points;
  for (int i = 0; i < count; ++i) {
    const double z = 1 - (2 * i + 1.0) / count;
    const double radius = std::sqrt(1 - z * z);
    for (const double coordinate :
         {radius * std::cos(golden_angle * i), radius * std::sin(golden_angle * i), z}) {
      points.push_back(static_cast<float>(coordinate));
    }
  }
  return points;
}

void count_sampler(std::vector<Job>& jobs) {
  constexpr int faces = 2048;
  const std::vector<SamplingLink> links{{.radius = 1}};
  Sampler sampler({.backend = cuda, .cell = 0.08});
  const Device& device = sampler.device();
  const Buffer centres = on_device(device, spiral(faces));
  const Buffer face_links(device, ElementType::int32, {faces});
  const auto sample = [&](Sampler& with) {
    with.sample_array(links, centres.array(), face_links.array());
  };
  jobs.push_back(count_job("Sampling", JobKind::query, sampler, [&] { sample(sampler); }));

  const Buffer samples(device, ElementType::int32, {std::ssize(sampler.samples())});
  const Buffer at_samples = ones(device, 3 * std::ssize(sampler.samples()));
  const Buffer at_faces = ones(device, 3 * faces);
  jobs.push_back(count_job("Interpolation", JobKind::step, sampler, [&] {
    sampler.read_samples(samples.array());
    sampler.interpolate_array(at_samples.array(), at_faces.array(), 3);
    sampler.gather_forces_array(at_faces.array(), at_samples.array(), 3);
  }));

  // Most faces have no sample near them.
  Sampler bare({.backend = cuda, .cell = 0.02, .stride = 4, .edge_rule = false});
  jobs.push_back(count_job("Sparse faces", JobKind::rest, bare, [&] { sample(bare); }));
}

void count_eigen_solve(std::vector<Job>& jobs) {
  const auto solve = [] {
    compute_modes(bar_and_loose_tets(),
                  {.count = 3, .order = 1, .use_cache = false, .backend = cuda});
  };
  jobs.push_back(count_job("Eigen-solve", JobKind::rest, solve, [] {}));
}

void count_ceilings(std::vector<Job>& jobs) {
  const auto check = [] {
    run_benchmark({.backend = cuda, .filters = {"tree_build"}, .check_only = true});
  };
  jobs.push_back(count_job("Ceilings", JobKind::rest, check, [] {}));
}

}  // namespace

void count_services(std::vector<Job>& jobs) {
  count_stepper(jobs);
  count_collider(jobs);
  count_sampler(jobs);
  count_eigen_solve(jobs);
  count_ceilings(jobs);
}

}  // namespace undula::test
