#pragma once

#include <cstdint>
#include <vector>

#include <undula/mesh.hpp>

#include "core/io/raw_mesh.hpp"

// Each repair returns the number of tets or nodes that it changed.

namespace undula::io {

/// Mends a file whose edge nodes all follow another program's order, where their positions leave
/// no doubt of it. Passes over tets whose edge nodes are geometry::no_node.
std::int64_t order_edge_nodes(TetMesh& mesh);

/// Where two faces lie on each other, makes their nodes one, and leaves the others unused. Nodes
/// that coincide anywhere else stay apart, since joining them would only make a hinge.
std::int64_t weld_touching_faces(TetMesh& mesh);

/// Keeps the first tet on any four corners, and its label. Gmsh 2.2 repeats a tet for every
/// physical group that it is in; counting it twice would double its mass.
std::int64_t remove_repeated_tets(TetMesh& mesh, std::vector<RawLabel>& labels);

std::int64_t orient_tets(TetMesh& mesh);

}  // namespace undula::io
