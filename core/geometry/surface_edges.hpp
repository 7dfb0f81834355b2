#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <undula/mesh.hpp>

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

/// Sets of numbers that can be joined. Each is known by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parent_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  std::int32_t find(std::int32_t member) {
    while (parent_[member] != member) {
      parent_[member] = parent_[parent_[member]];
      member = parent_[member];
    }
    return member;
  }

  void join(std::int32_t first, std::int32_t second) {
    first = find(first);
    second = find(second);
    parent_[std::max(first, second)] = std::min(first, second);
  }

 private:
  std::vector<std::int32_t> parent_;
};

/// Patches: the triangles that are connected across edges where exactly two meet.
DisjointSets find_patches(const SurfaceMesh& mesh, const SurfaceEdges& edges);

}  // namespace undula::geometry
