#pragma once

#include <cmath>

#include <undula/types.hpp>

#include "core/math/quat.hpp"

namespace undula::articulated {

using Vector = Vec3<double>;
using Matrix = Mat3<double>;
using Rotation = Quat<double>;

inline constexpr Rotation no_rotation{1, {0, 0, 0}};
inline constexpr std::array<Vector, 3> unit_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// Shorter than this, a vector in a file has no direction.
inline constexpr double shortest_direction = 1e-14;

/// Takes a frame's coordinates to its parent's.
struct Pose {
  Vector position{};
  Rotation rotation = no_rotation;

  Vector turn(const Vector& direction) const { return rotation_matrix(rotation) * direction; }
  Vector operator*(const Vector& point) const { return position + turn(point); }
  Pose operator*(const Pose& inner) const {
    return {*this * inner.position, normalised(rotation * inner.rotation)};
  }
};

inline Vector3 to_array(const Vector& a) {
  return {a.x, a.y, a.z};
}

inline Quaternion to_array(const Rotation& q) {
  return {q.w, q.axis.x, q.axis.y, q.axis.z};
}

inline Rotation rotation_about(const Vector& unit_axis, double angle) {
  return {std::cos(angle / 2), std::sin(angle / 2) * unit_axis};
}

/// The smallest rotation that takes z to a unit vector; about x if that is -z.
inline Rotation rotation_from_z(const Vector& direction) {
  const Vector axis = cross(unit_axes[2], direction);
  const double sine = length(axis);
  return rotation_about(sine < shortest_direction ? unit_axes[0] : (1 / sine) * axis,
                        std::atan2(sine, direction.z));
}

}  // namespace undula::articulated
