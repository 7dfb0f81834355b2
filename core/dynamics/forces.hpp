#pragma once

#include "core/dynamics/active_body.hpp"
#include "core/dynamics/rotation.hpp"

// Gravity, the scene's timed forces and the host's loads.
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

/// What the timed forces and the host do to a body during some time.
template <class Real>
struct Pushes {
  Real acceleration;  ///< An upper bound.
  bool off_centre;
};

template <class Real>
UNDULA_HOST_DEVICE Pushes<Real> pushes_during(const ActiveBody<Real>& body, double time,
                                              double duration) {
  Pushes<Real> pushes{};
  if (const std::int32_t control = body.parameters.control; control != 0) {
    pushes = {length(body.host_load->force + body.host_load->vertex_force) / body.parameters.mass,
              (control & (host_torque | host_vertex_forces)) != 0};
  }
  for (int i = 0; i < body.model.force_count; ++i) {
    const ForceTarget target = body.model.force_targets[i];
    if (target.body == body.index && active_share(body.forces[i], time, duration) > 0) {
      pushes.acceleration += length(convert<Real>(body.forces[i].force)) / body.parameters.mass;
      pushes.off_centre = pushes.off_centre || target.point >= 0;
    }
  }
  return pushes;
}

/// The body's rotation halfway through an interval.
template <class Real>
UNDULA_HOST_DEVICE Mat3<Real> midway_rotation(const ActiveBody<Real>& body, double h) {
  return rotation_matrix(
      turned(body.state.orientation,
             static_cast<Real>(h / 2) * (body.inverse_inertia * body.state.momentum)));
}

/// Returns the torque of the host's loads, and adds their modal part to `modal_force`.
template <class Team, class Real>
UNDULA_TEAM_CALL Vec3<Real> host_torque_and_modes(const Team team, const HostLoad<Real>& host,
                                                  const Real* modal_loads, int stride,
                                                  const BodyParameters<Real> parameters,
                                                  const Mat3<Real> rotation,
                                                  const Real* coordinates, Real* modal_force) {
  Vec3<Real> torque = host.torque * rotation;
  for (int j = 0; j < 3 && (parameters.control & host_vertex_forces) != 0; ++j) {
    // The j-th components of all the forces act together like one force on one point.
    const Vec3<Real>& axis = j == 0 ? rotation.x : j == 1 ? rotation.y : rotation.z;
    const Mat3<Real>& moment = host.vertex_moment;
    const Real* shape = modal_loads + 3 * j * stride;
    torque += cross(parameters.scale * (j == 0   ? moment.x
                                        : j == 1 ? moment.y
                                                 : moment.z) +
                        displacement(team, shape, coordinates, stride),
                    axis);
    add_projection(team, shape, stride, (1 / parameters.mass) * axis, modal_force);
  }
  return torque;
}

/// The mean load over an interval. Its modal part goes to `modal_force`.
template <class Team, class Real>
UNDULA_TEAM_INLINE Load<Real> applied_load(const Team& team, ActiveBody<Real>& body, double time,
                                           double h) {
  Load<Real> load{body.parameters.mass * body.gravity, {}};
  Vec3<Real> central = body.gravity;  // The acceleration that all of the body's mass is given.
  clear_modes(team, body.modal_force, body.stride);
  if (body.parameters.control != 0) {
    const HostLoad<Real>& host = *body.host_load;
    load.force += host.force + host.vertex_force;
    central += (1 / body.parameters.mass) * host.force;
    load.torque =
        host_torque_and_modes(team.lanes(), host, body.modal_loads, body.stride, body.parameters,
                              midway_rotation(body, h), body.coordinates, body.modal_force);
  }
  for (int i = 0; i < body.model.force_count; ++i) {
    const ForceTarget target = body.model.force_targets[i];
    const double share = active_share(body.forces[i], time, h);
    if (target.body != body.index || share == 0) {
      continue;
    }
    const Vec3<Real> force = convert<Real>(share * body.forces[i].force);
    load.force += force;
    if (target.point >= 0) {
      const Vec3<Real> local = force * midway_rotation(body, h);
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
