#pragma once

#include <cstdint>

#include <undula/mesh.hpp>

namespace undula::geometry {

/// How many of each were merged or removed. A face is a triangle.
struct Cleaning {
  std::int64_t equal_vertices = 0;
  std::int64_t close_vertices = 0;  ///< Apart by round-off.
  std::int64_t unused_vertices = 0;
  std::int64_t degenerate_faces = 0;
  std::int64_t duplicate_faces = 0;
};

enum class DuplicateFaces { remove, keep };

/// Takes out what adds nothing to the shape, so that a closed surface stays closed. What is left,
/// which may be nothing, keeps its order and winding. Coordinates must be finite.
Cleaning clean_surface(SurfaceMesh& mesh, DuplicateFaces duplicates = DuplicateFaces::remove);

}  // namespace undula::geometry
