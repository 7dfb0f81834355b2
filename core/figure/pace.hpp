#pragma once

#include "core/figure/constraints.hpp"
#include "core/figure/motors.hpp"
#include "core/figure/neighbours.hpp"

namespace undula::tank {

/// What the figures need of the coming time. The first two are infinite if the state is not finite.
struct Pace {
  double substeps;           ///< Not rounded, and possibly below 1.
  double speed;              ///< A bound on the speed of their shapes' surfaces, m/s.
  double mode_substeps = 0;  ///< For the modes, which a fluid does not spare any.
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

/// Substeps in which no pair that may touch within `dt` closes by much. Leaves in
/// `neighbour_counts` whether each shape belongs to such a pair.
template <class Gang>
UNDULA_TEAM_CALL double contact_substeps(Gang& gang, const Figures& figures, double dt) {
  measure_shapes(gang, figures);
  return gang.most(figures.shape_count, [&](int shape) {
    double substeps = 0;
    int found = 0;
    for (int other = 0; other < figures.model.count.solids; ++other) {
      const int first = min(shape, other);
      const int second = max(shape, other);
      if (are_near<Gang>(figures, first, second, dt)) {
        found = 1;
        substeps = max(substeps, pair_travel(figures, first, second, dt) /
                                     (max_travel * pair_size(figures, first, second)));
      }
    }
    figures.space.neighbour_counts[shape] = found;
    return substeps;
  });
}

/// Substeps that follow a body's lowest mode, unless it is stiff, or quiet and left alone.
UNDULA_HOST_DEVICE double mode_substeps(const Figures& figures, int elastic, double dt) {
  const FigureModel& model = figures.model;
  const ElasticModel& body = model.elastics[elastic];
  const Material& material = figures.state.materials[elastic];
  if (material.stiff != 0 || !is_on(figures, body.link)) {
    return 0;
  }
  const Vector held = modal_energy(figures, body);
  const Twist& motion = figures.space.motions[body.link];
  const double kinetic = power(momentum(figures.space.inertias[body.link], motion), motion) / 2;
  bool quiet = tree_of(figures, body.link).free && held.x + held.y <= quiet_share * kinetic &&
               figures.state.inputs[model.links[body.link].figure].pressed == 0 &&
               (model.count.room.contacts == 0 || figures.space.neighbour_counts[body.shape] == 0);
  for (int i = 0; i < model.count.pushes; ++i) {
    quiet = quiet && model.pushes[i].link != body.link;
  }
  return quiet ? 0 : dt * material.frequency / max_mode_turn;
}

}  // namespace figure

/// Looks `dt` ahead of `time`, at figures that are placed. It foresees drives and forces.
template <class Gang>
UNDULA_TEAM_CALL Pace pace(Gang& gang, const Figures& figures, double time, double dt) {
  using namespace figure;
  const FigureModel& model = figures.model;
  const Space& space = figures.space;
  if (freedoms_of(model.count) == 0) {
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
  if (model.count.room.contacts > 0) {
    substeps = max(substeps, contact_substeps(gang, figures, dt));
  }
  const double speed = gang.most(model.count.shapes, [&](int shape) {
    const int link = model.shapes[shape].link;
    const double radius = parameters_of(figures, link).scale * model.shapes[shape].radius;
    const auto surface_speed = [&](const Twist& twist) {
      return length(twist.linear) + radius * length(twist.angular);
    };
    const Vector arm = arm_of(figures, shape);
    const Chain chain = chain_to(model, model.links[link].last_dof);
    double total = length(figures.twists[shape].linear) + extent_of(figures, shape).swirl;
    for (int i = 0; i < chain.length; ++i) {
      total += changes[chain.dofs[i]] * surface_speed(seen_at(space.axes[chain.dofs[i]], arm));
    }
    return is_on(figures, link) ? or_infinite(total) : 0;
  });
  if (model.count.elastics == 0) {
    return {substeps, speed};
  }
  return {substeps, speed, gang.most(model.count.elastics, [&](int elastic) {
            return mode_substeps(figures, elastic, dt);
          })};
}

}  // namespace undula::tank
