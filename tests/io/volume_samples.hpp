#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <string_view>
#include <vector>

#include <undula/mesh.hpp>

#include "core/io/read_mesh.hpp"

// Writes a mesh in each volume format, in all the ways that the format allows.

namespace undula::test {

struct Sample {
  std::string name;
  std::string contents;
  std::string comment{};    ///< A line that the format takes for one. Empty for binary data.
  std::string node_file{};  ///< What goes with a TetGen .ele file.
};

using Samples = std::vector<Sample>;

Samples tetgen_samples(const TetMesh& mesh);
Samples vega_samples(const TetMesh& mesh);
Samples medit_samples(const TetMesh& mesh);
Samples abaqus_samples(const TetMesh& mesh);
Samples vtk_samples(const TetMesh& mesh);
Samples vtu_samples(const TetMesh& mesh);

/// Those, and Gmsh's.
Samples all_samples(const TetMesh& mesh);

io::VolumeFile parse(const Sample& sample);

/// Two linear tets on one face.
TetMesh two_tets();

/// A format's samples of two linear and two quadratic tets. A NUL follows a .node file.
std::vector<std::string> small_files(Samples (*samples)(const TetMesh&));

/// A unit tet as a part, with three instances: moved to x = 5; moved to x = 2 and then turned a
/// quarter about z through (1, 0, 0); and of an empty part, with a mesh of its own at z = 9.
extern const std::string_view abaqus_assembly;

/// The unit cube's surface as four quads and two strips, with a line.
extern const std::string_view vtk_polygons;
extern const std::string_view vtu_polygons;

std::string deflated(std::string_view bytes);

/// With all its digits, and always with an exponent.
std::string as_text(double number);

template <class Number>
std::string as_bytes(Number number, bool big_endian = false) {
  auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  if (big_endian != (std::endian::native == std::endian::big)) {
    std::ranges::reverse(bytes);
  }
  return {bytes.begin(), bytes.end()};
}

}  // namespace undula::test
