#pragma once

#include "core/math/mat3.hpp"

namespace undula {

template <class Real>
struct Quat {
  Real w;
  Vec3<Real> axis;
};

template <class To, class From>
UNDULA_HOST_DEVICE Quat<To> convert(const Quat<From>& q) {
  return {static_cast<To>(q.w), convert<To>(q.axis)};
}

template <class Real>
UNDULA_HOST_DEVICE Quat<Real> operator*(const Quat<Real>& a, const Quat<Real>& b) {
  return {a.w * b.w - dot(a.axis, b.axis), a.w * b.axis + b.w * a.axis + cross(a.axis, b.axis)};
}

template <class Real>
UNDULA_HOST_DEVICE Quat<Real> normalised(const Quat<Real>& q) {
  const Real factor = 1 / root(q.w * q.w + length_squared(q.axis));
  return {factor * q.w, factor * q.axis};
}

template <class Real>
UNDULA_HOST_DEVICE Quat<Real> conjugate(const Quat<Real>& q) {
  return {q.w, Real(-1) * q.axis};
}

/// The matrix that takes body axes to world axes, for a unit quaternion.
template <class Real>
UNDULA_HOST_DEVICE Mat3<Real> rotation_matrix(const Quat<Real>& q) {
  const Real w = q.w;
  const Real x = q.axis.x;
  const Real y = q.axis.y;
  const Real z = q.axis.z;
  return {{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
          {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
          {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}};
}

}  // namespace undula
