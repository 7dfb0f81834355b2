#pragma once

#include <cstdint>

#include "core/math/vec3.hpp"

// The layout of a staggered grid's arrays. A cell holds its pressure and, for each axis, the
// velocity through its low face. One ghost cell at each end of a row lets stencils run over a flat
// range without a test for the walls: a wall or a ghost is a face of weight zero.
namespace undula::tank {

struct Cell {
  int at[3];
};

struct Grid {
  int size[3];
  int stride[3];
  int first;    ///< The index of cell (0, 0, 0).
  int span;     ///< From there to the ghost beyond the last cell, inclusive.
  int storage;  ///< Entries in an array, which leaves room to read two cells beyond the span.
};

UNDULA_HOST_DEVICE std::int64_t storage_for(std::int64_t x, std::int64_t y, std::int64_t z) {
  return (x + 2) * (y + 2) * (z + 5);
}

UNDULA_HOST_DEVICE Grid make_grid(int x, int y, int z) {
  const int row = x + 2;
  const int plane = row * (y + 2);
  return {{x, y, z},
          {1, row, plane},
          2 * plane + row + 1,
          z * plane + y * row + x + 1,
          static_cast<int>(storage_for(x, y, z))};
}

/// Each of its cells joins 2 by 2 by 2 of `fine`.
UNDULA_HOST_DEVICE Grid coarsened(const Grid& fine) {
  return make_grid((fine.size[0] + 1) / 2, (fine.size[1] + 1) / 2, (fine.size[2] + 1) / 2);
}

UNDULA_HOST_DEVICE int cell_count(const Grid& grid) {
  return grid.size[0] * grid.size[1] * grid.size[2];
}

UNDULA_HOST_DEVICE int index_of(const Grid& grid, int i, int j, int k) {
  return grid.first + i + j * grid.stride[1] + k * grid.stride[2];
}

UNDULA_HOST_DEVICE Cell cell_at(const Grid& grid, int index) {
  const int offset = index - grid.first;
  return {
      {offset % grid.stride[1], offset % grid.stride[2] / grid.stride[1], offset / grid.stride[2]}};
}

UNDULA_HOST_DEVICE double component(const Vec3<double>& vector, int axis) {
  return axis == 0 ? vector.x : (axis == 1 ? vector.y : vector.z);
}

UNDULA_HOST_DEVICE Vec3<double> unit_vector(int axis) {
  return {axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0};
}

/// Calls `function(index)` over the span, ghosts included.
template <class Gang, class Function>
UNDULA_TEAM_INLINE void for_span(Gang& gang, const Grid& grid, Function function) {
  gang.for_each_cell(grid.span, [first = grid.first, function](int i) { function(first + i); });
}

template <class Gang, class Function>
UNDULA_TEAM_INLINE double sum_over_span(Gang& gang, const Grid& grid, Function function) {
  return gang.sum(grid.span, [first = grid.first, function](int i) { return function(first + i); });
}

/// Calls `function(i, j, k)` for each cell inside the tank.
template <class Gang, class Function>
UNDULA_TEAM_INLINE void for_cells(Gang& gang, const Grid& grid, Function function) {
  gang.for_each_point(grid.size[0], grid.size[1], grid.size[2], function);
}

}  // namespace undula::tank
