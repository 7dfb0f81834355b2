#pragma once

#include <undula/state.hpp>

#include "core/fluid/faces.hpp"
#include "core/fluid/figure_faces.hpp"
#include "core/fluid/no_slip.hpp"
#include "core/fluid/pressure.hpp"

// The stages of a substep in a world that has a fluid. core/tank/step.hpp strings them together.
namespace undula::tank {

/// All forces but pressure, on the fluid and the figures.
template <class Gang, class Real>
UNDULA_TEAM void apply_forces(Gang& gang, const FluidWorld<Real>& fluid, Substep& substep,
                              Figures& figures, double time) {
  const double last = fluid.state->last_substep;
  const auto lead = static_cast<Real>(last > 0 ? min(1.0, substep.h / (2 * last)) : 0);
  if (substep.figure_count > 0) {
    substep.slip = slip_share(fluid);
    move_solid_faces(gang, fluid, substep, figures.twists);
  }
  mirror_walls(gang, fluid);
  for (int axis = 0; axis < 3; ++axis) {
    find_tendency(gang, fluid, axis, lead);
  }
  if (substep.figure_count > 0) {
    substep.node_count = exchange_momentum(gang, fluid, substep);
    begin_substep(gang, figures, time, substep.h, fluid.space->wrenches, fluid.space->drags);
  }
  for (int axis = 0; axis < 3; ++axis) {
    apply_tendency(gang, fluid, axis, static_cast<Real>(substep.h));
  }
}

/// Finds the pressure and applies it to the fluid. Its impulses on the shapes stay in `wrenches`.
template <class Gang, class Real>
UNDULA_TEAM WorldStatus apply_pressure(Gang& gang, const FluidWorld<Real>& fluid, Substep& substep,
                                       Figures& figures) {
  const FigureFaces<Real> bodies{fluid, substep, figures};
  for (int revisions = 0;; ++revisions) {
    const SolveOutcome outcome = solve_pressure(gang, fluid, substep, bodies);
    if (!outcome.finite || !outcome.converged) {
      return outcome.finite ? WorldStatus::unconverged : WorldStatus::non_finite;
    }
    substep.iterations += outcome.iterations;
    if (substep.figure_count == 0) {
      break;
    }
    find_face_impulses(gang, fluid, substep, fluid.pressure);
    push_shapes(gang, fluid, substep, fluid.space->face_values);
    if (revisions == fluid_settings::max_revisions ||
        !revise(gang, figures, fluid.space->wrenches,
                revisions < fluid_settings::engaging_revisions)) {
      break;
    }
  }
  subtract_gradient(gang, fluid, static_cast<Real>(substep.h));
  return WorldStatus::ok;
}

/// Gives the figures their new velocities, and moves them on by `interval`.
template <class Gang, class Real>
UNDULA_TEAM void finish_substep(Gang& gang, const FluidWorld<Real>& fluid, const Substep& substep,
                                Figures& figures, double interval, double speed) {
  if (substep.figure_count > 0) {
    end_substep(gang, figures, fluid.space->wrenches, interval);
    figure::deform(gang, figures);
    follow_shapes(gang, fluid, substep, figures.twists);
  }
  gang.once([&] {
    FluidState& state = *fluid.state;
    state.last_substep = substep.h;
    state.speed = speed;
    state.faces += substep.face_count;
    state.samples += substep.sample_count;
    state.iterations += substep.iterations;
  });
}

}  // namespace undula::tank
