#pragma once

#include "core/contact/few_contacts.hpp"
#include "core/dynamics/forces.hpp"

// The few contacts that hold a body. A contact joins when its point would otherwise sink deepest,
// and leaves when it lifts off, so even a flat face rests on a handful.
namespace undula {

/// What the substeps of one step share.
template <class Real>
struct StepFrame {
  Real h;
  Real slop;
  Real gathered_radius;  ///< Of the sphere whose walls the team holds.
  Vec3<Real> offset;     ///< How far the body has moved since the step began.
  Mat3<Real> rotation;
  Vec3<Real> contact_impulse;
};

/// A body's mobility, in which a unit force moves its free mass by `lag` over that mass.
template <class Real>
UNDULA_HOST_DEVICE Mobility<Real> mobility_of(const ActiveBody<Real>& body, Real lag, Real modal,
                                              const Real* modal_weights, int stride) {
  const Real linear = lag * body.inverse_mass;
  const bool fixed = body.shape.fixed;
  return {fixed ? 0 : linear,
          fixed ? Real(settings::least_yield) * linear : linear,
          lag * body.inverse_inertia,
          modal,
          modal_weights,
          stride};
}

template <class Real>
UNDULA_HOST_DEVICE Real gap_at(const Contact<Real>& contact, const Vec3<Real>& offset,
                               const Mat3<Real>& rotation, const Vec3<Real>& point) {
  return contact.wall_distance + dot(contact.rows.linear.x, offset + rotation * point);
}

template <class Real>
UNDULA_HOST_DEVICE Load<Real> total_contact_load(const ActiveBody<Real>& body) {
  Load<Real> load{};
  for (int i = 0; i < body.state.contact_count; ++i) {
    const Contact<Real>& contact = body.contacts[i];
    load.force += contact.force * contact.rows.linear;
    load.torque += contact.force * contact.rows.angular;
  }
  return load;
}

/// Sets contact `index` up as at the end of the previous substep.
template <class Team, class Real>
UNDULA_TEAM void place_contact(const Team& team, ActiveBody<Real>& body,
                               const StepFrame<Real>& frame, int index,
                               const StoredContact<Real>& stored) {
  const WallsView<Real>& walls = body.model.walls;
  const Wall& wall = walls.walls[stored.wall];
  Vec3<Real> point =
      deformed_point(team, body.shape, stored.point, body.parameters.scale, body.coordinates);
  team.for_each(1, [&](int) {
    Contact<Real>& contact = body.contacts[index];
    contact.rows.linear = walls.frames[stored.wall];
    contact.rows.shape = point_shape(body.shape, stored.point);
    contact.force = stored.force;
    contact.friction = root(body.parameters.friction * body.container_friction[wall.container]);
    contact.point = stored.point;
    contact.wall = stored.wall;
    contact.wall_distance = static_cast<Real>(distance_to(wall, body.state.position));
    contact.end = point;
    contact.end_gap = gap_at(contact, frame.offset, frame.rotation, point);
  });
}

/// Turns a contact's end of the previous substep into the start of this one.
template <class Real>
UNDULA_HOST_DEVICE void begin_substep(Contact<Real>& contact, const ActiveBody<Real>& body,
                                      const StepFrame<Real>& frame) {
  contact.start = contact.end;
  contact.start_gap = contact.end_gap + body.state.overlap;
  // A point within the slop is held where it is: pushing it out would add energy and jitter.
  contact.slack = max(contact.start_gap, min(Real(0), contact.start_gap + frame.slop));
}

/// Adds a contact in a free place, or in that of the weakest. Returns the place.
template <class Team, class Real>
UNDULA_TEAM int add_contact(const Team& team, ActiveBody<Real>& body, const StepFrame<Real>& frame,
                            const Intrusion<Real>& intrusion) {
  const int index = body.state.contact_count < settings::max_contacts
                        ? body.state.contact_count++
                        : weakest_of(body.contacts, settings::max_contacts);
  place_contact(team, body, frame, index, {intrusion.point, intrusion.wall, {}});
  team.for_each(1, [&](int) { begin_substep(body.contacts[index], body, frame); });
  return index;
}

template <class Team, class Real>
UNDULA_TEAM void drop_lifted_contacts(const Team& team, ActiveBody<Real>& body,
                                      const StepFrame<Real>& frame) {
  for (int i = body.state.contact_count - 1; i >= 0; --i) {
    const Contact<Real>& contact = body.contacts[i];
    if (contact.force.x == 0 && contact.end_gap + body.state.overlap > frame.slop) {
      const int last = --body.state.contact_count;
      team.for_each(i < last ? 1 : 0, [&](int) { body.contacts[i] = body.contacts[last]; });
    }
  }
}

template <class Team, class Real>
UNDULA_TEAM void load_contacts(const Team& team, ActiveBody<Real>& body,
                               const StepFrame<Real>& frame) {
  for (int i = 0; i < body.state.contact_count; ++i) {
    place_contact(team, body, frame, i, body.stored_contacts[i]);
  }
}

template <class Team, class Real>
UNDULA_TEAM void store_contacts(const Team& team, ActiveBody<Real>& body) {
  team.for_each(body.state.contact_count, [&](int i) {
    const Contact<Real>& contact = body.contacts[i];
    body.stored_contacts[i] = {contact.point, contact.wall, contact.force};
  });
}

/// The deepest point that no contact holds. Walks the tree again if the body at `pose` is no longer
/// inside the gathered sphere.
template <class Team, class Real>
UNDULA_TEAM_INLINE Intrusion<Real> detect(Team& team, const ActiveBody<Real>& body,
                                          StepFrame<Real>& frame, const Pose<Real>& pose) {
  if (is_immovable(body.shape, body.parameters)) {
    return {0, -1, -1};
  }
  constexpr Real headroom = 1.15;  // Enough that one walk usually serves the whole step.
  const Real needed = length(pose.offset) + extent(body.shape, pose.scale, pose.amplitude);
  if (needed > frame.gathered_radius) {
    frame.gathered_radius = headroom * needed;
    team.gather_walls(body.model.walls, body.state.position, frame.gathered_radius);
  }
  return team.find_deepest(body.model.walls, body.shape, pose, body.contacts,
                           body.state.contact_count);
}

}  // namespace undula
