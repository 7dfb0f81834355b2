#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <undula/mesh.hpp>

#include "core/fem/dense.hpp"
#include "core/fem/discretisation.hpp"

namespace undula::fem {

/// Tensor strain at the centroids of the material in `tets`: rows xx, yy, zz, yz, xz, xy for each
/// tet, and a column for each column of `displacements`.
Matrix centroid_strains(const Resources& resources, const TetMesh& mesh,
                        std::span<const std::int32_t> tets, const Matrix& displacements,
                        const Filling& filling = {});

/// The same in the few tets that between them see nearly the peak strain of the loads that a body
/// meets. `surface_modes` has three rows for each vertex.
Matrix probe_strains(const Resources& resources, const Discretisation& body,
                     const EigenPairs& modes, const Matrix& surface_modes);

}  // namespace undula::fem
