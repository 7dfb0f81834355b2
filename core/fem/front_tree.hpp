#pragma once

#include <cstdint>
#include <vector>

#include "core/fem/node_matrices.hpp"

namespace undula::fem {

/// The pattern of a Cholesky factor as dense panels. A front eliminates a run of nodes, its pivots,
/// and its panel has a row for each of them and for each later node that they are coupled to.
/// Fronts of one level do not depend on each other. A node's position is its turn in all that.
struct FrontTree {
  std::vector<std::int32_t> position_of;   ///< [node]
  std::vector<std::int32_t> level_starts;  ///< [level + 1] Fronts, from the leaves up.
  std::vector<std::int32_t> pivot_starts;  ///< [front + 1] Positions.
  std::vector<std::int64_t> row_starts;    ///< [front + 1] Places in `rows`.
  std::vector<std::int32_t> rows;          ///< Positions, ascending in a front; pivots come first.
};

/// From METIS's nested dissection. It reads only the matrices' pattern.
FrontTree plan_fronts(const NodeMatrices& matrices);

}  // namespace undula::fem
