#pragma once

#include <array>

#include "core/embedding/pieces.hpp"
#include "core/embedding/sample_solid.hpp"

namespace undula::embedding {

/// The weights on a piece's nodes that give the displacement at `point`. They follow the shape
/// functions to within a step of `base`, a place in the material, and a straight line from there:
/// a parabola would soon run wild. Both reproduce any rigid motion. Places are in steps.
std::array<double, 10> node_weights(const Piece& piece, int nodes_per_tet, const Vector3& base,
                                    const Vector3& point);

/// Ties each vertex to the nearest material behind it, or to none if that is fixed.
fem::Interpolation attach_vertices(const SurfaceMesh& surface, const SampledSolid& solid,
                                   const Pieces& pieces, const TetMesh& mesh);

}  // namespace undula::embedding
