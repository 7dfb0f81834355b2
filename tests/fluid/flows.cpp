#include "tests/fluid/flows.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>
#include <undula/mesh_data.hpp>

namespace undula::test {
namespace {

using std::numbers::pi;

void check_ok(Batch& batch) {
  if (const WorldStatus status = batch.reports()[0].status; status != WorldStatus::ok) {
    throw Error(fmt::format("the world failed as {}", status_name(status)));
  }
}

Curve vertical_speeds(const Scene& scene, const BatchOptions& options, int steps, double sign) {
  Batch batch(scene, options);
  Curve speeds{{0, 0}};
  for (int step = 1; step <= steps; ++step) {
    batch.step();
    speeds.push_back({step * scene.simulation.dt, sign * batch.read(Field::velocity)[2]});
  }
  check_ok(batch);
  return speeds;
}

Scene with_ball(Scene scene, Ball ball) {
  if (ball == Ball::stiff_mesh) {
    Body& body = scene.bodies[0];
    body.properties.scale = body.geometry.radius;
    body.properties.young = 2e11;
    body.modes = 32;
    body.geometry = {};
    body.geometry.data = std::make_shared<const MeshData>(MeshData{.tets = make_sphere(1)});
  }
  return scene;
}

}  // namespace

Scene sphere_in_cube(int cells, double side, double diameter, double density_ratio,
                     double viscosity, FluidBoundary boundary) {
  const double cell = side / cells;
  Scene scene = parse_scene(fmt::format(R"(
    simulation.dt = 0.005
    fluid = {{ size = [{0}, {0}, {0}], cell = {1}, density = 1000, viscosity = {2} }}
    [[body]]
    name = "ball"
    shape = "sphere"
    radius = {3}
    modes = 0
    density = {4}
    restitution = 0
    position = [{5}, {6}, {7}])",
                                        side, cell, viscosity, diameter / 2, 1000 * density_ratio,
                                        0.21 * cell, 0.32 * cell, -0.11 * cell));
  fluid_of(scene).boundary = boundary;
  return scene;
}

double first_acceleration(const BatchOptions& options, FluidBoundary boundary, double density_ratio,
                          Ball ball) {
  const Scene scene = with_ball(sphere_in_cube(64, 4, 1, density_ratio, 0, boundary), ball);
  const Sample first = vertical_speeds(scene, options, 1, 1).back();
  return first.value / first.at;
}

double taylor_green_error(const BatchOptions& options, int cells, double duration) {
  constexpr double viscosity = 0.01;
  constexpr double dt = 0.02;
  const double cell = 2 * pi / cells;
  // The vortex has no flow through the square's sides and no shear on them.
  Batch batch(parse_scene(fmt::format(R"(
    simulation.dt = {0}
    fluid = {{ size = [{1}, {2}, {1}], cell = {2}, density = 1, viscosity = {3}, slip = true }})",
                                      dt, 2 * pi, cell, viscosity)),
              options);
  std::vector<double> velocity;
  for (int i = 0; i < cells; ++i) {
    for (int k = 0; k < cells; ++k) {
      const double x = (i + 0.5) * cell;
      const double z = (k + 0.5) * cell;
      velocity.insert(velocity.end(), {std::sin(x) * std::cos(z), 0, -std::cos(x) * std::sin(z)});
    }
  }
  batch.write(Field::fluid_velocity, velocity);
  const double start = batch.read(Field::energy)[0];
  batch.step(std::llround(duration / dt));
  check_ok(batch);
  return batch.read(Field::energy)[0] / (start * std::exp(-4 * viscosity * duration)) - 1;
}

Scene flat_cavity(int cells, double reynolds) {
  return parse_scene(fmt::format(R"(
    simulation.dt = 0.1
    [fluid]
    size = [1, {0}, 1]
    cell = {0}
    density = 1
    viscosity = {1}
    slip = [false, true, false]
    lid_velocity = [1, 0, 0])",
                                 1.0 / cells, 1 / reynolds));
}

double value_at(const Curve& curve, double at) {
  const auto next = std::clamp(std::ranges::lower_bound(curve, at, {}, &Sample::at),
                               curve.begin() + 1, curve.end() - 1);
  return std::lerp(next[-1].value, next->value, (at - next[-1].at) / (next->at - next[-1].at));
}

const Centrelines& ghia_centrelines() {
  static const Centrelines tables{Curve{{0.0547, -0.03717},
                                        {0.0625, -0.04192},
                                        {0.0703, -0.04775},
                                        {0.1016, -0.06434},
                                        {0.1719, -0.10150},
                                        {0.2813, -0.15662},
                                        {0.4531, -0.21090},
                                        {0.5, -0.20581},
                                        {0.6172, -0.13641},
                                        {0.7344, 0.00332},
                                        {0.8516, 0.23151},
                                        {0.9531, 0.68717},
                                        {0.9609, 0.73722},
                                        {0.9688, 0.78871},
                                        {0.9766, 0.84123}},
                                  Curve{{0.0625, 0.09233},
                                        {0.0703, 0.10091},
                                        {0.0781, 0.10890},
                                        {0.0938, 0.12317},
                                        {0.1563, 0.16077},
                                        {0.2266, 0.17507},
                                        {0.2344, 0.17527},
                                        {0.5, 0.05454},
                                        {0.8047, -0.24533},
                                        {0.8594, -0.22445},
                                        {0.9063, -0.16914},
                                        {0.9453, -0.10313},
                                        {0.9531, -0.08864},
                                        {0.9609, -0.07391},
                                        {0.9688, -0.05906}}};
  return tables;
}

Centrelines steady_centrelines(const BatchOptions& options) {
  constexpr int cells = 64;
  Batch batch(flat_cavity(cells, 100), options);
  batch.step(200);
  check_ok(batch);
  const std::vector<double> velocity = batch.read(Field::fluid_velocity);
  const auto at = [&](int i, int k, int axis) { return velocity[3 * (i * cells + k) + axis]; };
  Centrelines lines;
  for (int n = 0; n < cells; ++n) {
    const double place = (n + 0.5) / cells;
    lines[0].push_back({place, (at(cells / 2 - 1, n, 0) + at(cells / 2, n, 0)) / 2});
    lines[1].push_back({place, (at(n, cells / 2 - 1, 2) + at(n, cells / 2, 2)) / 2});
  }
  return lines;
}

double largest_miss(const Curve& found, const Curve& expected) {
  double miss = 0;
  for (const Sample& sample : expected) {
    miss = std::max(miss, std::abs(value_at(found, sample.at) - sample.value));
  }
  return miss;
}

Curve settling_speeds(const BatchOptions& options, FluidBoundary boundary, const Oil& oil,
                      double duration, Ball ball) {
  Scene scene = with_ball(sphere_in_cube(40, 0.1, 0.015, 1.12, oil.viscosity, boundary), ball);
  scene.simulation.dt = 0.01;
  fluid_of(scene).size[2] = 0.16;
  fluid_of(scene).position[2] = 0.08;
  fluid_of(scene).properties.density = oil.density;
  scene.bodies[0].properties.position = {0, 0, 0.1275};
  return vertical_speeds(scene, options, static_cast<int>(std::lround(duration / 0.01)), -1);
}

double peak_of(const Curve& curve) {
  return std::ranges::max(curve, {}, &Sample::value).value;
}

Curve rising_speeds(const BatchOptions& options, FluidBoundary boundary) {
  Scene scene = sphere_in_cube(24, 0.24, 0.06, 0.1, 1e-3, boundary);
  scene.simulation.dt = 0.0025;
  fluid_of(scene).size[2] = 0.8;
  scene.bodies[0].properties.position[2] = -0.33;
  return vertical_speeds(scene, options, 240, 1);
}

double spin_torque_ratio(const BatchOptions& options) {
  constexpr double radius = 0.25;
  constexpr double viscosity = 1000;
  constexpr double ratio = 1e4;  // So heavy that the flow is steady while it slows.
  Scene scene = sphere_in_cube(32, 2, 2 * radius, ratio, viscosity);
  scene.simulation.gravity = {};
  scene.bodies[0].properties.angular_velocity = {0, 0, 1};
  Batch batch(scene, options);
  batch.step(40);
  const double before = batch.read(Field::angular_velocity)[2];
  batch.step();
  check_ok(batch);
  const double slowing = (before - batch.read(Field::angular_velocity)[2]) / scene.simulation.dt;
  const double inertia = 8 * pi / 15 * 1000 * ratio * std::pow(radius, 5);
  return inertia * slowing / (8 * pi * viscosity * std::pow(radius, 3) * before);
}

Scene swimmer(const ScratchFolder& folder, double amplitude, double phase_step) {
  folder.write("swimmer.xml", R"(
    <mujoco>
      <default><geom type="capsule" size="0.03" fromto="0 0 0 -0.12 0 0"/></default>
      <worldbody>
        <body name="head" pos="0.24 0 0"><freejoint/><geom/>
          <body pos="-0.12 0 0"><joint name="neck"/><geom/>
            <body pos="-0.12 0 0"><joint name="back"/><geom/>
              <body pos="-0.12 0 0"><joint name="tail"/><geom/></body>
            </body>
          </body>
        </body>
      </worldbody>
    </mujoco>)");
  return parse_scene(fmt::format(R"(
    simulation.dt = 0.01
    fluid = {{ size = [0.96, 0.48, 0.16], cell = 0.02 }}
    [[articulation]]
    name = "eel"
    model = "swimmer.xml"
    [[drive]]
    name = "stroke"
    articulation = "eel"
    joint = ["neck", "back", "tail"]
    amplitude = {}
    frequency = 1
    phase_step = {}
    ramp = 0.5)",
                                 amplitude, phase_step),
                     folder.path() / "scene.toml");
}

}  // namespace undula::test
