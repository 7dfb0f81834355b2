#pragma once

#include <vector>

#include "core/embedding/triangle.hpp"

namespace undula::embedding {

/// Triangles that close a surface: with them, its faces run along every edge equally often each
/// way. There is one for each open edge, to the middle of its hole. Vertices at one place are one.
std::vector<Triangle> find_caps(const SurfaceMesh& surface);

}  // namespace undula::embedding
