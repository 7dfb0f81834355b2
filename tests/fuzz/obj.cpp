#include <undula/surface.hpp>

#include "tests/fuzz/target.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  return {// A tet with a cavity, and a face turned over.
          "v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 4 1\n"
          "v 1 1 1\nv 2 1 1\nv 1 2 1\nv 1 1 2\nf 5 6 7\nf 5 8 6\nf 6 8 7\nf 7 8 5\n",
          "\xEF\xBB\xBF# notched\r\nmtllib a.mtl\r\no part\r\nv 0 0 0\r\nv 3D0 0 0 1\r\nv 3 2 "
          "\\\r\n0\r\n"
          "v 1.5 1e0 0\r\nv 0 2 0\r\nvt 0 0\r\nvn 0 0 1\r\nl 1 2\r\nf 1/1 2/1/1 -3//1 -2 -1\r\n"};
}

void parse(std::string_view input) {
  read_solid(as_file("input.obj", input));
}

}  // namespace undula::fuzz
