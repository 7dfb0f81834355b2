// A host with its own integrator, which takes only the three services from Undula. Two elastic
// balls sink through a thick liquid and come to rest on a floor, each in a world of its own.
//
//     own_integrator [cpu|cuda]

#include <cmath>
#include <cstdio>
#include <numbers>
#include <set>
#include <string_view>
#include <vector>

#include <undula/collision.hpp>
#include <undula/error.hpp>
#include <undula/modal_stepper.hpp>
#include <undula/sampling.hpp>

namespace {

using undula::host_array;
using undula::ModalField;

constexpr int balls = 2;
constexpr double radius = 0.05;
constexpr double viscosity = 50;  // Pa s
constexpr double gravity = 9.81;
constexpr double floor_stiffness = 2e4;  // N/m at each vertex. Much more would need a shorter step.
constexpr double dt = 0.002;

class Host {
 public:
  explicit Host(undula::BackendKind backend)
      : stepper_(undula::compute_modes(undula::make_sphere(radius, 4), {.count = 10}),
                 {.backend = backend, .instances = balls, .damping_stiffness = 2e-3}),
        collider_(std::vector{ball_, ball_, floor_}, {.backend = backend}),
        sampler_({.backend = backend, .cell = radius / 3}) {
    const std::array young{1e6, 2e6};
    stepper_.write_array(ModalField::young, host_array(young));
    sample_faces();
  }

  void step() {
    // The balls do not turn, so their axes are the world's.
    const std::array poses{0.0, 0.0, height_[0], 1.0, 0.0, 0.0, 0.0,
                           0.0, 0.0, height_[1], 1.0, 0.0, 0.0, 0.0};
    std::vector<double> vertices(balls * per_ball_);
    stepper_.read_world_vertices(host_array(poses), host_array(vertices));
    std::vector<double> forces(vertices.size());
    add_drag(forces);
    add_contact(vertices, forces);
    stepper_.step(dt, {.vertex_forces = host_array(forces)});
    const std::vector<double> net = stepper_.read(ModalField::net_force);
    for (int ball = 0; ball < balls; ++ball) {
      velocity_[ball] += dt * (net[3 * ball + 2] / mass() - gravity);
      height_[ball] += dt * velocity_[ball];
    }
  }

  double mass() const { return mass_; }
  double speed() const { return -velocity_[0]; }
  double floor_force() const { return floor_force_[0]; }
  double elastic_energy(int ball) { return stepper_.read(ModalField::energy)[2 * ball + 1]; }

 private:
  /// The faces move with the ball, so samples that are chosen once, in its axes, serve both balls.
  void sample_faces() {
    std::vector<undula::SamplingFace> faces;
    for (const auto& [a, b, c] : ball_.triangles) {
      undula::Vector3 u{};
      undula::Vector3 v{};
      undula::SamplingFace& face = faces.emplace_back();
      for (int k = 0; k < 3; ++k) {
        u[k] = ball_.vertices[b][k] - ball_.vertices[a][k];
        v[k] = ball_.vertices[c][k] - ball_.vertices[a][k];
        face.centre[k] = ball_.vertices[a][k] + (u[k] + v[k]) / 3;
      }
      areas_.push_back(std::hypot(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                                  u[0] * v[1] - u[1] * v[0]) /
                       2);
    }
    sampler_.sample(std::array{undula::SamplingLink{.radius = radius}}, faces);
  }

  /// Stokes's traction, at the samples only. A real host would ask its fluid solver here.
  void add_drag(std::vector<double>& forces) {
    const std::vector<double> vibration = stepper_.read(ModalField::vertex_velocities);
    std::vector<double> at_samples;
    for (const std::int32_t face : sampler_.samples()) {
      for (int ball = 0; ball < balls; ++ball) {
        const double velocity = velocity_[ball] + vibration[z_of(ball, ball_.triangles[face][0])];
        at_samples.push_back(-1.5 * viscosity * velocity / radius);
      }
    }
    std::vector<double> traction(balls * areas_.size());
    sampler_.interpolate(at_samples, traction, balls);
    for (std::size_t face = 0; face < areas_.size(); ++face) {
      for (int ball = 0; ball < balls; ++ball) {
        for (const std::int32_t vertex : ball_.triangles[face]) {
          forces[z_of(ball, vertex)] += traction[balls * face + ball] * areas_[face] / 3;
        }
      }
    }
  }

  /// A spring pushes up each sunken corner of the triangles that meet the floor.
  void add_contact(std::vector<double> vertices, std::vector<double>& forces) {
    for (const undula::Vector3& corner : floor_.vertices) {
      vertices.insert(vertices.end(), corner.begin(), corner.end());
    }
    collider_.refit_array(host_array(vertices));
    floor_force_ = {};
    std::set<std::size_t> pushed;
    for (const undula::Intersection& found : collider_.query(pairs_)) {
      for (const std::int32_t vertex : ball_.triangles[found.first]) {
        if (const std::size_t z = z_of(found.pair, vertex);
            vertices[z] < 0 && pushed.insert(z).second) {
          forces[z] -= floor_stiffness * vertices[z];
          floor_force_[found.pair] -= floor_stiffness * vertices[z];
        }
      }
    }
  }

  std::size_t z_of(int ball, std::size_t vertex) const { return ball * per_ball_ + 3 * vertex + 2; }

  undula::ModalStepper stepper_;
  undula::SurfaceMesh ball_ = stepper_.surface();
  undula::SurfaceMesh floor_{{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, {{0, 1, 2}}};
  std::array<undula::MeshPair, balls> pairs_{{{0, 2}, {1, 2}}};
  undula::Collider collider_;
  undula::Sampler sampler_;
  std::size_t per_ball_ = 3 * ball_.vertices.size();
  double mass_ = stepper_.read(ModalField::mass)[0];
  std::vector<double> areas_;
  std::array<double, balls> height_{radius + 0.01, radius + 0.01};
  std::array<double, balls> velocity_{};
  std::array<double, balls> floor_force_{};
};

bool report(const char* what, double found, double expected, double tolerance) {
  std::printf("%-34s %8.4f, expected %8.4f\n", what, found, expected);
  return std::abs(found / expected - 1) <= tolerance;
}

bool simulate(undula::BackendKind backend) {
  Host host(backend);
  const auto run = [&](int steps) {
    for (int step = 0; step < steps; ++step) {
      host.step();
    }
  };
  const double weight = host.mass() * gravity;
  run(40);
  // The flat faces have about 2% less area than the sphere.
  const bool sinks = report("Speed against Stokes's law, m/s:", host.speed(),
                            weight / (6 * std::numbers::pi * viscosity * radius), 0.03);
  run(130);
  const bool rests = report("Force of the floor, N:", host.floor_force(), weight, 0.005);
  const bool bends = report(
      "Elastic energy, soft over stiff:", host.elastic_energy(0) / host.elastic_energy(1), 2, 0.01);
  return sinks && rests && bends;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view name = argc > 1 ? argv[1] : "cpu";
  if (argc > 2 || (name != "cpu" && name != "cuda")) {
    std::fputs("usage: own_integrator [cpu|cuda]\n", stderr);
    return 2;
  }
  try {
    return simulate(name == "cpu" ? undula::BackendKind::cpu : undula::BackendKind::cuda) ? 0 : 1;
  } catch (const undula::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
