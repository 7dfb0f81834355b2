#pragma once

#include <undula/mesh.hpp>

namespace undula::embedding {

/// The surface without the walls between solids that share faces. Stored once, such a wall has
/// material on both sides but counts in the winding number as if it had it on one.
SurfaceMesh without_inner_walls(const SurfaceMesh& surface);

}  // namespace undula::embedding
