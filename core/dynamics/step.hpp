#pragma once

#include "core/dynamics/substep.hpp"

// The steps of a body that meets nothing but fixed walls. docs/methods.md describes the scheme.
namespace undula {

/// A step that no wall can reach: exact for the centre of mass and the modes. It touches no vertex.
template <class Team, class Real>
UNDULA_TEAM void fly(const Team& team, ActiveBody<Real>& body, const Vec3<Real>& acceleration,
                     Real angle) {
  BodyState<Real>& state = body.state;
  const auto dt = static_cast<Real>(body.interval);
  state.position += convert<double>(dt * (state.velocity + (dt / 2) * acceleration));
  state.velocity += dt * acceleration;
  state.contact_count = 0;
  state.overlap = 0;
  if (angle > 0) {
    tumble(body.inverse_inertia, dt, angle, state.orientation, state.momentum);
  }
  if (state.envelope > 0) {
    ring(team, body);
  }
}

/// Bounds on a body's motion in its interval, unless something strikes it.
template <class Real>
struct Forecast {
  Pushes<Real> pushes;
  Real travel;  ///< Of its centre.
  Real angle;
  Real total;  ///< Of its surface, roughly.
};

template <class Real>
UNDULA_HOST_DEVICE Forecast<Real> predict_motion(const ActiveBody<Real>& body, double time) {
  const auto dt = static_cast<Real>(body.interval);
  const Pushes<Real> pushes = pushes_in_step(body, time);
  const Real travel =
      dt * (length(body.state.velocity) + dt * (length(body.gravity) + pushes.acceleration));
  const Real angle = dt * length(body.inverse_inertia * body.state.momentum);
  // With the vibration counted, the total stays the same while an impact stores and returns energy.
  const Real vibration = dt * body.parameters.frequency * body.state.envelope;
  return {pushes, travel, angle,
          root(square(travel) + square(vibration)) + angle * radius_of(body)};
}

/// The substeps that a body needs when surfaces move by `motion` near it, not yet rounded up.
template <class Real>
UNDULA_HOST_DEVICE Real needed_substeps(const ActiveBody<Real>& body, Real motion) {
  if (body.model.substeps > 0) {
    return static_cast<Real>(body.model.substeps);
  }
  const BodyParameters<Real>& parameters = body.parameters;
  const Real phase = parameters.frequency * static_cast<Real>(body.interval);
  return max(motion / (parameters.scale * body.shape.substep_travel),
             parameters.rigid_contact != 0
                 ? Real(0)
                 : phase / static_cast<Real>(settings::max_substep_phase));
}

template <class Team, class Real>
UNDULA_TEAM WorldStatus take_substeps(Team& team, ActiveBody<Real>& body, double time,
                                      int substeps) {
  BodyState<Real>& state = body.state;
  const double h = body.interval / substeps;
  StepFrame<Real> frame{.h = static_cast<Real>(h),
                        .slop = static_cast<Real>(settings::slop) * radius_of(body),
                        .gathered_radius = 0,
                        .offset = {},
                        .rotation = rotation_matrix(state.orientation),
                        .contact_impulse = {}};
  prepare_propagators(team, body, substeps);
  load_contacts(team, body, frame);
  Real penetration = 0;
  for (int i = 0; i < substeps; ++i) {
    penetration = substep(team, body, frame, applied_load(team, body, time + i * h, h));
  }
  store_contacts(team, body);
  update_envelope(team, body);
  state.position += convert<double>(frame.offset);
  state.contact_impulse += convert<double>(frame.contact_impulse);
  return penetration > radius_of(body) ? WorldStatus::escaped : WorldStatus::ok;
}

template <class Real>
UNDULA_HOST_DEVICE bool is_finite(const BodyState<Real>& state) {
  return is_finite(length_squared(state.velocity) + length_squared(state.momentum) +
                   state.envelope + state.orientation.w) &&
         is_finite(state.position.x + state.position.y + state.position.z);
}

/// One interval of a body that only fixed walls can reach.
template <class Team, class Real>
UNDULA_TEAM WorldStatus step_body(Team& team, ActiveBody<Real>& body, double time) {
  const BodyState<Real>& state = body.state;
  const Forecast<Real> forecast = predict_motion(body, time);
  if (!is_finite(forecast.total)) {
    return WorldStatus::non_finite;
  }
  const Real reach = forecast.travel + extent(body.shape, body.parameters.scale, state.envelope);
  WorldStatus status = WorldStatus::ok;
  if (!forecast.pushes.off_centre && !body.shape.fixed &&
      reach < clearance(body.model.walls, state.position)) {
    if (forecast.angle > settings::max_substeps) {
      return WorldStatus::too_fast;
    }
    fly(team, body,
        forecast.pushes.acceleration > 0
            ? (1 / body.parameters.mass) * applied_load(team, body, time, body.interval).force
            : body.gravity,
        forecast.angle);
  } else {
    const Real needed = needed_substeps(body, forecast.total);
    if (body.model.substeps == 0 && !(needed <= settings::max_substeps)) {
      return WorldStatus::too_fast;
    }
    status = take_substeps(team, body, time, rounded_up(needed));
  }
  return is_finite(state) ? status : WorldStatus::non_finite;
}

/// Advances a world of one body and fixed walls by `count` steps, or until it fails.
template <class Team, class Real>
UNDULA_TEAM void step_world(Team& team, const BatchView<Real>& batch, std::int64_t world,
                            std::int64_t count, const Scratch<Real>& scratch) {
  const std::int64_t first = batch.clock[world];
  WorldStatus status = batch.status[world];
  ActiveBody<Real> body = load_body(team, batch, world, 0, 1, scratch);
  const std::int64_t end = (body.parameters.control & switched_off) != 0 ? first : first + count;
  for (std::int64_t step = first; step < end && status == WorldStatus::ok; ++step) {
    status = step_body(team, body, static_cast<double>(step) * body.interval);
  }
  store_body(team, batch, world, body);
  team.write(batch.status[world], status);
  team.write(batch.clock[world], first + count);
}

}  // namespace undula
