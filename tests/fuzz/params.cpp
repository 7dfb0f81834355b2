#include <undula/params.hpp>

#include "tests/fuzz/scenes.hpp"
#include "tests/fuzz/target.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  using namespace std::string_literals;
  return {"world,status,part.young,'ball.velocity.x\n0,ok,1e6,-0.5\n\n# note\n1,ok,2D6,50%\n",
          "\xef\xbb\xbfsep=;\r\n\"A \"\"title\"\"\";;\r\npart.density;room.friction;\r\n"
          "1.000.000;0,5;\r\n1.234;\"1 000,25\";\r\n",
          "# ball_1.young part.position.z\r1 2\r",
          "\xff\xfep\0a\0r\0t\0.\0s\0c\0a\0l\0e\0\t\0\n\0"s + "2\0\n\0"s};
}

void parse(std::string_view input) {
  static const std::vector<std::string> overrides{"ball_0.friction=0", "part.restitution=1"};
  static const Scene loaded = parse_scene(room_scene, "scene.toml", overrides);
  Scene scene = loaded;
  parse_params(scene, input, "params.csv", overrides);
  draw_a_world(scene);
}

}  // namespace undula::fuzz
