#pragma once

#include <array>

#include "core/embedding/triangle.hpp"
#include "core/geometry/mass_properties.hpp"

namespace undula::embedding {

/// The integrals of 1, x and x x^T, in steps from `centre`: those from a distant origin would
/// cancel.
struct Moments {
  Vector3 centre{};
  double volume = 0;
  Vector3 first{};
  std::array<Vector3, 3> second{};

  void add_point(const Vector3& point, double weight);

  /// The signed tet between `centre` and a triangle, times `weight`. Over a closed surface these
  /// add up to the integral of its winding number.
  void add_cone(const Triangle& triangle, double weight);

  /// In the surface's coordinates. The volume must be positive.
  MassProperties mass_properties(const Grid& grid) const;
};

}  // namespace undula::embedding
