#include <undula/mesh.hpp>

#include "core/geometry/tet_topology.hpp"
#include "core/io/read_mesh.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/io/gmsh_writer.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  const TetMesh linear{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}},
                       {0, 1, 2, 3, 1, 2, 3, 4}};
  std::vector<std::string> files;
  for (const test::GmshFlavour& flavour : test::gmsh_flavours) {
    files.push_back(test::GmshWriter(linear, flavour).text());
    files.push_back(test::GmshWriter(geometry::to_quadratic(linear), flavour).text());
  }
  return files;
}

void parse(std::string_view input) {
  boundary_surface(io::parse_volume_file("input.msh", input).solid.mesh);
}

}  // namespace undula::fuzz
