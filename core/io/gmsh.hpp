#pragma once

#include "core/io/mesh_sources.hpp"
#include "core/io/raw_mesh.hpp"

namespace undula::io {

/// Whether the file begins as a Gmsh file does.
bool looks_like_gmsh(Scanner file);

/// Reads MSH 2.0 to 2.2, 4.0 or 4.1, text or binary.
RawMesh read_gmsh(MeshSources& sources);

}  // namespace undula::io
