#pragma once

#include "core/figure/constraints.hpp"
#include "core/figure/contacts.hpp"

// The rows of the solver: the model's constraints, then the substep's contacts. Each keeps its gap
// from closing before the poses are next looked at.
namespace undula::tank::figure {

UNDULA_HOST_DEVICE int row_count(const Figures& figures) {
  return figures.model.count.constraints + figures.contact_count;
}

UNDULA_HOST_DEVICE Vector& reaction_of(const Figures& figures, int row) {
  const int contact = row - figures.model.count.constraints;
  return contact < 0 ? figures.state.reactions[row] : figures.space.contacts[contact].reaction;
}

UNDULA_HOST_DEVICE double opening_of(const Figures& figures, int row, const double* velocities,
                                     const Twist* motions) {
  const int contact = row - figures.model.count.constraints;
  return contact < 0 ? opening(figures, figures.model.constraints[row], figures.space.rows[row],
                               velocities, motions)
                     : contact_opening(figures, contact, velocities);
}

/// The speed at which a point that would close its gap in this substep leaves, or 0. It turns short
/// of the surface, so it gets the speed that the true bounce would have at that height. `upwards`
/// is the normal if gravity acts on one side only.
UNDULA_HOST_DEVICE double rebound(const Figures& figures, double restitution, double speed,
                                  double gap, const Vector& upwards, double h) {
  const Conditions& world = *figures.state.conditions;
  const double pull = world.fluid_density > 0 ? 0 : -dot(world.gravity, upwards);
  // What gravity gives in two substeps is resting, not an impact.
  if (speed <= 2 * h * length(world.gravity) || gap >= h * (speed + h * pull)) {
    return 0;
  }
  const double climb = 2 * pull * max(gap, 0.0);
  const double left = square(restitution) * (speed * (speed + h * pull) + climb) - climb;
  return left > 0 ? root(left + square(h * pull / 2)) - h * pull / 2 : 0;
}

/// Completes a row that has its gap, and engages it if it bounces or pushed in the last substep.
UNDULA_HOST_DEVICE bool aim_row(const Figures& figures, int index, Row row, double size,
                                double leaving, double h) {
  row.target = row.gap < 0
                   ? min(easing_share * max(0.0, -row.gap - slop * size) / h, easing_speed * size)
                   : -row.gap / h;
  row.bounce = leaving > 0 ? max(0.0, leaving - row.target) : 0;
  Vector& reaction = reaction_of(figures, index);
  if (reaction.x > 0) {
    reaction = carry_over(figures, h) * reaction;
  }
  row.engaged = reaction.x > 0 || leaving > 0 ? 1 : 0;
  figures.space.rows[index] = row;
  return row.engaged != 0;
}

/// Sets up the constraints' rows for a substep. Returns whether any is engaged.
template <class Gang>
UNDULA_TEAM_CALL bool survey(Gang& gang, const Figures& figures, double h) {
  return any_of(gang, figures.model.count.constraints, [&](int index) {
    const ConstraintModel& constraint = figures.model.constraints[index];
    const Row row = locate(figures, constraint);
    const double restitution = parameters_of(figures, constraint.link).restitution;
    double leaving = 0;
    if (is_contact(constraint) && restitution != 0) {
      leaving = rebound(figures, restitution,
                        -opening(figures, constraint, row, nullptr, figures.space.motions), row.gap,
                        figures.model.walls[constraint.wall].axes.x, h);
    }
    return aim_row(figures, index, row, row.gap < 0 ? size_of(figures, constraint) : 0, leaving, h);
  });
}

/// The same for the contacts.
template <class Gang>
UNDULA_TEAM_CALL bool survey_contacts(Gang& gang, const Figures& figures, double h) {
  const FigureModel& model = figures.model;
  return any_of(gang, figures.contact_count, [&](int index) {
    fill_columns(figures, index);
    const Contact& contact = figures.space.contacts[index];
    double leaving = 0;
    if (const double restitution = restitution_of(figures, contact); restitution != 0) {
      const auto falls = [&](int side) {
        const int link = model.shapes[contact.shapes[side]].link;
        return link >= 0 && tree_of(figures, link).free ? 1.0 : 0.0;
      };
      leaving =
          rebound(figures, restitution, -contact_opening(figures, index, figures.state.velocities),
                  contact.gap, (falls(0) - falls(1)) * contact.axes.x, h);
    }
    Row row{};
    row.gap = contact.gap;
    return aim_row(figures, model.count.constraints + index, row, contact.size, leaving, h);
  });
}

/// Engages the rows that the solved velocities break. Returns whether there were any.
template <class Gang>
UNDULA_TEAM_CALL bool engage(Gang& gang, const Figures& figures) {
  const Space& space = figures.space;
  return any_of(gang, row_count(figures), [&](int index) {
    Row& row = space.rows[index];
    if (row.engaged != 0 ||
        !(opening_of(figures, index, space.solved, space.trial_motions) < row.target)) {
      return false;
    }
    row.engaged = 1;
    return true;
  });
}

/// In a fluid, keeps the rows that push and, if it `may_engage`, adds those that these velocities
/// break. They must be ones that the fluid allows: a light figure's own, under a pressure that
/// stays as it is, overshoot by the ratio of added mass to mass, and would reach walls that it
/// never nears.
template <class Gang>
UNDULA_TEAM_CALL bool reconsider(Gang& gang, const Figures& figures, const double* velocities,
                                 const Twist* motions, bool may_engage) {
  return any_of(gang, row_count(figures), [&](int index) {
    Row& row = figures.space.rows[index];
    const bool broken =
        may_engage && opening_of(figures, index, velocities, motions) < row.target + row.bounce;
    row.engaged = broken || reaction_of(figures, index).x > 0 ? 1 : 0;
    return row.engaged != 0;
  });
}

}  // namespace undula::tank::figure
