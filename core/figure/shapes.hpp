#pragma once

#include <cstdint>

#include "core/math/mat3.hpp"

// The spheres, capsules and boxes that figures are made of, as the fluid sees them.
namespace undula::tank {

enum class ShapeKind : std::int32_t { sphere, capsule, box };

struct PlacedShape {
  ShapeKind kind;
  std::int32_t link;    ///< Among all the world's links.
  std::int32_t figure;  ///< -1 while that is switched off, which hides it from the fluid.
  /// A box's half edges. Otherwise the radius, twice, and half the length of the cylinder along z.
  Vec3<double> half;
  Vec3<double> centre;
  Mat3<double> rotation;  ///< From its own axes to the world's.
};

/// A shape's velocity at its centre, in the world's axes.
struct Twist {
  Vec3<double> linear;
  Vec3<double> angular;
};

/// A force or an impulse on a shape, and its moment about the shape's centre.
struct Wrench {
  Vec3<double> force;
  Vec3<double> torque;
};

/// How the viscous force on a shape falls with its twist: symmetric, linear then angular.
struct Drag {
  double at[6][6];
};

UNDULA_HOST_DEVICE Vec3<double> to_local(const PlacedShape& shape, const Vec3<double>& point) {
  return (point - shape.centre) * shape.rotation;
}

UNDULA_HOST_DEVICE Vec3<double> velocity_at(const PlacedShape& shape, const Twist& twist,
                                            const Vec3<double>& point) {
  return twist.linear + cross(twist.angular, point - shape.centre);
}

/// Negative inside.
UNDULA_HOST_DEVICE double signed_distance(const PlacedShape& shape, const Vec3<double>& point) {
  Vec3<double> local = to_local(shape, point);
  if (shape.kind != ShapeKind::box) {
    local.z = max(0.0, magnitude(local.z) - shape.half.z);
    return length(local) - shape.half.x;
  }
  const Vec3<double> beyond =
      Vec3<double>{magnitude(local.x), magnitude(local.y), magnitude(local.z)} - shape.half;
  return length(larger(beyond, {})) + min(0.0, max(beyond.x, max(beyond.y, beyond.z)));
}

}  // namespace undula::tank
