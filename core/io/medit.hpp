#pragma once

#include "core/io/mesh_sources.hpp"
#include "core/io/raw_mesh.hpp"

namespace undula::io {

bool looks_like_medit(Scanner file);

/// Reads the Gamma Mesh Format of Medit, as text (.mesh) or binary (.meshb), versions 1 to 4.
RawMesh read_medit(MeshSources& sources);

}  // namespace undula::io
