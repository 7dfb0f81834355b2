#pragma once

#include "core/figure/elastic.hpp"

// From joint positions and velocities to those of links and shapes. Each link walks its own chain,
// so the number of phases does not grow with the depth of a tree.
namespace undula::tank {
namespace figure {

/// Applies a link's joints in order, and leaves their axes in the parent's frame.
UNDULA_HOST_DEVICE Pose local_pose(const Figures& figures, int index) {
  const LinkModel& link = figures.model.links[index];
  const FigureParameters& parameters = parameters_of(figures, index);
  Pose pose{parameters.scale * link.frame.position, link.frame.orientation};
  if (link.parent < 0) {
    pose = composed(parameters.origin, pose);
  }
  for (int j = link.joints.first; j < link.joints.end; ++j) {
    const JointModel& joint = figures.model.joints[j];
    Twist* axes = figures.space.axes + joint.dof;
    const double value = figures.state.positions[joint.position];
    if (joint.kind == Freedom::slide) {
      axes[0] = {rotated(pose.orientation, joint.axis), {}};
      pose.position += (value - parameters.scale * joint.reference) * axes[0].linear;
      continue;
    }
    // Until the next phase, a turning freedom's linear part holds its anchor.
    const Vector anchor = carried(pose, parameters.scale * joint.anchor);
    if (joint.kind == Freedom::hinge) {
      axes[0] = {anchor, rotated(pose.orientation, joint.axis)};
      const double half = (value - joint.reference) / 2;
      pose.orientation = pose.orientation * Rotation{::cos(half), ::sin(half) * joint.axis};
    } else {
      pose.orientation = pose.orientation * ball_of(figures, joint);
      const Mat3<double> columns = transposed(rotation_matrix(pose.orientation));
      axes[0] = {anchor, columns.x};
      axes[1] = {anchor, columns.y};
      axes[2] = {anchor, columns.z};
    }
    pose.position = anchor - rotated(pose.orientation, parameters.scale * joint.anchor);
  }
  return pose;
}

/// Finishes a link's axes, inertia and shapes, once every link has its pose.
UNDULA_HOST_DEVICE void furnish(const Figures& figures, int index) {
  const FigureModel& model = figures.model;
  const Space& space = figures.space;
  const LinkModel& link = model.links[index];
  const FigureParameters& parameters = parameters_of(figures, index);
  const Vector origin = origin_of(figures, index);
  const Pose parent = link.parent < 0 ? Pose{{}, {1, {}}} : space.poses[link.parent];
  for (int j = link.joints.first; j < link.joints.end; ++j) {
    const JointModel& joint = model.joints[j];
    for (int dof = joint.dof; dof < joint.dof + dofs_of(joint); ++dof) {
      Twist& axis = space.axes[dof];
      axis = {rotated(parent.orientation, axis.linear), rotated(parent.orientation, axis.angular)};
      if (joint.kind != Freedom::slide) {
        axis.linear = cross(parent.position - origin + axis.linear, axis.angular);
      }
    }
  }

  const Pose pose = space.poses[index];
  const Mat3<double> rotation = rotation_matrix(pose.orientation);
  Inertia inertia =
      point_inertia(parameters.mass_factor * link.mass,
                    pose.position - origin + parameters.scale * (rotation * link.centre));
  inertia.tensor = inertia.tensor + (parameters.mass_factor * square(parameters.scale)) *
                                        (rotation * link.inertia * transposed(rotation));
  space.inertias[index] = inertia;

  for (int s = link.shapes.first; s < link.shapes.end; ++s) {
    const SolidModel& shape = model.shapes[s];
    space.shapes[s] = {shape.kind,
                       index,
                       is_on(figures, index) ? link.figure : -1,
                       parameters.scale * shape.half,
                       pose.position + parameters.scale * (rotation * shape.frame.position),
                       rotation_matrix(pose.orientation * shape.frame.orientation),
                       false,
                       dress(figures, s, parameters.scale)};
  }
}

UNDULA_HOST_DEVICE void place_obstacle(const Figures& figures, int index) {
  const SolidModel& shape = figures.model.shapes[index];
  figures.space.shapes[index] = {shape.kind,           -1,
                                 figures.figure_count, shape.half,
                                 shape.frame.position, rotation_matrix(shape.frame.orientation),
                                 shape.hollow,         dress(figures, index, shape.scale)};
  figures.twists[index] = {};
}

UNDULA_HOST_DEVICE Twist motion_of(const Figures& figures, int link, const double* velocities) {
  const Chain chain = chain_to(figures.model, figures.model.links[link].last_dof);
  Twist motion{};
  for (int i = 0; i < chain.length; ++i) {
    motion = motion + velocities[chain.dofs[i]] * figures.space.axes[chain.dofs[i]];
  }
  return motion;
}

/// The links' motions at some velocities, and the shapes' unless `twists` is null.
UNDULA_HOST_DEVICE void move_link(const Figures& figures, int link, const double* velocities,
                                  Twist* motions, Twist* twists) {
  const Twist motion = motion_of(figures, link, velocities);
  motions[link] = motion;
  const Range shapes = figures.model.links[link].shapes;
  for (int shape = shapes.first; twists != nullptr && shape < shapes.end; ++shape) {
    twists[shape] = seen_at(motion, arm_of(figures, shape));
  }
}

template <class Gang>
UNDULA_TEAM_CALL void try_velocities(Gang& gang, const Figures& figures, const double* velocities,
                                     Twist* twists = nullptr) {
  gang.for_each(figures.model.count.links, [&](int link) {
    move_link(figures, link, velocities, figures.space.trial_motions, twists);
  });
}

UNDULA_HOST_DEVICE void turn_ball(const Figures& figures, const JointModel& joint,
                                  const Vector& turn) {
  const Rotation turned = normalised(ball_of(figures, joint) * rotation_by(turn));
  double* q = figures.state.positions + joint.position;
  q[0] = turned.w;
  q[1] = turned.axis.x;
  q[2] = turned.axis.y;
  q[3] = turned.axis.z;
}

}  // namespace figure

/// Computes the shapes and their twists from the state, with all else that the poses decide.
template <class Gang>
UNDULA_TEAM_CALL void place(Gang& gang, const Figures& figures) {
  using namespace figure;
  const LinkModel* links = figures.model.links;
  const Space& space = figures.space;
  const int count = figures.model.count.links;
  gang.for_each(count, [&](int link) { space.local_poses[link] = local_pose(figures, link); });
  gang.for_each(count, [&](int link) {
    Pose pose = space.local_poses[link];
    for (int above = links[link].parent; above >= 0; above = links[above].parent) {
      pose = composed(space.local_poses[above], pose);
    }
    space.poses[link] = pose;
  });
  gang.for_each(count + figures.model.count.solids - figures.shape_count, [&](int index) {
    index < count ? furnish(figures, index)
                  : place_obstacle(figures, figures.shape_count + index - count);
  });
  gang.for_each(count, [&](int link) {
    move_link(figures, link, figures.state.velocities, space.motions, space.twists);
    Inertia composite = space.inertias[link];
    for (int below = link + 1; below < links[link].end; ++below) {
      composite = joined(composite, space.inertias[below]);
    }
    space.composites[link] = composite;
  });
}

}  // namespace undula::tank
