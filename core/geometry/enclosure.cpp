#include "core/geometry/enclosure.hpp"

#include <algorithm>
#include <map>

#include <undula/surface.hpp>

#include "core/math/vec3.hpp"

namespace undula::geometry {
namespace {

std::int64_t count_open_edges(const SurfaceMesh& mesh) {
  std::map<Vector3, std::int64_t> first_at;
  std::vector<std::int64_t> welded;
  welded.reserve(mesh.vertices.size());
  for (const Vector3& vertex : mesh.vertices) {
    welded.push_back(first_at.try_emplace(vertex, std::ssize(welded)).first->second);
  }
  std::vector<std::pair<std::int64_t, int>> edges;  // Both ends, and the direction.
  for (const auto& triangle : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const std::int64_t from = welded[triangle[corner]];
      const std::int64_t to = welded[triangle[(corner + 1) % 3]];
      if (from != to) {
        edges.emplace_back(min(from, to) << 32 | max(from, to), from < to ? 1 : -1);
      }
    }
  }
  std::ranges::sort(edges);
  std::int64_t open = 0;
  int balance = 0;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    balance += edges[i].second;
    if (i + 1 == edges.size() || edges[i + 1].first != edges[i].first) {
      open += balance != 0 ? 1 : 0;
      balance = 0;
    }
  }
  return open;
}

}  // namespace

Enclosure measure_enclosure(const SurfaceMesh& mesh) {
  return {enclosed_volume(mesh), count_open_edges(mesh)};
}

}  // namespace undula::geometry
