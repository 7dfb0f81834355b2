#pragma once

#include "core/fluid/coupling.hpp"
#include "core/fluid/multigrid.hpp"

// The coupled pressure solve, (L + C) q = (the bodies' inflow - the fluid's outflow) / h, where q
// is the dynamic pressure over (density x cell size), so that a difference of q is an acceleration.
// Conjugate gradients run on the whole operator, preconditioned by a V-cycle on L alone.
namespace undula::tank {

struct SolveOutcome {
  int iterations;
  bool converged;
  bool finite;
};

template <class Gang, class Real>
UNDULA_TEAM_CALL double dot_cells(Gang& gang, const Grid& grid, const Real* a, const Real* b) {
  return sum_over_span(gang, grid, [=](int c) { return a[c] * b[c]; });
}

/// A closed tank leaves a constant pressure free, so residuals and solutions keep a mean of zero.
/// Returns the sum of the squares that remain.
template <class Gang, class Real>
UNDULA_TEAM_CALL double remove_mean(Gang& gang, const Level<Real>& level, double wet_cells,
                                    Real* values) {
  const Real* wet = level.inverse_diagonal;
  const double total = sum_over_span(
      gang, level.grid, [=](int c) { return (wet[c] > 0 ? Real(1) : Real(0)) * values[c]; });
  const auto mean = static_cast<Real>(total / max(wet_cells, 1.0));
  return sum_over_span(gang, level.grid, [=](int c) {
    const Real value = (wet[c] > 0 ? Real(1) : Real(0)) * (values[c] - mean);
    values[c] = value;
    return value * value;
  });
}

/// Leaves (L + C) x in the finest level's `spare`, and returns x . (L + C) x.
template <class Gang, class Real, class Bodies>
UNDULA_TEAM_CALL double apply_operator(Gang& gang, const FluidWorld<Real>& fluid,
                                       const Substep& substep, Bodies& bodies, const Real* x) {
  const Level<Real>& finest = fluid.space->levels[0];
  const Laplacian<Real> laplacian = laplacian_of(finest);
  Real* image = finest.spare;
  double curvature = sum_over_span(gang, finest.grid, [=](int c) {
    const Real value = laplacian(x, c);
    image[c] = value;
    return value * x[c];
  });
  if (substep.face_count > 0) {
    find_face_impulses(gang, fluid, substep, x);
    bodies.respond(gang, fluid.space->face_values);
    curvature += add_inflow(gang, fluid, substep, -1 / substep.h, x, image);
  }
  return curvature;
}

template <class Gang, class Real, class Bodies>
UNDULA_TEAM_CALL void find_right_side(Gang& gang, const FluidWorld<Real>& fluid,
                                      const Substep& substep, Bodies& bodies) {
  const Level<Real>& finest = fluid.space->levels[0];
  const Laplacian<Real> open = laplacian_of(finest);
  const Real* u = fluid.velocity[0];
  const Real* v = fluid.velocity[1];
  const Real* w = fluid.velocity[2];
  Real* right = finest.right_side;
  const auto rate = static_cast<Real>(1 / substep.h);
  for_span(gang, finest.grid, [=](int c) {
    right[c] = rate * ((open.wx[c] * u[c] - open.wx[c + 1] * u[c + 1]) +
                       (open.wy[c] * v[c] - open.wy[c + open.row] * v[c + open.row]) +
                       (open.wz[c] * w[c] - open.wz[c + open.plane] * w[c + open.plane]));
  });
  if (substep.face_count > 0) {
    bodies.predict(gang, fluid.space->face_values);
    add_inflow(gang, fluid, substep, 1 / substep.h, fluid.pressure, right);
  }
}

/// to = keep x to + add x other. Returns the sum of the squares of the result.
template <class Gang, class Real>
UNDULA_TEAM_CALL double combine(Gang& gang, const Grid& grid, double keep, Real* to, double add,
                                const Real* other) {
  return sum_over_span(gang, grid,
                       [=, a = static_cast<Real>(keep), b = static_cast<Real>(add)](int c) {
                         const Real value = a * to[c] + b * other[c];
                         to[c] = value;
                         return value * value;
                       });
}

/// Starts from the best multiple of the last pressure.
template <class Gang, class Real, class Bodies>
UNDULA_TEAM_CALL SolveOutcome solve_pressure(Gang& gang, const FluidWorld<Real>& fluid,
                                             const Substep& substep, Bodies& bodies) {
  const Level<Real>& finest = fluid.space->levels[0];
  const Grid& grid = finest.grid;
  Real* pressure = fluid.pressure;
  Real* residual = finest.right_side;
  Real* direction = fluid.space->direction;
  const Real* preconditioned = finest.solution;
  const Real* image = finest.spare;

  find_right_side(gang, fluid, substep, bodies);
  const double goal =
      max(square(fluid.model->tolerance) * dot_cells(gang, grid, residual, residual),
          square(fluid_settings::least_residual) * substep.wet_cells);
  const double start = apply_operator(gang, fluid, substep, bodies, pressure);
  const double share = start > 0 ? dot_cells(gang, grid, residual, pressure) / start : 0;
  combine(gang, grid, share, pressure, 0, image);
  combine(gang, grid, 1, residual, -share, image);
  double error = remove_mean(gang, finest, substep.wet_cells, residual);

  int iterations = 0;
  double last_product = 0;
  while (error > goal && iterations < fluid.model->max_iterations) {
    v_cycle(gang, fluid);
    const double product = dot_cells(gang, grid, residual, preconditioned);
    const auto keep = static_cast<Real>(iterations > 0 ? product / last_product : 0);
    for_span(gang, grid, [=](int c) { direction[c] = preconditioned[c] + keep * direction[c]; });
    const double curvature = apply_operator(gang, fluid, substep, bodies, direction);
    if (!(product > 0 && curvature > 0)) {
      break;  // Rounding has taken over.
    }
    const auto step = static_cast<Real>(product / curvature);
    error = sum_over_span(gang, grid, [=](int c) {
      pressure[c] += step * direction[c];
      const Real value = residual[c] - step * image[c];
      residual[c] = value;
      return value * value;
    });
    last_product = product;
    ++iterations;
  }
  remove_mean(gang, finest, substep.wet_cells, pressure);
  return {iterations, error <= goal, is_finite(error) && is_finite(goal)};
}

/// Makes the velocity free of divergence.
template <class Gang, class Real>
UNDULA_TEAM_CALL void subtract_gradient(Gang& gang, const FluidWorld<Real>& fluid, Real h) {
  const Level<Real>& finest = fluid.space->levels[0];
  const Laplacian<Real> open = laplacian_of(finest);
  const Real* q = fluid.pressure;
  Real* u = fluid.velocity[0];
  Real* v = fluid.velocity[1];
  Real* w = fluid.velocity[2];
  for_span(gang, finest.grid, [=](int c) {
    u[c] -= (open.wx[c] > 0 ? h : 0) * (q[c] - q[c - 1]);
    v[c] -= (open.wy[c] > 0 ? h : 0) * (q[c] - q[c - open.row]);
    w[c] -= (open.wz[c] > 0 ? h : 0) * (q[c] - q[c - open.plane]);
  });
}

}  // namespace undula::tank
