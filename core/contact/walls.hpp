#pragma once

#include <cstdint>

#include "core/dynamics/settings.hpp"
#include "core/dynamics/shape.hpp"
#include "core/geometry/lbvh.hpp"

// Planes and convex containers, and what a backend's two traversals of them take and give.
//
// A container is convex, so the plane of each of its triangles, a *wall*, bounds the whole inside.
// A vertex can therefore neither tunnel through a triangle nor catch on the edge between two.
//
//   team.gather_walls(view, centre, radius)    remembers the walls that reach a sphere, by a walk
//   of
//                                              the LBVH unless there are few; returns how many
//                                              triangles, or of few walls how many, it met
//   team.find_deepest(view, shape, pose, contacts, count)
//                                              the point that lies deepest behind one of those
//                                              walls, among the pairs that are not in `contacts`
//                                              and not mounted
namespace undula {

/// Testing up to this many walls one by one is quicker than a walk of their tree.
inline constexpr int few_walls = 32;

struct Wall {
  Vec3<double> normal;  ///< Inwards.
  double offset;
  std::int32_t container;  ///< Among the scene's containers and obstacles.
};

/// A box and a sphere, either of which lies inside a container; or the free side of a plane.
struct Interior {
  Vec3<double> centre;
  Mat3<float> rotation;
  Vec3<float> half_size;
  float radius;
  Vec3<float> normal;  ///< Of a plane; zero otherwise.
};

template <class Real>
struct WallsView {
  int container_count;
  int wall_count;
  Vec3<double> origin;  ///< Of the tree's coordinates.
  float rounding;       ///< A bound on the error of those coordinates.
  const Interior* interiors;
  const Wall* walls;
  const Mat3<Real>* frames;  ///< [wall] its normal and two tangents.
  const int* triangle_walls;
  const TreeNode* tree;
  bool moving;
};

/// A wall that `gather_walls` found.
template <class Real>
struct NearWall {
  Vec3<Real> normal;
  Real distance;  ///< From the sphere's centre.
  std::int32_t wall;
};

/// Where a body is, relative to the centre of the gathered sphere.
template <class Real>
struct Pose {
  Vec3<Real> offset;
  Mat3<Real> rotation;
  Real scale;
  Real amplitude;
  const Real* modes;
};

template <class Real>
struct Intrusion {
  Real gap;            ///< Negative, or 0 if there is none.
  std::int32_t point;  ///< Negative if there is none.
  std::int32_t wall;
};

UNDULA_HOST_DEVICE double distance_to(const Wall& wall, const Vec3<double>& point) {
  return dot(wall.normal, point) - wall.offset;
}

/// A lower bound on the distance from a point inside the containers to their walls. It allows
/// for `caution` times its own rounding.
template <class Real>
UNDULA_HOST_DEVICE float clearance(const WallsView<Real>& view, const Vec3<double>& point,
                                   float caution = 1) {
  float least = largest<float>;
  for (int container = 0; container < view.container_count; ++container) {
    const Interior& interior = view.interiors[container];
    if (length_squared(interior.normal) > 0) {
      const Vec3<float> arm = convert<float>(point - interior.centre);
      least = min(least, dot(interior.normal, arm) - 4 * caution * epsilon<float> * length(arm));
      continue;
    }
    const Vec3<float> local = convert<float>(point - interior.centre) * interior.rotation;
    const Vec3<float> room =
        interior.half_size -
        Vec3<float>{magnitude(local.x), magnitude(local.y), magnitude(local.z)};
    least = min(least, max(min(room.x, min(room.y, room.z)), interior.radius - length(local)));
  }
  return least - caution * view.rounding;
}

template <class Real>
UNDULA_HOST_DEVICE Sphere tree_sphere(const WallsView<Real>& view, const Vec3<double>& centre,
                                      Real radius) {
  return {convert<float>(centre - view.origin), static_cast<float>(radius) + view.rounding};
}

template <class Real>
UNDULA_HOST_DEVICE NearWall<Real> near_wall(const WallsView<Real>& view, int wall,
                                            const Vec3<double>& centre) {
  return {view.frames[wall].x, static_cast<Real>(distance_to(view.walls[wall], centre)), wall};
}

/// The same wall in the axes of a body at `pose`, and from its centre.
template <class Real>
UNDULA_HOST_DEVICE NearWall<Real> seen_from(const Pose<Real>& pose, const NearWall<Real>& near) {
  return {near.normal * pose.rotation, near.distance + dot(near.normal, pose.offset), near.wall};
}

/// The radius of a sphere that holds the deformed body.
template <class Real>
UNDULA_HOST_DEVICE Real extent(const ShapeView<Real>& shape, Real scale, Real amplitude) {
  return scale * shape.radius + amplitude * shape.gain;
}

template <class Team, class Real, class Tile>
UNDULA_TEAM_INLINE typename Team::Pack heights_in(const Team& team, const Vec3<Real>& direction,
                                                  const Tile& tile) {
  return direction.x * team.load(tile.x) + direction.y * team.load(tile.y) +
         direction.z * team.load(tile.z);
}

/// A bit for each of 32 clusters, from `base` on, that may hold a point whose gap is at most
/// `limit`.
template <class Team, class Real>
UNDULA_TEAM_INLINE std::uint32_t low_clusters(const Team& team, const ShapeView<Real>& shape,
                                              const Pose<Real>& pose, const NearWall<Real>& seen,
                                              int base, Real limit) {
  const ClusterTile<Real>& tile = shape.clusters[base / lane_count];
  const auto gaps = heights_in(team, pose.scale * seen.normal, tile) -
                    pose.scale * team.load(tile.radius) - pose.amplitude * team.load(tile.gain);
  return team.up_to(gaps, limit - seen.distance) &
         ~0U >> max(0, base + lane_count - shape.cluster_count);
}

/// A lower bound on the gap of each lane's point.
template <class Team, class Real>
UNDULA_TEAM_INLINE typename Team::Pack least_gaps(const Team& team, const NearWall<Real>& seen,
                                                  const Pose<Real>& pose,
                                                  const PointTile<Real>& tile) {
  return heights_in(team, pose.scale * seen.normal, tile) - pose.amplitude * team.load(tile.gain) +
         seen.distance;
}

/// Whether a point of a fixed body lies behind a still wall even at rest. The body is then mounted
/// in that wall, which leaves the point alone: only a huge force could push it out, or none.
template <class Real>
UNDULA_HOST_DEVICE bool is_mounted(const WallsView<Real>& view, const NearWall<Real>& seen,
                                   const ShapeView<Real>& shape, Real scale, int point) {
  return shape.fixed && !view.moving &&
         seen.distance + scale * dot(seen.normal, rest_point(shape, point)) <
             -Real(settings::slop / 2) * scale * shape.radius;
}

/// A total order, so that the deepest point does not depend on the order of the search.
template <class Real>
UNDULA_HOST_DEVICE bool deeper(const Intrusion<Real>& a, const Intrusion<Real>& b) {
  if (a.gap != b.gap) {
    return a.gap < b.gap;
  }
  return a.point != b.point ? a.point < b.point : a.wall < b.wall;
}

}  // namespace undula
