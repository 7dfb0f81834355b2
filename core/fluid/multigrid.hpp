#pragma once

#include "core/fluid/views.hpp"

// The weighted Laplacian L, and a multigrid V-cycle that approximates its inverse. A coarse cell
// joins 2 by 2 by 2 fine ones, and its operator is half the Galerkin product, which makes up for
// piecewise constant interpolation. The cycle is symmetric and positive definite on the wet cells,
// as conjugate gradients need.
namespace undula::tank {

template <class Real>
struct Laplacian {
  const Real* wx;
  const Real* wy;
  const Real* wz;
  int row;
  int plane;

  /// In differences, so that a large constant in `x` costs no accuracy.
  UNDULA_HOST_DEVICE Real operator()(const Real* x, int c) const {
    const Real centre = x[c];
    return (wx[c] * (centre - x[c - 1]) + wx[c + 1] * (centre - x[c + 1])) +
           (wy[c] * (centre - x[c - row]) + wy[c + row] * (centre - x[c + row])) +
           (wz[c] * (centre - x[c - plane]) + wz[c + plane] * (centre - x[c + plane]));
  }

  UNDULA_HOST_DEVICE Real diagonal(int c) const {
    return (wx[c] + wx[c + 1]) + (wy[c] + wy[c + row]) + (wz[c] + wz[c + plane]);
  }
};

template <class Real>
UNDULA_HOST_DEVICE Laplacian<Real> laplacian_of(const Level<Real>& level) {
  return {level.weights[0], level.weights[1], level.weights[2], level.grid.stride[1],
          level.grid.stride[2]};
}

/// Returns the number of wet cells: those with an open face.
template <class Gang, class Real>
UNDULA_TEAM_CALL double invert_diagonal(Gang& gang, const Level<Real>& level) {
  const Laplacian<Real> laplacian = laplacian_of(level);
  Real* inverse = level.inverse_diagonal;
  return sum_over_span(gang, level.grid, [=](int c) {
    const Real diagonal = laplacian.diagonal(c);
    const Real wet = diagonal > 0 ? 1 : 0;
    inverse[c] = wet / (diagonal + (1 - wet));
    return wet;
  });
}

template <class Gang, class Real>
UNDULA_TEAM_CALL void coarsen_weights(Gang& gang, const Level<Real>& fine,
                                      const Level<Real>& coarse) {
  const Grid from = fine.grid;
  const Grid to = coarse.grid;
  const Laplacian<Real> in = laplacian_of(fine);
  Real* wx = coarse.weights[0];
  Real* wy = coarse.weights[1];
  Real* wz = coarse.weights[2];
  for_cells(gang, to, [=](int i, int j, int k) {
    const int f = index_of(from, 2 * i, 2 * j, 2 * k);
    const auto face = [f](const Real* weight, int a, int b) {
      return Real(0.5) * ((weight[f] + weight[f + a]) + (weight[f + b] + weight[f + a + b]));
    };
    const int c = index_of(to, i, j, k);
    wx[c] = face(in.wx, in.row, in.plane);
    wy[c] = face(in.wy, 1, in.plane);
    wz[c] = face(in.wz, 1, in.row);
  });
}

/// Builds every level from the finest one's weights, and returns its number of wet cells.
template <class Gang, class Real>
UNDULA_TEAM double build_levels(Gang& gang, const FluidWorld<Real>& fluid) {
  const Level<Real>* levels = fluid.space->levels;
  for (int level = 1; level < fluid.model->level_count; ++level) {
    coarsen_weights(gang, levels[level - 1], levels[level]);
    invert_diagonal(gang, levels[level]);
  }
  return invert_diagonal(gang, levels[0]);
}

/// One weighted Jacobi sweep. Dry cells and ghosts become zero.
template <class Gang, class Real>
UNDULA_TEAM_CALL void sweep(Gang& gang, const Level<Real>& level, const Real* from, Real* to,
                            Real weight) {
  const Laplacian<Real> laplacian = laplacian_of(level);
  const Real* inverse = level.inverse_diagonal;
  const Real* right = level.right_side;
  for_span(gang, level.grid, [=](int c) {
    const Real improved = from[c] + weight * inverse[c] * (right[c] - laplacian(from, c));
    to[c] = inverse[c] > 0 ? improved : 0;
  });
}

/// Two sweeps from zero.
template <class Gang, class Real>
UNDULA_TEAM_CALL void smooth_from_zero(Gang& gang, const Level<Real>& level) {
  const Real* inverse = level.inverse_diagonal;
  const Real* right = level.right_side;
  Real* spare = level.spare;
  for_span(gang, level.grid,
           [=](int c) { spare[c] = Real(fluid_settings::gentle_sweep) * inverse[c] * right[c]; });
  sweep(gang, level, level.spare, level.solution, Real(fluid_settings::strong_sweep));
}

template <class Gang, class Real>
UNDULA_TEAM_CALL void restrict_residual(Gang& gang, const Level<Real>& fine,
                                        const Level<Real>& coarse) {
  const Laplacian<Real> laplacian = laplacian_of(fine);
  const Real* right = fine.right_side;
  const Real* solution = fine.solution;
  Real* residual = fine.spare;
  for_span(gang, fine.grid, [=](int c) { residual[c] = right[c] - laplacian(solution, c); });
  const Grid from = fine.grid;
  const Grid to = coarse.grid;
  Real* coarse_right = coarse.right_side;
  for_cells(gang, to, [=](int i, int j, int k) {
    const int f = index_of(from, 2 * i, 2 * j, 2 * k);
    const auto pair = [=](int offset) { return residual[f + offset] + residual[f + offset + 1]; };
    coarse_right[index_of(to, i, j, k)] =
        (pair(0) + pair(from.stride[1])) +
        (pair(from.stride[2]) + pair(from.stride[1] + from.stride[2]));
  });
}

template <class Gang, class Real>
UNDULA_TEAM_CALL void add_correction(Gang& gang, const Level<Real>& coarse,
                                     const Level<Real>& fine) {
  const Grid from = coarse.grid;
  const Grid to = fine.grid;
  const Real* correction = coarse.solution;
  Real* solution = fine.solution;
  for_cells(gang, from, [=](int i, int j, int k) {
    const Real value = correction[index_of(from, i, j, k)];
    const int f = index_of(to, 2 * i, 2 * j, 2 * k);
    const auto add_pair = [=](int offset) {
      solution[f + offset] += value;
      solution[f + offset + 1] += value;
    };
    add_pair(0);
    add_pair(to.stride[1]);
    add_pair(to.stride[2]);
    add_pair(to.stride[1] + to.stride[2]);
  });
}

/// From the finest level's `right_side` to its `solution`.
template <class Gang, class Real>
UNDULA_TEAM void v_cycle(Gang& gang, const FluidWorld<Real>& fluid) {
  const Level<Real>* levels = fluid.space->levels;
  const int last = fluid.model->level_count - 1;
  for (int level = 0; level <= last; ++level) {
    smooth_from_zero(gang, levels[level]);
    if (level < last) {
      restrict_residual(gang, levels[level], levels[level + 1]);
    }
  }
  for (int index = last; index >= 0; --index) {
    const Level<Real>& level = levels[index];
    if (index < last) {
      add_correction(gang, levels[index + 1], level);
    }
    sweep(gang, level, level.solution, level.spare, Real(fluid_settings::strong_sweep));
    sweep(gang, level, level.spare, level.solution, Real(fluid_settings::gentle_sweep));
  }
}

}  // namespace undula::tank
