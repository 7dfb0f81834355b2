#include "core/fem/discretisation.hpp"

#include <utility>

#include <fmt/core.h>

#include <undula/error.hpp>

#include "core/geometry/mesh_checks.hpp"

namespace undula::fem {

using namespace geometry;

Matrix Interpolation::apply(const Matrix& displacements) const {
  Matrix result(3 * std::ssize(nodes) / width, displacements.columns);
  for (std::int64_t column = 0; column < result.columns; ++column) {
    for (std::int64_t term = 0; term < std::ssize(nodes); ++term) {
      for (int axis = 0; axis < 3; ++axis) {
        result(3 * (term / width) + axis, column) +=
            weights[term] * displacements(3 * nodes[term] + axis, column);
      }
    }
  }
  return result;
}

Discretisation discretise(const TetMesh& mesh, int order) {
  check_mesh(mesh);
  Discretisation body;
  body.mesh = order == 1 ? to_linear(mesh) : to_quadratic(mesh);
  body.parts = find_parts(mesh);
  if (body.parts.overlapping_tet) {
    throw InputError(fmt::format("mesh: tet {} overlaps another: it is the third tet on one face",
                                 *body.parts.overlapping_tet));
  }
  if (body.parts.count > 1) {
    body.warnings.push_back(fmt::format(
        "the mesh's {} disconnected parts move as one body: they vibrate, but cannot drift apart "
        "or swing about a shared node or edge",
        body.parts.count));
  }
  body.mass = mass_properties(body.mesh);
  // Added edge nodes come last and are no part of the surface.
  Boundary boundary = find_boundary(order == 1 ? body.mesh : mesh);
  body.surface = std::move(boundary.surface);
  body.vertices.nodes = std::move(boundary.nodes);
  body.vertices.weights.assign(body.vertices.nodes.size(), 1);
  return body;
}

}  // namespace undula::fem
