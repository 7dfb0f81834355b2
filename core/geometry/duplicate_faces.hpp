#pragma once

#include <cstdint>

#include <undula/mesh.hpp>

namespace undula::geometry {

/// Keeps the first triangle on each three vertices, which must differ, and returns how many went.
/// A sheet of no thickness keeps both of its sides, since one alone would open the surface.
std::int64_t remove_duplicate_faces(SurfaceMesh& mesh);

}  // namespace undula::geometry
