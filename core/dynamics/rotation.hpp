#pragma once

#include "core/dynamics/team.hpp"
#include "core/math/quat.hpp"

namespace undula {

/// One interval of rotation, in body axes.
template <class Real>
struct Turn {
  Vec3<Real> angle;     ///< h times the angular velocity at the midpoint.
  Vec3<Real> momentum;  ///< Angular momentum at the end.
};

/// Solves m = driven + h/2 m x (I^-1 m). The result's momentum is m. The first iteration takes
/// `rough_h` for h, so that it need not wait for h.
template <class Real>
UNDULA_HOST_DEVICE Turn<Real> find_midpoint(const Mat3<Real>& inverse_inertia,
                                            const Vec3<Real>& driven, Real h, Real rough_h) {
  // An iteration shrinks the error by about the angle, which callers keep well below 1.
  constexpr int max_iterations = 32;
  Vec3<Real> spin = inverse_inertia * driven;
  Vec3<Real> middle = driven;
  const Real tolerance = square(4 * epsilon<Real>) * length_squared(spin);
  const Real angle_squared = rough_h * rough_h * length_squared(spin);
  // The plain iteration is far quicker, but only the other stays bounded at any angle.
  const bool gentle = angle_squared < Real(0.1);
  Real lag = rough_h / 2;
  UNDULA_ROLLED
  for (int iteration = 0; iteration < max_iterations; ++iteration, lag = h / 2) {
    if (gentle) {
      middle = driven + lag * cross(middle, spin);
    } else {
      const Vec3<Real> half = lag * spin;
      middle = (1 / (1 + length_squared(half))) *
               (driven - cross(half, driven) + dot(half, driven) * half);
    }
    const Vec3<Real> next = inverse_inertia * middle;
    const Real change = length_squared(next - spin);
    spin = next;
    if (change * min(angle_squared, Real(1)) <= tolerance) {
      break;
    }
  }
  return {h * spin, middle};
}

/// The implicit midpoint rule on Euler's equations. With `turned`, it keeps a free body's energy
/// and angular momentum to rounding, and a torque does exactly the work torque . angle.
template <class Real>
UNDULA_HOST_DEVICE Turn<Real> midpoint_turn(const Mat3<Real>& inverse_inertia,
                                            const Vec3<Real>& momentum, const Vec3<Real>& torque,
                                            Real h) {
  Turn<Real> middle = find_midpoint(inverse_inertia, momentum + (h / 2) * torque, h, h);
  return {middle.angle, momentum + (h * torque + cross(middle.momentum, middle.angle))};
}

/// The Cayley update of a unit quaternion, for which R1 - R0 = (R0 + R1) / 2 [angle]x holds
/// exactly.
template <class Real>
UNDULA_HOST_DEVICE Quat<Real> turned(const Quat<Real>& orientation, const Vec3<Real>& angle) {
  const Vec3<Real> half = Real(0.5) * angle;
  const Vec3<Real>& axis = orientation.axis;
  // A Newton step removes the rounding of the last turn, so the root need not wait for that turn.
  const Real factor = (Real(1.5) - Real(0.5) * (square(orientation.w) + length_squared(axis))) *
                      (1 / root(1 + length_squared(half)));
  return {factor * (orientation.w - dot(axis, half)),
          factor * (axis + orientation.w * half + cross(axis, half))};
}

/// (R0 + R1) / 2 for that update.
template <class Real>
UNDULA_HOST_DEVICE Mat3<Real> mean_rotation(const Mat3<Real>& start, const Vec3<Real>& angle) {
  const Vec3<Real> half = Real(0.5) * angle;
  const Real factor = 1 / (1 + length_squared(half));
  const auto row = [&](const Vec3<Real>& a) {
    return factor * (a + cross(a, half) + dot(a, half) * half);
  };
  return {row(start.x), row(start.y), row(start.z)};
}

inline constexpr double max_piece_angle = 0.25;

/// Rotates a body that feels no torque for a time h, in which it turns by at most max_piece_angle.
template <class Real>
UNDULA_HOST_DEVICE void tumble_once(const Mat3<Real>& inverse_inertia, Real h, Real angle_squared,
                                    Quat<Real>& orientation, Vec3<Real>& momentum) {
  // The Cayley update turns by 2 atan(a / 2) in place of a. A longer interval makes up for it.
  Turn<Real> middle = find_midpoint(inverse_inertia, momentum, h + h / 12 * angle_squared, h);
  orientation = turned(orientation, middle.angle);
  momentum += cross(middle.momentum, middle.angle);
}

/// The same for any `angle`, which need only be roughly right.
template <class Real>
UNDULA_HOST_DEVICE void tumble(const Mat3<Real>& inverse_inertia, Real h, Real angle,
                               Quat<Real>& orientation, Vec3<Real>& momentum) {
  const int pieces = 1 + static_cast<int>(angle / Real(max_piece_angle));
  const Real share = Real(1) / pieces;
  for (int piece = 0; piece < pieces; ++piece) {
    tumble_once(inverse_inertia, h * share, square(angle * share), orientation, momentum);
  }
}

}  // namespace undula
