#pragma once

#include <cstdint>

#include "core/modal/backend.hpp"

namespace undula::modal {

/// The basis's surface about its centre of mass.
SurfaceMesh centred_surface(const ModalBasis& basis);

/// What lay_out() allocates, but for a few small arrays. A double cannot overflow.
double bytes_needed(const ModalBasis& basis, const ModalStepperOptions& options);

/// Puts the basis in `memory`, with instances at rest.
AnyView lay_out(const ModalBasis& basis, const ModalStepperOptions& options, Memory& memory);

}  // namespace undula::modal
