#pragma once

#include <cstdint>

#include "core/math/quat.hpp"

// What differs from world to world, as plain records.
namespace undula {

/// What a host has done to a body.
enum Control : std::int32_t {
  switched_off = 1,
  host_force = 2,  ///< These three say which parts of its HostLoad act.
  host_torque = 4,
  host_vertex_forces = 8,

  // Only between the two passes of one access: see core/access/write.hpp.
  was_displaced = 16,
  was_spoilt = 32,
  was_misplaced = 64,
};

template <class Real>
struct BodyParameters {
  Real mass;
  Real scale;
  Real frequency;  ///< Of the lowest mode, in rad/s; 0 for a rigid body.
  Real damping_mass;
  Real damping_stiffness;
  Real friction;
  Real restitution;
  std::int32_t rigid_contact;  ///< Whether contacts ignore the modes and use `restitution`.
  std::int32_t control;        ///< Bits of Control.
};

/// In world axes. Forces f on the vertices x are kept as sums that hold for any orientation.
template <class Real>
struct HostLoad {
  Vec3<Real> force;
  Vec3<Real> torque;
  Vec3<Real> vertex_force;
  Mat3<Real> vertex_moment;  ///< Row j is the sum of f_j x, at rest and at scale 1.
};

template <class Real>
struct BodyState {
  /// In double, and moved once per step by an offset in Real, so that accuracy does not depend on
  /// the distance from the origin.
  Vec3<double> position;
  Vec3<double> contact_impulse;
  Quat<Real> orientation;
  Vec3<Real> velocity;
  Vec3<Real> momentum;  ///< Angular, in body axes.

  Real amplitude;  ///< See ShapeView.
  Real envelope;   ///< The amplitude if all modal energy were elastic; only forces can raise it.
  Real overlap;    ///< What is left of an initial overlap with the walls.

  Real max_penetration;
  Real max_strain;
  Real probed_amplitude;    ///< When strain was last evaluated.
  std::int32_t swelling;    ///< Whether the amplitude grew in the last interval.
  std::int32_t peaks_left;  ///< How many more of its peaks are worth probing.

  std::int32_t contact_count;  ///< With the fixed walls.
  std::int32_t pair_count;
};

/// A contact as it is kept between steps, to start the next solve from.
template <class Real>
struct StoredContact {
  std::int32_t point;
  std::int32_t wall;
  Vec3<Real> force;
};

/// How a step is cut up: into spans, and each of those into substeps.
struct Division {
  std::int32_t spans;
  std::int32_t substeps;
};

struct TimedForce {
  Vec3<double> force;
  double start;
  double stop;
};

template <class To, class From>
UNDULA_HOST_DEVICE BodyParameters<To> convert(const BodyParameters<From>& a) {
  return {static_cast<To>(a.mass),
          static_cast<To>(a.scale),
          static_cast<To>(a.frequency),
          static_cast<To>(a.damping_mass),
          static_cast<To>(a.damping_stiffness),
          static_cast<To>(a.friction),
          static_cast<To>(a.restitution),
          a.rigid_contact,
          a.control};
}

template <class To, class From>
HostLoad<To> convert(const HostLoad<From>& a) {
  return {convert<To>(a.force), convert<To>(a.torque), convert<To>(a.vertex_force),
          convert<To>(a.vertex_moment)};
}

template <class To, class From>
UNDULA_HOST_DEVICE BodyState<To> convert(const BodyState<From>& a) {
  return {a.position,
          a.contact_impulse,
          convert<To>(a.orientation),
          convert<To>(a.velocity),
          convert<To>(a.momentum),
          static_cast<To>(a.amplitude),
          static_cast<To>(a.envelope),
          static_cast<To>(a.overlap),
          static_cast<To>(a.max_penetration),
          static_cast<To>(a.max_strain),
          static_cast<To>(a.probed_amplitude),
          a.swelling,
          a.peaks_left,
          a.contact_count,
          a.pair_count};
}

template <class To, class From>
StoredContact<To> convert(const StoredContact<From>& a) {
  return {a.point, a.wall, convert<To>(a.force)};
}

}  // namespace undula
