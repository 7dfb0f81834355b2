#include "core/geometry/weld.hpp"

#include <bit>
#include <cmath>

#include "core/geometry/points.hpp"

namespace undula::geometry {
namespace {

constexpr std::int32_t nobody = -1;

/// A hash table of the indices of points, looked up by their value.
class PointTable {
 public:
  explicit PointTable(std::span<const Vector3> points)
      : points_(points), slots_(std::bit_ceil(2 * points.size() + 1), nobody) {}

  /// Where the index of such a point is, or would be put.
  std::int32_t& slot(const Vector3& point) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;  // Of 2^64.
    std::uint64_t hash = 0;
    for (const double value : point) {
      hash ^= std::bit_cast<std::uint64_t>(value + 0.0);  // The sum makes -0 the same as 0.
      hash = (hash ^ hash >> 32U) * golden_ratio;
      hash = (hash ^ hash >> 32U) * golden_ratio;
    }
    for (hash >>= 32U;; ++hash) {
      std::int32_t& index = slots_[hash & (slots_.size() - 1)];
      if (index == nobody || points_[index] == point) {
        return index;
      }
    }
  }

 private:
  std::span<const Vector3> points_;
  std::vector<std::int32_t> slots_;
};

}  // namespace

std::vector<std::int32_t> first_at_same_place(std::span<const Vector3> points) {
  PointTable table(points);
  std::vector<std::int32_t> first(points.size());
  for (std::int32_t point = 0; point < std::ssize(points); ++point) {
    std::int32_t& known = table.slot(points[point]);
    known = known == nobody ? point : known;
    first[point] = known;
  }
  return first;
}

SurfaceMesh with_shared_corners(SurfaceMesh surface) {
  const std::vector<std::int32_t> first = first_at_same_place(surface.vertices);
  for (auto& triangle : surface.triangles) {
    triangle = {first[triangle[0]], first[triangle[1]], first[triangle[2]]};
  }
  return surface;
}

std::vector<std::int32_t> first_nearby(std::span<const Vector3> points, double tolerance) {
  if (!(tolerance > 0)) {
    return first_at_same_place(points);
  }
  // Cells as wide as the tolerance, so that each needs to remember one point.
  std::vector<Vector3> cells;
  cells.reserve(points.size());
  for (const auto& [x, y, z] : points) {
    cells.push_back(
        {std::floor(x / tolerance), std::floor(y / tolerance), std::floor(z / tolerance)});
  }
  PointTable table(cells);
  const auto neighbour_of = [&](std::int32_t point) {
    for (const double x : {0, -1, 1}) {
      for (const double y : {0, -1, 1}) {
        for (const double z : {0, -1, 1}) {
          const std::int32_t other = table.slot(sum(cells[point], {x, y, z}));
          const Vector3 gap = difference(points[point], points[other == nobody ? point : other]);
          if (other != nobody && std::abs(gap[0]) <= tolerance && std::abs(gap[1]) <= tolerance &&
              std::abs(gap[2]) <= tolerance) {
            return other;
          }
        }
      }
    }
    return point;
  };
  std::vector<std::int32_t> first(points.size());
  for (std::int32_t point = 0; point < std::ssize(points); ++point) {
    first[point] = neighbour_of(point);
    if (first[point] == point) {
      table.slot(cells[point]) = point;
    }
  }
  return first;
}

}  // namespace undula::geometry
