#pragma once

#include <undula/mesh.hpp>
#include <undula/surface.hpp>

#include "core/io/mesh_sources.hpp"
#include "core/io/raw_mesh.hpp"

namespace undula::io {

/// The checks and repairs that all volume formats share. Fails through `sources`.
MeshFile finish_mesh(RawMesh raw, const MeshSources& sources);

/// The faces as they are, with all the nodes, for a file that has no tets.
SurfaceFile finish_surface(RawMesh raw, const MeshSources& sources);

}  // namespace undula::io
