#pragma once

#include "core/dynamics/team.hpp"

// How a contact sees a body: as a linear map from its motion to the motion of one point. The solver
// knows bodies only through these types, at the level of positions and of velocities alike.
namespace undula {

/// A body's displacement over a substep, or its velocity.
template <class Real>
struct Motion {
  Vec3<Real> linear;   ///< World axes.
  Vec3<Real> angular;  ///< Body axes.
  Real* modal;
};

/// The motion that a unit force, held over the substep, adds.
template <class Real>
struct Mobility {
  Real linear;
  Real diagonal;  ///< What stands for `linear` in a compliance; never zero for a body.
  Mat3<Real> angular;
  Real modal;                 ///< A factor on all of `modal_weights`.
  const Real* modal_weights;  ///< Never negative.
  int stride;
};

/// Three rows of a Jacobian: along a contact's normal and its two tangents.
template <class Real, class Shapes = const Real*>
struct ContactRows {
  Mat3<Real> linear;   ///< The three directions d, in world axes.
  Mat3<Real> angular;  ///< lever x b.
  Mat3<Real> local;    ///< The directions b in body axes; the modal rows are Psi^T b.
  Shapes shape;        ///< Psi at the point, shared by all worlds: no modal row is ever stored.
};

/// With the means of the start and end values as `rotation` and `lever`, the rows give the point's
/// displacement exactly. A lever to the undeformed point would create energy.
template <class Real, class Shapes>
UNDULA_HOST_DEVICE void linearise(ContactRows<Real, Shapes>& rows, const Mat3<Real>& rotation,
                                  const Vec3<Real>& lever) {
  Mat3<Real> local = rows.linear * rotation;
  rows.local = local;
  rows.angular = {cross(lever, local.x), cross(lever, local.y), cross(lever, local.z)};
}

/// J z.
template <class Team, class Real, class Shapes>
UNDULA_TEAM_INLINE Vec3<Real> point_motion(const Team& team, const ContactRows<Real, Shapes>& rows,
                                           const Motion<Real>& motion, int stride) {
  return rows.linear * motion.linear + rows.angular * motion.angular +
         rows.local * displacement(team, rows.shape, motion.modal, stride);
}

/// z += C J^T f.
template <class Team, class Real>
UNDULA_TEAM_INLINE void apply_force(const Team& team, const ContactRows<Real>& rows,
                                    const Mobility<Real>& mobility, const Vec3<Real>& force,
                                    Motion<Real>& motion) {
  motion.linear += mobility.linear * (force * rows.linear);
  motion.angular += mobility.angular * (force * rows.angular);
  const Vec3<Real> local = mobility.modal * (force * rows.local);
  UNDULA_ROLLED
  for (int k = 0; k < mobility.stride; k += lane_count) {
    team.store(motion.modal + k, team.load(motion.modal + k) +
                                     team.load(mobility.modal_weights + k) *
                                         project(team, rows.shape, mobility.stride, k, local));
  }
}

/// `mixed` holds the entries yz, xz and xy.
template <class Real>
UNDULA_HOST_DEVICE Mat3<Real> symmetric(const Vec3<Real>& diagonal, const Vec3<Real>& mixed) {
  return {{diagonal.x, mixed.z, mixed.y},
          {mixed.z, diagonal.y, mixed.x},
          {mixed.y, mixed.x, diagonal.z}};
}

/// J C J^T: the point's motion under its own force.
template <class Team, class Real, class Shapes>
UNDULA_TEAM Mat3<Real> compliance(const Team& team, const ContactRows<Real, Shapes>& rows,
                                  const Mobility<Real>& mobility) {
  const Vec3<Real> first = rows.angular * (mobility.angular * rows.angular.x);
  const Vec3<Real> second = rows.angular * (mobility.angular * rows.angular.y);
  const Real third = dot(rows.angular.z, mobility.angular * rows.angular.z);
  Vec3<Real> diagonal{first.x + mobility.diagonal, second.y + mobility.diagonal,
                      third + mobility.diagonal};
  Vec3<Real> mixed{second.z, first.z, first.y};
  UNDULA_ROLLED
  for (int k = 0; k < mobility.stride; k += lane_count) {
    const auto weight = team.load(mobility.modal_weights + k);
    const auto x = project(team, rows.shape, mobility.stride, k, rows.local.x);
    const auto y = project(team, rows.shape, mobility.stride, k, rows.local.y);
    const auto z = project(team, rows.shape, mobility.stride, k, rows.local.z);
    diagonal +=
        mobility.modal * team.sum(team.products(weight * x, x), team.products(weight * y, y),
                                  team.products(weight * z, z));
    mixed += mobility.modal * team.sum(team.products(weight * y, z), team.products(weight * x, z),
                                       team.products(weight * x, y));
  }
  return symmetric(diagonal, mixed);
}

}  // namespace undula
