#include <undula/surface.hpp>

#include "tests/fuzz/target.hpp"
#include "tests/io/surface_writer.hpp"

namespace undula::fuzz {

std::vector<std::string> seeds() {
  const SurfaceMesh cube = test::cube_surface();
  return {test::off_text(cube), test::off_binary(cube),
          "# a\nSTCN4nOFF 3\n3 2\n0 0 0 1\n2 0 0 2 0 0 1 1 1 1 1 0 0\n0 1 0 1\n3 0 1 2 0.5 0.5 "
          "0.5\n2 0 1\n",
          "OFF4 1 0\n0 0 0 1 0 0\n1 1 0 0 1 0\n4 0 1 2 3\n"};
}

void parse(std::string_view input) {
  read_solid(as_file("input.off", input));
}

}  // namespace undula::fuzz
