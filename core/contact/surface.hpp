#pragma once

#include <cstdint>

#include "core/dynamics/team.hpp"
#include "core/geometry/tree_walk.hpp"

// A surface as contact between two of them sees it: an LBVH whose leaves are patches of up to 32
// triangles, one for each lane. It describes the shape at rest and is never refitted; a traversal
// widens it by the bound on deformation, and deforms only the patches that it reaches.
namespace undula {

/// What one triangle does for one of its edges. Only one of an edge's triangles does anything.
enum class EdgeRole : std::uint8_t {
  none,
  audit,  ///< It cannot touch before its neighbours do, so only the audit looks at it.
  flat,   ///< It may come to bulge, and is tested against sharp edges.
  sharp,
};

struct PatchTriangle {
  std::uint8_t corners[3];     ///< Among the patch's points.
  std::uint8_t owned_corners;  ///< A bit for each corner that this triangle answers for.
  EdgeRole edges[3];           ///< Edge i runs from corner i to the next.
  std::int32_t wings[3];       ///< The shape's point across each edge; negative on a border.
};

struct Patch {
  int point_count;
  int triangle_count;
  /// At rest, |normal . x - middle| <= half_thickness: far tighter than a box, if it is tilted.
  Vec3<float> normal;
  float middle;
  float half_thickness;
  std::int32_t points[lane_count];
  PatchTriangle triangles[lane_count];
};

struct SurfaceView {
  const TreeNode* tree;
  const Patch* patches;
  const Vec3<float>* normals;            ///< [point] outwards, at rest.
  const std::int32_t* neighbour_starts;  ///< [point + 1]
  const std::int32_t* neighbours;        ///< The points that an edge joins to each point.
  float thickness;                       ///< That of a plate with the same volume and area.
};

UNDULA_HOST_DEVICE Vec3<float> half_size(const Aabb& box) {
  return 0.5F * (box.high - box.low);
}

template <class Real>
UNDULA_HOST_DEVICE Vec3<Real> magnitudes(const Vec3<Real>& a) {
  return {magnitude(a.x), magnitude(a.y), magnitude(a.z)};
}

template <class Real>
UNDULA_HOST_DEVICE Mat3<Real> magnitudes(const Mat3<Real>& m) {
  return {magnitudes(m.x), magnitudes(m.y), magnitudes(m.z)};
}

/// Whether a sphere may touch the surface at rest.
UNDULA_HOST_DEVICE bool may_touch(const SurfaceView& surface, const Sphere& sphere) {
  return any_leaf_in(surface.tree, 0, sphere, [&](std::int32_t index) {
    const Patch& patch = surface.patches[index];
    return magnitude(dot(patch.normal, sphere.centre) - patch.middle) <=
           patch.half_thickness + sphere.radius;
  });
}

}  // namespace undula
