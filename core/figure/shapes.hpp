#pragma once

#include <cstdint>

#include "core/figure/mesh.hpp"
#include "core/math/mat3.hpp"

// The shapes that figures and obstacles are made of, as the fluid and contacts see them.
namespace undula::tank {

/// A plane is solid below its z = 0.
enum class ShapeKind : std::int32_t { sphere, capsule, box, mesh, plane };

struct PlacedShape {
  ShapeKind kind;
  std::int32_t link;  ///< Among all the world's links; -1 for an obstacle.
  /// -1 while that is switched off, which hides it. The obstacles count as one more figure.
  std::int32_t figure;
  /// A box's half edges. Otherwise the radius, twice, and half the length of the cylinder along z.
  /// A mesh and a plane have those of the sphere that stands for them in the sampling array.
  Vec3<double> half;
  Vec3<double> centre;
  Mat3<double> rotation;  ///< From its own axes to the world's.
  bool hollow = false;    ///< A container: what lies outside it is solid.
  const Skin* skin = nullptr;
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

/// Negative inside. Not for a mesh: see nearest.hpp.
UNDULA_HOST_DEVICE double signed_distance(const PlacedShape& shape, const Vec3<double>& point) {
  Vec3<double> local = to_local(shape, point);
  if (shape.kind == ShapeKind::plane) {
    return local.z;
  }
  if (shape.kind != ShapeKind::box) {
    local.z = max(0.0, magnitude(local.z) - shape.half.z);
    return shape.hollow ? shape.half.x - length(local) : length(local) - shape.half.x;
  }
  const Vec3<double> beyond =
      Vec3<double>{magnitude(local.x), magnitude(local.y), magnitude(local.z)} - shape.half;
  return length(larger(beyond, {})) + min(0.0, max(beyond.x, max(beyond.y, beyond.z)));
}

/// Of the largest ball inside. What has no such limit, a sheet included, counts as thick.
UNDULA_HOST_DEVICE double thickness_of(const PlacedShape& shape) {
  if (shape.kind == ShapeKind::plane || shape.hollow) {
    return largest<float>;
  }
  if (shape.skin != nullptr) {
    return shape.skin->mesh->sheet ? largest<float>
                                   : shape.skin->scale * shape.skin->mesh->thickness;
  }
  return 2 * (shape.kind == ShapeKind::box ? min(shape.half.x, min(shape.half.y, shape.half.z))
                                           : shape.half.x);
}

}  // namespace undula::tank
