#include "core/io/vtk_cells.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace undula::io {
namespace {

constexpr int vtk_pixel = 8;
constexpr int vtk_quadratic_polygon = 36;
constexpr int vtk_lagrange_tet = 71;

struct CellType {
  int number;
  int dimension;
  std::string_view shape;
  int node_count = 0;  ///< 0 where it varies or does not matter.
  int corners = 0;     ///< Of a face; 0 where it varies.
};

// clang-format off
constexpr auto cell_types = std::to_array<CellType>({
    {10, 3, "tet", 4}, {24, 3, "quadratic tet", 10}, {vtk_lagrange_tet, 3, "Lagrange tet"},
    {5, 2, "triangle", 3, 3}, {vtk_triangle_strip, 2, "triangle strip"},
    {vtk_polygon, 2, "polygon"}, {vtk_pixel, 2, "pixel", 4, 4}, {9, 2, "quad", 4, 4},
    {22, 2, "quadratic triangle", 6, 3}, {23, 2, "quadratic quad", 8, 4},
    {28, 2, "biquadratic quad", 9, 4}, {30, 2, "quadratic-linear quad", 6, 4},
    {34, 2, "biquadratic triangle", 7, 3}, {vtk_quadratic_polygon, 2, "quadratic polygon"},
    {69, 2, "Lagrange triangle", 0, 3}, {70, 2, "Lagrange quad", 0, 4},
    {0, 0, "empty cell"}, {1, 0, "vertex", 1}, {vtk_poly_vertex, 0, "poly-vertex"},
    {3, 1, "line", 2}, {vtk_poly_line, 1, "poly-line"}, {21, 1, "quadratic edge"},
    {35, 1, "cubic line"}, {68, 1, "Lagrange curve"}, {75, 1, "Bezier curve"},
    {11, 3, "voxel, a hexahedron"}, {12, 3, "hexahedron"}, {13, 3, "wedge"}, {14, 3, "pyramid"},
    {15, 3, "pentagonal prism"}, {16, 3, "hexagonal prism"}, {25, 3, "quadratic hexahedron"},
    {26, 3, "quadratic wedge"}, {27, 3, "quadratic pyramid"}, {29, 3, "triquadratic hexahedron"},
    {31, 3, "quadratic-linear wedge"}, {32, 3, "biquadratic wedge"},
    {33, 3, "biquadratic hexahedron"}, {37, 3, "triquadratic pyramid"},
    {41, 3, "convex point set"}, {42, 3, "polyhedron"}, {72, 3, "Lagrange hexahedron"},
    {73, 3, "Lagrange wedge"}, {74, 3, "Lagrange pyramid"}, {78, 3, "Bezier tet"},
    {79, 3, "Bezier hexahedron"}, {80, 3, "Bezier wedge"}, {81, 3, "Bezier pyramid"}});
// clang-format on

void add_face(RawMesh& mesh, const Scanner& file, const CellType& type, RawLabel label,
              std::span<const std::int64_t> nodes) {
  std::size_t corners = type.corners;
  if (corners == 0) {
    corners = nodes.size() / (type.number == vtk_quadratic_polygon ? 2 : 1);
  }
  if (corners < 3 || corners > nodes.size()) {
    mesh.leave_out(file);  // It has no area.
  } else if (type.number == vtk_triangle_strip) {
    for (std::size_t first = 0; first + 2 < nodes.size(); ++first) {
      const std::size_t odd = first % 2;  // Every second triangle runs the other way.
      mesh.add_face(file, label,
                    std::array{nodes[first + odd], nodes[first + 1 - odd], nodes[first + 2]}, 3);
    }
  } else if (type.number == vtk_pixel) {
    mesh.add_face(file, label, std::array{nodes[0], nodes[1], nodes[3], nodes[2]}, 4);
  } else {
    mesh.add_face(file, label, nodes, corners);
  }
}

}  // namespace

void add_vtk_cell(RawMesh& mesh, const Scanner& file, std::int64_t type, RawLabel label,
                  std::span<const std::int64_t> nodes) {
  const auto* cell = std::ranges::find(cell_types, type, &CellType::number);
  if (cell == cell_types.end()) {
    refuse_cell(file, fmt::format("cell type {}", type), "unknown");
  }
  if (cell->node_count != 0 && cell->node_count != std::ssize(nodes)) {
    file.fail(fmt::format("cell {} has {} nodes, but its type, {}, is the {} of {}", label.tag,
                          nodes.size(), type, cell->shape, cell->node_count));
  }
  if (cell->dimension < 2) {
    mesh.leave_out(file);
  } else if (cell->dimension == 2) {
    add_face(mesh, file, *cell, label, nodes);
  } else if (cell->node_count != 0 ||
             (type == vtk_lagrange_tet && (nodes.size() == 4 || nodes.size() == 10))) {
    mesh.add_tet(file, label, nodes);  // VTK's order is TetMesh's.
  } else {
    refuse_cell(file, fmt::format("cell type {}", type),
                fmt::format("the {}-node {}", nodes.size(), cell->shape));
  }
}

std::int64_t vtk_cell_size(const Scanner& file, std::int64_t begin, std::int64_t end) {
  if (end < begin) {
    file.fail(fmt::format("the offsets of the cells fall from {} to {}", begin, end));
  }
  return limited_count(file, end - begin, most_cell_nodes, "nodes in one cell");
}

}  // namespace undula::io
