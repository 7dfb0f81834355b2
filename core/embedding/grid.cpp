#include "core/embedding/grid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace undula::embedding {
namespace {

/// The lattices' axes: the rotation of the quaternion (29, 6, 8, 5) / sqrt(966). No axis or
/// diagonal of the surface's coordinates lies along a row of samples.
constexpr std::array<Vector3, 3> tilt{{{788 / 966.0, 386 / 966.0, -404 / 966.0},
                                       {-194 / 966.0, 844 / 966.0, 428 / 966.0},
                                       {524 / 966.0, -268 / 966.0, 766 / 966.0}}};

/// Steps between the lowest triangles and the origin. It is far from any simple fraction.
constexpr double margin = 1.318309886;

Vector3 turned(const Vector3& vector) {
  return {dot(tilt[0], vector), dot(tilt[1], vector), dot(tilt[2], vector)};
}

Vector3 to_point(const Index3& index) {
  return {1.0 * index[0], 1.0 * index[1], 1.0 * index[2]};
}

bool is_odd(int order) {
  return order >= cube_tets / 2;
}

/// The order that begins with those two axes.
int order_of(int first, int second) {
  return second == (first + 1) % 3 ? first : cube_tets / 2 + first;
}

}  // namespace

Simplex Simplex::around(const Vector3& point) {
  Simplex simplex;
  for (int axis = 0; axis < 3; ++axis) {
    simplex.cube[axis] = static_cast<int>(std::floor(point[axis]));
  }
  const Vector3 local = difference(point, to_point(simplex.cube));
  const auto fits = [&](const Index3& axes) {
    return local[axes[0]] >= local[axes[1]] && local[axes[1]] >= local[axes[2]];
  };
  simplex.order = static_cast<int>(std::ranges::find_if(axis_orders, fits) - axis_orders.begin());
  return simplex;
}

Vector3 Simplex::centroid() const {
  Vector3 point = to_point(cube);
  for (int rank = 0; rank < 3; ++rank) {
    point[axis_orders[order][rank]] += (3 - rank) / 4.0;
  }
  return point;
}

std::array<Vector3, 4> Simplex::corners() const {
  std::array<Vector3, 4> points{to_point(cube)};
  for (int rank = 0; rank < 3; ++rank) {
    points[rank + 1] = points[rank];
    points[rank + 1][axis_orders[order][rank]] += 1;
  }
  if (is_odd(order)) {
    std::swap(points[0], points[1]);
  }
  return points;
}

Barycentric Simplex::coordinates_of(const Vector3& point) const {
  const Vector3 local = difference(point, to_point(cube));
  const auto [a, b, c] = axis_orders[order];
  Barycentric coordinates{1 - local[a], local[a] - local[b], local[b] - local[c], local[c]};
  if (is_odd(order)) {
    std::swap(coordinates[0], coordinates[1]);
  }
  return coordinates;
}

std::array<Simplex, 4> Simplex::neighbours() const {
  const auto [a, b, c] = axis_orders[order];
  std::array<Simplex, 4> result{{{cube, order_of(b, a)},
                                 {cube, order_of(a, c)},
                                 {cube, order_of(b, c)},
                                 {cube, order_of(c, a)}}};
  ++result[2].cube[a];
  --result[3].cube[c];
  return result;
}

int element_order(int slot) {
  static const auto orders = [] {
    std::array<std::uint8_t, cell_samples> table{};
    for (int each = 0; each < cell_samples; ++each) {
      const Vector3 in_cell = scaled(sample_at({}, each).centroid(), 1.0 / cell_steps);
      table[each] = static_cast<std::uint8_t>(Simplex::around(in_cell).order);
    }
    return table;
  }();
  return orders[slot];
}

Grid::Grid(const SurfaceMesh& surface, double cell_size) : step_(cell_size / cell_steps) {
  origin_ = surface.vertices[surface.triangles[0][0]];
  Vector3 low{};
  Vector3 high{};
  for (const auto& triangle : surface.triangles) {
    for (const std::int32_t vertex : triangle) {
      const Vector3 point = to_steps(surface.vertices[vertex]);
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], point[axis]);
        high[axis] = std::max(high[axis], point[axis]);
      }
    }
  }
  origin_ = to_surface(difference(low, {margin, margin, margin}));
  const double longest = std::ranges::max(difference(high, low));
  cell_count_ = 1 + static_cast<int>((longest + 2 * margin) / cell_steps);
}

Vector3 Grid::to_steps(const Vector3& point) const {
  return scaled(turned(difference(point, origin_)), 1 / step_);
}

Vector3 Grid::to_surface(const Vector3& steps) const {
  return sum(origin_, scaled(turned_back(steps), step_));
}

Vector3 Grid::turned_back(const Vector3& vector) {
  return sum(scaled(tilt[0], vector[0]),
             sum(scaled(tilt[1], vector[1]), scaled(tilt[2], vector[2])));
}

}  // namespace undula::embedding
