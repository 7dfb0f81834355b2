#pragma once

#include "core/figure/modes.hpp"
#include "core/figure/pace.hpp"
#include "core/figure/settle.hpp"
#include "core/figure/solver.hpp"
#include "core/figure/surges.hpp"

// A step of a world's figures, by leapfrog: velocities change at the poses of the middle of each
// substep. With placed figures, and `pace` to choose h:
//
//     begin_step
//     for each substep:
//       begin_substep
//       with a fluid: solve the pressure, using `respond`; while `revise`, solve it again
//       end_substep
//     end_step
namespace undula::tank {

/// Moves the poses to the middle of the first substep, of length `h`. With 0 they stay at the start
/// of each substep instead, which is only first-order accurate.
template <class Gang>
UNDULA_TEAM_CALL void begin_step(Gang& gang, Figures& figures, double time, double h) {
  gang.for_each(figures.model.count.trees, [&](int tree) {
    figures.space.budgets[tree] = figure::open_budget(figures, tree);
  });
  figures.pose_time = time;
  figures.step_end = time + figures.model.count.dt;
  figure::coast(gang, figures, h / 2);
}

/// Starts the substep from `time` to `time + h`. The viscous force on a shape is its load, less its
/// drag times the change of its twist. Both are null without a fluid; with one the drags must last
/// until `end_substep`, and `twists` is left as it would end if no pressure acted, and elastic
/// bodies must have been deformed.
template <class Gang>
UNDULA_TEAM_CALL void begin_substep(Gang& gang, Figures& figures, double time, double h,
                                    const Wrench* loads, const Drag* drags) {
  using namespace figure;
  figures.substep = h;
  figures.drags = drags;
  figures.factored = false;
  gather_forces(gang, figures, time, h, loads);
  assemble(gang, figures, h, drags);
  aim_motors(gang, figures, time, figures.pose_time, h);
  if (figures.model.count.modes > 0) {
    load_modes(gang, figures, time, h);
  }
  figures.engaged = survey(gang, figures, h);
  const bool wet = loads != nullptr;
  const bool touchable = figures.model.count.room.contacts > 0;
  if (wet) {
    // Only the first guess of which constraints act depends on this.
    gang.for_each(freedoms_of(figures.model.count), [&](int dof) {
      figures.state.pressures[dof] *= min(1.0, carry_over(figures, h));
    });
  }
  for (int search = 1;; ++search) {
    if (touchable) {
      const int found = search == 1 ? find_contacts(gang, figures, h, wet)
                                    : search_contacts(gang, figures, h, wet);
      figures.crowded = figures.crowded || found < 0;
      figures.contact_count = max(found, 0);
      figures.engaged = survey_contacts(gang, figures, h) || figures.engaged;
    }
    if (wet) {
      figures.engaged =
          reconsider(gang, figures, figures.state.velocities, figures.space.motions, true);
    }
    resolve(gang, figures);
    if (!touchable || search == max_searches || !widen_margins(gang, figures, h)) {
      break;
    }
  }
  if (wet) {
    linearise(gang, figures);
  }
}

/// How impulses on the shapes change their twists: linear, symmetric and positive semi-definite.
/// The changes of all freedoms are left in `expected`.
template <class Gang>
UNDULA_TEAM_CALL void respond(Gang& gang, const Figures& figures, const Wrench* impulses,
                              Twist* changes) {
  using namespace figure;
  const Space& space = figures.space;
  gather_impulses(gang, figures, impulses, space.impulses);
  solve_held(gang, figures, 1, space.impulses, nullptr, space.expected);
  try_velocities(gang, figures, space.expected, changes);
}

namespace figure {

/// Takes in the pressure's impulses, and sets `expected` to the linear response to them.
template <class Gang>
UNDULA_TEAM void accept_pressure(Gang& gang, const Figures& figures, const Wrench* impulses) {
  const Space& space = figures.space;
  gather_impulses(gang, figures, impulses, figures.state.pressures);
  solve_held(gang, figures, 1, figures.state.pressures, space.unloaded, space.expected);
}

UNDULA_HOST_DEVICE Vector contact_impulse(const Figures& figures, int figure) {
  const FigureModel& model = figures.model;
  const Range trees = model.figures[figure].trees;
  Vector total{};
  for (int i = model.trees[trees.first].constraints.first;
       i < model.trees[trees.end - 1].constraints.end; ++i) {
    if (figures.state.reactions[i].x > 0 && is_contact(model.constraints[i])) {
      total += figures.state.reactions[i] * model.walls[model.constraints[i].wall].axes;
    }
  }
  for (int i = 0; i < figures.contact_count; ++i) {
    const Contact& contact = figures.space.contacts[i];
    const int sign = (figures.shapes[contact.shapes[0]].figure == figure ? 1 : 0) -
                     (figures.shapes[contact.shapes[1]].figure == figure ? 1 : 0);
    total += static_cast<double>(sign) * (contact.reaction * contact.axes);
  }
  return total;
}

/// Of a joint's freedom or a mode, if it moved alone.
UNDULA_HOST_DEVICE double inertia_of(const Figures& figures, int freedom) {
  const int mode = freedom - figures.model.count.dofs;
  return mode < 0 ? own_inertia(figures, freedom) : 1 / square(figures.space.mode_mobilities[mode]);
}

/// Of pressure, viscosity and buoyancy, with the substep's final motions as the trial ones.
UNDULA_HOST_DEVICE Vector fluid_impulse(const Figures& figures, int link, const Wrench* impulses) {
  const Twist change = figures.space.trial_motions[link] - figures.space.motions[link];
  const Range shapes = figures.model.links[link].shapes;
  Vector force = figures.space.viscous_forces[link] -
                 displaced_by(figures, link).mass * figures.state.conditions->gravity;
  Vector pressure{};
  for (int shape = shapes.first; shape < shapes.end; ++shape) {
    force = force - (figures.drags[shape] * seen_at(change, arm_of(figures, shape))).force;
    pressure += impulses[shape].force;
  }
  return pressure + figures.substep * force;
}

}  // namespace figure

/// Solves the contacts, limits and caps again under the pressure's impulses. If that gives other
/// velocities than the response did, `twists` and the response change and the result is true.
/// Unless it `may_engage`, contacts and limits can only let go, so that revisions cannot cycle.
template <class Gang>
UNDULA_TEAM_CALL bool revise(Gang& gang, Figures& figures, const Wrench* impulses,
                             bool may_engage = true) {
  using namespace figure;
  const Space& space = figures.space;
  const int dofs = freedoms_of(figures.model.count);
  accept_pressure(gang, figures, impulses);
  try_velocities(gang, figures, space.expected);
  figures.engaged = reconsider(gang, figures, space.expected, space.trial_motions, may_engage);
  resolve(gang, figures);
  const auto counts = [&](int dof) { return is_on(figures, link_of_freedom(figures.model, dof)); };
  // Twice a kinetic energy each. The last term keeps rounding from counting when nothing acts.
  const double miss = gang.most(dofs, [&](int dof) {
    const double error = counts(dof) ? space.solved[dof] - space.expected[dof] : 0;
    return inertia_of(figures, dof) * square(error);
  });
  const double size = gang.most(dofs, [&](int dof) {
    if (!counts(dof)) {
      return 0.0;
    }
    const double inertia = inertia_of(figures, dof);
    const double velocity = figures.state.velocities[dof];
    return (square(figures.substep * space.applied[dof]) + square(figures.state.pressures[dof])) /
               inertia +
           inertia * (square(space.solved[dof] - velocity) + epsilon<float> * square(velocity));
  });
  if (!(miss > square(revision_tolerance) * size)) {
    return false;
  }
  linearise(gang, figures);
  return true;
}

/// Takes the new velocities, under the pressure's impulses if there is a fluid, and moves the poses
/// on by `h`, to the middle of the next substep, or else to the end of the step.
template <class Gang>
UNDULA_TEAM_CALL void end_substep(Gang& gang, Figures& figures, const Wrench* impulses, double h) {
  using namespace figure;
  const Counts& count = figures.model.count;
  const State& state = figures.state;
  const double* next = figures.space.solved;
  if (impulses != nullptr) {
    accept_pressure(gang, figures, impulses);
    if (figures.engaged) {
      resolve(gang, figures);  // For the reactions alone.
    }
    next = figures.space.expected;
    try_velocities(gang, figures, next);
    gang.for_each(count.links, [&](int link) {
      if (is_on(figures, link)) {
        state.fluid_impulses[link] += fluid_impulse(figures, link, impulses);
      }
    });
  }
  double depth = 0;
  if (figures.engaged) {
    gang.for_each(count.figures, [&](int figure) {
      state.contact_impulses[figure] += contact_impulse(figures, figure);
    });
    depth = gang.most(row_count(figures), [&](int index) {
      const bool limit = index < count.constraints && !is_contact(figures.model.constraints[index]);
      return limit ? 0.0 : -figures.space.rows[index].gap;
    });
  }
  if (count.room.contacts > 0) {
    keep_touches(gang, figures, count.figures + figures.contact_count);
  }
  if (count.modes > 0) {
    record_strain(gang, figures, next + count.dofs);
  }
  gang.for_each(count.trees, [&](int tree) { book(figures, tree, next); });
  gang.for_each(freedoms_of(count), [&](int dof) {
    if (is_on(figures, link_of_freedom(figures.model, dof))) {
      state.changes[dof] = next[dof] - state.velocities[dof];
      state.velocities[dof] = next[dof];
    }
    if (dof == 0) {
      state.conditions->last_substep = figures.substep;
      state.conditions->max_penetration = max(state.conditions->max_penetration, depth);
    }
  });
  coast(gang, figures, min(h, figures.step_end - figures.pose_time));
}

/// Restores each tree's momentum and energy, and leaves the figures placed.
template <class Gang>
UNDULA_TEAM_CALL void end_step(Gang& gang, const Figures& figures) {
  gang.for_each(figures.model.count.trees, [&](int tree) {
    if (figure::is_on(figures, figures.model.trees[tree].root)) {
      figure::settle(figures, tree);
    }
  });
  place(gang, figures);
}

}  // namespace undula::tank
