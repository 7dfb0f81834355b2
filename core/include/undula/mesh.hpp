#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <undula/types.hpp>

namespace undula {

/// Triangles that run anticlockwise when seen from outside.
struct SurfaceMesh {
  std::vector<Vector3> vertices;
  std::vector<std::array<std::int32_t, 3>> triangles;
};

/// Positively oriented linear or quadratic tetrahedra; every node belongs to one.
/// A quadratic tet lists its corners, then the nodes on edges 01, 12, 02, 03, 13 and 23.
struct TetMesh {
  std::vector<Vector3> nodes;
  std::vector<std::int32_t> tets;  ///< [tet][nodes_per_tet]
  int nodes_per_tet = 4;           ///< 4 or 10

  std::int64_t tet_count() const { return static_cast<std::int64_t>(tets.size()) / nodes_per_tet; }
};

/// A mesh, and what was repaired or left out while reading it.
struct MeshFile {
  TetMesh mesh;
  std::vector<std::string> warnings;
};

/// Reads the tets of a Gmsh, TetGen, VTK, VTU, Medit, Vega or Abaqus file. Throws InputError.
MeshFile read_mesh(const std::filesystem::path& path);

/// The outer faces and the nodes on them. A quadratic face becomes four triangles.
SurfaceMesh boundary_surface(const TetMesh& mesh);

/// In cubic mesh units, curved tets included.
double volume(const TetMesh& mesh);

// Built-in shapes, centred on the origin. `resolution` is the number of cells across the shape's
// longest side, rounded up to an even number; 0 chooses it. The box has linear tets, the others
// curved quadratic ones with every surface node on the true shape. All throw InputError.

/// Has a vertex at each pole.
TetMesh make_sphere(double radius, int resolution = 0);

/// `size` holds the full edge lengths.
TetMesh make_box(const Vector3& size, int resolution = 0);

/// Along z; `length` is that of the cylinder between the two caps.
TetMesh make_capsule(double radius, double length, int resolution = 0);

/// Around z; `radius` is that of the tube's centre line.
TetMesh make_torus(double radius, double tube_radius, int resolution = 0);

}  // namespace undula
