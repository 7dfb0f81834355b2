#pragma once

#include "core/figure/substep.hpp"
#include "core/fluid/observe.hpp"
#include "core/fluid/probe.hpp"
#include "core/fluid/step.hpp"
#include "core/tank/gang.hpp"
#include "core/tank/views.hpp"

namespace undula::tank {

/// A world that needs more substeps than this in one step fails as `too_fast`.
inline constexpr int max_substeps = 16384;

struct StepOutcome {
  WorldStatus status;
  int substeps;
};

/// One step of placed figures without a fluid.
template <class Gang>
UNDULA_TEAM StepOutcome step_dry(Gang& gang, const TankModelView& model, Figures& figures,
                                 double time) {
  int count = model.substeps;
  if (count == 0) {
    const Pace own = pace(gang, figures, time, model.dt);
    const double needed = max(own.substeps, own.mode_substeps);
    if (needed > max_substeps) {
      return {is_finite(needed) ? WorldStatus::too_fast : WorldStatus::non_finite, 0};
    }
    count = rounded_up(needed);
  }
  const double h = model.dt / count;
  begin_step(gang, figures, time, h);
  for (int substep = 0; substep < count; ++substep) {
    begin_substep(gang, figures, time + substep * h, h, nullptr, nullptr);
    end_substep(gang, figures, nullptr, h);
  }
  end_step(gang, figures);
  return {WorldStatus::ok, count};
}

/// What the figures ask of each substep in a fluid.
struct Outlook {
  double rate;   ///< Substeps per second.
  double speed;  ///< Of their surfaces.
};

/// Looks only as far ahead as a substep will last. Over a whole long step, forces that the fluid or
/// a wall will oppose would promise speeds that never come.
template <class Gang, class Real>
UNDULA_TEAM Outlook look_ahead(Gang& gang, const TankModelView& model,
                               const FluidWorld<Real>& fluid, Figures& figures, double time) {
  constexpr int most_tries = 4;
  constexpr double close_enough = 2;
  double horizon = model.dt;
  for (int tries = 1;; ++tries) {
    const Pace own = pace(gang, figures, time, horizon);
    const double rate =
        max(max(1.0, own.mode_substeps), fluid_settings::wet_pace * own.substeps) / horizon;
    const double substeps = horizon / stable_substep(fluid, own.speed);
    if (tries == most_tries || !(substeps > close_enough) || !is_finite(substeps)) {
      return {rate, own.speed};
    }
    horizon /= root(substeps);  // Exact for a steady acceleration from rest.
  }
}

/// Into how many equal substeps the `remaining` time of a step is cut, after `taken` of them, if
/// the flow keeps its speed. 0 if the world is too fast.
template <class Real>
UNDULA_HOST_DEVICE int substeps_left(const TankModelView& model, const FluidWorld<Real>& fluid,
                                     const Outlook& figures, double flow, double remaining,
                                     int taken) {
  if (model.substeps > 0) {
    const double longest = fluid_settings::forced_substep_margin * stable_substep(fluid, flow);
    return model.dt / model.substeps <= longest ? model.substeps - taken : 0;
  }
  const double needed =
      remaining * max(figures.rate, 1 / stable_substep(fluid, max(flow, figures.speed)));
  return taken + needed <= max_substeps ? rounded_up(needed * (1 - epsilon<float>)) : 0;
}

/// One step of a fluid and the placed figures in it. The substeps still to come are chosen again
/// after each one, so that a flow that speeds up within the step stays stable.
template <class Gang, class Real>
UNDULA_TEAM StepOutcome step_wet(Gang& gang, const TankModelView& model,
                                 const FluidWorld<Real>& fluid, Figures& figures, double time) {
  const Outlook own = look_ahead(gang, model, fluid, figures, time);
  int left = substeps_left(model, fluid, own, fluid.state->speed, model.dt, 0);
  if (left == 0) {
    return {is_finite(own.speed) ? WorldStatus::too_fast : WorldStatus::non_finite, 0};
  }
  double remaining = model.dt;
  int taken = 0;
  begin_step(gang, figures, time, remaining / left);
  figure::deform(gang, figures);
  while (left > 0) {
    Substep substep = substep_of(*fluid.model, figures, remaining / left);
    if (!find_geometry(gang, fluid, substep)) {
      return {WorldStatus::crowded, taken};
    }
    apply_forces(gang, fluid, substep, figures, time + (model.dt - remaining));
    if (const WorldStatus status = apply_pressure(gang, fluid, substep, figures);
        status != WorldStatus::ok) {
      return {status, taken};
    }
    const double speed = find_speed(gang, fluid);
    const bool last = left == 1;
    remaining -= substep.h;
    left = last ? 0 : substeps_left(model, fluid, own, speed, remaining, taken + 1);
    if (left == 0 && !last) {
      return {WorldStatus::too_fast, taken};
    }
    finish_substep(gang, fluid, substep, figures,
                   last ? substep.h : (substep.h + remaining / left) / 2, speed);
    ++taken;
  }
  end_step(gang, figures);
  return {WorldStatus::ok, taken};
}

template <class Gang>
UNDULA_TEAM_CALL bool has_overflowed(Gang& gang, const Figures& figures) {
  const figure::Counts& count = figures.model.count;
  return figure::any_of(gang, count.positions + count.modes, [&](int i) {
    return !is_finite(figures.state.positions[i]) ||
           (i < figure::freedoms_of(count) && !is_finite(figures.state.velocities[i]));
  });
}

/// Through a wall or into an obstacle, as of the last substep.
template <class Gang>
UNDULA_TEAM_CALL bool has_escaped(Gang& gang, const Figures& figures) {
  using namespace figure;
  return figures.engaged && any_of(gang, row_count(figures), [&](int index) {
           const double depth = -figures.space.rows[index].gap;
           if (const int number = index - figures.model.count.constraints; number >= 0) {
             const Contact& contact = figures.space.contacts[number];
             return contact.shapes[1] >= figures.shape_count && depth > max_overlap * contact.size;
           }
           const ConstraintModel& constraint = figures.model.constraints[index];
           return is_contact(constraint) && depth > max_overlap * size_of(figures, constraint);
         });
}

/// Advances one world, until it fails.
template <class Gang, class Real>
UNDULA_TEAM void step_world(Gang& gang, const TankView<Real>& tank, std::int64_t world,
                            std::int64_t steps, const TankSpace<Real>& space) {
  Progress progress = gang.read(tank.arrays.progress[world]);
  Figures figures = bind_figures(tank, world, space);
  const bool wet = tank.model.cell_count > 0;
  const FluidWorld<Real> fluid =
      bind_fluid(tank.model.fluid, tank.arrays.fluid, world, &space.fluid);
  place(gang, figures);
  for (std::int64_t step = 0; step < steps && progress.status == WorldStatus::ok; ++step) {
    const double time = static_cast<double>(progress.clock) * tank.model.dt;
    const StepOutcome outcome = wet ? step_wet(gang, tank.model, fluid, figures, time)
                                    : step_dry(gang, tank.model, figures, time);
    progress.status = has_overflowed(gang, figures) ? WorldStatus::non_finite : outcome.status;
    if (progress.status == WorldStatus::ok && figures.crowded) {
      progress.status = WorldStatus::crowded;
    }
    if (progress.status == WorldStatus::ok && has_escaped(gang, figures)) {
      progress.status = WorldStatus::escaped;
    }
    progress.clock += progress.status == WorldStatus::ok ? 1 : 0;
    progress.substeps += outcome.substeps;
  }
  if (wet) {
    measure_energy(gang, fluid);
  }
  gang.once([&] { tank.arrays.progress[world] = progress; });
}

/// The first stages of the next substep, which change nothing: see probe_faces().
template <class Gang, class Real>
UNDULA_TEAM void probe_world(Gang& gang, const TankView<Real>& tank, std::int64_t world,
                             double* out, const TankSpace<Real>& space) {
  const Figures figures = bind_figures(tank, world, space);
  place(gang, figures);
  probe_faces(gang, bind_fluid(tank.model.fluid, tank.arrays.fluid, world, &space.fluid), figures,
              out);
}

}  // namespace undula::tank
