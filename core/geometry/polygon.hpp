#pragma once

#include <cstdint>
#include <span>

#include <undula/mesh.hpp>

namespace undula::geometry {

/// Appends the n - 2 triangles of a polygon of n >= 3 of the mesh's vertices, with its winding. A
/// convex polygon, or a quad that is far from flat, becomes a fan about its first corner; any other
/// is cut so as to keep its outline.
void add_polygon(SurfaceMesh& mesh, std::span<const std::int32_t> corners);

}  // namespace undula::geometry
