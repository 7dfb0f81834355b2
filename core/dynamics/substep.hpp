#pragma once

#include "core/contact/positions.hpp"
#include "core/contact/velocities.hpp"

namespace undula {

/// Moves the body to an outcome, with `modal_load` as the contacts' force on its modes. Returns the
/// work that the contact forces did.
template <class Team, class Real>
UNDULA_TEAM_INLINE Real accept_outcome(const Team& team, ActiveBody<Real>& body, Real h,
                                       const Load<Real>& applied, const Outcome<Real>& outcome,
                                       const Real* modal_load) {
  BodyState<Real>& state = body.state;
  const Real felt = body.parameters.rigid_contact != 0 ? 0 : 1;
  typename Team::Pack modal_work{};
  UNDULA_ROLLED
  for (int k = 0; k < body.stride; k += lane_count) {
    const auto force = felt * team.load(modal_load + k);
    modal_work = modal_work + force * team.load(body.modal_motion + k);
    advance_velocities(
        team, body, one_substep(body), k,
        body.inverse_mass * force + team.load(body.modal_force + k) + acceleration(team, body, k));
  }
  state.peaks_left = settings::probed_peaks;
  accept_coordinates(team, body, outcome.pose.amplitude);

  const Load<Real>& load = outcome.contact_load;
  if (!body.shape.fixed) {
    state.velocity += (h * body.inverse_mass) * (applied.force + load.force);
    state.momentum = outcome.turn.momentum;
    state.orientation = outcome.orientation;
  }
  state.max_penetration = max(state.max_penetration, outcome.penetration);
  return dot(load.force, outcome.shift) + dot(load.torque, outcome.turn.angle) +
         team.sum(modal_work);
}

/// The contacts' force on the modes, in `free_change`.
template <class Team, class Real>
UNDULA_TEAM Real* gather_modal_load(const Team& team, ActiveBody<Real>& body) {
  clear_modes(team, body.free_change, body.stride);
  for (int i = 0; i < body.state.contact_count; ++i) {
    const Contact<Real>& contact = body.contacts[i];
    add_projection(team, contact.rows.shape, body.stride, contact.force * contact.rows.local,
                   body.free_change);
  }
  return body.free_change;
}

/// The kinetic energy that the substep's impacts stop.
template <class Real>
UNDULA_HOST_DEVICE Real impact_energy(const ActiveBody<Real>& body, Real h) {
  Real power = 0;
  for (int i = 0; i < body.state.contact_count; ++i) {
    power += body.contacts[i].force.x * body.contacts[i].rebound;
  }
  return power * h / (2 + 2 * body.parameters.restitution);
}

/// One substep near a wall, under an off-centre force or of a fixed body. Returns how deep the body
/// ends in a wall.
template <class Team, class Real>
UNDULA_TEAM_INLINE Real substep(Team& team, ActiveBody<Real>& body, StepFrame<Real>& frame,
                                const Load<Real>& applied) {
  BodyState<Real>& state = body.state;
  const Real eased = static_cast<Real>(settings::easing_speed) * radius_of(body) * frame.h;
  state.overlap = max(Real(0), state.overlap - eased);

  Outcome<Real> outcome = solve_positions(team, body, frame, applied);
  measure_impacts(team, body, frame, body.inverse_mass * applied.force);
  const Real work =
      accept_outcome(team, body, frame.h, applied, outcome, gather_modal_load(team, body));
  frame.offset = outcome.pose.offset;
  frame.rotation = outcome.pose.rotation;
  frame.contact_impulse += frame.h * outcome.contact_load.force;
  if (state.contact_count > 0) {
    settle(body, frame.h, length(outcome.contact_load.force), body.contacts[0].friction);
    solve_velocities(team, body, frame, max(Real(0), -work));
    if (body.parameters.rigid_contact != 0 && body.stride > 0) {
      record_dent(team, body, gather_modal_load(team, body), impact_energy(body, frame.h));
    }
    drop_lifted_contacts(team, body, frame);
  }
  state.overlap = min(state.overlap, outcome.penetration);
  return outcome.penetration;
}

}  // namespace undula
