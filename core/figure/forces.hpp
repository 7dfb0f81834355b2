#pragma once

#include "core/figure/kinematics.hpp"

// Gravity, buoyancy, springs, dampers, timed forces, the host's, and those of the motion itself.
namespace undula::tank::figure {

/// A quantity of the last substep, at the length of this one.
UNDULA_HOST_DEVICE double carry_over(const Figures& figures, double h) {
  const double last = figures.state.conditions->last_substep;
  return last > 0 ? h / last : 0;
}

/// The Coriolis and centrifugal terms, at the velocities that the last substep's change foretells
/// for the middle of this one.
UNDULA_HOST_DEVICE Wrench bias_of(const Figures& figures, int link, double h) {
  const FigureModel& model = figures.model;
  const double ahead = min(1.0, carry_over(figures, h)) / 2;
  const Chain chain = chain_to(model, model.links[link].last_dof);
  Twist motion{};
  Twist acceleration{};
  for (int i = 0; i < chain.length;) {
    Twist across{};
    for (const int end = i + dofs_of(model.joints[model.dofs[chain.dofs[i]].joint]); i < end; ++i) {
      const int dof = chain.dofs[i];
      across = across + (figures.state.velocities[dof] + ahead * figures.state.changes[dof]) *
                            figures.space.axes[dof];
    }
    acceleration = acceleration + swept(motion, across);
    motion = motion + across;
  }
  const Inertia& inertia = figures.space.inertias[link];
  return momentum(inertia, acceleration) + swept(motion, momentum(inertia, motion));
}

/// The fluid that a link displaces: its mass and moment.
UNDULA_HOST_DEVICE Inertia displaced_by(const Figures& figures, int link) {
  const double density =
      figures.state.conditions->fluid_density * cubed(parameters_of(figures, link).scale);
  const Range shapes = figures.model.links[link].shapes;
  Inertia fluid{};
  for (int shape = shapes.first; density > 0 && shape < shapes.end; ++shape) {
    const double mass = density * figures.model.shapes[shape].volume;
    fluid.mass += mass;
    fluid.moment += mass * arm_of(figures, shape);
  }
  return fluid;
}

UNDULA_HOST_DEVICE Wrench net_weight(const Figures& figures, int link) {
  const Inertia& own = figures.space.inertias[link];
  const Inertia fluid = displaced_by(figures, link);
  const Vector gravity = figures.state.conditions->gravity;
  return {(own.mass - fluid.mass) * gravity, cross(own.moment - fluid.moment, gravity)};
}

/// A force at a figure's centre of mass accelerates all its links alike.
UNDULA_HOST_DEVICE Wrench share_of(const Figures& figures, int link, const Vector& force) {
  const double mass = parameters_of(figures, link).mass_factor *
                      figures.model.figures[figures.model.links[link].figure].mass;
  return momentum(figures.space.inertias[link], {(mass > 0 ? 1 / mass : 0.0) * force, {}});
}

/// The host's torque acts on the figure's first link.
UNDULA_HOST_DEVICE Wrench host_load(const Figures& figures, int link) {
  const int figure = figures.model.links[link].figure;
  const Inputs& inputs = figures.state.inputs[figure];
  Wrench total = inputs.force == Vector{} ? Wrench{} : share_of(figures, link, inputs.force);
  if (link == figures.model.figures[figure].links.first) {
    total.torque += inputs.torque;
  }
  if (inputs.pressed == 0) {
    return total;
  }
  const SurfaceLoad& load = figures.state.surface_loads[link];
  const Pose& pose = figures.space.poses[link];
  const Mat3<double> axes = transposed(rotation_matrix(pose.orientation));
  const Vector torque =
      cross(axes.x, load.moments.x) + cross(axes.y, load.moments.y) + cross(axes.z, load.moments.z);
  return total + acting_at({load.force, parameters_of(figures, link).scale * torque},
                           pose.position - origin_of(figures, link));
}

UNDULA_HOST_DEVICE Vector mean_force(const Push& push, double time, double h) {
  return (max(0.0, min(push.stop - time, h) - max(push.start - time, 0.0)) / h) * push.force;
}

/// The mean of the timed forces over an interval, the host's loads, and the fluid's, which it also
/// notes.
UNDULA_HOST_DEVICE Wrench load_on(const Figures& figures, int link, double time, double h,
                                  const Wrench* loads) {
  const FigureModel& model = figures.model;
  Wrench total = host_load(figures, link);
  for (int i = 0; i < model.count.pushes; ++i) {
    const PushModel& target = model.pushes[i];
    const Vector force = mean_force(figures.state.pushes[i], time, h);
    if (target.link == link) {
      const Vector point = vertex_in_world(figures, link, target.vertex, target.point);
      total = total + acting_at({force, {}}, point - origin_of(figures, link));
    } else if (target.link < 0 && target.figure == model.links[link].figure) {
      total = total + share_of(figures, link, force);
    }
  }
  const Range shapes = model.links[link].shapes;
  Wrench viscous{};
  for (int shape = shapes.first; loads != nullptr && shape < shapes.end; ++shape) {
    viscous = viscous + acting_at(loads[shape], arm_of(figures, shape));
  }
  figures.space.viscous_forces[link] = viscous.force;
  return total + viscous;
}

/// How far a joint is from its spring's rest.
UNDULA_HOST_DEVICE Vector stretch_of(const Figures& figures, const JointModel& joint) {
  return coordinates_of(figures, joint) -
         Vector{position_scale(figures, joint) * joint.spring_reference, 0, 0};
}

/// Fills `passive` and `applied`, at the state's velocities, for the interval from `time`.
template <class Gang>
UNDULA_TEAM_CALL void gather_forces(Gang& gang, const Figures& figures, double time, double h,
                                    const Wrench* loads) {
  const FigureModel& model = figures.model;
  const Space& space = figures.space;
  gang.for_each(model.count.links, [&](int link) {
    space.biases[link] = bias_of(figures, link, h);
    space.weights[link] = net_weight(figures, link) - space.biases[link];
    space.loads[link] = load_on(figures, link, time, h, loads);
  });
  gang.for_each(model.count.dofs, [&](int dof) {
    const int link = model.dofs[dof].link;
    const JointModel& joint = model.joints[model.dofs[dof].joint];
    Wrench weight{};
    Wrench load{};
    for (int below = link; below < model.links[link].end; ++below) {
      weight = weight + space.weights[below];
      load = load + space.loads[below];
    }
    const double scale = joint_scale(figures, joint);
    double passive = power(weight, space.axes[dof]);
    if (joint.stiffness != 0) {
      passive -= scale * joint.stiffness * entry(stretch_of(figures, joint), dof - joint.dof);
    }
    space.passive[dof] = passive;
    space.applied[dof] = passive + power(load, space.axes[dof]) + figures.state.joint_forces[dof] -
                         scale * joint.damping * figures.state.velocities[dof];
  });
}

/// Sums impulses on the shapes into one on each freedom. Those on the modes are in the space.
template <class Gang>
UNDULA_TEAM_CALL void gather_impulses(Gang& gang, const Figures& figures, const Wrench* impulses,
                                      double* totals) {
  gang.for_each(freedoms_of(figures.model.count), [&](int dof) {
    if (const int mode = dof - figures.model.count.dofs; mode >= 0) {
      totals[dof] = figures.space.mode_impulses[mode];
      return;
    }
    const int link = figures.model.dofs[dof].link;
    const Range shapes = shapes_below(figures.model, link);
    const Vector origin = origin_of(figures, link);
    Wrench total{};
    for (int shape = shapes.first; shape < shapes.end; ++shape) {
      total = total + acting_at(impulses[shape], figures.shapes[shape].centre - origin);
    }
    totals[dof] = power(total, figures.space.axes[dof]);
  });
}

}  // namespace undula::tank::figure
