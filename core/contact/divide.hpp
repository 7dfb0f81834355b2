#pragma once

#include "core/contact/low_points.hpp"
#include "core/contact/pair_query.hpp"
#include "core/contact/simplex.hpp"

// A direction along which A lies almost wholly above B. Most near pairs are thereby shown to be
// apart, and by how much, and in the rest only the few points that cross the divide can matter. It
// only saves work: any direction gives the same contacts, and interlocked shapes have no good one.
namespace undula {

/// A direction as a surface at some pose sees it, in the form of a wall through B's origin.
template <class Real>
UNDULA_HOST_DEVICE NearWall<Real> level_along(const Pose<Real>& pose, const Vec3<Real>& direction) {
  return seen_from(pose, NearWall<Real>{direction, 0, 0});
}

template <class Real>
struct Extreme {
  Real height;
  std::int32_t point;
};

/// The deformed point that is lowest along `direction`, which is in B's axes.
template <class Team, class Real>
UNDULA_TEAM_CALL Extreme<Real> lowest_point(const Team team, const ShapeView<Real>& shape,
                                            const Pose<Real>& pose, const Vec3<Real> direction) {
  const NearWall<Real> level = level_along(pose, direction);
  const auto lower = [](const Extreme<Real>& a, const Extreme<Real>& b) {
    return (a.height != b.height ? a.height < b.height : a.point < b.point) ? a : b;
  };
  const auto lowest_in = [&](const auto& tile, int first) {
    const auto heights = heights_in(team, level.normal, tile);
    const Real least = team.least(heights);
    const std::uint32_t lanes = team.up_to(heights, least);
    return Extreme<Real>{least, first + (lanes != 0 ? lowest_bit(lanes) : 0)};
  };
  // Any point bounds the lowest from above; one of the lowest cluster does so well.
  Extreme<Real> cluster{largest<Real>, 0};
  for (int base = 0; base < shape.cluster_count; base += lane_count) {
    cluster = lower(lowest_in(shape.clusters[base / lane_count], base), cluster);
  }
  const int guess = lowest_in(shape.tiles[cluster.point], cluster.point * lane_count).point;
  Extreme<Real> best{level.distance + dot(level.normal, deformed_point(team, shape, guess,
                                                                       pose.scale, pose.modes)),
                     guess};
  visit_low_points(team, shape, pose, level, best.height, OpenSieve(),
                   [&](int point, Real height) { best = lower({height, point}, best); });
  return team.combine(best, lower);
}

/// The lowest height of A and the highest of B along a direction, at one time.
template <class Real>
struct Heights {
  Real bottom;
  Real top;
  std::int32_t lowest;  ///< The two points.
  std::int32_t highest;
};

template <class Team, class Real>
UNDULA_TEAM Heights<Real> measure_heights(const Team& team, const PairQuery<Real>& query,
                                          const Vec3<Real>& direction, bool at_end) {
  const Extreme<Real> a =
      lowest_point(team.lanes(), *query.a.shape, at_end ? query.a.end : query.a.start, direction);
  const Extreme<Real> b = lowest_point(team.lanes(), *query.b.shape,
                                       at_end ? query.b.end : query.b.start, Real(-1) * direction);
  return {a.height, -b.height, a.point, b.point};
}

/// Where a point ends, in B's axes.
template <class Team, class Real>
UNDULA_TEAM_INLINE Vec3<Real> end_of(const Team& team, const SweptSurface<Real>& surface,
                                     int point) {
  const Pose<Real>& pose = surface.end;
  return pose.offset +
         pose.rotation * deformed_point(team, *surface.shape, point, pose.scale, pose.modes);
}

/// Improves `direction` for the end of the substep, if it does not yet part the two hulls.
template <class Team, class Real>
UNDULA_TEAM Heights<Real> seek_divide(const Team& team, const PairQuery<Real>& query, int tries,
                                      Vec3<Real>& direction) {
  Heights<Real> best{};
  Simplex<Real> simplex{};
  Vec3<Real> trial = direction;
  for (int attempt = 0;; ++attempt) {
    const Heights<Real> heights = measure_heights(team, query, trial, true);
    if (attempt == 0 || heights.bottom - heights.top > best.bottom - best.top) {
      best = heights;
      direction = trial;
    }
    // Half the true distance is enough: the pair is looked at again when it has used that up.
    if (best.bottom - best.top > length(simplex.nearest) / 2 || attempt == tries ||
        !add_corner(simplex, end_of(team, query.a, heights.lowest) -
                                 end_of(team, query.b, heights.highest))) {
      return best;
    }
    trial = normalised(simplex.nearest);
  }
}

/// The box at rest around a surface's points that are past the divide at either end of the substep.
template <class Team, class Real>
UNDULA_TEAM_CALL Aabb bound_trespassers(const Team team, const SweptSurface<Real>& surface) {
  const ShapeView<Real>& shape = *surface.shape;
  Aabb box = empty_box();
  for (int time = 0; time < 2; ++time) {
    const Pose<Real>& pose = time == 0 ? surface.start : surface.end;
    const Real limit = time == 0 ? surface.divide.start_limit : surface.divide.end_limit;
    const NearWall<Real> level = level_along(pose, surface.divide.direction);
    visit_low_points(team, shape, pose, level, limit, OpenSieve(), [&](int point, Real height) {
      if (height < limit) {
        const Vec3<float> rest = convert<float>(rest_point(shape, point));
        box = merged(box, {rest, rest});
      }
    });
  }
  return team.combine(box, [](const Aabb& a, const Aabb& b) { return merged(a, b); });
}

/// Sets both surfaces' divides, and returns how far apart that shows them to end, or a negative
/// number if they must be searched. `direction` carries over from one call to the next.
template <class Team, class Real>
UNDULA_TEAM Real divide_pair(const Team& team, PairQuery<Real>& query, Real travel,
                             Vec3<Real>& direction) {
  // The hull of a large fixture is costly to measure, and seldom says anything.
  constexpr int most_fixture_clusters = 64;
  constexpr int tries = 8;
  const Pose<Real>& pose = query.a.end;
  const Real spheres_apart = length(pose.offset) -
                             extent(*query.a.shape, pose.scale, pose.amplitude) -
                             extent(*query.b.shape, query.b.end.scale, query.b.end.amplitude);
  if (spheres_apart > travel + query.tolerances.held) {
    return spheres_apart;
  }
  if (query.b.two_sided && query.b.shape->cluster_count > most_fixture_clusters) {
    return -1;
  }
  const Heights<Real> end =
      seek_divide(team, query, query.contact_count > 0 ? 0 : tries, direction);
  const Real gap = end.bottom - end.top;
  if (gap > travel) {
    return gap;
  }
  const Heights<Real> start = measure_heights(team, query, direction, false);
  const Real slop = query.tolerances.slop;
  if (min(gap, start.bottom - start.top) >= -slop) {
    return max(gap, Real(0));
  }
  // No feature is deeper than the hulls overlap along any direction.
  const Real overlap = max(start.top - start.bottom, Real(0));
  query.reach = min(query.reach, 2 * (overlap + query.tolerances.held));
  // Hulls that overlap deeply belong to shapes that nest, and no divide would rule much out.
  constexpr Real nested = 8;
  if (gap < -travel - nested * query.tolerances.lookout) {
    return -1;
  }
  query.a.divide = {direction, start.top - slop, end.top - slop, {}};
  query.b.divide = {Real(-1) * direction, -start.bottom - slop, -end.bottom - slop, {}};
  query.a.divide.trespassers = bound_trespassers(team.lanes(), query.a);
  query.b.divide.trespassers = bound_trespassers(team.lanes(), query.b);
  return -1;
}

}  // namespace undula
