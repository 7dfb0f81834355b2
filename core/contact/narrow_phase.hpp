#pragma once

#include "core/contact/divide.hpp"
#include "core/contact/triangle_pair.hpp"

// Tree against tree, down to pairs of patches, whose triangles the lanes share out.
namespace undula {

/// A's pose in the axes of B.
template <class Real>
UNDULA_HOST_DEVICE Pose<Real> relative_pose(const Member<Real>& a, const Pose<Real>& pose_a,
                                            const Member<Real>& b, const Pose<Real>& pose_b) {
  Pose<Real> pose = pose_a;
  pose.offset = convert<Real>(separation(a, pose_a, b, pose_b)) * pose_b.rotation;
  pose.rotation = transposed(pose_b.rotation) * pose_a.rotation;
  return pose;
}

template <class Real>
UNDULA_HOST_DEVICE Pose<Real> in_own_axes(Pose<Real> pose) {
  pose.offset = {};
  pose.rotation = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  return pose;
}

/// How far A's centre moves in the substep, in the axes of B. The difference of two relative poses
/// would lose that in rounding where B's origin is far away.
template <class Real>
UNDULA_HOST_DEVICE Real relative_shift(const Member<Real>& a, const Member<Real>& b) {
  const Vec3<Real> shift = (a.end.offset - a.start.offset) - (b.end.offset - b.start.offset);
  const Vec3<Real> arm = convert<Real>(separation(a, a.start, b, b.start));
  const Mat3<Real>& from = b.start.rotation;
  const Mat3<Real>& to = b.end.rotation;
  return length(shift * to + arm * Mat3<Real>{to.x - from.x, to.y - from.y, to.z - from.z});
}

/// A bound on how far the turn from one pose to another moves a point within `radius`.
template <class Real>
UNDULA_HOST_DEVICE Real turn_travel(const Pose<Real>& from, const Pose<Real>& to, Real radius) {
  // The Frobenius norm of a difference of rotations is sqrt(2) times its largest stretch.
  const Real turn = length_squared(to.rotation.x - from.rotation.x) +
                    length_squared(to.rotation.y - from.rotation.y) +
                    length_squared(to.rotation.z - from.rotation.z);
  return radius * root(turn / 2);
}

/// The same for the whole rigid motion.
template <class Real>
UNDULA_HOST_DEVICE Real rigid_travel(const Pose<Real>& from, const Pose<Real>& to, Real radius) {
  return length(to.offset - from.offset) + turn_travel(from, to, radius);
}

template <class Real>
UNDULA_HOST_DEVICE Real swelling_bound(const SweptSurface<Real>& surface) {
  return surface.shape->gain * max(surface.start.amplitude, surface.end.amplitude);
}

/// A tree node at rest and at its body's scale, in that body's axes.
template <class Real>
struct NodeBounds {
  Vec3<Real> centre;
  Vec3<Real> half;
  const Patch* patch;  ///< Null in an inner node.
  Real scale;
};

template <class Real>
UNDULA_HOST_DEVICE NodeBounds<Real> bounds_of(const SweptSurface<Real>& surface,
                                              const TreeNode& node) {
  const Real scale = surface.end.scale;
  return {scale * convert<Real>(centre(node.box)), scale * convert<Real>(half_size(node.box)),
          is_leaf(node) ? surface.shape->surface.patches + node.left : nullptr, scale};
}

/// Whether one of `own`'s axes, or its slab, keeps `other` more than `margin` away. `turn` takes
/// the other's axes to its own, and `place` is where that puts the other's centre.
template <class Real>
UNDULA_HOST_DEVICE bool keeps_apart(const NodeBounds<Real>& own, const NodeBounds<Real>& other,
                                    const Mat3<Real>& turn, const Vec3<Real>& place, Real margin) {
  const Vec3<Real> room = magnitudes(place - own.centre) - own.half - magnitudes(turn) * other.half;
  if (!(max(room.x, max(room.y, room.z)) <= margin)) {
    return true;
  }
  if (own.patch == nullptr) {
    return false;
  }
  const Vec3<Real> normal = convert<Real>(own.patch->normal);
  return magnitude(dot(normal, place) - own.scale * own.patch->middle) >
         own.scale * own.patch->half_thickness + dot(magnitudes(normal * turn), other.half) +
             margin;
}

/// Whether a triangle has a corner among its patch's `points`.
UNDULA_HOST_DEVICE bool meets(const PatchTriangle& triangle, std::uint32_t points) {
  const std::uint8_t* corners = triangle.corners;
  return ((points >> corners[0] | points >> corners[1] | points >> corners[2]) & 1) != 0;
}

/// Deforms those triangles of a patch that may reach past the divide, unless its slot in the team's
/// cache already holds them.
template <class Team, class Real>
UNDULA_TEAM void sweep_patch(const Team& team, const SweptSurface<Real>& surface,
                             const Patch* patch, SweptPatch<Real>& swept) {
  if (swept.patch == patch) {
    return;
  }
  const Divide<Real>& divide = surface.divide;
  const std::uint32_t suspects = team.ballot(patch->point_count, [&](int i) {
    const Vec3<float> rest = convert<float>(rest_point(*surface.shape, patch->points[i]));
    const Vec3<float> beyond =
        larger(divide.trespassers.low - rest, rest - divide.trespassers.high);
    return max(beyond.x, max(beyond.y, beyond.z)) <= 0;
  });
  const std::uint32_t triangles =
      team.ballot(suspects != 0 ? patch->triangle_count : 0,
                  [&](int i) { return meets(patch->triangles[i], suspects); });
  const auto either = [](std::uint32_t a, std::uint32_t b) { return a | b; };
  std::uint32_t points = 0;
  team.for_each_bit(triangles, [&](int i) {
    const std::uint8_t* corners = patch->triangles[i].corners;
    points |= 1U << corners[0] | 1U << corners[1] | 1U << corners[2];
  });
  points = team.combine(points, either);

  team.sync();
  std::uint32_t past = 0;
  team.for_each_bit(points, [&](int i) {
    Vec3<Real> start = own_point(team, *surface.shape, surface.start, patch->points[i]);
    Vec3<Real> end = own_point(team, *surface.shape, surface.end, patch->points[i]);
    swept.start[i] = start;
    swept.end[i] = end;
    const bool counts = dot(divide.direction, start) < divide.start_limit ||
                        dot(divide.direction, end) < divide.end_limit;
    past |= counts ? 1U << i : 0U;
  });
  past = team.combine(past, either);
  constexpr Real far = largest<Real> / 4;
  for (int axis = 0; axis < 3; ++axis) {
    team.store(swept.low[axis], typename Team::Pack{} + far);
    team.store(swept.high[axis], typename Team::Pack{} + -far);
  }
  team.sync();
  team.for_each_bit(triangles, [&](int i) {
    const std::uint8_t* corners = patch->triangles[i].corners;
    if (!meets(patch->triangles[i], past)) {
      return;
    }
    Vec3<Real> low{far, far, far};
    Vec3<Real> high{-far, -far, -far};
    for (int corner = 0; corner < 3; ++corner) {
      const int point = corners[corner];
      low = smaller(low, smaller(swept.start[point], swept.end[point]));
      high = larger(high, larger(swept.start[point], swept.end[point]));
    }
    swept.low[0][i] = low.x;
    swept.low[1][i] = low.y;
    swept.low[2][i] = low.z;
    swept.high[0][i] = high.x;
    swept.high[1][i] = high.y;
    swept.high[2][i] = high.z;
  });
  team.sync();
  const auto least = [&](int axis) { return team.least(team.load(swept.low[axis])); };
  const auto most = [&](int axis) { return team.most(team.load(swept.high[axis])); };
  team.write(swept.lowest, Vec3<Real>{least(0), least(1), least(2)});
  team.write(swept.highest, Vec3<Real>{most(0), most(1), most(2)});
  team.write(swept.patch, patch);
}

/// The triangles whose swept boxes come within `reach` of a box.
template <class Team, class Real>
UNDULA_TEAM std::uint32_t triangles_near(const Team& team, const SweptPatch<Real>& swept,
                                         const Vec3<Real>& low, const Vec3<Real>& high,
                                         Real reach) {
  const auto apart = [&](int axis, Real from, Real to) {
    return team.larger(team.load(swept.low[axis]) + -to,
                       Real(-1) * team.load(swept.high[axis]) + from);
  };
  return team.up_to(team.larger(apart(0, low.x, high.x),
                                team.larger(apart(1, low.y, high.y), apart(2, low.z, high.z))),
                    reach);
}

/// The team takes A's triangles one at a time, and each lane tests its own triangle of B.
template <class Team, class Real>
UNDULA_TEAM void test_patches(const Team& team, const PairQuery<Real>& query,
                              const SweptPatch<Real>& a, const SweptPatch<Real>& b,
                              Finding<Real>& finding) {
  for (std::uint32_t left = triangles_near(team, a, b.lowest, b.highest, query.lookout); left != 0;
       left &= left - 1) {
    const int i = lowest_bit(left);
    const std::uint32_t near =
        triangles_near(team, b, {a.low[0][i], a.low[1][i], a.low[2][i]},
                       {a.high[0][i], a.high[1][i], a.high[2][i]}, query.lookout);
    team.for_each_bit(near, [&](int j) {
      test_triangles(team, query, {a, a.patch->triangles[i]}, {b, b.patch->triangles[j]}, finding);
    });
  }
}

/// Searches two surfaces. The result does not depend on the order of the search.
template <class Team, class Real>
UNDULA_TEAM_CALL Finding<Real> search_surfaces(const Team& team, const PairQuery<Real>& query) {
  const Pose<Real>& pose = query.a.end;
  const Mat3<Real> back = transposed(pose.rotation);
  const Real margin =
      swelling_bound(query.a) + swelling_bound(query.b) + query.lookout +
      rigid_travel(query.a.start, pose, extent(*query.a.shape, pose.scale, pose.amplitude));
  SweptPatch<Real>* cache = team.swept_patches();
  team.for_each(2 * Team::patch_slots, [&](int slot) { cache[slot].patch = nullptr; });

  Finding<Real> finding{};
  finding.clearance = query.lookout;
  std::int32_t stack[2 * max_tree_depth + 1][2];
  stack[0][0] = stack[0][1] = 0;
  for (int size = 1; size > 0;) {
    --size;
    const std::int32_t index_a = stack[size][0];
    const std::int32_t index_b = stack[size][1];
    const TreeNode& node_a = query.a.shape->surface.tree[index_a];
    const TreeNode& node_b = query.b.shape->surface.tree[index_b];
    if (!overlaps(node_a.box, query.a.divide.trespassers) ||
        !overlaps(node_b.box, query.b.divide.trespassers)) {
      continue;
    }
    const NodeBounds<Real> a = bounds_of(query.a, node_a);
    const NodeBounds<Real> b = bounds_of(query.b, node_b);
    if (keeps_apart(b, a, pose.rotation, pose.offset + pose.rotation * a.centre, margin) ||
        keeps_apart(a, b, back, back * (b.centre - pose.offset), margin)) {
      continue;
    }
    if (a.patch != nullptr && b.patch != nullptr) {
      SweptPatch<Real>& swept_a = cache[node_a.left % Team::patch_slots];
      SweptPatch<Real>& swept_b = cache[Team::patch_slots + node_b.left % Team::patch_slots];
      sweep_patch(team, query.a, a.patch, swept_a);
      if (swept_a.lowest.x <= swept_a.highest.x) {
        sweep_patch(team, query.b, b.patch, swept_b);
        test_patches(team, query, swept_a, swept_b, finding);
      }
      continue;
    }
    const bool open_a = b.patch != nullptr ||
                        (a.patch == nullptr && length_squared(a.half) > length_squared(b.half));
    stack[size][0] = open_a ? node_a.right : index_a;
    stack[size++][1] = open_a ? index_b : node_b.right;
    stack[size][0] = open_a ? node_a.left : index_a;
    stack[size++][1] = open_a ? index_b : node_b.left;
  }
  return team.combine(finding, [](const Finding<Real>& x, const Finding<Real>& y) {
    const Finding<Real>& deepest = deeper(x, y.gap, y.feature) ? x : y;
    return Finding<Real>{deepest.feature, deepest.gap, max(x.depth, y.depth),
                         max(x.crossing, y.crossing), min(x.clearance, y.clearance)};
  });
}

}  // namespace undula
