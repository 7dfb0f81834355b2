#pragma once

#include <array>
#include <cstdint>

#include "core/embedding/grid.hpp"

namespace undula::embedding {

using Triangle = std::array<Vector3, 3>;

inline Triangle triangle_of(const SurfaceMesh& surface,
                            const std::array<std::int32_t, 3>& corners) {
  return {surface.vertices[corners[0]], surface.vertices[corners[1]], surface.vertices[corners[2]]};
}

inline Triangle to_steps(const Grid& grid, const Triangle& triangle) {
  return {grid.to_steps(triangle[0]), grid.to_steps(triangle[1]), grid.to_steps(triangle[2])};
}

/// The normal times the area.
inline Vector3 area_of(const Triangle& triangle) {
  return scaled(cross(difference(triangle[1], triangle[0]), difference(triangle[2], triangle[0])),
                0.5);
}

/// The point with the weights u and v on the second and the third corner.
inline Vector3 point_on(const Triangle& triangle, double u, double v) {
  return sum(triangle[0], sum(scaled(difference(triangle[1], triangle[0]), u),
                              scaled(difference(triangle[2], triangle[0]), v)));
}

inline Vector3 centre_of(const Triangle& triangle) {
  return point_on(triangle, 1.0 / 3, 1.0 / 3);
}

}  // namespace undula::embedding
