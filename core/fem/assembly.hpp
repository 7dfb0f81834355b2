#pragma once

#include <undula/mesh.hpp>

#include "core/fem/filling.hpp"
#include "core/fem/node_matrices.hpp"

namespace undula::fem {

/// Isotropic linear elasticity and consistent mass, at unit Young's modulus and density.
NodeMatrices assemble(const Resources& resources, const TetMesh& mesh, double poisson,
                      const Filling& filling = {});

}  // namespace undula::fem
