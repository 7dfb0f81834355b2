#pragma once

#include <cstdint>

#include <undula/mesh.hpp>

namespace undula::geometry {

/// What orient_surface() did, and what it found and left.
struct Orientation {
  std::int64_t flipped_faces = 0;
  std::int64_t open_edges = 0;     ///< With an odd number of faces.
  std::int64_t twisted_edges = 0;  ///< With an even number, more of which run one way.
  std::int64_t non_manifold_edges = 0;
  std::int64_t parts = 0;         ///< Sets of faces that shared vertices connect.
  std::int64_t cavities = 0;      ///< Closed shells in the material that face inwards.
  std::int64_t buried_parts = 0;  ///< Those that face outwards.
};

/// Winds the triangles of a clean surface anticlockwise as seen from outside the material. Each
/// manifold patch follows the most of its area, and then a shell that no other surrounds is turned
/// if it is inside out. Shells within one that was right are left as they are.
Orientation orient_surface(SurfaceMesh& mesh);

}  // namespace undula::geometry
