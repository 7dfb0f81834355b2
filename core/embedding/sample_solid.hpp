#pragma once

#include <span>

#include "core/embedding/moments.hpp"
#include "core/embedding/occupancy.hpp"

namespace undula::embedding {

/// The solid of a surface: where its generalised winding number exceeds 1/2 in magnitude.
struct SampledSolid {
  Grid grid;
  Occupancy occupancy{};
  Moments moments{};  ///< Exact for a closed surface that does not overlap itself.
  double facing = 1;  ///< -1 if the faces point inwards on the whole.

  /// In the surface's units.
  double volume() const { return moments.volume * grid.step() * grid.step() * grid.step(); }
};

/// `caps` are those of the surface.
SampledSolid sample_solid(const SurfaceMesh& surface, std::span<const Triangle> caps,
                          double cell_size);

}  // namespace undula::embedding
