#pragma once

#include "core/contact/low_points.hpp"
#include "core/contact/pair_query.hpp"
#include "cuda/lanes.cuh"

namespace undula::cuda {

/// A warp's shared memory for its traversals.
template <class Real>
struct alignas(16) TraversalSpace {
  static constexpr int stack_capacity = max_tree_depth + 2 * lane_count + 2;
  static constexpr int wall_capacity = 128;

  std::int32_t stack[stack_capacity];
  std::int32_t walls[wall_capacity];  ///< If more are near, every wall is searched.
  NearWall<Real> seen[lane_count];
  Vec3<double> centre;  ///< Around which the walls were gathered.
};

/// One warp as a team, with the two traversals of core/contact/walls.hpp.
template <class Real>
class Team : public Lanes<Real> {
  using Space = TraversalSpace<Real>;

 public:
  using Lanes<Real>::lane;
  static constexpr int patch_slots = 2;

  /// Only a search of two surfaces needs `patches`.
  UNDULA_TEAM Team(Space& space, SweptPatch<Real>* patches) : space_(space), patches_(patches) {}

  UNDULA_TEAM SweptPatch<Real>* swept_patches() const { return patches_; }

  /// Each lane tests one node from the top of a common stack, and ballots pack the children and
  /// walls that they find. When the stack fills, fewer lanes take part, down to a depth-first walk,
  /// so no tree can overflow it. Few walls get a lane each.
  UNDULA_TEAM int gather_walls(const WallsView<Real>& view, const Vec3<double>& centre,
                               Real radius) {
    this->write(space_.centre, centre);
    if (view.wall_count <= few_walls) {
      const unsigned found = this->ballot(view.wall_count, [&](int wall) {
        return distance_to(view.walls[wall], centre) < radius;
      });
      this->sync();
      this->for_each_bit(found, [&](int wall) { space_.walls[this->rank_in(found)] = wall; });
      this->sync();
      return near_count_ = __popc(found);
    }
    const Sphere sphere = tree_sphere(view, centre, radius);
    near_count_ = 0;
    int triangles = 0;
    this->write(space_.stack[0], 0);
    for (int size = 1; size > 0;) {
      const int room = Space::stack_capacity - max_tree_depth - 1 - size;
      const int taken = max(1, min(room, min(size, static_cast<int>(lane_count))));
      size -= taken;
      TreeNode node{};
      bool reached = false;
      if (lane < taken) {
        node = view.tree[space_.stack[size + lane]];
        reached = overlaps(node.box, sphere);
      }
      const bool leaf = reached && is_leaf(node);
      const int wall = leaf ? view.triangle_walls[node.left] : 0;
      const bool near = leaf && near_wall(view, wall, centre).distance < radius;
      const unsigned opened = __ballot_sync(all_lanes, reached && !leaf);
      const unsigned found = __ballot_sync(all_lanes, near);
      triangles += __popc(__ballot_sync(all_lanes, leaf));

      this->sync();
      if (reached && !leaf) {
        space_.stack[size + 2 * this->rank_in(opened)] = node.right;
        space_.stack[size + 2 * this->rank_in(opened) + 1] = node.left;
      }
      if (const int place = near_count_ + this->rank_in(found);
          near && place < Space::wall_capacity) {
        space_.walls[place] = wall;
      }
      this->sync();
      size += 2 * __popc(opened);
      near_count_ += __popc(found);
    }
    return triangles;
  }

  /// Lanes run across walls, then across clusters, then across the points of each cluster that is
  /// left. Each keeps its own deepest point until the end.
  template <class AnyContact>
  UNDULA_TEAM Intrusion<Real> find_deepest(const WallsView<Real>& view,
                                           const ShapeView<Real>& shape, const Pose<Real>& pose,
                                           const AnyContact* contacts, int contact_count) const {
    const bool listed = near_count_ <= Space::wall_capacity;
    const int total = listed ? near_count_ : view.wall_count;
    const Real reach = extent(shape, pose.scale, pose.amplitude);
    Intrusion<Real> deepest{0, -1, -1};
    for (int first = 0; first < total; first += lane_count) {
      const int index = min(first + lane, total - 1);
      const NearWall<Real> wall =
          seen_from(pose, near_wall(view, listed ? space_.walls[index] : index, space_.centre));
      const bool close = first + lane < total && wall.distance < reach;
      const unsigned mask = __ballot_sync(all_lanes, close);
      if (mask == 0) {
        continue;
      }
      if (close) {
        space_.seen[this->rank_in(mask)] = wall;
      }
      this->sync();
      const bool few = __popc(mask) <= few_near_walls;
#pragma unroll 1
      for (int i = 0; few && i < __popc(mask); ++i) {
        search_wall(this->lanes(), view, shape, pose, NearWall<Real>(space_.seen[i]), contacts,
                    contact_count, OpenSieve(), deepest);
      }
      for (int base = 0; !few && base < shape.cluster_count; base += lane_count) {
        for (unsigned left = near_clusters(shape, pose, base, __popc(mask)); left != 0;
             left &= left - 1) {
          search_cluster(view, shape, pose, base + lowest_bit(left), __popc(mask), contacts,
                         contact_count, deepest);
        }
      }
      this->sync();
    }
    if (__ballot_sync(all_lanes, deepest.point >= 0) == 0) {
      return deepest;
    }
    return this->combine(deepest, [](const Intrusion<Real>& a, const Intrusion<Real>& b) {
      return deeper(a, b) ? a : b;
    });
  }

 private:
  UNDULA_TEAM unsigned near_clusters(const ShapeView<Real>& shape, const Pose<Real>& pose, int base,
                                     int wall_count) const {
    unsigned near = 0;
#pragma unroll 1
    for (int i = 0; i < wall_count; ++i) {
      near |= low_clusters(*this, shape, pose, space_.seen[i], base, Real(0));
    }
    return near;
  }

  template <class AnyContact>
  UNDULA_TEAM void search_cluster(const WallsView<Real>& view, const ShapeView<Real>& shape,
                                  const Pose<Real>& pose, int cluster, int wall_count,
                                  const AnyContact* contacts, int contact_count,
                                  Intrusion<Real>& deepest) const {
    const int point = cluster * lane_count + lane;
    bool candidate = false;
    for (int i = 0; i < wall_count && !candidate; ++i) {
      candidate = least_gaps(*this, space_.seen[i], pose, shape.tiles[cluster]) <= deepest.gap;
    }
    if (!candidate || point >= shape.point_count) {
      return;
    }
    const Vec3<Real> place =
        pose.scale * rest_point(shape, point) +
        this->own_displacement(point_shape(shape, point), pose.modes, shape.stride);
    for (int i = 0; i < wall_count; ++i) {
      const NearWall<Real> wall = space_.seen[i];
      const Intrusion<Real> found{wall.distance + dot(wall.normal, place), point, wall.wall};
      if (deeper(found, deepest) && !holds(contacts, contact_count, point, wall.wall) &&
          !is_mounted(view, wall, shape, pose.scale, point)) {
        deepest = found;
      }
    }
  }

  Space& space_;
  SweptPatch<Real>* patches_;
  int near_count_ = 0;
};

}  // namespace undula::cuda
