#pragma once

#include <cmath>
#include <cstdint>
#include <utility>

#include <undula/mesh.hpp>

#include "core/geometry/points.hpp"

namespace undula::test {

/// `divisions` faces along the longest side.
inline SurfaceMesh box_surface(const Vector3& size, const Vector3& centre = {}, int divisions = 2) {
  SurfaceMesh surface = boundary_surface(make_box(size, divisions));
  for (Vector3& vertex : surface.vertices) {
    vertex = geometry::sum(vertex, centre);
  }
  return surface;
}

inline SurfaceMesh sphere_surface(double radius, int resolution = 8) {
  return boundary_surface(make_sphere(radius, resolution));
}

/// Nothing is welded or cut.
inline SurfaceMesh together(SurfaceMesh surface, const SurfaceMesh& other) {
  const auto shift = static_cast<std::int32_t>(surface.vertices.size());
  surface.vertices.insert(surface.vertices.end(), other.vertices.begin(), other.vertices.end());
  for (const auto& [a, b, c] : other.triangles) {
    surface.triangles.push_back({a + shift, b + shift, c + shift});
  }
  return surface;
}

inline SurfaceMesh inside_out(SurfaceMesh surface) {
  for (auto& triangle : surface.triangles) {
    std::swap(triangle[0], triangle[1]);
  }
  return surface;
}

/// About the direction of `turn`, by its length.
inline SurfaceMesh turned(SurfaceMesh surface, const Vector3& turn) {
  using namespace geometry;
  const Vector3 axis = normalised(turn);
  for (Vector3& vertex : surface.vertices) {
    const Vector3 along = scaled(axis, dot(axis, vertex));
    vertex = sum(along, sum(scaled(difference(vertex, along), std::cos(norm(turn))),
                            scaled(cross(axis, vertex), std::sin(norm(turn)))));
  }
  return surface;
}

/// Without the triangles for whose number and centre `drop` holds.
template <class Drop>
SurfaceMesh without(SurfaceMesh surface, Drop drop) {
  const auto all = std::exchange(surface.triangles, {});
  for (std::size_t index = 0; index < all.size(); ++index) {
    const auto [a, b, c] = all[index];
    const Vector3 total =
        geometry::sum(surface.vertices[a], geometry::sum(surface.vertices[b], surface.vertices[c]));
    if (!drop(index, geometry::scaled(total, 1.0 / 3))) {
      surface.triangles.push_back(all[index]);
    }
  }
  return surface;
}

}  // namespace undula::test
