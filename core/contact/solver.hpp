#pragma once

#include <cstdint>

#include "core/contact/row.hpp"

// Projected Gauss-Seidel for contacts with Coulomb friction.
namespace undula {

/// What one update of a contact needs of its compliance.
template <class Real>
struct Response {
  Real normal;
  Real tangent;  ///< One number for both tangents, so that friction opposes the slip exactly.
  Real inverse_normal;
  Real inverse_tangent;
  Real first_coupling;  ///< The force along each tangent that undoes the slip of a unit normal one.
  Real second_coupling;
};

/// Holds `slack + normal motion >= 0` with a force inside the friction cone. Vectors list the
/// normal part first.
template <class Real>
struct Contact {
  ContactRows<Real> rows;
  Response<Real> response;
  Vec3<Real> force;
  Real slack;
  Real friction;

  std::int32_t point;
  std::int32_t wall;
  Real wall_distance;  ///< From the body's centre at the start of the step.
  Vec3<Real> start;    ///< The deformed point in body axes, at the start of the substep.
  Vec3<Real> end;
  Real start_gap;
  Real end_gap;
  Real rebound;  ///< The speed of approach that restitution acts on, or 0.
};

template <class Real>
struct SweepLimits {
  int sweeps;
  Real relative;  ///< Change of a force in a sweep, as a share of the largest.
  Real absolute;  ///< Change of a point's motion in a sweep.
};

/// The point that a contact holds against `wall`, or a negative number.
template <class Real>
UNDULA_HOST_DEVICE int point_on(const Contact<Real>& contact, int wall) {
  return contact.wall == wall ? contact.point : -1;
}

template <class AnyContact>
UNDULA_HOST_DEVICE bool holds(const AnyContact* contacts, int count, int point, int wall) {
  for (int i = 0; i < count; ++i) {
    if (point_on(contacts[i], wall) == point) {
      return true;
    }
  }
  return false;
}

template <class Real>
UNDULA_HOST_DEVICE Response<Real> make_response(const Mat3<Real>& compliance, Real friction) {
  // Gershgorin's bound on the tangential block.
  const Real tangent = max(compliance.y.y, compliance.z.z) + magnitude(compliance.y.z);
  // While a corner slides, its friction follows the normal force and moves it along the normal too.
  // An update that ignored this would overshoot more than twofold at high friction, and diverge.
  const Real drag = square(friction) * (square(compliance.x.y) + square(compliance.x.z));
  const Real normal = drag <= square(Real(0.3 / 0.7) * compliance.x.x)
                          ? compliance.x.x
                          : Real(0.7) * (compliance.x.x + root(drag));
  const Real inverse_tangent = 1 / tangent;
  return {compliance.x.x,
          tangent,
          1 / normal,
          inverse_tangent,
          compliance.x.y * inverse_tangent,
          compliance.x.z * inverse_tangent};
}

/// `force`, changed so as to undo a motion of its point.
template <class Real>
UNDULA_HOST_DEVICE Vec3<Real> undoing(const Vec3<Real>& force, const Response<Real>& response,
                                      const Vec3<Real>& motion) {
  const Real relief = motion.x * response.inverse_normal;
  return {force.x - relief,
          (force.y - motion.y * response.inverse_tangent) + response.first_coupling * relief,
          (force.z - motion.z * response.inverse_tangent) + response.second_coupling * relief};
}

/// What Coulomb's cone leaves of a force.
template <class Real>
UNDULA_HOST_DEVICE Vec3<Real> within_cone(const Vec3<Real>& force, Real friction) {
  if (force.x <= 0) {
    return {};
  }
  const Real limit = friction * force.x;
  const Real wanted = force.y * force.y + force.z * force.z;
  if (!(wanted > limit * limit)) {
    return {force.x, force.y, force.z};
  }
  const Real share = limit / root(wanted);
  return {force.x, share * force.y, share * force.z};
}

/// A contact's next force, given its point's motion under the present forces plus the slack.
template <class AnyContact, class Real>
UNDULA_HOST_DEVICE Vec3<Real> next_force(const AnyContact& contact, const Vec3<Real>& motion) {
  return within_cone(undoing(contact.force, contact.response, motion), contact.friction);
}

template <class AnyContact, class Real>
UNDULA_HOST_DEVICE Vec3<Real> with_slack(const AnyContact& contact, const Vec3<Real>& motion) {
  return {contact.slack + motion.x, motion.y, motion.z};
}

template <class Team, class Real>
UNDULA_TEAM void update_response(const Team& team, Contact<Real>& contact,
                                 const Mobility<Real>& mobility) {
  team.write(contact.response,
             make_response(compliance(team, contact.rows, mobility), contact.friction));
}

/// The largest change of a force in a sweep, and the largest force, as the motions that they cause.
template <class Real>
struct SweepProgress {
  Real change;
  Real load;
};

template <class Real>
UNDULA_HOST_DEVICE void note_step(SweepProgress<Real>& progress, const Response<Real>& response,
                                  const Vec3<Real>& force, const Vec3<Real>& step) {
  const Real slip = max(magnitude(step.y), magnitude(step.z)) * response.tangent;
  progress.change = max(progress.change, max(magnitude(step.x) * response.normal, slip));
  progress.load = max(progress.load, force.x * response.normal);
}

template <class Real>
UNDULA_HOST_DEVICE bool is_settled(const SweepProgress<Real>& progress,
                                   const SweepLimits<Real>& limits) {
  return progress.change <= min(limits.absolute, limits.relative * progress.load);
}

/// The contact with the least force or, among equals, the widest gap.
template <class AnyContact>
UNDULA_HOST_DEVICE int weakest_of(const AnyContact* contacts, int count) {
  int weakest = 0;
  for (int i = 1; i < count; ++i) {
    const AnyContact& other = contacts[weakest];
    if (contacts[i].force.x < other.force.x ||
        (contacts[i].force.x == other.force.x && contacts[i].end_gap > other.end_gap)) {
      weakest = i;
    }
  }
  return weakest;
}

/// Improves the forces, and keeps `motion`, which already includes them, up to date.
template <class Team, class Real>
UNDULA_TEAM void sweep_contacts(const Team& team, Contact<Real>* contacts, int count,
                                const Mobility<Real>& mobility, const SweepLimits<Real>& limits,
                                Motion<Real>& motion) {
  for (int sweep = 0; sweep < limits.sweeps; ++sweep) {
    SweepProgress<Real> progress{};
    for (int i = 0; i < count; ++i) {
      Contact<Real>& contact = contacts[i];
      const Vec3<Real> force = next_force(
          contact, with_slack(contact, point_motion(team, contact.rows, motion, mobility.stride)));
      if (force.x == 0 && contact.force.x == 0) {
        continue;
      }
      const Vec3<Real> step = force - contact.force;
      team.write(contact.force, force);
      apply_force(team, contact.rows, mobility, step, motion);
      note_step(progress, contact.response, force, step);
    }
    if (is_settled(progress, limits)) {
      return;
    }
  }
}

}  // namespace undula
