#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <undula/mesh.hpp>

namespace undula::geometry {

/// [point] The first of the points that equal it.
std::vector<std::int32_t> first_at_same_place(std::span<const Vector3> points);

/// The surface with each corner on the first vertex at its place. All vertices stay.
SurfaceMesh with_shared_corners(SurfaceMesh surface);

/// [point] An earlier point within `tolerance` along each axis, or else the point itself. A point
/// that is chosen for another always keeps itself, so none moves further than that.
std::vector<std::int32_t> first_nearby(std::span<const Vector3> points, double tolerance);

}  // namespace undula::geometry
