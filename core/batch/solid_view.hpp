#pragma once

#include <array>

#include "core/geometry/box_tree.hpp"
#include "core/math/mat3.hpp"

// Questions about solids that set-up asks on the host, and a reset on the device.
namespace undula::placement {

using geometry::Box;
using geometry::BoxTree;
using geometry::Point;
using Triangle = std::array<Point, 3>;

/// The deepest overlap that passes, as a share of the thinner object's thickness.
inline constexpr double allowed_overlap = 0.25;

/// A point in a solid's material.
struct Probe {
  Point point;
  double depth = 0;  ///< Below the surface.
};

/// A Solid's arrays. One that is open has none.
struct SolidView {
  const Triangle* triangles;
  const BoxTree::Node* nodes;
  const Probe* probes;
  std::size_t node_count;
  std::size_t probe_count;
  double thickness;
};

UNDULA_HOST_DEVICE Point area_vector(const Triangle& triangle) {
  return cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

UNDULA_HOST_DEVICE double distance_squared(const Triangle& triangle, const Point& point) {
  const Point normal = area_vector(triangle);
  bool over_face = length_squared(normal) > 0;
  double to_edges = largest<double>;
  for (std::size_t i = 0; i < 3; ++i) {
    const Point edge = triangle[(i + 1) % 3] - triangle[i];
    const Point arm = point - triangle[i];
    const double along = dot(arm, edge);
    const double share = along > 0 ? min(1.0, along / length_squared(edge)) : 0;
    to_edges = min(to_edges, length_squared(arm - share * edge));
    over_face = over_face && dot(cross(edge, arm), normal) > 0;
  }
  return over_face ? square(dot(point - triangle[0], normal)) / length_squared(normal) : to_edges;
}

/// How far along the ray it meets the triangle; not above 0 if it misses (Moeller and Trumbore).
UNDULA_HOST_DEVICE double ray_distance(const Triangle& triangle, const Point& from,
                                       const Point& direction) {
  const Point normal = area_vector(triangle);
  const double slope = -dot(direction, normal);
  if (slope == 0) {
    return 0;
  }
  const Point arm = from - triangle[0];
  const Point moment = cross(arm, direction);
  const double u = dot(triangle[2] - triangle[0], moment) / slope;
  const double v = -dot(triangle[1] - triangle[0], moment) / slope;
  return u >= 0 && v >= 0 && u + v <= 1 ? dot(arm, normal) / slope : 0;
}

struct Crossings {
  int count = 0;
  double nearest = largest<double>;
};

UNDULA_HOST_DEVICE Crossings cast(const SolidView& solid, const Point& from,
                                  const Point& direction) {
  Crossings crossings;
  BoxTree::search(
      solid.nodes, solid.node_count,
      [&](const Box& box) { return ray_meets(box, from, direction); },
      [&](std::size_t triangle) {
        if (const double way = ray_distance(solid.triangles[triangle], from, direction); way > 0) {
          ++crossings.count;
          crossings.nearest = min(crossings.nearest, way);
        }
      });
  return crossings;
}

UNDULA_HOST_DEVICE bool contains(const SolidView& solid, const Point& point) {
  // A ray through an edge may miscount, so three in unremarkable directions vote.
  const Point directions[] = {
      {0.9703, 0.2089, 0.1223}, {-0.1871, -0.9547, 0.2311}, {-0.1559, 0.2617, -0.9521}};
  int votes = 0;
  for (int ray = 0; ray < 2 || (ray == 2 && votes == 1); ++ray) {
    votes += cast(solid, point, directions[ray]).count % 2;
  }
  return votes == 2;
}

/// From the surface; `limit` if it is further.
UNDULA_HOST_DEVICE double distance(const SolidView& solid, const Point& point, double limit) {
  double nearest = limit;
  BoxTree::search(
      solid.nodes, solid.node_count,
      [&](const Box& box) { return box.distance_squared(point) < square(nearest); },
      [&](std::size_t triangle) {
        nearest = min(nearest, root(distance_squared(solid.triangles[triangle], point)));
      });
  return nearest;
}

/// A solid in the world.
struct PlacedSolid {
  SolidView solid;
  Point position;
  Mat3<double> rotation;
  double scale;
  double radius;  ///< At that scale, about `position`.

  UNDULA_HOST_DEVICE double thickness() const { return scale * solid.thickness; }

  UNDULA_HOST_DEVICE Point to_own(const Point& point) const {
    return (1 / scale) * ((point - position) * rotation);
  }
};

enum class Side { inside, outside };

/// Whether the material of `object` reaches further than `depth` to that side of `other`.
UNDULA_HOST_DEVICE bool reaches(const PlacedSolid& object, Side side, const PlacedSolid& other,
                                double depth) {
  for (std::size_t i = 0; i < object.solid.probe_count; ++i) {
    const Probe& probe = object.solid.probes[i];
    const Point place = object.position + object.scale * (object.rotation * probe.point);
    const Point point = other.to_own(place);
    const bool inside = length_squared(place - other.position) < square(other.radius) &&
                        contains(other.solid, point);
    // The material goes on for the probe's own depth.
    const double rest = (depth - object.scale * probe.depth) / other.scale;
    if (inside == (side == Side::inside) &&
        (rest <= 0 || distance(other.solid, point, rest) >= rest)) {
      return true;
    }
  }
  return false;
}

/// Whether a sphere lies wholly on that side of the fixture.
UNDULA_HOST_DEVICE bool is_clearly(const Point& centre, double radius, Side side,
                                   const PlacedSolid& fixture) {
  if (length(centre - fixture.position) > radius + fixture.radius) {
    return side == Side::outside;
  }
  const Point own = fixture.to_own(centre);
  const double reach = radius / fixture.scale;
  return distance(fixture.solid, own, reach) >= reach &&
         contains(fixture.solid, own) == (side == Side::inside);
}

/// By more than this share of the thinner one's thickness.
UNDULA_HOST_DEVICE bool overlap_deeply(const PlacedSolid& a, const PlacedSolid& b, double share) {
  const double depth = share * min(a.thickness(), b.thickness());
  return reaches(a, Side::inside, b, depth) || reaches(b, Side::inside, a, depth);
}

}  // namespace undula::placement
