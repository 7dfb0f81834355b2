#pragma once

#include "core/contact/low_points.hpp"
#include "core/contact/solver.hpp"
#include "cpu_reference/kernels.hpp"
#include "cpu_reference/known_heights.hpp"

namespace undula::cpu::UNDULA_ISA {

/// One thread as a team, with the two traversals of core/contact/walls.hpp.
template <class Real>
class Team : public Lanes<Real> {
 public:
  static constexpr int patch_slots = cached_patches;

  explicit Team(const Workspace<Real>& workspace)
      : near_(workspace.walls), patches_(workspace.patches), known_(workspace.heights) {}

  SweptPatch<Real>* swept_patches() const { return patches_; }

  int gather_walls(const WallsView<Real>& view, const Vec3<double>& centre, Real radius) {
    if (view.wall_count > few_walls) {
      return walk_tree(view, centre, radius);
    }
    int count = 0;
    for (int wall = 0; wall < view.wall_count; ++wall) {
      if (distance_to(view.walls[wall], centre) < radius) {
        near_[count++] = near_wall(view, wall, centre);
      }
    }
    return near_count_ = count;
  }

  template <class AnyContact>
  UNDULA_TEAM_INLINE Intrusion<Real> find_deepest(const WallsView<Real>& view,
                                                  const ShapeView<Real>& shape,
                                                  const Pose<Real>& pose,
                                                  const AnyContact* contacts, int contact_count) {
    NearWall<Real>* walls = near_ + near_count_;
    int wall_count = 0;
    const Real reach = extent(shape, pose.scale, pose.amplitude);
    for (int i = 0; i < near_count_; ++i) {
      walls[wall_count] = seen_from(pose, near_[i]);
      wall_count += walls[wall_count].distance < reach ? 1 : 0;
    }

    Intrusion<Real> deepest{0, -1, -1};
    if (wall_count > few_near_walls) {
      return search_together(view, shape, pose, walls, wall_count, contacts, contact_count);
    }
    for (int i = 0; i < wall_count; ++i) {
      known_.follow(shape, pose, walls[i]);
      search_wall(*this, view, shape, pose, walls[i], contacts, contact_count, known_, deepest);
    }
    return deepest;
  }

 private:
  int walk_tree(const WallsView<Real>& view, const Vec3<double>& centre, Real radius) {
    int triangles = 0;
    near_count_ = 0;
    for_each_leaf_in(view.tree, 0, tree_sphere(view, centre, radius), [&](std::int32_t triangle) {
      ++triangles;
      const NearWall<Real> near = near_wall(view, view.triangle_walls[triangle], centre);
      const bool repeated = near_count_ > 0 && near_[near_count_ - 1].wall == near.wall;
      if (near.distance < radius && !repeated) {
        near_[near_count_++] = near;
      }
    });
    return triangles;
  }

  /// Deforms a point at most once, however many walls it is near.
  template <class AnyContact>
  Intrusion<Real> search_together(const WallsView<Real>& view, const ShapeView<Real>& shape,
                                  const Pose<Real>& pose, const NearWall<Real>* walls,
                                  int wall_count, const AnyContact* contacts,
                                  int contact_count) const {
    Intrusion<Real> deepest{0, -1, -1};
    for (int base = 0; base < shape.cluster_count; base += lane_count) {
      Vec3<Real> points[lane_count][lane_count];
      std::uint32_t deformed[lane_count]{};
      for (int i = 0; i < wall_count; ++i) {
        const NearWall<Real>& wall = walls[i];
        this->for_each_bit(low_clusters(*this, shape, pose, wall, base, deepest.gap), [&](int row) {
          const std::uint32_t candidates =
              lanes_up_to(least_gaps(*this, wall, pose, shape.tiles[base + row]), deepest.gap);
          this->for_each_bit(candidates, [&](int lane) {
            const int point = (base + row) * lane_count + lane;
            Vec3<Real>& place = points[row][lane];
            if ((deformed[row] >> lane & 1) == 0) {
              place = deformed_point(*this, shape, point, pose.scale, pose.modes);
            }
            const Intrusion<Real> found{wall.distance + dot(wall.normal, place), point, wall.wall};
            if (deeper(found, deepest) && point < shape.point_count &&
                !holds(contacts, contact_count, point, wall.wall) &&
                !is_mounted(view, wall, shape, pose.scale, point)) {
              deepest = found;
            }
          });
          deformed[row] |= candidates;
        });
      }
    }
    return deepest;
  }

  NearWall<Real>* near_;
  SweptPatch<Real>* patches_;
  KnownHeights<Real> known_;
  int near_count_ = 0;
};

}  // namespace undula::cpu::UNDULA_ISA
