#include "core/geometry/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/math/vec3.hpp"

namespace undula::geometry {
namespace {

using Point = Vec3<double>;

struct Corner {
  std::int32_t vertex;
  Point point;  ///< From the first corner, which keeps the precision of a distant polygon.
};

/// Whether corner `tip` turns with the polygon, and its triangle holds no other corner.
bool is_ear(const std::vector<Corner>& ring, std::size_t tip, const Point& normal) {
  const Point& a = ring[tip - 1].point;
  const Point& b = ring[tip].point;
  const Point& c = ring[(tip + 1) % ring.size()].point;
  const auto turn = [&](const Point& from, const Point& to, const Point& point) {
    return dot(cross(to - from, point - from), normal);
  };
  const auto blocks = [&](const Corner& corner) {
    const Point& point = corner.point;
    return point != a && point != b && point != c && turn(a, b, point) >= 0 &&
           turn(b, c, point) >= 0 && turn(c, a, point) >= 0;
  };
  return turn(a, b, c) > 0 && std::ranges::none_of(ring, blocks);
}

/// Such a quad has no outline to keep, and either diagonal gives it a surface. Modelling tools take
/// the first, and the volume depends on the choice.
bool is_warped_quad(const std::vector<Corner>& ring, const Point& normal) {
  // Of its size. A flatter concave quad would fold over its own notch along the wrong diagonal.
  constexpr double flatness = 0.1;
  if (ring.size() != 4) {
    return false;
  }
  // The normal is at right angles to both diagonals, so this is the gap between them.
  const double gap = std::abs(dot(ring[1].point, normal));
  const double size = max(length(ring[1].point), max(length(ring[2].point), length(ring[3].point)));
  return gap > flatness * size * length(normal);
}

}  // namespace

void add_polygon(SurfaceMesh& mesh, std::span<const std::int32_t> corners) {
  if (corners.size() == 3) {
    mesh.triangles.push_back({corners[0], corners[1], corners[2]});
    return;
  }
  const Vector3& origin = mesh.vertices[corners[0]];
  std::vector<Corner> ring;
  Point normal{};
  for (const std::int32_t vertex : corners) {
    const Vector3& place = mesh.vertices[vertex];
    const Point point{place[0] - origin[0], place[1] - origin[1], place[2] - origin[2]};
    normal = ring.empty() ? normal : normal + cross(ring.back().point, point);
    ring.push_back({vertex, point});
  }
  // A simple polygon has two ears, so the first corner need never be one. What is left of a
  // polygon that has none, being degenerate or tangled, becomes a fan. A cut changes only the two
  // corners beside it, so one lap that steps back after each is enough.
  const bool is_fan = is_warped_quad(ring, normal);
  for (std::size_t tip = 1; !is_fan && ring.size() > 3 && tip < ring.size();) {
    if (is_ear(ring, tip, normal)) {
      mesh.triangles.push_back(
          {ring[tip - 1].vertex, ring[tip].vertex, ring[(tip + 1) % ring.size()].vertex});
      ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
      tip = std::max<std::size_t>(tip - 1, 1);
    } else {
      ++tip;
    }
  }
  for (std::size_t i = 1; i + 1 < ring.size(); ++i) {
    mesh.triangles.push_back({ring[0].vertex, ring[i].vertex, ring[i + 1].vertex});
  }
}

}  // namespace undula::geometry
