#pragma once

#include <string>

#include <undula/surface.hpp>

namespace undula::io {

/// Repairs the surface that the file `name` holds, and adds a warning for each kind of repair and
/// of defect that remains. Throws InputError if nothing of it is left.
SolidFile to_solid(SurfaceFile file, const std::string& name);

}  // namespace undula::io
