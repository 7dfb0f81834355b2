#pragma once

#include <undula/modes.hpp>

#include "core/fem/dense.hpp"
#include "core/fem/discretisation.hpp"

namespace undula::fem {

/// The mass properties, the surface and the warnings: all that needs no eigen-solve.
ModalBasis rigid_basis(const Discretisation& body);

/// Throws InputError if the body has too many disconnected parts to analyse.
void check_part_count(const Discretisation& body);

/// The lowest `count` elastic modes at every node, canonical and checked. Not thread-safe.
EigenPairs solve_modes(const Resources& resources, const Discretisation& body, double poisson,
                       int count);

/// Fills in the eigenvalues, the surface's modes, the strain probes and any integrals.
void add_modes(const Resources& resources, const Discretisation& body, const EigenPairs& modes,
               ModalBasis& basis);

}  // namespace undula::fem
