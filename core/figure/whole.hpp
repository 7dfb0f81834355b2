#pragma once

#include "core/figure/kinematics.hpp"

// A placed figure as one body. What changes one leaves it to be placed again.
namespace undula::tank::figure {

struct Centre {
  Vector position;
  Vector velocity;
};

/// A figure's centre of mass, or its first link's origin if it has no mass.
UNDULA_HOST_DEVICE Centre centre_of(const Figures& figures, int figure) {
  const FigureLayout& layout = figures.model.figures[figure];
  const Vector origin = figures.space.poses[layout.links.first].position;
  const double mass = figures.state.parameters[figure].mass_factor * layout.mass;
  Centre total{};
  for (int link = layout.links.first; link < layout.links.end; ++link) {
    const Inertia& inertia = figures.space.inertias[link];
    total.position += inertia.moment + inertia.mass * (origin_of(figures, link) - origin);
    total.velocity += momentum(inertia, figures.space.motions[link]).force;
  }
  if (layout.elastic >= 0) {
    const ElasticModel& body = figures.model.elastics[layout.elastic];
    total.position += mass * sway_of(figures, body, mode_positions(figures));
    total.velocity += mass * sway_of(figures, body, mode_velocities(figures));
  }
  const double share = mass > 0 ? 1 / mass : 0;
  return {origin + share * total.position, share * total.velocity};
}

UNDULA_HOST_DEVICE Rotation orientation_of(const Figures& figures, int figure) {
  return figures.space.poses[figures.model.figures[figure].links.first].orientation;
}

UNDULA_HOST_DEVICE Vector spin_of(const Figures& figures, int figure) {
  return figures.space.motions[figures.model.figures[figure].links.first].angular;
}

UNDULA_HOST_DEVICE bool is_free(const FigureModel& model, int figure) {
  return model.trees[model.figures[figure].trees.first].free;
}

UNDULA_HOST_DEVICE double volume_of(const FigureModel& model, int figure) {
  double volume = 0;
  for (int i = model.figures[figure].trees.first; i < model.figures[figure].trees.end; ++i) {
    volume += model.trees[i].volume;
  }
  return volume;
}

/// Adds a rigid motion about `centre`, along the freedoms of the figure's roots. Unless
/// `any_root`, that is only those of a root that is free or starts with a slide.
UNDULA_HOST_DEVICE void add_motion(const Figures& figures, int figure, const Vector& centre,
                                   const Twist& motion, bool any_root) {
  const FigureModel& model = figures.model;
  const Range trees = model.figures[figure].trees;
  for (int index = trees.first; index < trees.end; ++index) {
    const TreeModel& tree = model.trees[index];
    const Twist twist = seen_at(motion, origin_of(figures, tree.root) - centre);
    const int end =
        any_root ? model.links[tree.root].last_dof + 1 : tree.dofs.first + tree.base_dofs;
    for (int dof = tree.dofs.first; dof < end; ++dof) {
      const Twist& axis = figures.space.axes[dof];
      figures.state.velocities[dof] += axis.angular == Vector{} ? dot(axis.linear, twist.linear)
                                                                : dot(axis.angular, twist.angular);
    }
  }
}

/// Turns the model's frame about the centre of mass. A free figure keeps its velocities in the
/// world, and any other those of its joints.
UNDULA_HOST_DEVICE void turn_figure(const Figures& figures, int figure, const Rotation& turn) {
  const Centre centre = centre_of(figures, figure);
  if (is_free(figures.model, figure)) {
    const Vector spin = spin_of(figures, figure);
    const Rotation back = reversed(turn);
    add_motion(figures, figure, centre.position,
               {rotated(back, centre.velocity) - centre.velocity, rotated(back, spin) - spin},
               false);
  }
  Pose& origin = figures.state.parameters[figure].origin;
  origin = {centre.position + rotated(turn, origin.position - centre.position),
            normalised(turn * origin.orientation)};
}

/// Goes with multiplying the figure's scale by `ratio`. It grows about the model's origin or, if it
/// is free, about its centre of mass, whose velocity stays.
UNDULA_HOST_DEVICE void stretch_figure(const Figures& figures, int figure, double ratio) {
  const FigureModel& model = figures.model;
  if (is_free(model, figure)) {
    const Centre centre = centre_of(figures, figure);
    add_motion(figures, figure, centre.position, {(1 / ratio - 1) * centre.velocity, {}}, false);
    Vector& origin = figures.state.parameters[figure].origin.position;
    origin += (1 - ratio) * (centre.position - origin);
  }
  for (int index = 0; index < model.count.joints; ++index) {
    const JointModel& joint = model.joints[index];
    if (joint.kind == Freedom::slide && figure_of(model, joint) == figure) {
      figures.state.positions[joint.position] *= ratio;
      figures.state.velocities[joint.dof] *= ratio;
    }
  }
}

/// After a host's change, how a figure last accelerated foretells nothing, and its energy owes
/// nothing. If it has `moved`, the same goes for what pushed it.
UNDULA_HOST_DEVICE void forget_past(const Figures& figures, int figure, bool moved) {
  const FigureModel& model = figures.model;
  const FigureLayout& layout = model.figures[figure];
  const State& state = figures.state;
  for (int index = layout.trees.first; index < layout.trees.end; ++index) {
    const TreeModel& tree = model.trees[index];
    state.surpluses[index] = 0;
    for_each_freedom(model, tree, [&](int dof) {
      state.changes[dof] = 0;
      state.pressures[dof] = moved ? 0 : state.pressures[dof];
    });
    for (int i = tree.constraints.first; i < tree.constraints.end && moved; ++i) {
      state.reactions[i] = {};
    }
  }
}

}  // namespace undula::tank::figure
