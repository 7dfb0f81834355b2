#pragma once

#include "core/contact/contact_set.hpp"
#include "core/dynamics/modes.hpp"

// The second half of a substep. A constant force that just stops a point at a wall leaves it with a
// velocity that flips from substep to substep. Impulses remove that velocity or, where modes cannot
// carry the bounce, replace it with a rebound.
namespace undula {

/// The speed at which a point that starts a substep `gap` from a fixed surface reaches it, or 0 if
/// it is so slow that the applied load alone explains it: bouncing those would never end.
template <class Real>
UNDULA_HOST_DEVICE Real impact_speed(Real approach, const Vec3<Real>& normal, Real gap,
                                     const Vec3<Real>& acceleration, Real h) {
  if (approach <= 2 * h * length(acceleration)) {
    return 0;
  }
  return root(max(Real(0), square(approach) - 2 * dot(normal, acceleration) * max(gap, Real(0))));
}

/// Notes how fast each touching point came in. Call it while the body still has the velocity, and
/// the frame the rotation, of the substep's start.
template <class Team, class Real>
UNDULA_TEAM void measure_impacts(const Team& team, ActiveBody<Real>& body,
                                 const StepFrame<Real>& frame, const Vec3<Real>& acceleration) {
  const Vec3<Real> spin = body.inverse_inertia * body.state.momentum;
  team.for_each(body.state.contact_count, [&](int i) {
    Contact<Real>& contact = body.contacts[i];
    contact.rebound = 0;
    if (body.parameters.rigid_contact != 0 && contact.end_gap + body.state.overlap <= frame.slop) {
      const Vec3<Real>& normal = contact.rows.linear.x;
      const Real approach =
          -dot(normal, body.state.velocity + frame.rotation * cross(spin, contact.start));
      contact.rebound = impact_speed(approach, normal, contact.start_gap, acceleration, frame.h);
    }
  });
}

/// Rolling resistance for a body that has almost come to rest under a contact force `support`. It
/// only ever removes energy.
template <class Real>
UNDULA_HOST_DEVICE void settle(ActiveBody<Real>& body, Real h, Real support, Real friction) {
  const Real radius = radius_of(body);
  const Real threshold = square<Real>(settings::settling_speed) * length(body.gravity);
  const Real spin = radius * length_squared(body.inverse_inertia * body.state.momentum);
  if (!(spin < threshold && spin > 0)) {
    return;
  }
  const Real torque = min<Real>(settings::settling_arm, friction) * radius * support;
  const Real impulse = (1 - spin / threshold) * torque * h;
  const Real momentum = length(body.state.momentum);
  body.state.momentum = (impulse < momentum ? 1 - impulse / momentum : 0) * body.state.momentum;
}

template <class Real>
UNDULA_HOST_DEVICE Mobility<Real> velocity_mobility(const ActiveBody<Real>& body, Real h) {
  return mobility_of(body, h, h * body.inverse_mass, resolved_modes(body),
                     body.parameters.rigid_contact != 0 ? 0 : body.stride);
}

/// The velocities that impulses may change.
template <class Team, class Real>
UNDULA_TEAM_INLINE Motion<Real> velocity_motion(const Team& team, ActiveBody<Real>& body) {
  UNDULA_ROLLED
  for (int k = 0; k < body.stride; k += lane_count) {
    team.store(body.modal_motion + k,
               team.load(resolved_modes(body) + k) * team.load(body.velocities + k));
  }
  return {body.state.velocity, body.inverse_inertia * body.state.momentum, body.modal_motion};
}

/// A change of a body's velocities. Its modal part is in `modal_motion`.
template <class Real>
struct Correction {
  Vec3<Real> kick;
  Vec3<Real> twist;  ///< Of angular momentum.
  Real slope;        ///< See affordable_share.
  Real curvature;
};

template <class Team, class Real>
UNDULA_TEAM_INLINE Correction<Real> correction_to(const Team& team, ActiveBody<Real>& body,
                                                  const Motion<Real>& motion) {
  const Real mass = body.parameters.mass;
  const Vec3<Real> spin = body.inverse_inertia * body.state.momentum;
  Vec3<Real> kick = motion.linear - body.state.velocity;
  Vec3<Real> twist =
      (mass * square(body.parameters.scale)) * (body.shape.inertia * (motion.angular - spin));
  typename Team::Pack slope{};
  typename Team::Pack curvature{};
  UNDULA_ROLLED
  for (int k = 0; k < body.stride; k += lane_count) {
    const auto velocity = team.load(body.velocities + k);
    const auto change =
        team.load(body.modal_motion + k) - team.load(resolved_modes(body) + k) * velocity;
    team.store(body.modal_motion + k, change);
    slope = slope + change * velocity;
    curvature = curvature + change * change;
  }
  return {kick, twist, mass * (dot(kick, body.state.velocity) + team.sum(slope)) + dot(twist, spin),
          mass * (dot(kick, kick) + team.sum(curvature)) + dot(twist, motion.angular - spin)};
}

template <class Team, class Real>
UNDULA_TEAM void apply_correction(const Team& team, ActiveBody<Real>& body,
                                  const Correction<Real>& correction, Real share) {
  body.state.velocity += share * correction.kick;
  body.state.momentum += share * correction.twist;
  UNDULA_ROLLED
  for (int k = 0; k < body.stride; k += lane_count) {
    team.store(body.velocities + k,
               team.load(body.velocities + k) + share * team.load(body.modal_motion + k));
  }
}

/// The largest share s of a correction, up to all of it, whose gain in kinetic energy
/// s * slope + s^2 * curvature / 2 stays within `budget`.
template <class Real>
UNDULA_HOST_DEVICE Real affordable_share(Real slope, Real curvature, Real budget) {
  if (slope + curvature / 2 <= budget || !(curvature > 0)) {
    return 1;
  }
  return min(Real(1), (root(slope * slope + 2 * curvature * budget) - slope) / curvature);
}

/// `budget` is the energy that the contact forces took out in this substep; no more comes back.
template <class Team, class Real>
UNDULA_TEAM_INLINE void solve_velocities(const Team& team, ActiveBody<Real>& body,
                                         StepFrame<Real>& frame, Real budget) {
  BodyState<Real>& state = body.state;
  const bool rigid = body.parameters.rigid_contact != 0;
  const Mobility<Real> mobility = velocity_mobility(body, frame.h);
  team.for_each(state.contact_count, [&](int i) {
    Contact<Real>& contact = body.contacts[i];
    linearise(contact.rows, frame.rotation, contact.end);
    contact.slack = max(Real(0), contact.end_gap + state.overlap - frame.slop) / frame.h -
                    body.parameters.restitution * contact.rebound;
  });
  Motion<Real> motion = velocity_motion(team, body);
  const SweepLimits<Real> limits{
      rigid ? settings::rigid_sweeps : settings::velocity_sweeps,
      static_cast<Real>(rigid ? settings::rigid_force_tolerance : settings::force_tolerance),
      largest<Real>};
  const Vec3<Real> held = body.shape.fixed ? total_contact_load(body).force : Vec3<Real>{};
  solve_contacts(team.lanes(), body.contacts, state.contact_count, 0, state.contact_count, mobility,
                 limits, true, motion);

  Correction<Real> correction = correction_to(team, body, motion);
  const Real share = affordable_share(correction.slope, correction.curvature, budget);
  apply_correction(team, body, correction, share);
  frame.contact_impulse += body.shape.fixed
                               ? (share * frame.h) * (total_contact_load(body).force - held)
                               : (share * body.parameters.mass) * correction.kick;
}

}  // namespace undula
