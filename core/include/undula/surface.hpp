#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <undula/mesh.hpp>

namespace undula {

/// A surface, which need not be closed, and what was left out while reading it.
struct SurfaceFile {
  SurfaceMesh mesh;
  std::vector<std::string> warnings;

  /// [triangle] The face of the file that it came from, counted from 0. A polygon is one face, and
  /// its triangles are consecutive.
  std::vector<std::int32_t> face_of_triangle;
};

/// Reads an OBJ, STL, PLY or OFF file, or the boundary of a file that read_mesh() takes. Vertices
/// and faces keep their order and winding, and degenerate faces stay. Throws InputError.
SurfaceFile read_surface(const std::filesystem::path& path);

/// Whether the name is that of a surface format, which holds no tets. Case does not matter.
bool is_surface_file(const std::filesystem::path& path);

/// What a file says of a solid body, and what was repaired or left out while reading it.
struct SolidFile {
  TetMesh mesh;         ///< Without any tets if the file holds only a surface.
  SurfaceMesh surface;  ///< The boundary of `mesh`, or the file's own surface, repaired.
  std::vector<std::string> warnings;
};

/// Reads any mesh format, for compute_modes() or compute_embedded_modes(). A surface that needs no
/// repair keeps its vertices and triangles in order. Throws InputError.
SolidFile read_solid(const std::filesystem::path& path);

/// In cubic mesh units; negative if the faces point inwards. A hole is closed by a cone to the mean
/// of the faces' corners, so the volume of an open surface is only an estimate.
double enclosed_volume(const SurfaceMesh& mesh);

/// The edge lengths of the box around the vertices.
Vector3 bounding_size(const SurfaceMesh& mesh);

/// A warning if a body of this surface, at `scale` metres per unit, is over 10 m long, as one drawn
/// in millimetres would be. The caller adds the name of the file or the body.
std::optional<std::string> size_warning(const SurfaceMesh& mesh, double scale = 1);

}  // namespace undula
