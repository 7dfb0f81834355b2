#include "core/figure/builder.hpp"

namespace undula::tank::figure {
namespace {

constexpr int meridians = 16;
constexpr int rings_per_cap = 4;

struct Tessellation {
  std::vector<Vector> points;
  std::vector<std::array<std::int32_t, 3>> triangles;
};

Tessellation box_surface(const Vector& half) {
  Tessellation mesh;
  for (int corner = 0; corner < 8; ++corner) {
    const auto side = [&](int bit) { return (corner >> bit & 1) != 0 ? 1.0 : -1.0; };
    mesh.points.push_back({side(0) * half.x, side(1) * half.y, side(2) * half.z});
  }
  constexpr std::array<std::array<int, 4>, 6> faces{
      {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};
  for (const auto& [a, b, c, d] : faces) {
    mesh.triangles.push_back({a, b, c});
    mesh.triangles.push_back({a, c, d});
  }
  return mesh;
}

/// Rings from the top down, then the two poles. A sphere's caps share their equator.
Tessellation round_surface(double radius, double half_length) {
  Tessellation mesh;
  const auto add_ring = [&](int step, double centre) {
    const double polar = pi / 2 * step / rings_per_cap;
    for (int i = 0; i < meridians; ++i) {
      const double azimuth = 2 * pi * i / meridians;
      mesh.points.push_back({radius * std::sin(polar) * std::cos(azimuth),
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
  const auto top = static_cast<int>(mesh.points.size());
  const int last_ring = top - meridians;
  mesh.points.push_back({0, 0, half_length + radius});
  mesh.points.push_back({0, 0, -half_length - radius});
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
    const Tessellation mesh = shape.kind == ShapeKind::box
                                  ? box_surface(shape.half)
                                  : round_surface(shape.half.x, shape.half.z);
    const auto first = static_cast<std::int32_t>(surface.vertices.size());
    for (const auto& [a, b, c] : mesh.triangles) {
      surface.triangles.push_back({first + a, first + b, first + c});
    }
    const Pose pose = drawn_pose(tables, shape.link);
    for (const Vector& point : mesh.points) {
      tables.vertices.push_back({shape.link, carried(shape.frame, point)});
      const Vector drawn = carried(pose, tables.vertices.back().point);
      surface.vertices.push_back({drawn.x, drawn.y, drawn.z});
    }
  }
  figure.vertices.end = static_cast<int>(tables.vertices.size());
  return surface;
}

}  // namespace undula::tank::figure
