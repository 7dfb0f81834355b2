#include <algorithm>

#include <fmt/core.h>

#include <undula/surface.hpp>

#include "core/geometry/points.hpp"

namespace undula {

double enclosed_volume(const SurfaceMesh& mesh) {
  using geometry::difference;
  Vector3 total{};
  for (const auto& triangle : mesh.triangles) {
    for (const std::int32_t vertex : triangle) {
      total = geometry::sum(total, mesh.vertices[vertex]);
    }
  }
  const Vector3 mean = geometry::scaled(total, 1 / static_cast<double>(3 * mesh.triangles.size()));
  double six_volumes = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    six_volumes += geometry::dot(
        difference(mesh.vertices[a], mean),
        geometry::cross(difference(mesh.vertices[b], mean), difference(mesh.vertices[c], mean)));
  }
  return six_volumes / 6;
}

Vector3 bounding_size(const SurfaceMesh& mesh) {
  Vector3 sides{};
  for (int axis = 0; axis < 3 && !mesh.vertices.empty(); ++axis) {
    const auto [low, high] =
        std::ranges::minmax(mesh.vertices, {}, [&](const Vector3& vertex) { return vertex[axis]; });
    sides[axis] = high[axis] - low[axis];
  }
  return sides;
}

std::optional<std::string> size_warning(const SurfaceMesh& mesh, double scale) {
  constexpr double longest_usual_body = 10;  // Metres. Few bodies are longer, or under 10 mm.
  constexpr double metres_per_millimetre = 1e-3;
  const double length = scale * std::ranges::max(bounding_size(mesh));
  if (!(length > longest_usual_body)) {
    return std::nullopt;
  }
  return fmt::format(
      "at scale {:g} it is {:.4g} m long; if it was drawn in millimetres, set the scale to {:g}",
      scale, length, metres_per_millimetre);
}

}  // namespace undula
