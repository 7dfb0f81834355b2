#include <sstream>

#include "tests/fuzz/scenes.hpp"
#include "tests/fuzz/target.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  return {"simulation.dt=0.001\npart.young=2e6\npart.velocity.x=-1\npart.position=[0, 0, 0.2]",
          "output.fields=[\"position\"]\npart.mesh=other.msh\nroom.friction=0\nball.modes=0"};
}

/// One override a line.
void parse(std::string_view input) {
  std::istringstream lines{std::string(input)};
  std::vector<std::string> overrides;
  for (std::string line; std::getline(lines, line);) {
    overrides.push_back(line);
  }
  draw_a_world(parse_scene(room_scene, "scene.toml", overrides));
}

}  // namespace undula::fuzz
