#pragma once

#include <optional>

#include <undula/mesh.hpp>
#include <undula/modes_file.hpp>

namespace undula {

/// What Geometry::data holds in place of a file: one of the three. It is checked and repaired as a
/// file's contents are.
struct MeshData {
  TetMesh tets{};
  SurfaceMesh surface{};
  std::optional<ModesFile> modes{};
};

}  // namespace undula
