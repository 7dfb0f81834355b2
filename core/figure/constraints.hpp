#pragma once

#include "core/figure/forces.hpp"

// Joint limits and contacts. Each keeps its gap from closing before the poses are next looked at.
namespace undula::tank::figure {

UNDULA_HOST_DEVICE bool is_contact(const ConstraintModel& constraint) {
  return constraint.joint < 0;
}

UNDULA_HOST_DEVICE double size_of(const Figures& figures, const ConstraintModel& constraint) {
  return constraint.size * (is_contact(constraint)
                                ? parameters_of(figures, constraint.link).scale
                                : position_scale(figures, figures.model.joints[constraint.joint]));
}

/// A row's `arm` and `gap`. The gaps of a figure that is off never close.
UNDULA_HOST_DEVICE Row locate(const Figures& figures, const ConstraintModel& constraint) {
  Row row{};
  if (!is_on(figures, constraint.link)) {
    row.gap = std::numeric_limits<double>::infinity();
    return row;
  }
  if (is_contact(constraint)) {
    const HalfSpace& wall = figures.model.walls[constraint.wall];
    const double scale = parameters_of(figures, constraint.link).scale;
    const Vector point = carried(figures.space.poses[constraint.link], scale * constraint.point) -
                         (scale * constraint.bound) * wall.axes.x;
    row.arm = point - origin_of(figures, constraint.link);
    row.gap = dot(wall.axes.x, point) - wall.offset;
    return row;
  }
  const JointModel& joint = figures.model.joints[constraint.joint];
  const Vector coordinates = coordinates_of(figures, joint);
  if (joint.kind == Freedom::ball) {
    const double angle = length(coordinates);
    row.arm = (angle > 0 ? -1 / angle : 0.0) * coordinates;
    row.gap = constraint.bound - angle;
  } else {
    row.arm = {static_cast<double>(constraint.wall), 0, 0};
    row.gap = constraint.wall * (coordinates.x - position_scale(figures, joint) * constraint.bound);
  }
  return row;
}

/// How fast a gap opens, at some velocities and the links' motions that go with them.
UNDULA_HOST_DEVICE double opening(const Figures& figures, const ConstraintModel& constraint,
                                  const Row& row, const double* velocities, const Twist* motions) {
  if (is_contact(constraint)) {
    return dot(figures.model.walls[constraint.wall].axes.x,
               seen_at(motions[constraint.link], row.arm).linear);
  }
  return dot(row.arm, part_of(velocities, figures.model.joints[constraint.joint]));
}

/// The row's velocities for a unit of one freedom in its chain.
UNDULA_HOST_DEVICE Vector jacobian(const Figures& figures, const ConstraintModel& constraint,
                                   const Row& row, int dof) {
  if (is_contact(constraint)) {
    return figures.model.walls[constraint.wall].axes *
           seen_at(figures.space.axes[dof], row.arm).linear;
  }
  const int within = dof - figures.model.joints[constraint.joint].dof;
  return {within >= 0 ? entry(row.arm, within) : 0, 0, 0};
}

/// The speed at which a point that would reach its wall in this substep leaves it, or 0. It turns
/// short of the wall, so it gets the speed that the true bounce would have at that height.
UNDULA_HOST_DEVICE double rebound(const Figures& figures, const ConstraintModel& constraint,
                                  const Row& row, double h) {
  const double restitution = parameters_of(figures, constraint.link).restitution;
  if (!is_contact(constraint) || restitution == 0) {
    return 0;
  }
  const Conditions& world = *figures.state.conditions;
  const double speed = -opening(figures, constraint, row, nullptr, figures.space.motions);
  const double pull = world.fluid_density > 0
                          ? 0
                          : -dot(world.gravity, figures.model.walls[constraint.wall].axes.x);
  // What gravity gives in two substeps is resting, not an impact.
  if (speed <= 2 * h * length(world.gravity) || row.gap >= h * (speed + h * pull)) {
    return 0;
  }
  const double climb = 2 * pull * max(row.gap, 0.0);
  const double left = square(restitution) * (speed * (speed + h * pull) + climb) - climb;
  return left > 0 ? root(left + square(h * pull / 2)) - h * pull / 2 : 0;
}

/// Sets up every row for a substep, and engages those that bounce or that pushed in the last one.
template <class Gang>
UNDULA_TEAM_CALL bool survey(Gang& gang, const Figures& figures, double h) {
  return any_of(gang, figures.model.count.constraints, [&](int index) {
    const ConstraintModel& constraint = figures.model.constraints[index];
    Row row = locate(figures, constraint);
    row.target = -row.gap / h;
    if (row.gap < 0) {
      const double size = size_of(figures, constraint);
      row.target = min(easing_share * max(0.0, -row.gap - slop * size) / h, easing_speed * size);
    }
    const double leaving = rebound(figures, constraint, row, h);
    row.bounce = leaving > 0 ? max(0.0, leaving - row.target) : 0;
    Vector& reaction = figures.state.reactions[index];
    if (reaction.x > 0) {
      reaction = carry_over(figures, h) * reaction;
    }
    row.engaged = reaction.x > 0 || leaving > 0 ? 1 : 0;
    figures.space.rows[index] = row;
    return row.engaged != 0;
  });
}

/// Engages the rows that the solved velocities break. Returns whether there were any.
template <class Gang>
UNDULA_TEAM_CALL bool engage(Gang& gang, const Figures& figures) {
  const Space& space = figures.space;
  return any_of(gang, figures.model.count.constraints, [&](int index) {
    Row& row = space.rows[index];
    if (row.engaged != 0 || !(opening(figures, figures.model.constraints[index], row, space.solved,
                                      space.trial_motions) < row.target)) {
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
  return any_of(gang, figures.model.count.constraints, [&](int index) {
    Row& row = figures.space.rows[index];
    const bool broken = may_engage && opening(figures, figures.model.constraints[index], row,
                                              velocities, motions) < row.target + row.bounce;
    row.engaged = broken || figures.state.reactions[index].x > 0 ? 1 : 0;
    return row.engaged != 0;
  });
}

UNDULA_HOST_DEVICE double heaviest(const Figures& figures, const ConstraintModel& constraint) {
  return is_contact(constraint) ? wet_mass(figures, constraint.link)
                                : whole_inertia(figures, constraint.last_dof);
}

/// Adds to a row of `pivoted` the stiff terms that hold each pushing constraint at its solved
/// velocity: along the normal, and along the wall unless it slides.
UNDULA_HOST_DEVICE void hold_row(const Figures& figures, int dof) {
  constexpr double inside_cone = 1 - 1e-6;
  const FigureModel& model = figures.model;
  const DofModel& own = model.dofs[dof];
  const Range range = tree_of(figures, own.link).constraints;
  for (int index = range.first; index < range.end; ++index) {
    const ConstraintModel& constraint = model.constraints[index];
    const Vector reaction = figures.state.reactions[index];
    if (reaction.x <= 0 || constraint.last_dof < dof || constraint.last_dof >= own.end) {
      continue;
    }
    const Row& row = figures.space.rows[index];
    Vector stiff =
        (stiff_ratio * heaviest(figures, constraint)) * jacobian(figures, constraint, row, dof);
    if (square(reaction.y) + square(reaction.z) >=
        inside_cone * square(row.friction * reaction.x)) {
      stiff = {stiff.x, 0, 0};
    }
    for (int i = own.row; i <= own.row + own.depth; ++i) {
      figures.space.pivoted[i] += dot(stiff, jacobian(figures, constraint, row, model.chains[i]));
    }
  }
}

}  // namespace undula::tank::figure
