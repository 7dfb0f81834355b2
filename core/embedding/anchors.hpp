#pragma once

#include <vector>

#include "core/embedding/pieces.hpp"
#include "core/embedding/sample_solid.hpp"
#include "core/geometry/region.hpp"

// A fixed region cannot be a set of nodes here, as they do not follow its border. Its material is
// left out of the tets, and springs hold the rest where it meets the region.
namespace undula::embedding {

/// Marks the samples in the region as fixed. Throws InputError if none stays free.
void fix_samples(const Region& region, SampledSolid& solid);

/// Springs on the region's border through the material, and on the faces in the region that have
/// free material behind them. Throws InputError if there are none.
std::vector<fem::Anchor> find_anchors(const Region& region, const SurfaceMesh& surface,
                                      const SampledSolid& solid, const Pieces& pieces,
                                      int nodes_per_tet);

}  // namespace undula::embedding
