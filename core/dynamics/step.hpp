#pragma once

#include "core/dynamics/flight.hpp"
#include "core/dynamics/substep.hpp"

// The steps of a body that meets nothing but fixed walls. docs/methods.md describes the scheme.
namespace undula {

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

/// Advances a body that only fixed walls can reach by one interval or, in flight, by up to `steps`.
/// Sets `steps` to the number taken.
template <class Team, class Real>
UNDULA_TEAM_INLINE WorldStatus step_body(Team& team, ActiveBody<Real>& body, double time,
                                         int& steps) {
  const BodyState<Real>& state = body.state;
  const Forecast<Real> forecast = predict_motion(body, time);
  if (!is_finite(forecast.total)) {
    return WorldStatus::non_finite;
  }
  const Real reach = forecast.travel + extent(body.shape, body.parameters.scale, state.envelope);
  WorldStatus status = WorldStatus::ok;
  if (!forecast.pushes.off_centre && !body.shape.fixed && is_clear(body, forecast, reach)) {
    if (forecast.angle > settings::max_substeps) {
      return WorldStatus::too_fast;
    }
    steps = flight_steps(body, forecast, reach, time, steps);
    fly(team, body,
        forecast.pushes.acceleration > 0
            ? (1 / body.parameters.mass) * applied_load(team, body, time, body.interval).force
            : body.gravity,
        steps);
  } else {
    steps = 1;
    const Real needed = needed_substeps(body, forecast.total);
    if (body.model.substeps == 0 && !(needed <= settings::max_substeps)) {
      return WorldStatus::too_fast;
    }
    status = take_substeps(team, body, time, rounded_up(needed));
  }
  return is_finite(state) ? status : WorldStatus::non_finite;
}

/// Advances a world of one loaded body and fixed walls by `count` steps, or until it fails, and
/// stores it.
template <class Team, class Real>
UNDULA_TEAM_INLINE void advance_world(Team& team, const BatchView<Real>& batch, std::int64_t world,
                                      std::int64_t count, ActiveBody<Real>& body) {
  const std::int64_t first = batch.clock[world];
  WorldStatus status = batch.status[world];
  const std::int64_t end = first + (status == WorldStatus::ok ? count : 0);
  std::int64_t step = (body.parameters.control & switched_off) != 0 ? end : first;
  while (step < end && status == WorldStatus::ok) {
    int steps = static_cast<int>(min<std::int64_t>(end - step, settings::max_flight_steps));
    status = step_body(team, body, static_cast<double>(step) * body.interval, steps);
    step += status == WorldStatus::ok ? steps : 0;
  }
  store_body(team, batch, world, body);
  team.write(batch.status[world], status);
  team.write(batch.clock[world], step);
}

template <class Team, class Real>
UNDULA_TEAM void step_world(Team& team, const BatchView<Real>& batch, std::int64_t world,
                            std::int64_t count, const Scratch<Real>& scratch) {
  ActiveBody<Real> body = load_body(team, batch, world, 0, 1, scratch);
  advance_world(team, batch, world, count, body);
}

}  // namespace undula
