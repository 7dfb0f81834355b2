#pragma once

#include <undula/modes.hpp>
#include <undula/scene.hpp>

namespace undula {

/// The basis in the modes file that a body names. Throws InputError if the body contradicts it.
ModalBasis read_saved_basis(const Body& body);

}  // namespace undula
