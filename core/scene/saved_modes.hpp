#pragma once

#include "core/scene/draft.hpp"

namespace undula {

/// Where `mesh` names a modes file, gives each key that the scene leaves out the file's value.
void adopt_saved_modes(Draft& draft);

}  // namespace undula
