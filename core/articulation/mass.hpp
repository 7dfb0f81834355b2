#pragma once

#include <span>

#include "core/articulation/pose.hpp"

namespace undula::articulated {

struct Mass {
  double mass = 0;
  Vector centre{};
  Matrix inertia{};  ///< About the centre.
};

/// From the moments and products of inertia, in the order xx, yy, zz, xy, xz, yz.
Matrix inertia_tensor(const std::array<double, 6>& entries);

/// The same body in the coordinates of the pose's parent.
Mass operator*(const Pose& pose, const Mass& body);

Mass operator*(double factor, const Mass& body);

/// Parts that are welded together. Their total mass must be above zero.
Mass combined(std::span<const Mass> parts);

struct PrincipalAxes {
  Vector3 moments{};
  std::array<Vector, 3> axes = unit_axes;

  explicit PrincipalAxes(const Matrix& inertia);

  Matrix inertia() const;

  // Both allow for the digits that a file leaves off.
  bool has_negative_moment() const;
  bool obeys_triangle_inequality() const;
};

}  // namespace undula::articulated
