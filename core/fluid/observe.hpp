#pragma once

#include "core/fluid/views.hpp"

// What callers read of a fluid.
namespace undula::tank {

/// The share of a face that was open in the last substep. Walls count as open; their flow is zero.
template <class Real>
UNDULA_HOST_DEVICE double open_share(const FluidWorld<Real>& fluid, int axis, int index) {
  const double solid = fluid.solid[axis] != nullptr ? fluid.solid[axis][index] : 0;
  return 1 - solid / fluid_settings::fraction_steps;
}

/// Cell number `n` of an [X, Y, Z] array.
UNDULA_HOST_DEVICE Cell listed_cell(const Grid& grid, int n) {
  return {{n / grid.size[2] / grid.size[1], n / grid.size[2] % grid.size[1], n % grid.size[2]}};
}

/// The mean of a cell's two faces on each axis. Inside a figure, that is the figure's velocity.
template <class Real>
UNDULA_HOST_DEVICE Vec3<double> cell_velocity(const FluidWorld<Real>& fluid, const Cell& cell) {
  const Grid& grid = fluid.model->grid;
  const int c = index_of(grid, cell.at[0], cell.at[1], cell.at[2]);
  const auto mean = [&](int axis) {
    return (static_cast<double>(fluid.velocity[axis][c]) +
            fluid.velocity[axis][c + grid.stride[axis]]) /
           2;
  };
  return {mean(0), mean(1), mean(2)};
}

/// Pa; zero inside a figure.
template <class Real>
UNDULA_HOST_DEVICE double cell_pressure(const FluidWorld<Real>& fluid, const Cell& cell) {
  const Grid& grid = fluid.model->grid;
  const int c = index_of(grid, cell.at[0], cell.at[1], cell.at[2]);
  double open = 0;
  for (int axis = 0; axis < 3; ++axis) {
    open += cell.at[axis] > 0 ? open_share(fluid, axis, c) : 0;
    open +=
        cell.at[axis] + 1 < grid.size[axis] ? open_share(fluid, axis, c + grid.stride[axis]) : 0;
  }
  return open > 0 ? fluid.state->density * fluid.model->cell * fluid.pressure[c] : 0;
}

/// Brings FluidState::kinetic_energy up to date.
template <class Gang, class Real>
UNDULA_TEAM_CALL void measure_energy(Gang& gang, const FluidWorld<Real>& fluid) {
  const Grid& grid = fluid.model->grid;
  const int row_count = grid.size[1] * grid.size[2];
  // By rows, which leaves the ghosts out.
  const double squares = gang.sum(row_count, [&](int row) {
    const int first = index_of(grid, 0, row % grid.size[1], row / grid.size[1]);
    double total = 0;
    for (int axis = 0; axis < 3; ++axis) {
      for (int c = first; c < first + grid.size[0]; ++c) {
        total += open_share(fluid, axis, c) * square<double>(fluid.velocity[axis][c]);
      }
    }
    return total;
  });
  gang.once([&] {
    const double cell = fluid.model->cell;
    fluid.state->kinetic_energy = fluid.state->density * cell * square(cell) * squares / 2;
  });
}

}  // namespace undula::tank
