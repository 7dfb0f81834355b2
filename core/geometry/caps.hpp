#pragma once

#include <undula/mesh.hpp>

namespace undula::geometry {

/// The surface, then a triangle from each open edge to the middle of its hole, so that the faces
/// run along every edge equally often each way. Vertices at one place count as the first of them.
SurfaceMesh capped(const SurfaceMesh& surface);

}  // namespace undula::geometry
