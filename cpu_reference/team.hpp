#pragma once

#include "core/contact/solver.hpp"
#include "core/contact/walls.hpp"
#include "cpu_reference/kernels.hpp"
#include "cpu_reference/lanes.hpp"

namespace undula::cpu::UNDULA_ISA {

/// One thread as a team, with the two traversals of core/contact/walls.hpp.
template <class Real>
class Team : public Lanes<Real> {
 public:
  static constexpr int patch_slots = cached_patches;

  explicit Team(const Workspace<Real>& workspace)
      : near_(workspace.walls), patches_(workspace.patches) {}

  SweptPatch<Real>* swept_patches() const { return patches_; }

  /// Depth first, with a stack that no tree can overflow. Returns the triangles found.
  int gather_walls(const WallsView<Real>& view, const Vec3<double>& centre, Real radius) {
    const Sphere sphere = tree_sphere(view, centre, radius);
    std::int32_t stack[max_tree_depth + 1];
    stack[0] = 0;
    int triangles = 0;
    near_count_ = 0;
    for (int size = view.wall_count > 0 ? 1 : 0; size > 0;) {
      const TreeNode& node = view.tree[stack[--size]];
      if (!overlaps(node.box, sphere)) {
        continue;
      }
      if (!is_leaf(node)) {
        stack[size++] = node.right;
        stack[size++] = node.left;
        continue;
      }
      ++triangles;
      const NearWall<Real> near = near_wall(view, view.triangle_walls[node.left], centre);
      const bool repeated = near_count_ > 0 && near_[near_count_ - 1].wall == near.wall;
      if (near.distance < radius && !repeated) {
        near_[near_count_++] = near;
      }
    }
    return triangles;
  }

  /// Bounds clusters, then a cluster's points side by side, and deforms those that are left.
  template <class AnyContact>
  Intrusion<Real> find_deepest(const WallsView<Real>& view, const ShapeView<Real>& shape,
                               const Pose<Real>& pose, const AnyContact* contacts,
                               int contact_count) const {
    NearWall<Real>* walls = near_ + near_count_;
    int wall_count = 0;
    const Real reach = extent(shape, pose.scale, pose.amplitude);
    for (int i = 0; i < near_count_; ++i) {
      walls[wall_count] = seen_from(pose, near_[i]);
      wall_count += walls[wall_count].distance < reach ? 1 : 0;
    }

    Intrusion<Real> deepest{0, -1, -1};
    for (int cluster = 0; cluster < shape.cluster_count && wall_count > 0; ++cluster) {
      Vec3<Real> points[lane_count];
      std::uint32_t deformed = 0;
      for (int i = 0; i < wall_count; ++i) {
        const NearWall<Real>& wall = walls[i];
        if (least_gap(wall, pose, shape.clusters[cluster]) > deepest.gap) {
          continue;
        }
        const std::uint32_t candidates =
            lanes_up_to(least_gaps(*this, wall, pose, shape.tiles[cluster]), deepest.gap);
        for (std::uint32_t left = candidates; left != 0; left &= left - 1) {
          const int lane = lowest_bit(left);
          const int point = cluster * lane_count + lane;
          if ((deformed >> lane & 1) == 0) {
            points[lane] = deformed_point(*this, shape, point, pose.scale, pose.modes);
          }
          const Intrusion<Real> found{wall.distance + dot(wall.normal, points[lane]), point,
                                      wall.wall};
          if (deeper(found, deepest) && point < shape.point_count &&
              !holds(contacts, contact_count, point, wall.wall) &&
              !is_mounted(view, wall, shape, pose.scale, point)) {
            deepest = found;
          }
        }
        deformed |= candidates;
      }
    }
    return deepest;
  }

 private:
  NearWall<Real>* near_;
  SweptPatch<Real>* patches_;
  int near_count_ = 0;
};

}  // namespace undula::cpu::UNDULA_ISA
