#pragma once

#include "core/contact/low_points.hpp"
#include "cpu_reference/lanes.hpp"

namespace undula::cpu::UNDULA_ISA {

/// How far each point of a shape was displaced towards a wall when a search last deformed it.
///
/// An odometer adds up the amplitude of every change since, so a point has moved by at most its
/// gain times the odometer's advance. That rules out most of the points that the bound on the whole
/// deformation leaves. It holds from one body or world to the next, and changes no result.
template <class Real>
class KnownHeights {
 public:
  /// `memory` holds the shape's points, then its modes.
  explicit KnownHeights(Real* memory) : floors_(memory) {}

  /// Call it before each search.
  UNDULA_HOST_DEVICE void follow(const ShapeView<Real>& shape, const Pose<Real>& pose,
                                 const NearWall<Real>& seen) {
    using Team = Lanes<Real>;
    Real* last_modes = floors_ + shape.cluster_count * lane_count;
    if (shape_ == &shape) {
      const Real change = sum_over_modes(Team(), shape.stride, [&](int k) UNDULA_INLINED {
        auto step = Team::load(pose.modes + k) - Team::load(last_modes + k);
        return Team::products(Team::load(shape.stiffness_ratios + k) * step, step);
      });
      odometer_ = (1 + 4 * epsilon<Real>)*odometer_ + root(change) +
                  length(seen.normal - normal_) * pose.amplitude;
    }
    // A long way would drown the heights in rounding.
    constexpr Real longest = 100;
    const Real size = extent(shape, pose.scale, pose.amplitude);
    if (shape_ != &shape || !(odometer_ * shape.gain < longest * size)) {
      for (int cluster = 0; cluster < shape.cluster_count; ++cluster) {
        Team::store(floors_ + cluster * lane_count, Pack<Real>{} + -largest<Real> / 2);
      }
      shape_ = &shape;
      odometer_ = 0;
    }
    copy_modes(Team(), pose.modes, last_modes, shape.stride);
    normal_ = {seen.normal.x, seen.normal.y, seen.normal.z};
    limit_ = 32 * epsilon<Real> * (longest * size + magnitude(seen.distance)) - seen.distance;
  }

  /// A bit for each point of a cluster that may be behind the wall.
  UNDULA_HOST_DEVICE std::uint32_t doubtful(int cluster, const Pack<Real>& rest_heights) const {
    return lanes_up_to(rest_heights + load_pack(floors_ + cluster * lane_count) -
                           odometer_ * load_pack(shape_->tiles[cluster].gain),
                       limit_);
  }

  UNDULA_HOST_DEVICE void note(int point, Real height, Real gain) const {
    floors_[point] = height + gain * odometer_;
  }

 private:
  Real* floors_;  ///< Less gain times the odometer, a lower bound on each height.
  const ShapeView<Real>* shape_ = nullptr;
  Vec3<Real> normal_{};
  Real odometer_ = 0;
  Real limit_ = 0;
};

}  // namespace undula::cpu::UNDULA_ISA
