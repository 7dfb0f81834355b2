#pragma once

#include <span>

#include <undula/mesh.hpp>

#include "core/fem/dense.hpp"
#include "core/fem/filling.hpp"
#include "core/geometry/tet_topology.hpp"

namespace undula::fem {

/// Independent columns that span every displacement without strain: each part moves rigidly, and
/// parts agree on the nodes that they share. There are six for a free mesh of one part; `anchors`
/// rule out those that would move them.
Matrix rigid_modes(const Resources& resources, const TetMesh& mesh, const geometry::Parts& parts,
                   std::span<const Anchor> anchors = {});

}  // namespace undula::fem
