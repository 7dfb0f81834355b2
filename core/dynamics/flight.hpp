#pragma once

#include "core/dynamics/forces.hpp"
#include "core/dynamics/modes.hpp"

// Steps that no wall can reach. They are exact for the centre of mass and the modes, and touch no
// vertex. Many are taken at once, with the same bits as one at a time.
namespace undula {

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
  const Pushes<Real> pushes = pushes_during(body, time, body.interval);
  const Real travel =
      dt * (length(body.state.velocity) + dt * (length(body.gravity) + pushes.acceleration));
  const Real angle = dt * length(body.inverse_inertia * body.state.momentum);
  // With the vibration counted, the total stays the same while an impact stores and returns energy.
  const Real vibration = dt * body.parameters.frequency * body.state.envelope;
  return {pushes, travel, angle,
          root(square(travel) + square(vibration)) + angle * radius_of(body)};
}

/// Whether no wall can be touched in the next interval, in which the body's surface stays within
/// `reach` of its centre's start.
template <class Real>
UNDULA_HOST_DEVICE bool is_clear(const ActiveBody<Real>& body, const Forecast<Real>& forecast,
                                 Real reach) {
  if (body.state.contact_count > 0) {
    return false;
  }
  const Real start = clearance(body.model.walls, body.state.position);
  if (reach < start) {
    return true;
  }
  // The inside is convex, so a straight path is nearest the walls at one of its ends. The true path
  // strays from the chord of gravity's parabola by no more than this.
  const auto dt = static_cast<Real>(body.interval);
  const Real stray = dt * dt * (length(body.gravity) / 8 + forecast.pushes.acceleration / 2);
  const Real needed = reach - forecast.travel + stray;
  const Vec3<Real> shift = dt * (body.state.velocity + (dt / 2) * body.gravity);
  return needed < start &&
         needed < clearance(body.model.walls, body.state.position + convert<double>(shift));
}

/// The inverse of the time in which `room` is used up, at a speed and an acceleration that may be
/// negative. It is at most 0 if that never happens.
template <class Real>
UNDULA_HOST_DEVICE Real closing_rate(Real room, Real speed, Real acceleration) {
  const Real discriminant = square(speed) + 2 * acceleration * room;
  const Real sum = magnitude(speed) + root(max(discriminant, Real(0)));
  // The first form would cancel to zero for a body that has only just left a wall.
  const Real rate = speed >= 0 ? sum / (2 * room) : acceleration / sum;
  return !(room > 0) ? largest<Real> : discriminant > 0 ? rate : 0;
}

/// The same for the first wall that a falling point comes within `reach` of, by clearance().
template <class Real>
UNDULA_HOST_DEVICE Real closing_rate(const WallsView<Real>& view, const BodyState<Real>& state,
                                     const Vec3<Real>& gravity, Real reach) {
  // These cover the rounding of the distances, and of max_flight_steps steps.
  constexpr Real caution = 4;
  constexpr Real drift = 2e-4;
  const Real speed = length(state.velocity);
  const Real pull = length(gravity);
  reach += caution * view.rounding;
  const auto towards = [&](Real distance, Real approach, Real gain) {
    return closing_rate(distance - reach, approach + drift * speed, gain + drift * pull);
  };
  const auto between = [&](Real half, Real place, Real velocity, Real gain) {
    return max(towards(half - place, velocity, gain), towards(half + place, -velocity, -gain));
  };
  Real rate = 0;
  for (int container = 0; container < view.container_count; ++container) {
    const Interior& interior = view.interiors[container];
    const Vec3<Real> arm = convert<Real>(state.position - interior.centre);
    if (const Vec3<Real> normal = convert<Real>(interior.normal); length_squared(normal) > 0) {
      rate = max(rate, towards(dot(normal, arm) - 4 * caution * epsilon<float> * length(arm),
                               -dot(normal, state.velocity), -dot(normal, gravity)));
      continue;
    }
    const Mat3<Real> rotation = convert<Real>(interior.rotation);
    const Vec3<Real> place = arm * rotation;
    const Vec3<Real> velocity = state.velocity * rotation;
    const Vec3<Real> gain = gravity * rotation;
    const Real box = max(between(interior.half_size.x, place.x, velocity.x, gain.x),
                         max(between(interior.half_size.y, place.y, velocity.y, gain.y),
                             between(interior.half_size.z, place.z, velocity.z, gain.z)));
    rate = max(rate, min(box, towards(interior.radius - length(arm), speed, pull)));
  }
  return rate;
}

/// How many steps, up to `most`, would each be found to be flight, given that the first is and that
/// the body's surface stays within `reach` of its centre's start in that one.
template <class Real>
UNDULA_HOST_DEVICE int flight_steps(const ActiveBody<Real>& body, const Forecast<Real>& forecast,
                                    Real reach, double time, int most) {
  constexpr Real longest_step = 1e3;  // Keeps every number far from overflow.
  const auto dt = static_cast<Real>(body.interval);
  const Real drop = square(dt) * length(body.gravity);
  if (most == 1 || forecast.angle > 1 || !(forecast.travel + most * drop < longest_step)) {
    return 1;
  }
  // What is_clear() needs at both ends of a step. Rounding may raise the envelope a little.
  const Real needed = Real(1.01) * (reach - forecast.travel) + drop / 8;
  const Real rate = dt * closing_rate(body.model.walls, body.state, body.gravity, needed);
  const int steps = rate * most <= 1 ? most : max(1, static_cast<int>(1 / rate));
  const Pushes<Real> pushes = pushes_during(body, time, (steps + 1) * body.interval);
  return pushes.acceleration > 0 || pushes.off_centre ? 1 : steps;
}

template <class Team, class Real>
UNDULA_TEAM_INLINE void fly(const Team& team, ActiveBody<Real>& body,
                            const Vec3<Real>& acceleration, int steps) {
  BodyState<Real>& state = body.state;
  const auto dt = static_cast<Real>(body.interval);
  Vec3<double> position = state.position;
  Vec3<Real> velocity = state.velocity;
  Quat<Real> orientation = state.orientation;
  Vec3<Real> momentum = state.momentum;
  const Vec3<Real> half_gain = (dt / 2) * acceleration;
  UNDULA_ROLLED
  for (int step = 0; step < steps; ++step) {
    position += convert<double>(dt * (velocity + half_gain));
    velocity += dt * acceleration;
    const Real angle_squared = square(dt) * length_squared(body.inverse_inertia * momentum);
    if (angle_squared >= square<Real>(max_piece_angle)) {
      tumble(body.inverse_inertia, dt, root(angle_squared), orientation, momentum);
    } else if (angle_squared > 0) {
      tumble_once(body.inverse_inertia, dt, angle_squared, orientation, momentum);
    }
  }
  state.position = position;
  state.velocity = velocity;
  state.orientation = orientation;
  state.momentum = momentum;
  state.contact_count = 0;
  state.overlap = 0;
  if (state.envelope > 0) {
    ring(team, body, steps);
  }
}

}  // namespace undula
