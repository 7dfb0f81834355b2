#pragma once

#include <array>
#include <cstdint>

#include <undula/mesh.hpp>

#include "core/geometry/points.hpp"
#include "core/geometry/tet_element.hpp"

// Two nested lattices of cubes, each cube cut into the six tets round its main diagonal. The tets
// of the coarse one, whose cubes are *cells*, are the finite elements. The tets of the fine one are
// *samples*: each is material or empty as a whole, and lies in exactly one element.
namespace undula::embedding {

using namespace geometry;

/// Fine cubes along a cell's edge. A *step* is the edge of one.
inline constexpr int cell_steps = 8;
inline constexpr int cube_tets = 6;
inline constexpr int cell_samples = cube_tets * cell_steps * cell_steps * cell_steps;

using Index3 = std::array<int, 3>;

/// The axes of each tet in a cube, from that of its largest coordinate to that of its smallest.
/// The first three are the even permutations.
inline constexpr std::array<Index3, cube_tets> axis_orders{
    {{0, 1, 2}, {1, 2, 0}, {2, 0, 1}, {0, 2, 1}, {1, 0, 2}, {2, 1, 0}}};

/// A tet of either lattice. Its coordinates are in that lattice's cubes.
struct Simplex {
  Index3 cube{};
  int order = 0;  ///< Among axis_orders.

  static Simplex around(const Vector3& point);

  Vector3 centroid() const;

  /// Positively oriented.
  std::array<Vector3, 4> corners() const;

  Barycentric coordinates_of(const Vector3& point) const;

  /// Those that share a face with it.
  std::array<Simplex, 4> neighbours() const;

  auto operator<=>(const Simplex&) const = default;
};

inline Index3 cell_of(const Index3& cube) {
  static_assert(cell_steps == 8);  // A shift rounds down, as division would not.
  return {cube[0] >> 3, cube[1] >> 3, cube[2] >> 3};
}

/// A sample's place among those of its cell.
inline int slot_of(const Simplex& sample) {
  constexpr int mask = cell_steps - 1;
  const auto [x, y, z] = sample.cube;
  return ((sample.order * cell_steps + (z & mask)) * cell_steps + (y & mask)) * cell_steps +
         (x & mask);
}

inline Simplex sample_at(const Index3& cell, int slot) {
  constexpr int layer = cell_steps * cell_steps;
  return {{cell[0] * cell_steps + slot % cell_steps,
           cell[1] * cell_steps + slot / cell_steps % cell_steps,
           cell[2] * cell_steps + slot / layer % cell_steps},
          slot / (layer * cell_steps)};
}

/// The order of the element that holds the sample in that slot.
int element_order(int slot);

/// Places the lattices over a surface. They are tilted, because a flat face that ran along a layer
/// of samples would gain or lose the whole layer.
class Grid {
 public:
  /// `cell_size` is in the surface's units.
  Grid(const SurfaceMesh& surface, double cell_size);

  double cell_size() const { return step_ * cell_steps; }
  double step() const { return step_; }

  /// The cells from 0 up to this, along every axis, hold the triangles.
  int cell_count() const { return cell_count_; }

  /// From the surface's coordinates to steps, and back.
  Vector3 to_steps(const Vector3& point) const;
  Vector3 to_surface(const Vector3& steps) const;

  /// A vector along the lattices' axes, along the surface's instead.
  static Vector3 turned_back(const Vector3& vector);

 private:
  Vector3 origin_{};
  double step_;
  int cell_count_ = 0;
};

}  // namespace undula::embedding
