#pragma once

#include "core/io/mesh_sources.hpp"
#include "core/io/raw_mesh.hpp"

namespace undula::io {

bool looks_like_vtk(Scanner file);

/// Reads a legacy VTK unstructured grid or polygonal data set, text or binary, through version 5.1.
RawMesh read_vtk(MeshSources& sources);

}  // namespace undula::io
