#pragma once

#include <array>

#include <undula/mesh.hpp>

namespace undula::geometry {

/// The two triangles of a face follow one another.
inline SurfaceMesh box_mesh(const Vector3& size) {
  SurfaceMesh mesh;
  for (int corner = 0; corner < 8; ++corner) {
    mesh.vertices.push_back({((corner & 1) - 0.5) * size[0], ((corner >> 1 & 1) - 0.5) * size[1],
                             ((corner >> 2) - 0.5) * size[2]});
  }
  constexpr std::array<std::array<int, 4>, 6> faces{
      {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};
  for (const auto& [a, b, c, d] : faces) {
    mesh.triangles.push_back({a, b, c});
    mesh.triangles.push_back({a, c, d});
  }
  return mesh;
}

}  // namespace undula::geometry
