#include "core/benchmark/scenes.hpp"

#include <algorithm>
#include <cmath>

#include <undula/mesh_data.hpp>

#include "core/benchmark/bumpy_spheres.hpp"
#include "core/math/arrays.hpp"
#include "core/run/shared_modes.hpp"

namespace undula::bench {
namespace {

constexpr double ball_radius = 0.1;

constexpr const char* one_ball = R"(
  simulation = { dt = 0.002, duration = 2.0, seed = 1 }
  container = [{ name = "room", shape = "box", size = [1, 1, 1], position = [0, 0, 0.5] }]

  [[body]]
  name = "ball"
  shape = "sphere"
  radius = 0.1
  young = 1e6
  position = [0, 0, 0.6]

  [vary]
  ball.velocity.x = { uniform = [-2, 2] }
  ball.velocity.y = { uniform = [-2, 2] }
)";

/// Each body starts in a cell of its own, 0.125 m wide, which holds it in any orientation.
constexpr const char* bin = R"(
  simulation = { dt = 0.002, duration = 0.4, seed = 1 }
  container = [{ name = "bin", shape = "box", size = [0.375, 0.5, 1], position = [0, 0, 0.5] }]

  [[body]]
  name = "ball"
  shape = "sphere"
  radius = 0.05
  position = [0, -0.1875, 0.1875]
  copies = [3, 1, 3]
  spacing = 0.125

  [[body]]
  name = "brick"
  shape = "box"
  size = [0.08, 0.07, 0.06]
  position = [0, -0.0625, 0.1875]
  orientation = [0.8, 0.4, 0.2, 0.4]
  copies = [3, 1, 3]
  spacing = 0.125

  [[body]]
  name = "pill"
  shape = "capsule"
  radius = 0.03
  length = 0.06
  position = [0, 0.0625, 0.1875]
  orientation = [0.8, 0.2, 0.4, 0.4]
  copies = [3, 1, 3]
  spacing = 0.125

  [[body]]
  name = "ring"
  shape = "torus"
  radius = 0.043
  tube_radius = 0.018
  position = [0, 0.1875, 0.1875]
  orientation = [0.8, 0.4, 0.4, 0.2]
  copies = [3, 1, 3]
  spacing = 0.125

  [vary]
  ball.velocity.x = { uniform = [-0.2, 0.2] }
  ball.velocity.y = { uniform = [-0.2, 0.2] }
  brick.angular_velocity.x = { uniform = [-5, 5] }
  pill.angular_velocity.y = { uniform = [-5, 5] }
  ring.angular_velocity.x = { uniform = [-5, 5] }
)";

constexpr const char* cavity = R"(
  simulation = { dt = 0.01, duration = 0.05, substeps = 1, seed = 1 }

  [fluid]
  size = [1, 1, 1]
  cell = 0.03125
  density = 1
  viscosity = 0.01
  lid_velocity = [1, 0, 0]
  tolerance = 1e-5

  [vary]
  fluid.viscosity = { uniform = [0.005, 0.01] }
)";

constexpr const char* pool = R"(
  simulation = { dt = 0.01, duration = 0.2, seed = 1 }
  fluid = { size = [0.8, 0.4, 0.2], cell = 0.0125, density = 1000, viscosity = 1e-3 }
)";

constexpr const char* eel = R"(
  <mujoco>
    <default>
      <joint type="hinge" axis="0 0 1" range="-70 70"/>
      <geom type="box" size="0.05 0.015 0.035" pos="-0.05 0 0" density="1000"/>
    </default>
    <worldbody>
      <body name="head" pos="0.14 0 0">
        <freejoint/>
        <geom type="capsule" size="0.025 0.03" pos="0.055 0 0" euler="0 90 0"/>
        <body name="a"><joint name="a"/><geom/>
          <body name="b" pos="-0.1 0 0"><joint name="b"/><geom/>
            <body name="c" pos="-0.1 0 0"><joint name="c"/><geom/>
              <body name="d" pos="-0.1 0 0"><joint name="d"/><geom/></body>
            </body>
          </body>
        </body>
      </body>
    </worldbody>
  </mujoco>)";

const Scene& solved(Context& context, const char* text) {
  if (!context.solved_scenes.contains(text)) {
    const Scene scene = parse_scene(text, "benchmark");
    std::vector<std::string> warnings;
    context.solved_scenes[text] = with_shared_modes(
        scene, solve_modes_to_share(scene, context.options.threads, {}, warnings));
  }
  return context.solved_scenes[text];
}

/// The weights of the triangle's corners where the ray from the origin through `point` meets it.
std::array<double, 3> weights_in(const SurfaceMesh& mesh,
                                 const std::array<std::int32_t, 3>& corners,
                                 const Vec3<double>& point) {
  const auto corner = [&](int i) { return to_vec3(mesh.vertices[corners[i % 3]]); };
  std::array<double, 3> weights{};
  for (int i = 0; i < 3; ++i) {
    weights[i] = dot(point, cross(corner(i + 1), corner(i + 2))) /
                 dot(corner(0), cross(corner(1), corner(2)));
  }
  return weights;
}

/// Moves a ball's modes to another surface on the same sphere, by linear interpolation.
ModalBasis on_surface(const ModalBasis& coarse, SurfaceMesh surface) {
  const std::size_t each = 3 * coarse.eigenvalues.size();
  ModalBasis fine = coarse;
  fine.surface_modes.assign(each * surface.vertices.size(), 0);
  for (std::size_t vertex = 0; vertex < surface.vertices.size(); ++vertex) {
    const Vec3<double> point = to_vec3(surface.vertices[vertex]);
    const auto corners = std::ranges::max(coarse.surface.triangles, {}, [&](const auto& triangle) {
      return std::ranges::min(weights_in(coarse.surface, triangle, point));
    });
    const std::array<double, 3> weights = weights_in(coarse.surface, corners, point);
    for (int i = 0; i < 3; ++i) {
      for (std::size_t k = 0; k < each; ++k) {
        fine.surface_modes[vertex * each + k] +=
            weights[i] * coarse.surface_modes[corners[i] * each + k];
      }
    }
  }
  fine.surface = std::move(surface);
  return fine;
}

}  // namespace

const ModalBasis& ball_basis(Context& context) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): solved() puts the modes there.
  return solved(context, one_ball).bodies[0].geometry.data->modes->basis;
}

Scene one_ball_scene(Context& context) {
  return solved(context, one_ball);
}

Scene fine_ball_scene(Context& context) {
  constexpr int cuts = 19;
  SurfaceMesh surface = geodesic_sphere(cuts);
  for (Vector3& vertex : surface.vertices) {
    std::ranges::for_each(vertex, [](double& value) { value *= ball_radius; });
  }
  Scene scene = one_ball_scene(context);
  scene.bodies[0].geometry.data = std::make_shared<const MeshData>(
      MeshData{.modes = ModesFile{on_surface(ball_basis(context), std::move(surface))}});
  return scene;
}

/// Nine balls in one layer and seven above, each thrown at 1 m/s, a golden angle from the last.
Scene sixteen_balls_scene(Context& context) {
  constexpr int count = 16;
  constexpr double spacing = 0.3;
  constexpr double turn = 2.4;
  Scene scene = one_ball_scene(context);
  scene.bodies.resize(count, scene.bodies[0]);
  for (int i = 0; i < count; ++i) {
    Body& ball = scene.bodies[i];
    const int column = i % 3 - 1;
    const int row = i / 3 % 3 - 1;
    ball.name = "ball" + std::to_string(i);
    ball.properties.position = {spacing * column, spacing * row, i < 9 ? 0.3 : 0.65};
    ball.properties.velocity = {std::sin(turn * i), std::cos(turn * i), 0};
  }
  scene.variations = {{"ball0.velocity.x", Variation::Kind::uniform, {-1, 1}, {}}};
  return scene;
}

Scene bin_scene(Context& context) {
  return solved(context, bin);
}

Scene cavity_scene() {
  return parse_scene(cavity, "benchmark");
}

Scene swimmer_scene() {
  Scene scene = parse_scene(pool, "benchmark");
  scene.articulations = {{"eel", "eel.xml", Root::model, {}, {}, eel}};
  const DriveProperties stroke{.amplitude = 0.5, .frequency = 1, .phase_step = -1.2, .ramp = 0.4};
  scene.drives = {{"stroke", "eel", {"a", "b", "c", "d"}, DriveKind::position, {}, stroke, {}}};
  scene.variations = {{"stroke.phase_step", Variation::Kind::uniform, {-1.4, -1}, {}}};
  return scene;
}

BatchOptions batch_options(const Context& context, std::int64_t worlds) {
  const BenchmarkOptions& options = context.options;
  return {options.backend, options.precision, worlds, 0, options.threads, options.device};
}

}  // namespace undula::bench
