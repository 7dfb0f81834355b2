#pragma once

#include <undula/batch.hpp>

// Small scenes that between them use every column of a snapshot. The stored snapshots are of
// heap_scene() and swimmer_scene(), so those two must never change.
namespace undula::test {

using Overrides = std::vector<std::string>;

/// A ball that reaches the floor in its second step.
inline Scene ball_scene(const Overrides& overrides = {}) {
  return parse_scene(R"(
    simulation = { dt = 0.002, duration = 1, worlds = 3 }
    [[container]]
    name = "room"
    shape = "box"
    size = [1, 1, 1]
    position = [0, 0, 0.5]
    [[body]]
    name = "ball"
    shape = "sphere"
    radius = 0.1
    resolution = 2
    modes = 8
    young = 1e6
    position = [0, 0, 0.103]
    velocity = [0.5, 0, -1]
    [vary]
    "ball.angular_velocity.x" = { uniform = [-5, 5] }
  )",
                     "scene.toml", overrides);
}

/// A ball on a block on the floor, a paddle beside them, a brick alone, and a stone in flight.
inline Scene heap_scene(const Overrides& overrides = {}) {
  return parse_scene(R"(
    simulation = { dt = 0.002, duration = 1, worlds = 2, seed = 3 }
    [[obstacle]]
    name = "floor"
    shape = "plane"
    [[obstacle]]
    name = "paddle"
    shape = "box"
    size = [0.04, 0.04, 0.04]
    position = [-0.0701, 0, 0.03]
    driven = true
    [[body]]
    name = "block"
    shape = "box"
    size = [0.1, 0.08, 0.06]
    resolution = 2
    modes = 3
    young = 1e5
    position = [0, 0, 0.03]
    [[body]]
    name = "ball"
    shape = "sphere"
    radius = 0.04
    resolution = 2
    modes = 5
    position = [0.01, 0.005, 0.1]
    [[body]]
    name = "brick"
    shape = "box"
    size = [0.05, 0.05, 0.05]
    resolution = 2
    modes = 0
    position = [0.3, 0, 0.025]
    [[body]]
    name = "stone"
    shape = "box"
    size = [0.05, 0.05, 0.05]
    resolution = 2
    modes = 0
    position = [1, 0, 1]
    velocity = [1, 0, 0]
    [[force]]
    body = "brick"
    force = [0.1, 0, 0]
    [vary]
    "ball.young" = { uniform = [5e4, 1e5] }
  )",
                     "scene.toml", overrides);
}

inline constexpr const char* eel_model = R"(
  <mujoco><worldbody><body name="head"><freejoint/>
    <geom type="capsule" fromto="0 0 0 0.1 0 0" size="0.04"/>
    <body name="tail"><joint name="neck" axis="0 0 1" range="-60 60"/>
      <geom type="capsule" fromto="0 0 0 -0.1 0 0" size="0.04"/>
  </body></body></worldbody></mujoco>)";

inline Scene eel_in(const std::string& surroundings, const Overrides& overrides) {
  Scene scene =
      parse_scene("simulation = { dt = 0.005, duration = 1, worlds = 2 }\n" + surroundings + R"(
    [[articulation]]
    name = "eel"
    model = "eel.xml"
    position = [0, 0, 0.04]
    [[drive]]
    name = "stroke"
    articulation = "eel"
    joint = "neck"
    frequency = 2
    [[force]]
    body = "eel"
    force = [0.1, 0, 0]
    [vary]
    "stroke.amplitude" = { uniform = [0.2, 0.4] }
  )",
                  "scene.toml", overrides);
  scene.articulations[0].text = eel_model;
  return scene;
}

/// An eel that lies on the floor and bends.
inline Scene crawler_scene(const Overrides& overrides = {}) {
  return eel_in("[[obstacle]]\nname = 'floor'\nshape = 'plane'\n", overrides);
}

inline Scene swimmer_scene(const Overrides& overrides = {}) {
  return eel_in("fluid = { size = [0.36, 0.18, 0.12], position = [0, 0, 0.04], cell = 0.03 }\n",
                overrides);
}

/// The same with a soft ball that lies on the eel.
inline Scene playground_scene() {
  return eel_in(R"(
    fluid = { size = [0.36, 0.18, 0.21], position = [0, 0, 0.085], cell = 0.03 }
    [[body]]
    name = "ball"
    shape = "sphere"
    radius = 0.1
    resolution = 2
    scale = 0.5
    modes = 8
    young = 1e4
    density = 3000
    position = [0.05, 0, 0.13]
  )",
                {});
}

/// Writes `first`, `first + step`, ... to a field of all worlds.
inline void fill(Batch& batch, Field field, double first, double step = 0, int body = 0) {
  std::int64_t size = batch.worlds();
  for (const std::int64_t length : batch.shape(field, body)) {
    size *= length;
  }
  std::vector<double> values(size);
  for (std::int64_t i = 0; i < size; ++i) {
    values[i] = first + step * static_cast<double>(i % 7);
  }
  batch.write(field, values, body);
}

/// Aims the heap's paddle this much farther into the block.
inline void push_paddle(Batch& batch, double distance) {
  std::vector<double> poses = batch.read(Field::fixture_poses);
  for (std::size_t first = 0; first < poses.size(); first += 7) {
    poses[first] += distance;
  }
  batch.write(Field::fixture_targets, poses);
}

/// Brings the heap into contact, in episodes 0 and 1, with a host's inputs pending.
inline void stir_heap(Batch& batch) {
  batch.reset(std::vector<std::int64_t>{1}, true);
  push_paddle(batch, 4e-4);
  fill(batch, Field::vertex_forces, -1e-3, 2e-4, 0);
  fill(batch, Field::torque, 1e-5);
  batch.step(5);
  push_paddle(batch, 4e-4);
}

inline void stir_eel(Batch& batch) {
  batch.reset(std::vector<std::int64_t>{1}, true);
  fill(batch, Field::joint_targets, 0.01, 0.01);
  fill(batch, Field::joint_forces, 1e-3);
  fill(batch, Field::force, 0.01);
  fill(batch, Field::torque, 1e-3);
  fill(batch, Field::vertex_forces, -1e-4, 2e-5);
  batch.step(3);
}

}  // namespace undula::test
