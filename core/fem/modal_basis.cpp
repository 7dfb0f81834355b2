#include "core/fem/modal_basis.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include <undula/error.hpp>

#include "core/fem/assembly.hpp"
#include "core/fem/canonical_modes.hpp"
#include "core/fem/eigen_solve.hpp"
#include "core/fem/fixed_region.hpp"
#include "core/fem/rigid_modes.hpp"
#include "core/fem/strain_probes.hpp"
#include "core/geometry/points.hpp"

namespace undula::fem {
namespace {

using namespace geometry;

/// Each part adds six dense vectors to every step of the solve.
constexpr int most_parts = 100;

/// Moves the centre of mass to the origin and the farthest node to distance 1, so that no tolerance
/// depends on the mesh's unit or position. Returns the former distance.
double bring_to_unit_size(TetMesh& mesh, const Vector3& centre) {
  double size = 0;
  for (Vector3& node : mesh.nodes) {
    node = difference(node, centre);
    size = std::max(size, norm(node));
  }
  for (Vector3& node : mesh.nodes) {
    node = scaled(node, 1 / size);
  }
  return size;
}

void check_count(int count, std::int64_t unknowns, std::int64_t rigid_count) {
  if (count > unknowns - rigid_count) {
    throw InputError(fmt::format(
        "{} modes were asked for, but the mesh has only {}{}; ask for fewer or use a finer mesh",
        count, unknowns - rigid_count,
        rigid_count == 0
            ? ""
            : fmt::format(" ({} unknowns less {} rigid motions)", unknowns, rigid_count)));
  }
  // The Lanczos basis grows to about three vectors for each mode, and the result is copied twice.
  const double needed = 8.0 * 6 * count * static_cast<double>(unknowns);
  const double memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (memory > 0 && needed > memory) {
    throw InputError(fmt::format(
        "{} modes of {} unknowns need about {:.0f} GB of memory, and this machine has {:.0f} GB",
        count, unknowns, needed / 1e9, memory / 1e9));
  }
}

}  // namespace

ModalBasis rigid_basis(const Discretisation& body) {
  ModalBasis basis;
  basis.volume = body.mass.volume;
  basis.centre_of_mass = body.mass.centre;
  basis.inertia = body.mass.inertia;
  basis.unknowns = 3 * (std::ssize(body.mesh.nodes) - std::ssize(body.fixed_nodes));
  basis.surface = body.surface;
  basis.warnings = body.warnings;
  return basis;
}

void check_part_count(const Discretisation& body) {
  if (body.parts.count > most_parts) {
    throw InputError(fmt::format(
        "the mesh has {} disconnected parts, and the limit for modal analysis is {}; do its tets "
        "share their nodes?",
        body.parts.count, most_parts));
  }
}

EigenPairs solve_modes(const Resources& resources, const Discretisation& body, double poisson,
                       int count) {
  check_part_count(body);
  TetMesh mesh = body.mesh;
  const double size = bring_to_unit_size(mesh, body.mass.centre);
  const std::vector<std::int32_t> moving = free_nodes(body);
  const bool reduced = !body.fixed_nodes.empty();
  // check_held has shown that fixed nodes leave no rigid motion.
  Matrix rigid = reduced ? Matrix(3 * std::ssize(moving), 0)
                         : rigid_modes(resources, mesh, body.parts, body.filling.anchors);
  check_count(count, rigid.rows, rigid.columns);

  NodeMatrices matrices = assemble(resources, mesh, poisson, body.filling);
  if (reduced) {
    keep_nodes(moving, matrices, mesh);
  }
  EigenPairs modes = lowest_modes(resources, matrices, std::move(rigid), count);
  make_canonical(resources, mesh, matrices, modes);
  modes.values.resize(count);
  modes.vectors = modes.vectors.slice(0, count);
  check_residuals(resources, matrices, modes);
  if (reduced) {
    modes.vectors = restore_nodes(moving, std::ssize(body.mesh.nodes), modes.vectors);
  }

  const double root_volume = size * std::sqrt(size);
  for (double& value : modes.values) {
    value /= size * size;
  }
  for (double& displacement : modes.vectors.values) {
    displacement /= root_volume;
  }
  return modes;
}

void add_modes(const Resources& resources, const Discretisation& body, const EigenPairs& modes,
               ModalBasis& basis) {
  const auto by_rows = [](const Matrix& matrix) {
    std::vector<double> table;
    table.reserve(matrix.values.size());
    for (std::int64_t row = 0; row < matrix.rows; ++row) {
      for (std::int64_t mode = 0; mode < matrix.columns; ++mode) {
        table.push_back(matrix(row, mode));
      }
    }
    return table;
  };
  const Matrix surface_modes = body.vertices.apply(modes.vectors);
  basis.eigenvalues = modes.values;
  basis.surface_modes = by_rows(surface_modes);
  basis.strain_probes = by_rows(probe_strains(resources, body, modes, surface_modes));
  if (basis.fixed) {
    basis.mode_integrals = by_rows(integrate_displacements(body, modes.vectors));
  }
}

}  // namespace undula::fem
