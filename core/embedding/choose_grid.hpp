#pragma once

#include <span>
#include <vector>

#include "core/embedding/sample_solid.hpp"

namespace undula::embedding {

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

/// The longest side of the box around the triangles.
double longest_side(const SurfaceMesh& surface);

/// Samples the solid with `resolution` cells along the longest side. For 0, the cells' size follows
/// from the volume, and shrinks for thin parts as far as a limit on their number allows. Throws
/// InputError if the surface encloses nothing or the resolution is too high.
SampledSolid sample_on_fitting_grid(const SurfaceMesh& surface, std::span<const Triangle> caps,
                                    int resolution);

}  // namespace undula::embedding
