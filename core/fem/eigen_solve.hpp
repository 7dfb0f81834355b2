#pragma once

#include <cstdint>
#include <span>

#include "core/fem/node_matrices.hpp"

namespace undula::fem {

/// The lowest `count` pairs of stiffness x = value x mass x that are orthogonal to the null space
/// `rigid`, and the rest of a cluster that `count` cuts. The vectors have unit mass. `count` must
/// be at least 1 and at most the number of unknowns less that of the rigid modes, of which there
/// may be none. It runs on the backend of `resources`, and reports its progress there.
EigenPairs lowest_modes(const Resources& resources, const NodeMatrices& matrices, Matrix rigid,
                        int count);

/// One past the last of the ascending `values` that repeat values[index].
std::int64_t cluster_end(std::span<const double> values, std::int64_t index);

/// Throws Error unless every pair satisfies the equation and stands clear of rounding error.
void check_residuals(const Resources& resources, const NodeMatrices& matrices,
                     const EigenPairs& modes);

}  // namespace undula::fem
