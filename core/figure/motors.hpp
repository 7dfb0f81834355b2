#pragma once

#include "core/figure/matrix.hpp"

// Torque drives, and position servos by backward Euler.
namespace undula::tank::figure {

UNDULA_HOST_DEVICE double signal_at(const DriveParameters& drive, int order, double time) {
  const double rise = time < drive.ramp ? time / drive.ramp : 1;
  const double phase = drive.angular_frequency * time + drive.phase + order * drive.phase_step;
  return square(rise) * (3 - 2 * rise) * (drive.offset + drive.amplitude * ::sin(phase));
}

/// How the component along `axis` of a ball joint's turn changes with its angular velocity.
UNDULA_HOST_DEVICE Vector turn_gradient(const Vector& turn, const Vector& axis) {
  constexpr double small_angle = 1e-4;
  const double half = max(length(turn), small_angle) / 2;
  const double curvature = (1 - half * ::cos(half) / ::sin(half)) / square(2 * half);
  return axis - 0.5 * cross(turn, axis) + curvature * cross(turn, cross(turn, axis));
}

struct Gains {
  double stiffness;
  double damping;
};

/// With neither given, the servo outweighs any load. With one, the other damps critically.
UNDULA_HOST_DEVICE Gains gains_of(const Figures& figures, const DriveParameters& drive, int dof,
                                  double inertia, double h) {
  if (drive.stiffness >= 0) {
    return {drive.stiffness,
            drive.damping >= 0 ? drive.damping : 2 * root(drive.stiffness * inertia)};
  }
  if (drive.damping > 0) {
    return {square(drive.damping) / (4 * inertia), drive.damping};
  }
  const double rate = max(servo_rate_in_frequencies * magnitude(drive.angular_frequency),
                          servo_share_per_step / figures.model.count.dt);
  const double damping = stiff_ratio * (whole_inertia(figures, dof) + inertia) / h;
  return {rate * damping, damping};
}

/// A motor over the interval from `time`. A servo compares the joint with its signal at
/// `pose_time`, and steers by the signal's mean speed until they are next compared. The host's
/// target has no speed, so a jump in it is an error that the servo closes at its own rate.
UNDULA_HOST_DEVICE Motor aim_motor(const Figures& figures, int index, double time, double pose_time,
                                   double h) {
  const MotorModel& motor = figures.model.motors[index];
  const JointModel& joint = figures.model.joints[motor.joint];
  const DriveParameters& drive = figures.state.drives[motor.drive];
  const double cap = h * drive.max_torque;
  const double held = figures.state.targets[index];
  if (!motor.servo) {
    const double torque = signal_at(drive, motor.order, time + h / 2) + held;
    return {motor.axis, 0, max(-cap, min(cap, h * torque)), cap};
  }
  const Vector coordinates = coordinates_of(figures, joint);
  const Vector direction =
      joint.kind == Freedom::ball ? turn_gradient(coordinates, motor.axis) : motor.axis;
  double inertia = 0;
  for (int i = 0; i < dofs_of(joint); ++i) {
    inertia += square(entry(motor.axis, i)) * own_inertia(figures, joint.dof + i);
  }
  const Gains gains = gains_of(figures, drive, joint.dof, inertia, h);
  const double target = signal_at(drive, motor.order, pose_time);
  const double speed = (signal_at(drive, motor.order, pose_time + h) - target) / h;
  const double weight = h * (gains.damping + h * gains.stiffness);
  return {direction, weight,
          weight * (speed - dot(direction, part_of(figures.state.velocities, joint))) +
              h * gains.stiffness * (target + held - dot(motor.axis, coordinates)),
          cap};
}

template <class Gang>
UNDULA_TEAM_CALL void aim_motors(Gang& gang, const Figures& figures, double time, double pose_time,
                                 double h) {
  gang.for_each(figures.model.count.motors, [&](int motor) {
    figures.space.motors[motor] = aim_motor(figures, motor, time, pose_time, h);
  });
}

/// The motors' impulse on a freedom if its velocity stayed as it is.
UNDULA_HOST_DEVICE double motor_impulse(const Figures& figures, int dof) {
  const FigureModel& model = figures.model;
  const int joint = model.dofs[dof].joint;
  double total = 0;
  for (int i = 0; i < model.count.motors; ++i) {
    if (model.motors[i].joint == joint) {
      const Motor& motor = figures.space.motors[i];
      const int side = figures.state.saturations[i];
      total += entry(motor.direction, dof - model.joints[joint].dof) *
               (side == 0 ? motor.impulse : side * motor.cap);
    }
  }
  return total;
}

/// Sets a row of `pivoted` to that of the mass and of the servos that are not capped.
UNDULA_HOST_DEVICE void load_row(const Figures& figures, int dof) {
  const FigureModel& model = figures.model;
  const DofModel& own = model.dofs[dof];
  double* row = figures.space.pivoted + own.row;
  for (int i = 0; i <= own.depth; ++i) {
    row[i] = figures.space.mass[own.row + i];
  }
  const int within = dof - model.joints[own.joint].dof;
  for (int m = 0; m < model.count.motors; ++m) {
    if (model.motors[m].joint == own.joint && figures.state.saturations[m] == 0) {
      const Motor& motor = figures.space.motors[m];
      for (int i = 0; i <= within; ++i) {
        row[own.depth - within + i] +=
            motor.weight * entry(motor.direction, within) * entry(motor.direction, i);
      }
    }
  }
}

/// Caps the servos that ask for too much at the solved velocities and, if it `may_release`, frees
/// those that ask for less. Returns whether any changed.
template <class Gang>
UNDULA_TEAM_CALL bool revise_caps(Gang& gang, const Figures& figures, bool may_release) {
  return any_of(gang, figures.model.count.motors, [&](int index) {
    const JointModel& joint = figures.model.joints[figures.model.motors[index].joint];
    if (!is_on(figures, joint)) {
      return false;
    }
    const Motor& motor = figures.space.motors[index];
    const Vector change =
        part_of(figures.space.solved, joint) - part_of(figures.state.velocities, joint);
    const double demand = motor.impulse - motor.weight * dot(motor.direction, change);
    const int before = figures.state.saturations[index];
    int side = before;
    if (before == 0 && magnitude(demand) > motor.cap) {
      side = demand > 0 ? 1 : -1;
    } else if (may_release && before * demand < motor.cap) {
      side = 0;
    }
    figures.state.saturations[index] = side;
    return side != before;
  });
}

}  // namespace undula::tank::figure
