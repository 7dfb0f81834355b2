#pragma once

#include "core/contact/walls.hpp"

// The search for the points of a deformed body that lie lowest along a direction. It bounds
// clusters, then a cluster's points, and deforms those that are left along that direction only.
namespace undula {

/// A sieve that rules no point out. One that does must keep every point that matters.
struct OpenSieve {
  /// A bit for each point of a cluster that is worth deforming.
  template <class Pack>
  UNDULA_HOST_DEVICE std::uint32_t doubtful(int /*cluster*/, const Pack& /*rest_heights*/) const {
    return ~0U;
  }

  /// Learns how far a point was found to be displaced.
  template <class Real>
  UNDULA_HOST_DEVICE void note(int /*point*/, Real /*height*/, Real /*gain*/) const {}
};

/// Calls `visit(point, gap)`, on one lane each, for the points that pass the sieve and whose gap
/// from `level` may be at most `limit`.
template <class Team, class Real, class Sieve, class Visitor>
UNDULA_TEAM_INLINE void visit_low_points(const Team& team, const ShapeView<Real>& shape,
                                         const Pose<Real>& pose, const NearWall<Real>& level,
                                         Real limit, const Sieve& sieve, Visitor&& visit) {
  Vec3<Real> scaled = pose.scale * level.normal;
  const Real amplitude = pose.amplitude;
  const Real distance = level.distance;
  UNDULA_ROLLED
  for (int base = 0; base < shape.cluster_count; base += lane_count) {
    const PointTile<Real>* tiles = shape.tiles + base;
    team.for_each_height(
        low_clusters(team, shape, pose, level, base, limit),
        [&](int row) UNDULA_INLINED {
          auto rest = heights_in(team, scaled, tiles[row]);
          return team.up_to(rest - amplitude * team.load(tiles[row].gain), limit - distance) &
                 sieve.doubtful(base + row, rest);
        },
        point_shape(shape, base * lane_count), pose.modes, shape.stride, level.normal,
        [&](int row, int lane, Real height) UNDULA_INLINED {
          const PointTile<Real>& tile = tiles[row];
          const int point = (base + row) * lane_count + lane;
          sieve.note(point, height, tile.gain[lane]);
          visit(point, distance + dot(scaled, {tile.x[lane], tile.y[lane], tile.z[lane]}) + height);
        });
  }
}

/// Up to this many near walls are searched one by one. More share each point's whole displacement.
inline constexpr int few_near_walls = 3;

/// Replaces each lane's `deepest` with any deeper point that it meets behind one wall.
template <class Team, class Real, class AnyContact, class Sieve>
UNDULA_TEAM_INLINE void search_wall(const Team& team, const WallsView<Real>& view,
                                    const ShapeView<Real>& shape, const Pose<Real>& pose,
                                    const NearWall<Real>& seen, const AnyContact* contacts,
                                    int contact_count, const Sieve& sieve,
                                    Intrusion<Real>& deepest) {
  // A point that is held is as often behind the wall as not, which no branch predicts.
  const int first_held = contact_count > 0 ? point_on(contacts[0], seen.wall) : -1;
  const int second_held = contact_count > 1 ? point_on(contacts[1], seen.wall) : -1;
  visit_low_points(team, shape, pose, seen, Real(0), sieve,
                   [&](int point, Real gap) UNDULA_INLINED {
                     if ((gap <= deepest.gap) & (point != first_held) & (point != second_held) &&
                         deeper({gap, point, seen.wall}, deepest) && point < shape.point_count &&
                         !holds(contacts, contact_count, point, seen.wall) &&
                         !is_mounted(view, seen, shape, pose.scale, point)) {
                       deepest = {gap, point, seen.wall};
                     }
                   });
}

}  // namespace undula
