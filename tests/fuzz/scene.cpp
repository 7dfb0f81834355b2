#include "tests/fuzz/scenes.hpp"
#include "tests/fuzz/target.hpp"

namespace undula::fuzz {

constexpr const char* tank_scene = R"([fluid]
size = [0.1, 0.1, 0.16]
cell = 0.0025
slip = [true, true, false]
boundary = "voxel"
[[obstacle]]
shape = "plane"
position = [0, 0, -0.08]
[[articulation]]
name = "eel"
model = "eel.xml"
root = "free"
[[drive]]
joint = "tail"
stiffness = 2
[vary]
"tail.frequency" = { values = [1, 2] }
"fluid.lid_velocity.x" = { uniform = [0, 1] }
)";

std::vector<std::string> seeds() {
  return {room_scene, tank_scene,
          "body = [{ name = \"\"\"ring\"\"\", shape = '''torus''', radius = 1, tube_radius = 0.2 "
          "}]\r\n"};
}

void parse(std::string_view input) {
  draw_a_world(parse_scene(input));
}

}  // namespace undula::fuzz
