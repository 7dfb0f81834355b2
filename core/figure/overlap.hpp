#pragma once

#include "core/figure/shapes.hpp"
#include "core/figure/spatial.hpp"
#include "core/tank/gang.hpp"

// How deep spheres, capsules and boxes are inside each other, as whole shapes.
namespace undula::tank::figure {

/// The shortest move that parts two shapes. The depth is not positive if they are apart.
struct Parting {
  double depth;
  Vector normal;  ///< The way that the first shape moves.
};

UNDULA_HOST_DEVICE Vector axis_of(const PlacedShape& shape, int axis) {
  return shape.rotation * Vector{axis == 0 ? 1.0 : 0, axis == 1 ? 1.0 : 0, axis == 2 ? 1.0 : 0};
}

/// From a box's centre, along a unit direction.
UNDULA_HOST_DEVICE double box_reach(const PlacedShape& box, const Vector& direction) {
  const Vector local = direction * box.rotation;
  return dot(larger(local, -1.0 * local), box.half);
}

/// By separating axes: the normals of the faces, then those of the pairs of edges.
template <class Gang>
UNDULA_THREAD_CALL Parting part_boxes(const PlacedShape& a, const PlacedShape& b) {
  constexpr int faces = 6;
  constexpr int axes = faces + 9;
  constexpr double least_sine = 1e-3;
  constexpr double clearly_less = 0.999;  // Rounding must not choose between equal depths.
  Parting best{largest<float>, {}};
  for (int i = 0; i < axes && best.depth > 0; ++i) {
    const Vector axis = i < faces ? axis_of(i < 3 ? a : b, i % 3)
                                  : cross(axis_of(a, (i - faces) / 3), axis_of(b, i % 3));
    if (length(axis) < least_sine) {
      continue;
    }
    const Vector normal = normalised(axis);
    const double offset = dot(normal, a.centre - b.centre);
    const double depth = box_reach(a, normal) + box_reach(b, normal) - magnitude(offset);
    if (depth < clearly_less * best.depth) {
      best = {depth, (offset < 0 ? -1.0 : 1.0) * normal};
    }
  }
  return best;
}

/// Unless both are boxes, it is the depth of the deepest ball along a sphere's or capsule's axis.
template <class Gang>
UNDULA_THREAD_CALL double overlap_of(const PlacedShape& a, const PlacedShape& b) {
  constexpr int most_cuts = 32;  // They leave 2e-6 of the axis.
  if (a.kind == ShapeKind::box && b.kind == ShapeKind::box) {
    return part_boxes<Gang>(a, b).depth;
  }
  const PlacedShape& round = a.kind <= b.kind ? a : b;
  const PlacedShape& other = a.kind <= b.kind ? b : a;
  const Vector axis = axis_of(round, 2);
  const auto distance_at = [&](double z) {
    return signed_distance(other, round.centre + z * axis);
  };
  double low = -round.half.z;
  double high = round.half.z;
  // The distance from a convex shape is convex along a line.
  for (int cut = 0; cut < most_cuts && low < high; ++cut) {
    const double third = (high - low) / 3;
    if (distance_at(low + third) < distance_at(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return round.half.x - distance_at((low + high) / 2);
}

}  // namespace undula::tank::figure
