#pragma once

#include <filesystem>
#include <string_view>

#include <undula/mesh.hpp>
#include <undula/surface.hpp>

#include "core/io/mesh_sources.hpp"

namespace undula::io {

/// What a file of a volume format holds.
struct VolumeFile {
  MeshFile solid;       ///< Repaired. Without tets if the file has only faces.
  SurfaceFile surface;  ///< Those faces, as they are; otherwise empty.
};

/// Whether the name is that of a volume format. Case does not matter.
bool is_volume_file(const std::filesystem::path& path);

/// Reads any volume format from memory. `path` names it in messages, and its extension chooses the
/// format where the contents do not. Throws InputError.
VolumeFile parse_volume_file(const std::filesystem::path& path, std::string_view contents,
                             const FileLoader& loader = {});

/// The same from disk. `path` may also be the common stem of a TetGen pair.
VolumeFile read_volume_file(const std::filesystem::path& path);

}  // namespace undula::io
