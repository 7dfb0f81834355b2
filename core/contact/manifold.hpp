#pragma once

#include "core/contact/feature.hpp"
#include "core/contact/solver.hpp"
#include "core/contact/walls.hpp"
#include "core/dynamics/forces.hpp"

// The contacts between two members of a world. The first, A, is always a body.
namespace undula {

/// A body or a fixture, as its contacts see it.
template <class Real>
struct Member {
  Vec3<double> origin;           ///< What its poses' offsets count from.
  const ShapeView<Real>* shape;  ///< Null if it is a set of walls.
  const WallsView<Real>* walls;
  const Real* friction;  ///< For walls, the world's coefficients of all fixtures.
  Real restitution;
  bool is_body;
  bool moves;
  bool rigid;  ///< Whether contacts ignore its modes.
  bool loose;  ///< Whether contacts move its frame: it is a body, and not fixed.

  Pose<Real> start;  ///< Of the substep.
  Pose<Real> end;
  Vec3<Real> velocity;  ///< At the start, as is `spin`, which is in its own axes.
  Vec3<Real> spin;
  Real bend;        ///< A bound on how far the modes move any point in the substep.
  Real correction;  ///< The same for the last change of `end`, rigid motion included.

  Mobility<Real> mobility;
  Motion<Real> motion;
  Load<Real> load;  ///< Of all its contacts, as is `modal_load`.
  Real* modal_load;
};

/// Contact, for two members. The rows of the second are negated, so that the two motions add.
template <class Real>
struct PairContact {
  ContactRows<Real, Blend<Real>> first;
  ContactRows<Real, Blend<Real>> second;
  Response<Real> response;
  Vec3<Real> force;
  Real slack;
  Real friction;

  Feature feature;
  FeaturePoints<Real> start;  ///< Deformed, each in its own member's axes.
  FeaturePoints<Real> end;
  Real start_gap;
  Real end_gap;
  Real outside;  ///< At the end; see Touch.
  Real rebound;
  Vec3<Real> held_force;  ///< The force and the relative velocity before the velocity solve.
  Vec3<Real> held_velocity;
};

template <class Real>
UNDULA_HOST_DEVICE bool holds(const PairContact<Real>* contacts, int count,
                              const Feature& feature) {
  for (int i = 0; i < count; ++i) {
    if (compare(contacts[i].feature, feature) == 0) {
      return true;
    }
  }
  return false;
}

/// For a pair whose second member is a set of walls.
template <class Real>
UNDULA_HOST_DEVICE int point_on(const PairContact<Real>& contact, int wall) {
  return contact.feature.points[1] == wall ? contact.feature.points[0] : -1;
}

/// A member's rigid place at a share `time` of the substep, with the rotation blended linearly.
template <class Real>
UNDULA_HOST_DEVICE Pose<Real> pose_at(const Member<Real>& member, Real time) {
  Pose<Real> pose = member.start;
  pose.offset = between(member.start.offset, member.end.offset, time);
  pose.rotation = (1 - time) * member.start.rotation + time * member.end.rotation;
  return pose;
}

/// From the centre of B to that of A, in world axes.
template <class Real>
UNDULA_HOST_DEVICE Vec3<double> separation(const Member<Real>& a, const Pose<Real>& pose_a,
                                           const Member<Real>& b, const Pose<Real>& pose_b) {
  return a.origin - b.origin + convert<double>(pose_a.offset - pose_b.offset);
}

/// A feature's geometry at a share `time` of the substep.
template <class Real>
struct ContactGeometry {
  Touch<Real> touch;  ///< In world axes.
  Mat3<Real> first_rotation;
  Mat3<Real> second_rotation;
  Vec3<Real> first_lever;  ///< Each in its member's axes.
  Vec3<Real> second_lever;
};

template <class Real>
UNDULA_HOST_DEVICE ContactGeometry<Real> geometry_at(const PairContact<Real>& contact,
                                                     const Member<Real>& a, const Member<Real>& b,
                                                     Real time) {
  Pose<Real> pose_a = pose_at(a, time);
  Pose<Real> pose_b = pose_at(b, time);
  const Vec3<double> apart = separation(a, pose_a, b, pose_b);
  const Feature& feature = contact.feature;
  if (feature.kind == FeatureKind::vertex_wall) {
    Vec3<Real> lever = between(contact.start.at[0], contact.end.at[0], time);
    const Vec3<Real> arm = pose_a.rotation * lever;
    Vec3<Real> normal = normalised(pose_b.rotation * b.walls->frames[feature.points[1]].x);
    const Vec3<double> centre = apart * convert<double>(pose_b.rotation);
    const auto distance = static_cast<Real>(distance_to(b.walls->walls[feature.points[1]], centre));
    return {{normal, distance + dot(normal, arm), {1, 0, 0, 0}, 0},
            pose_a.rotation,
            pose_b.rotation,
            lever,
            convert<Real>(centre) + arm * pose_b.rotation};
  }
  const int split = points_on_first(feature);
  FeaturePoints<Real> local;
  FeaturePoints<Real> world;
  for (int i = 0; i < 4; ++i) {
    local.at[i] = between(contact.start.at[i], contact.end.at[i], time);
    world.at[i] = i < split ? pose_a.rotation * local.at[i]
                            : pose_b.rotation * local.at[i] - convert<Real>(apart);
  }
  ContactGeometry<Real> geometry{
      touch(feature.kind, world), pose_a.rotation, pose_b.rotation, {}, {}};
  for (int i = 0; i < 4; ++i) {
    const Real weight = geometry.touch.weights[i];
    geometry.first_lever += (i < split ? weight : 0) * local.at[i];
    geometry.second_lever += (i < split ? 0 : weight) * local.at[i];
  }
  return geometry;
}

template <class Real>
UNDULA_HOST_DEVICE Vec3<Real> world_force(const PairContact<Real>& contact) {
  return contact.force * contact.first.linear;
}

/// Points `first` to `last` - 1 of a feature. A fixture has no modes, and gets none.
template <class Real>
UNDULA_HOST_DEVICE void blend_points(const Member<Real>& member, const Feature& feature,
                                     const Touch<Real>& touch, int first, int last,
                                     Blend<Real>& blend) {
  blend.count = member.is_body ? last - first : 0;
  for (int i = 0; i < blend.count; ++i) {
    blend.shapes[i] = point_shape(*member.shape, feature.points[first + i]);
    blend.weights[i] = touch.weights[first + i];
  }
}

/// Rebuilds the rows at a share `time` of the substep, and carries the force over to them.
template <class Real>
UNDULA_HOST_DEVICE void linearise(PairContact<Real>& contact, const Member<Real>& a,
                                  const Member<Real>& b, Real time) {
  ContactGeometry<Real> geometry = geometry_at(contact, a, b, time);
  Mat3<Real> frame = frame_around(geometry.touch.normal);
  Vec3<Real> force = frame * world_force(contact);
  contact.force = force.x > 0 ? force : Vec3<Real>{};
  contact.first.linear = frame;
  contact.second.linear = Real(-1) * frame;
  // Two bodies take the force at one point, halfway across the gap; friction would otherwise change
  // their angular momentum.
  const Vec3<Real> half_gap = (b.is_body ? geometry.touch.gap / 2 : 0) * frame.x;
  linearise(contact.first, geometry.first_rotation,
            geometry.first_lever - half_gap * geometry.first_rotation);
  // A fixture's turn is known from the start, so its points move along chords even in a first
  // guess.
  linearise(contact.second,
            !b.is_body && time == 0 ? pose_at(b, Real(0.5)).rotation : geometry.second_rotation,
            geometry.second_lever + half_gap * geometry.second_rotation);
  const int split = points_on_first(contact.feature);
  blend_points(a, contact.feature, geometry.touch, 0, split, contact.first.shape);
  blend_points(b, contact.feature, geometry.touch, split, 4, contact.second.shape);
}

/// A feature's points, deformed as at the substep's start or end.
template <class Team, class Real>
UNDULA_TEAM void locate_points(const Team& team, const Feature& feature, const Member<Real>& a,
                               const Member<Real>& b, bool at_end, FeaturePoints<Real>& points) {
  for (int i = 0; i < points_in(feature); ++i) {
    const Member<Real>& member = i < points_on_first(feature) ? a : b;
    const Pose<Real>& pose = at_end ? member.end : member.start;
    team.write(points.at[i],
               deformed_point(team, *member.shape, feature.points[i], pose.scale, pose.modes));
  }
}

template <class Real>
UNDULA_HOST_DEVICE void measure_end(PairContact<Real>& contact, const Member<Real>& a,
                                    const Member<Real>& b) {
  const Touch<Real> touch = geometry_at(contact, a, b, Real(1)).touch;
  contact.end_gap = touch.gap;
  contact.outside = touch.outside;
}

/// Sets a contact up, with a force in world axes, as at the start of the substep.
template <class Team, class Real>
UNDULA_TEAM void place_contact(const Team& team, PairContact<Real>& contact, const Feature& feature,
                               const Vec3<Real>& force, const Member<Real>& a,
                               const Member<Real>& b) {
  team.for_each(1, [&](int) {
    contact = {};
    contact.feature = feature;
    contact.first.linear = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    contact.force = force;
    const bool wall = feature.kind == FeatureKind::vertex_wall;
    contact.friction =
        root(*a.friction * b.friction[wall ? b.walls->walls[feature.points[1]].container : 0]);
  });
  locate_points(team, feature, a, b, false, contact.start);
  team.for_each(1, [&](int) {
    contact.end = contact.start;
    const Touch<Real> touch = geometry_at(contact, a, b, Real(0)).touch;
    contact.start_gap = contact.end_gap = touch.gap;
    contact.outside = touch.outside;
  });
}

/// What a team changes of a member while it works on one manifold.
template <class Real>
struct Party {
  const Member<Real>& member;
  Motion<Real> motion;
  Load<Real> load;
};

template <class Real>
UNDULA_HOST_DEVICE Party<Real> party_of(const Member<Real>& member) {
  return {member, member.motion, member.load};
}

template <class Team, class Real>
UNDULA_TEAM_INLINE Vec3<Real> relative_motion(const Team& team, const PairContact<Real>& contact,
                                              const Party<Real>& a, const Party<Real>& b) {
  Vec3<Real> first = point_motion(team, contact.first, a.motion, a.member.mobility.stride);
  return b.member.moves
             ? first + point_motion(team, contact.second, b.motion, b.member.mobility.stride)
             : first;
}

/// apply_force, which also keeps the member's total load.
template <class Team, class Real>
UNDULA_TEAM_INLINE void push(const Team& team, const ContactRows<Real, Blend<Real>>& rows,
                             const Vec3<Real>& force, Party<Real>& party) {
  if (!party.member.is_body) {
    return;
  }
  const Mobility<Real>& mobility = party.member.mobility;
  const Load<Real> load{force * rows.linear, force * rows.angular};
  party.load.force += load.force;
  party.load.torque += load.torque;
  party.motion.linear += mobility.linear * load.force;
  party.motion.angular += mobility.angular * load.torque;
  const Vec3<Real> local = force * rows.local;
  Real* modal_load = party.member.modal_load;
  UNDULA_ROLLED
  for (int k = 0; k < mobility.stride; k += lane_count) {
    const auto modal = project(team, rows.shape, mobility.stride, k, local);
    team.store(modal_load + k, team.load(modal_load + k) + modal);
    team.store(party.motion.modal + k,
               team.load(party.motion.modal + k) +
                   mobility.modal * team.load(mobility.modal_weights + k) * modal);
  }
}

template <class Team, class Real>
UNDULA_TEAM void update_response(const Team& team, PairContact<Real>& contact,
                                 const Member<Real>& a, const Member<Real>& b) {
  Mat3<Real> total = compliance(team, contact.first, a.mobility);
  if (b.is_body) {
    total = total + compliance(team, contact.second, b.mobility);
  }
  team.write(contact.response, make_response(total, contact.friction));
}

}  // namespace undula
