#pragma once

#include "core/contact/contact_set.hpp"
#include "core/dynamics/forces.hpp"
#include "core/dynamics/modes.hpp"

// The first half of a substep: constant contact forces such that no gap is negative at its end.
// Such forces can only take energy out, since a point that they push has not moved outwards.
namespace undula {

/// Where a substep ends under the present contact forces.
template <class Real>
struct Outcome {
  Load<Real> contact_load;
  Vec3<Real> shift;
  Turn<Real> turn;
  Quat<Real> orientation;
  Pose<Real> pose;
  Real penetration;
};

template <class Real>
UNDULA_HOST_DEVICE Vec3<Real> shift_under(const ActiveBody<Real>& body, Real h,
                                          const Vec3<Real>& force) {
  return h * body.state.velocity + (body.shape.fixed ? 0 : h * h / 2 * body.inverse_mass) * force;
}

/// Integrates the rigid motion under all loads, and adds `modal_motion` to the coordinates.
template <class Team, class Real>
UNDULA_TEAM_INLINE Outcome<Real> integrate(const Team& team, ActiveBody<Real>& body, Real h,
                                           const Vec3<Real>& offset, const Load<Real>& applied,
                                           const Load<Real>& contact_load) {
  Vec3<Real> shift = shift_under(body, h, applied.force + contact_load.force);
  Turn<Real> turn = midpoint_turn(body.inverse_inertia, body.state.momentum,
                                  applied.torque + contact_load.torque, h);
  Quat<Real> orientation = turned(body.state.orientation, turn.angle);
  UNDULA_ROLLED
  for (int k = 0; k < body.stride; k += lane_count) {
    team.store(body.end_coordinates + k,
               team.load(body.coordinates + k) + team.load(body.modal_motion + k));
  }
  const Pose<Real> pose{offset + shift, rotation_matrix(orientation), body.parameters.scale,
                        amplitude_of(team, body.shape, body.end_coordinates), body.end_coordinates};
  return {contact_load, shift, turn, orientation, pose, 0};
}

/// dq for modes k to k + 31 in a substep without contacts.
template <class Team, class Real>
UNDULA_TEAM_INLINE typename Team::Pack free_change(const Team& team, const ActiveBody<Real>& body,
                                                   int k) {
  return coordinate_change(team, body, one_substep(body), k,
                           team.load(body.modal_force + k) + acceleration(team, body, k));
}

template <class Real>
UNDULA_HOST_DEVICE Mobility<Real> position_mobility(const ActiveBody<Real>& body, Real h) {
  return mobility_of(body, h * h / 2, body.parameters.rigid_contact != 0 ? 0 : body.inverse_mass,
                     one_substep(body).step_response, body.stride);
}

/// Finds where a contact's point ends.
template <class Team, class Real>
UNDULA_TEAM void locate_end(const Team& team, const ActiveBody<Real>& body, const Pose<Real>& pose,
                            Contact<Real>& contact) {
  Vec3<Real> end = deformed_point(team, body.shape, contact.point, pose.scale, pose.modes);
  team.for_each(1, [&](int) {
    contact.end = end;
    contact.end_gap = gap_at(contact, pose.offset, pose.rotation, end);
  });
}

/// The rigid motion that contacts are linearised about.
template <class Real>
struct Estimate {
  Vec3<Real> free_shift;  ///< What is left of it without the contacts' forces.
  Vec3<Real> free_angle;
  Mat3<Real> middle;  ///< The mean rotation.
};

/// A first estimate for a body that touches, which also guesses where its contacts end.
template <class Team, class Real>
UNDULA_TEAM_INLINE Estimate<Real> first_estimate(const Team& team, ActiveBody<Real>& body,
                                                 const StepFrame<Real>& frame,
                                                 const Load<Real>& applied) {
  // Against a wall, carrying on as before is a far better guess than free vibration.
  UNDULA_ROLLED
  for (int k = 0; k < body.stride; k += lane_count) {
    team.store(body.modal_motion + k,
               frame.h * team.load(resolved_modes(body) + k) * team.load(body.velocities + k));
  }
  UNDULA_ROLLED
  for (int i = 0; i < body.state.contact_count; ++i) {
    Contact<Real>& contact = body.contacts[i];
    const Vec3<Real> change =
        displacement(team, contact.rows.shape, body.modal_motion, body.stride);
    team.for_each(1, [&](int) {
      begin_substep(contact, body, frame);
      contact.end += change;
    });
  }
  // One iteration of the midpoint rule: the contacts' torque will change it by more.
  const Real h = frame.h;
  const Vec3<Real> driven = body.state.momentum + (h / 2) * applied.torque;
  const Vec3<Real> middle = driven + (h / 2) * cross(driven, body.inverse_inertia * driven);
  Vec3<Real> angle = h * (body.inverse_inertia * middle);
  return {shift_under(body, h, applied.force), angle, mean_rotation(frame.rotation, angle)};
}

/// Linearises the contacts and solves them. Contacts `first_new` to `last_new` - 1 have no response
/// yet. Leaves the modal part of the solution in `modal_motion`.
template <class Team, class Real>
UNDULA_TEAM_INLINE void solve_forces(const Team& team, ActiveBody<Real>& body,
                                     const StepFrame<Real>& frame, const Estimate<Real>& estimate,
                                     int first_new, int last_new) {
  const bool rigid = body.parameters.rigid_contact != 0;
  team.for_each(body.state.contact_count, [&](int i) {
    Contact<Real>& contact = body.contacts[i];
    linearise(contact.rows, estimate.middle, Real(0.5) * (contact.start + contact.end));
  });
  copy_modes(team, body.free_change, body.modal_motion, body.stride);
  Motion<Real> motion{estimate.free_shift, estimate.free_angle, body.modal_motion};
  const SweepLimits<Real> limits{
      rigid ? settings::rigid_sweeps : settings::position_sweeps,
      static_cast<Real>(rigid ? settings::rigid_force_tolerance : settings::force_tolerance),
      frame.slop / 4};
  solve_contacts(team.lanes(), body.contacts, body.state.contact_count, first_new, last_new,
                 position_mobility(body, frame.h), limits, false, motion);
}

/// Alternates solving and detecting until no point ends behind a wall.
template <class Team, class Real>
UNDULA_TEAM_INLINE Outcome<Real> solve_positions(Team& team, ActiveBody<Real>& body,
                                                 StepFrame<Real>& frame,
                                                 const Load<Real>& applied) {
  UNDULA_ROLLED
  for (int k = 0; k < body.stride; k += lane_count) {
    const auto change = free_change(team, body, k);
    team.store(body.free_change + k, change);
    team.store(body.modal_motion + k, change);
  }
  const bool touching = body.state.contact_count > 0;
  Estimate<Real> estimate =
      touching ? first_estimate(team, body, frame, applied) : Estimate<Real>{};
  int first_new = 0;
  int last_new = body.state.contact_count;
  for (int round = touching ? 1 : 0;; ++round) {
    if (round > 0) {
      solve_forces(team, body, frame, estimate, first_new, last_new);
    }
    Outcome<Real> outcome =
        integrate(team, body, frame.h, frame.offset, applied, total_contact_load(body));
    Real error = 0;  // Of the linearisation and of the sweeps together.
    UNDULA_ROLLED
    for (int i = 0; i < body.state.contact_count; ++i) {
      Contact<Real>& contact = body.contacts[i];
      locate_end(team, body, outcome.pose, contact);
      const Real excess = contact.end_gap + body.state.overlap - contact.start_gap + contact.slack;
      error = max(error, contact.force.x > 0 ? magnitude(excess) : -excess);
      outcome.penetration = max(outcome.penetration, -contact.end_gap);
    }
    Intrusion<Real> deepest = detect(team, body, frame, outcome.pose);
    outcome.penetration = max(outcome.penetration, -deepest.gap);
    const bool sinks = deepest.gap + body.state.overlap < -frame.slop;
    if ((!sinks && !(error > frame.slop)) || round == settings::max_rounds) {
      return outcome;
    }
    first_new = last_new = 0;
    if (sinks) {
      first_new = add_contact(team, body, frame, deepest);
      last_new = first_new + 1;
      locate_end(team, body, outcome.pose, body.contacts[first_new]);
    }
    // Taking the contact load out of the outcome leaves its gyroscopic part in.
    estimate = {shift_under(body, frame.h, applied.force),
                outcome.turn.angle -
                    (frame.h * frame.h / 2) * (body.inverse_inertia * outcome.contact_load.torque),
                Real(0.5) * (frame.rotation + outcome.pose.rotation)};
  }
}

}  // namespace undula
