#include "core/embedding/attachment.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace undula::embedding {
namespace {

/// The search starts this many steps behind a vertex, so as not to cross a narrow gap.
constexpr double search_depth = 0.5;

/// In steps: where nearly every vertex finds material, and where the search gives up.
constexpr int near_reach = 1;
constexpr int far_reach = 4;

std::vector<Vector3> inward_normals(const SurfaceMesh& surface, const SampledSolid& solid) {
  std::vector<Vector3> normals(surface.vertices.size());
  for (const auto& corners : surface.triangles) {
    const Vector3 area = area_of(to_steps(solid.grid, triangle_of(surface, corners)));
    for (const std::int32_t vertex : corners) {
      normals[vertex] = sum(normals[vertex], scaled(area, -solid.facing));
    }
  }
  std::ranges::transform(normals, normals.begin(), normalised);
  return normals;
}

std::optional<Simplex> nearest_material(const Occupancy& occupancy, const Vector3& point) {
  using enum Occupancy::Wanted;
  // A vertex beside the fixed material moves with the free material, which tends to rest there.
  const std::optional<Simplex> near = occupancy.nearest(point, near_reach, free_material);
  return near ? near : occupancy.nearest(point, far_reach, any_material);
}

std::int32_t nearest_piece(const Pieces& pieces, const Vector3& point) {
  const auto nearest = std::ranges::min_element(pieces.all, {}, [&](const Piece& piece) {
    const Vector3 arm = difference(piece.centroid, point);
    return dot(arm, arm);
  });
  return static_cast<std::int32_t>(nearest - pieces.all.begin());
}

}  // namespace

std::array<double, 10> node_weights(const Piece& piece, int nodes_per_tet, const Vector3& base,
                                    const Vector3& point) {
  const auto coordinates = [&](const Vector3& place) {
    return piece.element.coordinates_of(scaled(place, 1.0 / cell_steps));
  };
  const Vector3 way = difference(point, base);
  const Barycentric bend = coordinates(sum(base, scaled(way, 1 / std::max(1.0, norm(way)))));
  const Barycentric end = coordinates(point);
  const Vector3 rest{end[1] - bend[1], end[2] - bend[2], end[3] - bend[3]};
  QuadraturePoint shape = make_point(nodes_per_tet, bend);
  for (int node = 0; node < nodes_per_tet; ++node) {
    shape.value[node] += dot(shape.derivative[node], rest);
  }
  return shape.value;
}

fem::Interpolation attach_vertices(const SurfaceMesh& surface, const SampledSolid& solid,
                                   const Pieces& pieces, const TetMesh& mesh) {
  const std::vector<Vector3> inwards = inward_normals(surface, solid);
  fem::Interpolation vertices;
  vertices.width = mesh.nodes_per_tet;
  for (std::size_t vertex = 0; vertex < surface.vertices.size(); ++vertex) {
    const Vector3 point = solid.grid.to_steps(surface.vertices[vertex]);
    const std::optional<Simplex> sample =
        nearest_material(solid.occupancy, sum(point, scaled(inwards[vertex], search_depth)));
    std::int32_t piece = 0;
    std::array<double, 10> weights{};
    if (!sample || solid.occupancy.at(*sample) != fixed_sample) {
      piece = sample ? piece_of(solid.occupancy, *sample) : nearest_piece(pieces, point);
      const Vector3 base = sample ? sample->centroid() : pieces.all[piece].centroid;
      weights = node_weights(pieces.all[piece], vertices.width, base, point);
    }
    const auto nodes = tet_nodes(mesh, piece);
    vertices.nodes.insert(vertices.nodes.end(), nodes.begin(), nodes.end());
    vertices.weights.insert(vertices.weights.end(), weights.begin(),
                            weights.begin() + vertices.width);
  }
  return vertices;
}

}  // namespace undula::embedding
