#pragma once

#include "core/fluid/views.hpp"

// Advection and viscosity, explicit in time. Differences are central, and so second order and free
// of dissipation, wherever the flow is smooth or viscosity is enough to keep it so. Elsewhere a
// symmetric limiter blends towards upwind. The central part is advanced by the second-order
// Adams-Bashforth rule, and the dissipative part by Euler's.
namespace undula::tank {

/// What lies between two neighbouring faces that carry the same component of the velocity.
template <class Real>
struct FaceLink {
  Real carrier;     ///< The velocity from the first towards the second.
  Real difference;  ///< The second's value less the first's.
  Real diffusion;   ///< m^2/s^2: the momentum that flows from the second to the first.
};

/// The link from `index` to `index + step`. `carrying` is the component along the link, and `back`
/// the stride of the axis of `carried`. `viscosity` is kinematic, over the cell size.
template <class Real>
UNDULA_HOST_DEVICE FaceLink<Real> face_link(const Real* carried, const Real* carrying, int index,
                                            int step, int back, Real viscosity) {
  const Real carrier = Real(0.5) * (carrying[index + step] + carrying[index + step - back]);
  const Real before = carried[index] - carried[index - step];
  const Real difference = carried[index + step] - carried[index];
  const Real after = carried[index + 2 * step] - carried[index + step];
  // minmod(difference, 2 before, 2 after)
  const Real smooth = max(Real(0), min(difference, 2 * min(before, after))) +
                      min(Real(0), max(difference, 2 * max(before, after)));
  const Real numerical = Real(0.5) * magnitude(carrier) * (difference - smooth);
  const Real physical = viscosity * difference;
  return {carrier, difference, magnitude(numerical) > magnitude(physical) ? numerical : physical};
}

/// Mirrors the velocity along each wall into the ghosts behind it.
template <class Gang, class Real>
UNDULA_TEAM_CALL void mirror_walls(Gang& gang, const FluidWorld<Real>& fluid) {
  const Grid& grid = fluid.model->grid;
  const Vec3<double> lid = fluid.state->lid_velocity;
  for (int axis = 0; axis < 3; ++axis) {
    const int a = axis == 0 ? 1 : 0;
    const int b = axis == 2 ? 1 : 2;
    const bool slip = fluid.model->slip[axis] != 0;
    const Real sign = slip ? 1 : -1;
    const Real top_a = axis == 2 && !slip ? static_cast<Real>(2 * lid.x) : 0;
    const Real top_b = axis == 2 && !slip ? static_cast<Real>(2 * lid.y) : 0;
    Real* along_a = fluid.velocity[a];
    Real* along_b = fluid.velocity[b];
    const int first = grid.first;
    const int stride_a = grid.stride[a];
    const int stride_b = grid.stride[b];
    const int step = grid.stride[axis];
    const int across = (grid.size[axis] - 1) * step;
    gang.for_each_point(grid.size[a], grid.size[b], 1, [=](int i, int j, int) {
      const int low = first + i * stride_a + j * stride_b;
      const int high = low + across;
      along_a[low - step] = sign * along_a[low];
      along_b[low - step] = sign * along_b[low];
      along_a[high + step] = top_a + sign * along_a[high];
      along_b[high + step] = top_b + sign * along_b[high];
    });
  }
}

/// Leaves in `tendency` the acceleration of each open face by advection and viscosity. `lead` is
/// half this substep over the last one. The advective form stays bounded in cut cells, where the
/// faces' velocities alone are not free of divergence; elsewhere it conserves momentum.
template <class Gang, class Real>
UNDULA_TEAM_CALL void find_tendency(Gang& gang, const FluidWorld<Real>& fluid, int axis,
                                    Real lead) {
  const Grid& grid = fluid.model->grid;
  const Real* u = fluid.velocity[0];
  const Real* v = fluid.velocity[1];
  const Real* w = fluid.velocity[2];
  const Real* carried = fluid.velocity[axis];
  const Real* weight = fluid.space->levels[0].weights[axis];
  Real* history = fluid.advection[axis];
  Real* tendency = tendency_of(*fluid.space, axis);
  const int row = grid.stride[1];
  const int plane = grid.stride[2];
  const int back = grid.stride[axis];
  const auto per_cell = static_cast<Real>(1 / fluid.model->cell);
  const auto viscosity = static_cast<Real>(kinematic_viscosity(fluid) / fluid.model->cell);
  for_span(gang, grid, [=](int c) {
    Real central = 0;
    Real diffusion = 0;
    const auto add = [&](const Real* carrying, int step) {
      const FaceLink<Real> low = face_link(carried, carrying, c - step, step, back, viscosity);
      const FaceLink<Real> high = face_link(carried, carrying, c, step, back, viscosity);
      central += low.carrier * low.difference + high.carrier * high.difference;
      diffusion += high.diffusion - low.diffusion;
    };
    add(u, 1);
    add(v, row);
    add(w, plane);
    const Real scale = weight[c] > 0 ? per_cell : 0;
    const Real advection = Real(-0.5) * scale * central;
    tendency[c] = advection + lead * (advection - history[c]) + scale * diffusion;
    history[c] = advection;
  });
}

template <class Gang, class Real>
UNDULA_TEAM_CALL void apply_tendency(Gang& gang, const FluidWorld<Real>& fluid, int axis, Real h) {
  const Real* weight = fluid.space->levels[0].weights[axis];
  const Real* tendency = tendency_of(*fluid.space, axis);
  Real* velocity = fluid.velocity[axis];
  for_span(gang, fluid.model->grid,
           [=](int c) { velocity[c] += (weight[c] > 0 ? h : 0) * tendency[c]; });
}

/// See FluidState::speed. Needs the levels.
template <class Gang, class Real>
UNDULA_TEAM_CALL double find_speed(Gang& gang, const FluidWorld<Real>& fluid) {
  const Grid& grid = fluid.model->grid;
  const int row = grid.stride[1];
  const int plane = grid.stride[2];
  const Real* u = fluid.velocity[0] + grid.first;
  const Real* v = fluid.velocity[1] + grid.first;
  const Real* w = fluid.velocity[2] + grid.first;
  const Real* wet = fluid.space->levels[0].inverse_diagonal + grid.first;
  return gang.most(grid.span, [=](int c) {
    const Real speed = max(magnitude(u[c]), magnitude(u[c + 1])) +
                       max(magnitude(v[c]), magnitude(v[c + row])) +
                       max(magnitude(w[c]), magnitude(w[c + plane]));
    return (wet[c] > 0 ? Real(1) : Real(0)) * speed;
  });
}

/// The longest stable substep for a flow of this speed.
template <class Real>
UNDULA_HOST_DEVICE double stable_substep(const FluidWorld<Real>& fluid, double flow) {
  const FluidModel& model = *fluid.model;
  const Vec3<double> lid = fluid.state->lid_velocity;
  const double speed = max(flow, magnitude(lid.x) + magnitude(lid.y));
  int diffusing_axes = 0;
  for (int axis = 0; axis < 3; ++axis) {
    diffusing_axes += model.grid.size[axis] > 1 || model.slip[axis] == 0 ? 1 : 0;
  }
  const double carrying = speed / (fluid_settings::courant_limit * model.cell);
  const double diffusing = 2 * diffusing_axes * kinematic_viscosity(fluid) /
                           (fluid_settings::viscous_limit * square(model.cell));
  const double both = root(square(carrying) + square(diffusing));
  // The squares may overflow where the rates do not.
  return 1 / max(is_finite(both) ? both : carrying + diffusing, 1.0 / largest<float>);
}

}  // namespace undula::tank
