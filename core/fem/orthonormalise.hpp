#pragma once

#include "core/fem/modal_space.hpp"

namespace undula::fem {

/// Makes the columns of `block` orthonormal, and orthogonal to those of `basis`, in the mass
/// matrix's inner product. Dependent columns are replaced with other directions.
void orthonormalise(ModalSpace& space, const Vectors& basis, Block& block);

}  // namespace undula::fem
