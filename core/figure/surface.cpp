#include "core/figure/builder.hpp"
#include "core/geometry/box_mesh.hpp"
#include "core/math/arrays.hpp"

namespace undula::tank::figure {
namespace {

constexpr int meridians = 16;
constexpr int rings_per_cap = 4;

/// Rings from the top down, then the two poles. A sphere's caps share their equator.
SurfaceMesh round_surface(double radius, double half_length) {
  SurfaceMesh mesh;
  const auto add_ring = [&](int step, double centre) {
    const double polar = pi / 2 * step / rings_per_cap;
    for (int i = 0; i < meridians; ++i) {
      const double azimuth = 2 * pi * i / meridians;
      mesh.vertices.push_back({radius * std::sin(polar) * std::cos(azimuth),
                               radius * std::sin(polar) * std::sin(azimuth),
                               centre + radius * std::cos(polar)});
    }
  };
  for (int step = 1; step <= rings_per_cap; ++step) {
    add_ring(step, half_length);
  }
  for (int step = rings_per_cap + (half_length > 0 ? 0 : 1); step < 2 * rings_per_cap; ++step) {
    add_ring(step, -half_length);
  }
  const auto top = static_cast<int>(mesh.vertices.size());
  const int last_ring = top - meridians;
  mesh.vertices.push_back({0, 0, half_length + radius});
  mesh.vertices.push_back({0, 0, -half_length - radius});
  for (int i = 0; i < meridians; ++i) {
    const int next = (i + 1) % meridians;
    mesh.triangles.push_back({top, i, next});
    mesh.triangles.push_back({top + 1, last_ring + next, last_ring + i});
    for (int ring = 0; ring < last_ring; ring += meridians) {
      mesh.triangles.push_back({ring + i, ring + meridians + i, ring + meridians + next});
      mesh.triangles.push_back({ring + i, ring + meridians + next, ring + next});
    }
  }
  return mesh;
}

}  // namespace

SurfaceMesh add_surface(FigureTables& tables) {
  FigureLayout& figure = tables.figures.back();
  figure.vertices.first = static_cast<int>(tables.vertices.size());
  SurfaceMesh surface;
  for (int index = tables.links[figure.links.first].shapes.first; index < std::ssize(tables.shapes);
       ++index) {
    const SolidModel& shape = tables.shapes[index];
    const SurfaceMesh mesh =
        shape.kind == ShapeKind::box
            ? geometry::box_mesh({2 * shape.half.x, 2 * shape.half.y, 2 * shape.half.z})
            : round_surface(shape.half.x, shape.half.z);
    const auto first = static_cast<std::int32_t>(surface.vertices.size());
    for (const auto& [a, b, c] : mesh.triangles) {
      surface.triangles.push_back({first + a, first + b, first + c});
    }
    const Pose pose = drawn_pose(tables, shape.link);
    for (const Vector3& point : mesh.vertices) {
      tables.vertices.push_back({shape.link, carried(shape.frame, to_vec3(point))});
      const Vector drawn = carried(pose, tables.vertices.back().point);
      surface.vertices.push_back({drawn.x, drawn.y, drawn.z});
    }
  }
  figure.vertices.end = static_cast<int>(tables.vertices.size());
  return surface;
}

}  // namespace undula::tank::figure
