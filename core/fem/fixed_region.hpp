#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/fem/discretisation.hpp"
#include "core/fem/node_matrices.hpp"

// A fixed node's unknowns are left out of the matrices, so no eigen-solver knows of them.
namespace undula::fem {

/// The nodes in a region, ascending. Throws InputError if that is none of them, or all.
std::vector<std::int32_t> nodes_in_region(const TetMesh& mesh, std::string_view fix);

/// Throws InputError if the fixed nodes and the anchors leave a part free to move without strain.
void check_held(const Discretisation& body, std::string_view fix);

/// The others, ascending.
std::vector<std::int32_t> free_nodes(const Discretisation& body);

/// Cuts the matrices, and the mesh's list of nodes, down to the `kept` nodes. The tets go.
void keep_nodes(std::span<const std::int32_t> kept, NodeMatrices& matrices, TetMesh& mesh);

/// Gives displacements of the `kept` nodes rows of zeros for the others.
Matrix restore_nodes(std::span<const std::int32_t> kept, std::int64_t node_count,
                     const Matrix& displacements);

/// The integral of each column over the body, in three rows.
Matrix integrate_displacements(const Discretisation& body, const Matrix& displacements);

}  // namespace undula::fem
