#pragma once

#include "core/io/mesh_sources.hpp"
#include "core/io/raw_mesh.hpp"

namespace undula::io {

/// Reads a .node file and an .ele file. The first source is either, and names the other.
RawMesh read_tetgen(MeshSources& sources);

bool looks_like_vega(Scanner file);

/// Reads a Vega FEM .veg file, which holds or includes TetGen's two tables.
RawMesh read_vega(MeshSources& sources);

}  // namespace undula::io
