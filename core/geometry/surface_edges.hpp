#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <undula/mesh.hpp>

#include "core/geometry/disjoint_sets.hpp"

namespace undula::geometry {

/// A triangle's side along an edge.
struct EdgeUse {
  std::int32_t low;  ///< The edge's vertex of the lower number.
  std::int32_t high;
  std::int32_t triangle;
  std::int32_t direction;  ///< 1 from `low` to `high`, otherwise -1.
};

/// Every edge of a surface with the triangles on it. A side from a vertex to itself is left out.
class SurfaceEdges {
 public:
  explicit SurfaceEdges(const SurfaceMesh& mesh);

  /// Each has one use or more, in the order of the triangles.
  const std::vector<std::span<const EdgeUse>>& all() const { return edges_; }

  /// Of an edge that exists.
  std::span<const EdgeUse> between(std::int32_t from, std::int32_t to) const;

  SurfaceEdges(const SurfaceEdges&) = delete;
  SurfaceEdges& operator=(const SurfaceEdges&) = delete;

 private:
  std::vector<EdgeUse> uses_;
  std::vector<std::span<const EdgeUse>> edges_;
};

/// Patches: the triangles that are connected across edges where exactly two meet.
DisjointSets find_patches(const SurfaceMesh& mesh, const SurfaceEdges& edges);

}  // namespace undula::geometry
