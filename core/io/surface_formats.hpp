#pragma once

#include <string_view>

#include <undula/surface.hpp>

#include "core/io/scanner.hpp"

namespace undula::io {

/// Reads the `v` and `f` statements of a Wavefront OBJ file. Objects and groups are merged.
SurfaceFile read_obj(Scanner& file);

/// Reads Geomview's OFF, text or binary, with any of its prefixes.
SurfaceFile read_off(Scanner& file);

/// Reads the elements `vertex`, `face` and `tristrips` of a PLY file, text or binary.
SurfaceFile read_ply(Scanner& file);

/// Whether a file that is named as STL is binary. Either kind may begin with "solid".
bool is_binary_stl(std::string_view contents);

/// In both, corners at exactly one place become one vertex. Stored normals are ignored.
SurfaceFile read_text_stl(Scanner& file);
SurfaceFile read_binary_stl(Scanner& file, std::size_t file_size);

}  // namespace undula::io
