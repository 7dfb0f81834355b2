#pragma once

#include <undula/scene.hpp>

#include "core/scene/world_sampler.hpp"

namespace undula::fuzz {

inline constexpr const char* room_scene = R"([simulation]
dt = 0.002  # seconds
duration = 1
gravity = [0, 0, -9.81]
worlds = 4
seed = 1
[[container]]
name = "room"
shape = "box"
size = [1, 1, 1]
angular_velocity = [0, 0, 1]
[[obstacle]]
name = 'floor'
shape = "plane"
normal = [0, 0, 1]
[[body]]
name = "ball"
shape = "sphere"
radius = 0.1
young = 1e6
modes = 8
copies = [2, 1, 1]
spacing = [0.3, 1, 1]
[[body]]
name = "part"
mesh = "part.msh"
orientation = [1, 0, 0, 0]
[[force]]
body = "part"
force = [400, 0, 0]
stop = 0.02
[vary]
"ball.young" = { log_uniform = [1e6, 1e7] }
"ball.velocity.x" = { normal = [0, 2] }
"part.density" = { values = [500, 1_000] }
"part.friction" = { linspace = [0, 1, 2] }
[output]
every = 0.01
fields = ["position", "energy"]
)";

/// What a batch does next with a scene's text.
inline void draw_a_world(const Scene& scene) {
  WorldValues values;
  WorldSampler(scene).draw(1, values);
}

}  // namespace undula::fuzz
