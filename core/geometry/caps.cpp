#include "core/geometry/caps.hpp"

#include <cstdlib>
#include <utility>
#include <vector>

#include "core/geometry/points.hpp"
#include "core/geometry/surface_edges.hpp"
#include "core/geometry/weld.hpp"

namespace undula::geometry {
namespace {

using Edge = std::pair<std::int32_t, std::int32_t>;

/// The directed edges that remain when opposite ones cancel.
std::vector<Edge> open_edges(const SurfaceMesh& surface) {
  const SurfaceEdges edges(surface);
  std::vector<Edge> open;
  for (const std::span<const EdgeUse> uses : edges.all()) {
    int balance = 0;
    for (const EdgeUse& use : uses) {
      balance += use.direction;
    }
    open.insert(open.end(), std::abs(balance),
                balance > 0 ? Edge{uses[0].low, uses[0].high} : Edge{uses[0].high, uses[0].low});
  }
  return open;
}

}  // namespace

SurfaceMesh capped(const SurfaceMesh& surface) {
  SurfaceMesh closed = with_shared_corners(surface);
  const std::vector<Edge> edges = open_edges(closed);
  DisjointSets holes(surface.vertices.size());
  for (const auto& [from, to] : edges) {
    holes.join(from, to);
  }
  std::vector<int> lengths(surface.vertices.size());
  for (const auto& [from, to] : edges) {
    ++lengths[holes.find(from)];
  }
  std::vector<std::int32_t> middles(surface.vertices.size());  // 0 until a hole has one.
  for (const auto& [from, to] : edges) {
    const std::int32_t hole = holes.find(from);
    if (middles[hole] == 0) {
      middles[hole] = static_cast<std::int32_t>(closed.vertices.size());
      closed.vertices.emplace_back();
    }
    Vector3& middle = closed.vertices[middles[hole]];
    middle = sum(middle, scaled(surface.vertices[from], 1.0 / lengths[hole]));
    closed.triangles.push_back({to, from, middles[hole]});
  }
  return closed;
}

}  // namespace undula::geometry
