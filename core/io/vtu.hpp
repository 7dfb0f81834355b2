#pragma once

#include "core/io/mesh_sources.hpp"
#include "core/io/raw_mesh.hpp"

namespace undula::io {

bool looks_like_vtu(Scanner file);

/// Reads a VTK XML unstructured grid (.vtu) or polygonal data set (.vtp).
RawMesh read_vtu(MeshSources& sources);

}  // namespace undula::io
