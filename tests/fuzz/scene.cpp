#include "tests/fuzz/scenes.hpp"
#include "tests/fuzz/target.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  return {room_scene,
          "body = [{ name = \"\"\"ring\"\"\", shape = '''torus''', radius = 1, tube_radius = 0.2 "
          "}]\r\n"};
}

void parse(std::string_view input) {
  draw_a_world(parse_scene(input));
}

}  // namespace undula::fuzz
