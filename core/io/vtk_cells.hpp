#pragma once

#include <cstdint>
#include <span>

#include "core/io/raw_mesh.hpp"

namespace undula::io {

// The cell types that the sections of a polygonal data set stand for.
inline constexpr int vtk_poly_vertex = 2;
inline constexpr int vtk_poly_line = 4;
inline constexpr int vtk_triangle_strip = 6;
inline constexpr int vtk_polygon = 7;

/// Adds a cell of a legacy or XML VTK file. Fails through `file` if its type is not supported.
void add_vtk_cell(RawMesh& mesh, const Scanner& file, std::int64_t type, RawLabel label,
                  std::span<const std::int64_t> nodes);

/// The number of nodes between two offsets into a connectivity array.
std::int64_t vtk_cell_size(const Scanner& file, std::int64_t begin, std::int64_t end);

}  // namespace undula::io
