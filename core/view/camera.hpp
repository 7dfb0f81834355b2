#pragma once

#include <span>
#include <vector>

#include "core/math/quat.hpp"
#include "core/view/stage.hpp"

namespace undula::view {

struct Placement {
  Vec3<double> position{};
  Quat<double> orientation{1, {}};
};

/// Follows the parts of one world of a batch. A vertex is at
/// position + orientation (scale * rest + modes * coordinates).
class Camera {
 public:
  /// Takes the first frame. `world` counts from the batch's first.
  Camera(const Stage& stage, Batch& batch, std::int64_t world);

  /// Takes the batch as it is now. A part whose state has overflowed stays where it was.
  void take(double time);

  const std::vector<double>& scales() const { return scales_; }
  const std::vector<Placement>& placements() const { return placements_; }
  const std::vector<float>& coordinates() const { return coordinates_; }  ///< m
  std::span<const float> coordinates(int part) const;

  /// Of each vertex of a part by its modes, in the part's axes.
  std::vector<Vec3<double>> displacements(int part) const;

  /// Any field of this world.
  template <class Real = double>
  std::vector<Real> read(Field field, int body = 0) const;

 private:
  void take_bodies();
  void take_modes(int body);
  void take_links();
  void place(int part, const Placement& placement);
  void size_planes();

  const Stage& stage_;
  Batch& batch_;
  std::int64_t world_;
  std::vector<double> scales_;
  std::vector<double> root_masses_;
  std::vector<Placement> placements_;
  std::vector<float> coordinates_;
  bool started_ = false;
};

}  // namespace undula::view
