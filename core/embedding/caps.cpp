#include "core/embedding/caps.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "core/embedding/disjoint_sets.hpp"

namespace undula::embedding {
namespace {

using Edge = std::pair<std::int32_t, std::int32_t>;

/// For each vertex, the first one at its place.
std::vector<std::int32_t> weld(const std::vector<Vector3>& vertices) {
  std::vector<std::int32_t> order(vertices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::int32_t i) { return std::pair(vertices[i], i); });
  std::vector<std::int32_t> first(vertices.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    const bool repeated = rank > 0 && vertices[order[rank]] == vertices[order[rank - 1]];
    first[order[rank]] = repeated ? first[order[rank - 1]] : order[rank];
  }
  return first;
}

/// The directed edges that remain when opposite ones cancel.
std::vector<Edge> open_edges(const SurfaceMesh& surface) {
  const std::vector<std::int32_t> welded = weld(surface.vertices);
  std::vector<std::pair<Edge, int>> sides;
  sides.reserve(3 * surface.triangles.size());
  for (const auto& triangle : surface.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const std::int32_t from = welded[triangle[corner]];
      const std::int32_t to = welded[triangle[(corner + 1) % 3]];
      if (from != to) {
        sides.emplace_back(std::minmax(from, to), from < to ? 1 : -1);
      }
    }
  }
  std::ranges::sort(sides);
  std::vector<Edge> open;
  int balance = 0;
  for (std::size_t index = 0; index < sides.size(); ++index) {
    const auto& [edge, direction] = sides[index];
    balance += direction;
    if (index + 1 == sides.size() || sides[index + 1].first != edge) {
      open.insert(open.end(), std::abs(balance),
                  balance > 0 ? edge : Edge{edge.second, edge.first});
      balance = 0;
    }
  }
  return open;
}

}  // namespace

std::vector<Triangle> find_caps(const SurfaceMesh& surface) {
  const std::vector<Edge> edges = open_edges(surface);
  DisjointSets holes(surface.vertices.size());
  for (const auto& [from, to] : edges) {
    holes.join(from, to);
  }
  std::vector<Vector3> totals(surface.vertices.size());
  std::vector<int> counts(surface.vertices.size());
  for (const auto& [from, to] : edges) {
    const std::int32_t hole = holes.root(from);
    totals[hole] = sum(totals[hole], surface.vertices[from]);
    ++counts[hole];
  }
  std::vector<Triangle> caps;
  caps.reserve(edges.size());
  for (const auto& [from, to] : edges) {
    const std::int32_t hole = holes.root(from);
    caps.push_back(
        {surface.vertices[to], surface.vertices[from], scaled(totals[hole], 1.0 / counts[hole])});
  }
  return caps;
}

}  // namespace undula::embedding
