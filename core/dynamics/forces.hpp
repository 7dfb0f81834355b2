#pragma once

#include "core/dynamics/active_body.hpp"
#include "core/dynamics/rotation.hpp"

// Gravity and the scene's timed forces.
namespace undula {

template <class Real>
struct Load {
  Vec3<Real> force;   ///< World axes.
  Vec3<Real> torque;  ///< Body axes.
};

/// The share of an interval during which a force acts. Scaling by it gives the exact impulse.
UNDULA_HOST_DEVICE double active_share(const TimedForce& force, double start, double length) {
  return max(0.0, min(force.stop - start, length) - max(force.start - start, 0.0)) / length;
}

/// What the timed forces do to a body in one step.
template <class Real>
struct Pushes {
  Real acceleration;  ///< An upper bound.
  bool off_centre;
};

template <class Real>
UNDULA_HOST_DEVICE Pushes<Real> pushes_in_step(const ActiveBody<Real>& body, double time) {
  Pushes<Real> pushes{};
  for (int i = 0; i < body.model.force_count; ++i) {
    const ForceTarget target = body.model.force_targets[i];
    if (target.body == body.index && active_share(body.forces[i], time, body.interval) > 0) {
      pushes.acceleration += length(convert<Real>(body.forces[i].force)) / body.parameters.mass;
      pushes.off_centre = pushes.off_centre || target.point >= 0;
    }
  }
  return pushes;
}

/// The mean load over an interval. Its modal part goes to `modal_force`.
template <class Team, class Real>
UNDULA_TEAM Load<Real> applied_load(const Team& team, ActiveBody<Real>& body, double time,
                                    double h) {
  Load<Real> load{body.parameters.mass * body.gravity, {}};
  Vec3<Real> central = body.gravity;  // The acceleration that all of the body's mass is given.
  clear_modes(team, body.modal_force, body.stride);
  for (int i = 0; i < body.model.force_count; ++i) {
    const ForceTarget target = body.model.force_targets[i];
    const double share = active_share(body.forces[i], time, h);
    if (target.body != body.index || share == 0) {
      continue;
    }
    const Vec3<Real> force = convert<Real>(share * body.forces[i].force);
    load.force += force;
    if (target.point >= 0) {
      const Vec3<Real> half_turn =
          static_cast<Real>(h / 2) * (body.inverse_inertia * body.state.momentum);
      const Vec3<Real> local = force * rotation_matrix(turned(body.state.orientation, half_turn));
      load.torque += cross(
          deformed_point(team, body.shape, target.point, body.parameters.scale, body.coordinates),
          local);
      add_projection(team, point_shape(body.shape, target.point), body.stride,
                     (1 / body.parameters.mass) * local, body.modal_force);
    } else if (body.shape.fixed) {
      central += (1 / body.parameters.mass) * force;
    }
  }
  // A free body's modes leave its centre of mass where it is, so these loads do not drive them.
  if (body.shape.fixed) {
    add_projection(team, body.shape.centre_modes, body.stride,
                   central * rotation_matrix(body.state.orientation), body.modal_force);
  }
  return load;
}

}  // namespace undula
