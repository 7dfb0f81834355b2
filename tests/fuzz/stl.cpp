#include <undula/surface.hpp>

#include "tests/fuzz/target.hpp"
#include "tests/io/surface_writer.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  const SurfaceMesh cube = test::cube_surface();
  return {test::stl_binary(cube), test::stl_text(cube),
          "SOLID\r\ncolor 1 1 1\r\nfacet outer loop vertex 0 0 0 vertex 1 0 0 vertex 1 1D0 0 "
          "vertex 0 1 0 end loop endfacet\r\nendsolid\r\nsolid empty\r\nend solid"};
}

void parse(std::string_view input) {
  read_solid(as_file("input.stl", input));
}

}  // namespace undula::fuzz
