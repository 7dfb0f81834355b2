#pragma once

#include <optional>
#include <vector>

#include "core/embedding/sample_solid.hpp"

// Where a solid is too thin for its grid.
namespace undula::embedding {

double total_area(const SurfaceMesh& surface);

/// How thick a solid is behind places that are spread evenly over its surface.
class Thicknesses {
 public:
  /// In steps. Anything thicker bends as it should.
  static constexpr double ample = 4;

  Thicknesses(const SurfaceMesh& surface, const SampledSolid& solid);

  /// The share of the area behind which it is less than `steps`, which must not exceed `ample`.
  double share_below(double steps) const;

  /// The mean of what it lacks of `ample`, from 0 to 1.
  double shortfall() const;

 private:
  std::vector<double> steps_;
};

/// A vertex of a whisker, a fin or a speck: one that is more than two cells from any element that
/// is half full. Such a part may have the lowest modes of all, however little of the area it is.
std::optional<Vector3> find_slender_place(const SurfaceMesh& surface, const SampledSolid& solid);

}  // namespace undula::embedding
