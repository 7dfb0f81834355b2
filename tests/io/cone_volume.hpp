#pragma once

#include <undula/mesh.hpp>

#include "core/geometry/points.hpp"

namespace undula::test {

/// Of the cones from the origin to the triangles.
inline double cone_volume(const SurfaceMesh& mesh) {
  double sum = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    sum += geometry::dot(mesh.vertices[a], geometry::cross(mesh.vertices[b], mesh.vertices[c]));
  }
  return sum / 6;
}

}  // namespace undula::test
