#pragma once

#include <span>

#include "core/embedding/sample_solid.hpp"

namespace undula::embedding {

/// The longest side of the box around the triangles.
double longest_side(const SurfaceMesh& surface);

/// Samples the solid with `resolution` cells along the longest side. For 0, the cells' size follows
/// from the volume, and shrinks for thin parts as far as a limit on their number allows. Throws
/// InputError if the surface encloses nothing or the resolution is too high.
SampledSolid sample_on_fitting_grid(const SurfaceMesh& surface, std::span<const Triangle> caps,
                                    int resolution);

}  // namespace undula::embedding
