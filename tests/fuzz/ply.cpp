#include <undula/surface.hpp>

#include "tests/fuzz/target.hpp"
#include "tests/io/surface_writer.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  const SurfaceMesh cube = test::cube_surface();
  return {test::ply_text(cube), test::ply_binary(cube, std::endian::little),
          test::ply_binary(cube, std::endian::big),
          "ply\r\nformat ascii 1.0\r\nelement tristrips 1\r\nproperty list int int vertex_index\r\n"
          "element vertex 4\r\nproperty char x\r\nproperty ushort y\r\nproperty int64 "
          "z\r\nend_header\r\n"
          "8 0 1 2 3 -1 0 2 3\r\ncomment a\r\n0 0 0\r\n1 0 0\r\n0 1 0\r\n1 1 1\r\n"};
}

void parse(std::string_view input) {
  read_solid(as_file("input.ply", input));
}

}  // namespace undula::fuzz
