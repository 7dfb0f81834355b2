#pragma once

#include "core/figure/constraints.hpp"
#include "core/figure/motors.hpp"

namespace undula::tank {

/// What the figures need of the coming time. Both numbers are infinite if the state is not finite.
struct Pace {
  double substeps;  ///< Not rounded, and possibly below 1.
  double speed;     ///< A bound on the speed of their shapes' surfaces, m/s.
};

namespace figure {

/// Turns a NaN, which `most` would drop, into infinity.
UNDULA_HOST_DEVICE double or_infinite(double value) {
  return is_finite(value) ? value : std::numeric_limits<double>::infinity();
}

/// By how much a freedom's velocity may change within `dt`, if it moved alone.
UNDULA_HOST_DEVICE double foreseen_change(const Figures& figures, int dof, double dt) {
  const FigureModel& model = figures.model;
  const DofModel& own = model.dofs[dof];
  const JointModel& joint = model.joints[own.joint];
  double inertia = own_inertia(figures, dof);
  inertia += implicit_inertia(figures, dof, inertia, dt);
  if (joint.kind == Freedom::slide) {
    // A sphere's added mass keeps a bubble from seeming arbitrarily fast.
    inertia += figures.state.conditions->fluid_density *
               cubed(parameters_of(figures, own.link).scale) * tree_of(figures, own.link).volume /
               2;
  }
  double impulse = dt * magnitude(figures.space.applied[dof]);
  double weight = 0;
  for (int i = 0; i < model.count.motors; ++i) {
    if (model.motors[i].joint == own.joint) {
      const Motor& motor = figures.space.motors[i];
      const DriveParameters& drive = figures.state.drives[model.motors[i].drive];
      const double share = magnitude(entry(motor.direction, dof - joint.dof));
      // The signal itself may change within the step.
      const double frequency = magnitude(drive.angular_frequency);
      const double swing = magnitude(drive.amplitude) * min(1.0, dt * frequency) *
                           (model.motors[i].servo ? motor.weight * frequency : dt);
      const double demand = magnitude(motor.impulse) + swing;
      const bool capped = demand * inertia > motor.cap * (inertia + motor.weight);
      impulse += share * (capped ? motor.cap : demand);
      weight += capped ? 0 : square(share) * motor.weight;
    }
  }
  return impulse / (inertia + weight);
}

/// Substeps that follow a freedom's turning, its spring and its swing under gravity.
UNDULA_HOST_DEVICE double dof_substeps(const Figures& figures, int dof, double change, double dt) {
  const DofModel& own = figures.model.dofs[dof];
  const JointModel& joint = figures.model.joints[own.joint];
  const double inertia = own_inertia(figures, dof);
  double swing = joint_scale(figures, joint) * joint.stiffness / inertia;
  double rate = 0;
  if (joint.kind != Freedom::slide) {
    rate = change + max(magnitude(figures.state.velocities[dof]),
                        length(figures.space.motions[own.link].angular));
    swing += length(figures.state.conditions->gravity) *
             root(figures.space.composites[own.link].mass / inertia);
  }
  const double per_rate = dt / max_turn;
  return or_infinite(max(per_rate * rate, min(per_rate * root(swing), max_swing_substeps)));
}

}  // namespace figure

/// Looks `dt` ahead of `time`, at figures that are placed. It foresees drives and forces.
template <class Gang>
UNDULA_TEAM_CALL Pace pace(Gang& gang, const Figures& figures, double time, double dt) {
  using namespace figure;
  const FigureModel& model = figures.model;
  const Space& space = figures.space;
  if (model.count.dofs == 0) {
    return {};
  }
  gather_forces(gang, figures, time, dt, nullptr);
  aim_motors(gang, figures, time, time, dt);
  double* changes = space.impulses;
  double substeps = gang.most(model.count.dofs, [&](int dof) {
    changes[dof] = foreseen_change(figures, dof, dt);
    return is_on(figures, model.dofs[dof].link) ? dof_substeps(figures, dof, changes[dof], dt) : 0;
  });
  substeps = max(substeps, gang.most(model.count.motors + model.count.constraints, [&](int index) {
    if (index < model.count.motors) {
      const MotorModel& motor = model.motors[index];
      const DriveParameters& drive = figures.state.drives[motor.drive];
      const bool swings = drive.amplitude != 0 && is_on(figures, model.joints[motor.joint]);
      return swings ? dt * magnitude(drive.angular_frequency) / max_turn : 0.0;
    }
    const ConstraintModel& constraint = model.constraints[index - model.count.motors];
    const Row row = locate(figures, constraint);
    const double travel =
        -dt * opening(figures, constraint, row, figures.state.velocities, space.motions);
    return travel > row.gap ? travel / (max_travel * size_of(figures, constraint)) : 0.0;
  }));
  const double speed = gang.most(model.count.shapes, [&](int shape) {
    const int link = model.shapes[shape].link;
    const double radius = parameters_of(figures, link).scale * model.shapes[shape].radius;
    const auto surface_speed = [&](const Twist& twist) {
      return length(twist.linear) + radius * length(twist.angular);
    };
    const Vector arm = arm_of(figures, shape);
    const Chain chain = chain_to(model, model.links[link].last_dof);
    double total = surface_speed(figures.twists[shape]);
    for (int i = 0; i < chain.length; ++i) {
      total += changes[chain.dofs[i]] * surface_speed(seen_at(space.axes[chain.dofs[i]], arm));
    }
    return is_on(figures, link) ? or_infinite(total) : 0;
  });
  return {substeps, speed};
}

}  // namespace undula::tank
