#pragma once

#include "core/figure/forces.hpp"

// The rows that the model lists: joint limits, and spheres, capsules and boxes against walls.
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

UNDULA_HOST_DEVICE double heaviest(const Figures& figures, const ConstraintModel& constraint) {
  return is_contact(constraint) ? wet_mass(figures, constraint.link)
                                : whole_inertia(figures, constraint.last_dof);
}

UNDULA_HOST_DEVICE bool slides(const Row& row, const Vector& reaction) {
  constexpr double inside_cone = 1 - 1e-6;
  return square(reaction.y) + square(reaction.z) >= inside_cone * square(row.friction * reaction.x);
}

/// Adds to a row of `pivoted` the stiff terms that hold each pushing constraint at its solved
/// velocity: along the normal, and along the wall unless it slides.
UNDULA_HOST_DEVICE void hold_row(const Figures& figures, int dof) {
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
    if (slides(row, reaction)) {
      stiff = {stiff.x, 0, 0};
    }
    for (int i = own.row; i <= own.row + own.depth; ++i) {
      figures.space.pivoted[i] += dot(stiff, jacobian(figures, constraint, row, model.chains[i]));
    }
  }
}

}  // namespace undula::tank::figure
