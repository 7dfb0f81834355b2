#include "core/fem/fixed_region.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/fem/rigid_modes.hpp"
#include "core/geometry/region.hpp"

namespace undula::fem {
namespace {

using namespace geometry;

/// The body's anchors, and one at each corner or edge of a tet that has a fixed node there.
std::vector<Anchor> all_holds(const Discretisation& body) {
  std::vector<Anchor> holds = body.filling.anchors;
  // One hold serves a node, because the parts that share it already agree on it.
  std::vector<bool> waiting(body.mesh.nodes.size());
  for (const std::int32_t node : body.fixed_nodes) {
    waiting[node] = true;
  }
  for (std::int64_t tet = 0; tet < body.mesh.tet_count(); ++tet) {
    const auto nodes = tet_nodes(body.mesh, tet);
    for (std::size_t local = 0; local < nodes.size(); ++local) {
      if (waiting[nodes[local]]) {
        waiting[nodes[local]] = false;
        holds.push_back({.tet = tet});
        holds.back().values[local] = 1;
      }
    }
  }
  return holds;
}

}  // namespace

std::vector<std::int32_t> nodes_in_region(const TetMesh& mesh, std::string_view fix) {
  const Region region(fix, mesh.nodes);
  std::vector<std::int32_t> nodes;
  for (std::int32_t node = 0; node < std::ssize(mesh.nodes); ++node) {
    if (region.contains(mesh.nodes[node])) {
      nodes.push_back(node);
    }
  }
  if (nodes.empty()) {
    region.refuse("selects no node");
  }
  if (nodes.size() == mesh.nodes.size()) {
    region.refuse("selects every node, which leaves nothing to move");
  }
  return nodes;
}

void check_held(const Discretisation& body, std::string_view fix) {
  const Matrix motions = rigid_modes({}, body.mesh, body.parts, all_holds(body));
  if (motions.columns == 0) {
    return;
  }
  const Region region(fix, body.surface.vertices);
  if (body.parts.count == 1) {
    region.refuse(fmt::format("selects too little: the body could turn about {}",
                              motions.columns == 1 ? "that line" : "that point"));
  }
  const auto motion = motions.column(0);
  const auto farthest = std::ranges::max_element(motion, {}, [](double x) { return std::abs(x); });
  region.refuse(fmt::format(
      "does not hold all {} disconnected parts: the one at [{:g}] could move freely",
      body.parts.count, fmt::join(body.mesh.nodes[(farthest - motion.begin()) / 3], ", ")));
}

std::vector<std::int32_t> free_nodes(const Discretisation& body) {
  std::vector<std::int32_t> nodes;
  for (std::int32_t node = 0; node < std::ssize(body.mesh.nodes); ++node) {
    if (!std::ranges::binary_search(body.fixed_nodes, node)) {
      nodes.push_back(node);
    }
  }
  return nodes;
}

void keep_nodes(std::span<const std::int32_t> kept, NodeMatrices& matrices, TetMesh& mesh) {
  std::vector<std::int32_t> renumbered(mesh.nodes.size(), no_node);
  for (std::int32_t index = 0; index < std::ssize(kept); ++index) {
    renumbered[kept[index]] = index;
    mesh.nodes[index] = mesh.nodes[kept[index]];
  }
  mesh.nodes.resize(kept.size());
  mesh.tets.clear();

  // Entries only move forwards, so this needs no second copy of the matrices.
  std::vector<std::int64_t> row_starts{0};
  std::int64_t size = 0;
  for (const std::int32_t node : kept) {
    for (auto at = matrices.row_starts[node]; at < matrices.row_starts[node + 1]; ++at) {
      if (const std::int32_t neighbour = renumbered[matrices.neighbours[at]];
          neighbour != no_node) {
        matrices.neighbours[size] = neighbour;
        matrices.stiffness[size] = matrices.stiffness[at];
        matrices.mass[size++] = matrices.mass[at];
      }
    }
    row_starts.push_back(size);
  }
  matrices.row_starts = std::move(row_starts);
  matrices.neighbours.resize(size);
  matrices.stiffness.resize(size);
  matrices.mass.resize(size);
}

Matrix restore_nodes(std::span<const std::int32_t> kept, std::int64_t node_count,
                     const Matrix& displacements) {
  Matrix result(3 * node_count, displacements.columns);
  for (std::int64_t column = 0; column < result.columns; ++column) {
    for (std::int64_t row = 0; row < displacements.rows; ++row) {
      result(3 * kept[row / 3] + row % 3, column) = displacements(row, column);
    }
  }
  return result;
}

Matrix integrate_displacements(const Discretisation& body, const Matrix& displacements) {
  const int count = body.mesh.nodes_per_tet;
  const bool cut = !body.filling.weights.empty();
  const std::vector<QuadraturePoint>& rule = cut ? lattice_rule(count) : mass_rule(count);
  std::vector<double> volumes(body.mesh.nodes.size());  // Each shape function's integral.
  for (std::int64_t tet = 0; tet < body.mesh.tet_count(); ++tet) {
    const TetElement element(body.mesh, tet);
    const auto nodes = tet_nodes(body.mesh, tet);
    for (std::size_t index = 0; index < rule.size(); ++index) {
      const QuadraturePoint& point = rule[index];
      const double weight =
          (cut ? body.filling.weights[tet][index] : point.weight) * element.jacobian(point);
      for (int local = 0; local < count; ++local) {
        volumes[nodes[local]] += weight * point.value[local];
      }
    }
  }
  Matrix integrals(3, displacements.columns);
  for (std::int64_t column = 0; column < displacements.columns; ++column) {
    for (std::int64_t row = 0; row < displacements.rows; ++row) {
      integrals(row % 3, column) += volumes[row / 3] * displacements(row, column);
    }
  }
  return integrals;
}

}  // namespace undula::fem
