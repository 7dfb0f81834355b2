#pragma once

#include <string>

#include <undula/modes_file.hpp>
#include <undula/scene.hpp>
#include <undula/surface.hpp>

// A geometry's mesh, from its `data` or else from its file, with the same checks and repairs.
namespace undula::io {

/// For messages.
std::string mesh_name(const Geometry& geometry);

bool holds_modes(const Geometry& geometry);

// As read_solid(), read_surface() and read_modes_file(), except that `face_of_triangle` may be
// empty.
SolidFile read_solid_of(const Geometry& geometry);
SurfaceFile read_surface_of(const Geometry& geometry);
ModesFile read_modes_of(const Geometry& geometry);

}  // namespace undula::io
