#pragma once

#include "core/figure/shapes.hpp"
#include "core/math/quat.hpp"

// Poses, and the algebra of twists and wrenches about a common point (Featherstone's spatial
// vectors, in the world's axes).
namespace undula::tank {

UNDULA_HOST_DEVICE Twist operator+(const Twist& a, const Twist& b) {
  return {a.linear + b.linear, a.angular + b.angular};
}

UNDULA_HOST_DEVICE Twist operator-(const Twist& a, const Twist& b) {
  return {a.linear - b.linear, a.angular - b.angular};
}

UNDULA_HOST_DEVICE Twist operator*(double factor, const Twist& a) {
  return {factor * a.linear, factor * a.angular};
}

UNDULA_HOST_DEVICE Wrench operator+(const Wrench& a, const Wrench& b) {
  return {a.force + b.force, a.torque + b.torque};
}

UNDULA_HOST_DEVICE Wrench operator-(const Wrench& a, const Wrench& b) {
  return {a.force - b.force, a.torque - b.torque};
}

UNDULA_HOST_DEVICE Wrench operator*(double factor, const Wrench& a) {
  return {factor * a.force, factor * a.torque};
}

UNDULA_HOST_DEVICE Wrench operator*(const Drag& drag, const Twist& a) {
  const auto row = [&](int i) {
    const double* at = drag.at[i];
    return dot({at[0], at[1], at[2]}, a.linear) + dot({at[3], at[4], at[5]}, a.angular);
  };
  return {{row(0), row(1), row(2)}, {row(3), row(4), row(5)}};
}

namespace figure {

using Vector = Vec3<double>;
using Rotation = Quat<double>;

UNDULA_HOST_DEVICE double entry(const Vector& a, int index) {
  return index == 0 ? a.x : (index == 1 ? a.y : a.z);
}

UNDULA_HOST_DEVICE Vector rotated(const Rotation& q, const Vector& a) {
  const Vector twice = 2.0 * cross(q.axis, a);
  return a + q.w * twice + cross(q.axis, twice);
}

UNDULA_HOST_DEVICE Rotation reversed(const Rotation& q) {
  return {q.w, -1.0 * q.axis};
}

/// About a vector, by its length.
UNDULA_HOST_DEVICE Rotation rotation_by(const Vector& turn) {
  const double angle = length(turn);
  return {::cos(angle / 2), (angle > 0 ? ::sin(angle / 2) / angle : 0.0) * turn};
}

/// The shortest turn that gives a rotation.
UNDULA_HOST_DEVICE Vector turn_of(const Rotation& q) {
  const double sine = length(q.axis);
  const double factor = sine > 0 ? 2 * ::atan2(sine, magnitude(q.w)) / sine : 0.0;
  return (q.w < 0 ? -factor : factor) * q.axis;
}

struct Pose {
  Vector position;
  Rotation orientation;
};

UNDULA_HOST_DEVICE Vector carried(const Pose& pose, const Vector& point) {
  return pose.position + rotated(pose.orientation, point);
}

UNDULA_HOST_DEVICE Pose composed(const Pose& outer, const Pose& inner) {
  return {carried(outer, inner.position), outer.orientation * inner.orientation};
}

UNDULA_HOST_DEVICE double power(const Wrench& wrench, const Twist& twist) {
  return dot(wrench.force, twist.linear) + dot(wrench.torque, twist.angular);
}

/// The same motion, seen at `arm` from the common point.
UNDULA_HOST_DEVICE Twist seen_at(const Twist& twist, const Vector& arm) {
  return {twist.linear + cross(twist.angular, arm), twist.angular};
}

/// A wrench that acts at `arm` from the common point, about that point.
UNDULA_HOST_DEVICE Wrench acting_at(const Wrench& wrench, const Vector& arm) {
  return {wrench.force, wrench.torque + cross(arm, wrench.force)};
}

/// The rate of change of what a frame carries along when it moves with `motion`.
UNDULA_HOST_DEVICE Twist swept(const Twist& motion, const Twist& a) {
  return {cross(motion.angular, a.linear) + cross(motion.linear, a.angular),
          cross(motion.angular, a.angular)};
}

UNDULA_HOST_DEVICE Wrench swept(const Twist& motion, const Wrench& a) {
  return {cross(motion.angular, a.force),
          cross(motion.angular, a.torque) + cross(motion.linear, a.force)};
}

/// Of rigid bodies, about the common point.
struct Inertia {
  double mass;
  Vector moment;  ///< The mass times the arm of its centre.
  Mat3<double> tensor;
};

UNDULA_HOST_DEVICE Inertia point_inertia(double mass, const Vector& arm) {
  const Vector m = mass * arm;
  const double trace = dot(m, arm);
  return {mass, m,
          Mat3<double>{Vector{trace, 0, 0} - arm.x * m, Vector{0, trace, 0} - arm.y * m,
                       Vector{0, 0, trace} - arm.z * m}};
}

UNDULA_HOST_DEVICE Inertia joined(const Inertia& a, const Inertia& b) {
  return {a.mass + b.mass, a.moment + b.moment, a.tensor + b.tensor};
}

UNDULA_HOST_DEVICE Wrench momentum(const Inertia& inertia, const Twist& twist) {
  return {inertia.mass * twist.linear + cross(twist.angular, inertia.moment),
          inertia.tensor * twist.angular + cross(inertia.moment, twist.linear)};
}

}  // namespace figure
}  // namespace undula::tank
