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

/// Integrates the rigid motion under all loads, and adds `modal_motion` to the coordinates.
template <class Team, class Real>
UNDULA_TEAM Outcome<Real> integrate(const Team& team, ActiveBody<Real>& body, Real h,
                                    const Vec3<Real>& offset, const Load<Real>& applied,
                                    const Load<Real>& contact_load) {
  const Real yield = body.shape.fixed ? 0 : h * h / (2 * body.parameters.mass);
  const Vec3<Real> shift = h * body.state.velocity + yield * (applied.force + contact_load.force);
  const Turn<Real> turn = midpoint_turn(body.inverse_inertia, body.state.momentum,
                                        applied.torque + contact_load.torque, h);
  const Quat<Real> orientation = turned(body.state.orientation, turn.angle);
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
  return mobility_of(body, h * h / 2,
                     body.parameters.rigid_contact != 0 ? 0 : 1 / body.parameters.mass,
                     one_substep(body).step_response, body.stride);
}

/// Finds where a contact's point ends.
template <class Team, class Real>
UNDULA_TEAM void locate_end(const Team& team, const ActiveBody<Real>& body, const Pose<Real>& pose,
                            Contact<Real>& contact) {
  const Vec3<Real> end = deformed_point(team, body.shape, contact.point, pose.scale, pose.modes);
  team.for_each(1, [&](int) {
    contact.end = end;
    contact.end_gap = gap_at(contact, pose.offset, pose.rotation, end);
  });
}

/// Linearises the contacts about the last outcome and solves them. Contacts `first_new` to
/// `last_new` - 1 have no response yet. Leaves the modal part of the solution in `modal_motion`.
template <class Team, class Real>
UNDULA_TEAM void solve_forces(const Team& team, ActiveBody<Real>& body,
                              const StepFrame<Real>& frame, const Outcome<Real>& last,
                              int first_new, int last_new) {
  const bool rigid = body.parameters.rigid_contact != 0;
  const Mobility<Real> mobility = position_mobility(body, frame.h);
  const Mat3<Real> middle = Real(0.5) * (frame.rotation + last.pose.rotation);
  const int count = body.state.contact_count;
  team.for_each(count, [&](int i) {
    Contact<Real>& contact = body.contacts[i];
    linearise(contact.rows, middle, Real(0.5) * (contact.start + contact.end));
  });
  for (int i = first_new; i < last_new; ++i) {
    update_response(team, body.contacts[i], mobility);
  }

  // Taking the contact load out of the last outcome leaves its gyroscopic part in.
  copy_modes(team, body.free_change, body.modal_motion, body.stride);
  Motion<Real> motion{last.shift - mobility.linear * last.contact_load.force,
                      last.turn.angle - mobility.angular * last.contact_load.torque,
                      body.modal_motion};
  for (int i = 0; i < count; ++i) {
    apply_force(team, body.contacts[i].rows, mobility, body.contacts[i].force, motion);
  }
  const SweepLimits<Real> limits{
      rigid ? settings::rigid_sweeps : settings::position_sweeps,
      static_cast<Real>(rigid ? settings::rigid_force_tolerance : settings::force_tolerance),
      frame.slop / 4};
  sweep_contacts(team, body.contacts, count, mobility, limits, motion);
}

/// Alternates solving and detecting until no point ends behind a wall.
template <class Team, class Real>
UNDULA_TEAM Outcome<Real> solve_positions(Team& team, ActiveBody<Real>& body,
                                          StepFrame<Real>& frame, const Load<Real>& applied) {
  const bool touching = body.state.contact_count > 0;
  for (int k = 0; k < body.stride; k += lane_count) {
    const auto change = free_change(team, body, k);
    team.store(body.free_change + k, change);
    // Against a wall, carrying on as before is a far better first guess than free vibration.
    team.store(body.modal_motion + k, touching ? frame.h * team.load(resolved_modes(body) + k) *
                                                     team.load(body.velocities + k)
                                               : change);
  }
  team.for_each(body.state.contact_count,
                [&](int i) { begin_substep(body.contacts[i], body, frame); });

  Load<Real> contact_load{};
  int first_new = 0;
  int last_new = body.state.contact_count;
  for (int round = 0;; ++round) {
    Outcome<Real> outcome = integrate(team, body, frame.h, frame.offset, applied, contact_load);
    Real error = 0;  // Of the linearisation and of the sweeps together.
    for (int i = 0; i < body.state.contact_count; ++i) {
      Contact<Real>& contact = body.contacts[i];
      locate_end(team, body, outcome.pose, contact);
      const Real excess = contact.end_gap + body.state.overlap - contact.start_gap + contact.slack;
      error = max(error, contact.force.x > 0 ? magnitude(excess) : -excess);
      outcome.penetration = max(outcome.penetration, -contact.end_gap);
    }
    if (round > 0 || !touching) {
      const Intrusion<Real> deepest = detect(team, body, frame, outcome.pose);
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
    }
    solve_forces(team, body, frame, outcome, first_new, last_new);
    contact_load = total_contact_load(body);
  }
}

}  // namespace undula
