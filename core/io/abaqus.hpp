#pragma once

#include "core/io/mesh_sources.hpp"
#include "core/io/raw_mesh.hpp"

namespace undula::io {

bool looks_like_abaqus(Scanner file);

/// Reads the nodes and elements of an Abaqus or CalculiX input file, with each instance in place.
RawMesh read_abaqus(MeshSources& sources);

}  // namespace undula::io
