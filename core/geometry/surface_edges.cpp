#include "core/geometry/surface_edges.hpp"

#include <utility>

namespace undula::geometry {

SurfaceEdges::SurfaceEdges(const SurfaceMesh& mesh) {
  uses_.reserve(3 * mesh.triangles.size());
  for (std::int32_t triangle = 0; triangle < std::ssize(mesh.triangles); ++triangle) {
    for (int corner = 0; corner < 3; ++corner) {
      const std::int32_t from = mesh.triangles[triangle][corner];
      const std::int32_t to = mesh.triangles[triangle][(corner + 1) % 3];
      if (from != to) {
        uses_.push_back({std::min(from, to), std::max(from, to), triangle, from < to ? 1 : -1});
      }
    }
  }
  std::ranges::sort(uses_, {}, [](const EdgeUse& use) {
    return std::pair{std::int64_t{use.low} << 32 | use.high, use.triangle};
  });
  for (auto first = uses_.begin(); first != uses_.end();) {
    const auto end = std::find_if(first, uses_.end(), [&](const EdgeUse& use) {
      return use.low != first->low || use.high != first->high;
    });
    edges_.emplace_back(first, end);
    first = end;
  }
}

std::span<const EdgeUse> SurfaceEdges::between(std::int32_t from, std::int32_t to) const {
  return *std::ranges::lower_bound(
      edges_, std::pair{std::min(from, to), std::max(from, to)}, {},
      [](std::span<const EdgeUse> edge) { return std::pair{edge[0].low, edge[0].high}; });
}

DisjointSets find_patches(const SurfaceMesh& mesh, const SurfaceEdges& edges) {
  DisjointSets patches(mesh.triangles.size());
  for (const auto edge : edges.all()) {
    if (edge.size() == 2) {
      patches.join(edge[0].triangle, edge[1].triangle);
    }
  }
  return patches;
}

}  // namespace undula::geometry
