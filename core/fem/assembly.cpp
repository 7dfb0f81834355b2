#include "core/fem/assembly.hpp"

#include <algorithm>
#include <cmath>

#include "core/fem/parallel.hpp"
#include "core/geometry/tet_element.hpp"

namespace undula::fem {
namespace {

using namespace geometry;

NodeMatrices empty_matrices(const TetMesh& mesh) {
  std::vector<std::vector<std::int32_t>> rows(mesh.nodes.size());
  for (std::int64_t tet = 0; tet < mesh.tet_count(); ++tet) {
    const auto nodes = tet_nodes(mesh, tet);
    for (const std::int32_t node : nodes) {
      rows[node].insert(rows[node].end(), nodes.begin(), nodes.end());
    }
  }
  NodeMatrices matrices;
  matrices.row_starts.push_back(0);
  for (std::vector<std::int32_t>& row : rows) {
    std::ranges::sort(row);
    matrices.neighbours.insert(matrices.neighbours.end(), row.begin(),
                               std::unique(row.begin(), row.end()));
    matrices.row_starts.push_back(std::ssize(matrices.neighbours));
  }
  matrices.stiffness.resize(matrices.neighbours.size());
  matrices.mass.resize(matrices.neighbours.size());
  return matrices;
}

/// Integrals over one tet for each pair of its nodes a <= b.
struct PairIntegrals {
  double values[10][10] = {};           ///< Of N_a N_b.
  double gradients[10][10][3][3] = {};  ///< Of grad N_a grad N_b^T.
};

/// The empty part of a cut tet has these shares of the material's stiffness and density, which
/// bound the condition number however small a sliver is. Waves run ten times faster there than in
/// the material, so it has no low modes of its own.
constexpr double void_stiffness = 1e-4;
constexpr double void_density = 1e-6;

PairIntegrals integrate(const TetMesh& mesh, const Filling& filling, std::int64_t tet) {
  const TetElement element(mesh, tet);
  const int count = mesh.nodes_per_tet;
  const bool cut = !filling.weights.empty();
  const auto weight_of = [&](const QuadraturePoint& point, double void_share) {
    const double material =
        cut ? filling.weights[tet][&point - lattice_rule(count).data()] : point.weight;
    return (material + void_share * (point.weight - material)) * element.jacobian(point);
  };
  PairIntegrals integrals;
  for (const QuadraturePoint& point : cut ? lattice_rule(count) : mass_rule(count)) {
    const double weight = weight_of(point, void_density);
    for (int a = 0; a < count; ++a) {
      for (int b = a; b < count; ++b) {
        integrals.values[a][b] += weight * point.value[a] * point.value[b];
      }
    }
  }
  for (const QuadraturePoint& point : cut ? lattice_rule(count) : stiffness_rule(count)) {
    const double weight = weight_of(point, void_stiffness);
    const std::array<Vector3, 10> gradients = element.gradients(point);
    for (int a = 0; a < count; ++a) {
      for (int b = a; b < count; ++b) {
        for (int i = 0; i < 3; ++i) {
          for (int j = 0; j < 3; ++j) {
            integrals.gradients[a][b][i][j] += weight * (gradients[a][i] * gradients[b][j]);
          }
        }
      }
    }
  }
  return integrals;
}

struct Lame {
  double lambda;
  double mu;
};

/// With G the integral of grad N_a grad N_b^T, the block is lambda G + mu G^T + mu trace(G) I.
void add_pair(const PairIntegrals& integrals, int a, int b, const Lame& lame,
              std::array<double, 9>& stiffness, double& mass) {
  const auto g = [&](int i, int j) {
    return a <= b ? integrals.gradients[a][b][i][j] : integrals.gradients[b][a][j][i];
  };
  const double trace = g(0, 0) + g(1, 1) + g(2, 2);
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      stiffness[3 * i + j] += lame.lambda * g(i, j) + lame.mu * (g(j, i) + (i == j ? trace : 0));
    }
  }
  mass += integrals.values[std::min(a, b)][std::max(a, b)];
}

void add_anchor(const TetMesh& mesh, const Anchor& anchor, NodeMatrices& matrices) {
  const auto nodes = tet_nodes(mesh, anchor.tet);
  const double jacobian = TetElement(mesh, anchor.tet).jacobian(centroid_point(mesh.nodes_per_tet));
  const double stiffness = anchor.stiffness * std::cbrt(jacobian);
  for (int a = 0; a < mesh.nodes_per_tet; ++a) {
    for (int b = 0; b < mesh.nodes_per_tet; ++b) {
      std::array<double, 9>& block = matrices.stiffness[matrices.entry(nodes[a], nodes[b])];
      for (const int diagonal : {0, 4, 8}) {
        block[diagonal] += stiffness * (anchor.values[a] * anchor.values[b]);
      }
    }
  }
}

}  // namespace

NodeMatrices assemble(const Resources& resources, const TetMesh& mesh, double poisson,
                      const Filling& filling) {
  const Lame lame{poisson / ((1 + poisson) * (1 - 2 * poisson)), 1 / (2 * (1 + poisson))};
  NodeMatrices matrices = empty_matrices(mesh);
  // A thread owns rows, not tets, so that every sum runs in the order of the tets.
  const auto fill_rows = [&](std::int64_t first, std::int64_t last) {
    const auto owned = [&](std::int32_t node) { return node >= first && node < last; };
    for (std::int64_t tet = 0; tet < mesh.tet_count(); ++tet) {
      const auto nodes = tet_nodes(mesh, tet);
      if (std::ranges::none_of(nodes, owned)) {
        continue;
      }
      const PairIntegrals integrals = integrate(mesh, filling, tet);
      for (int a = 0; a < mesh.nodes_per_tet; ++a) {
        for (int b = 0; b < mesh.nodes_per_tet && owned(nodes[a]); ++b) {
          const std::int64_t at = matrices.entry(nodes[a], nodes[b]);
          add_pair(integrals, a, b, lame, matrices.stiffness[at], matrices.mass[at]);
        }
      }
    }
  };
  parallel_ranges(resources.threads, matrices.node_count(), fill_rows);
  for (const Anchor& anchor : filling.anchors) {
    add_anchor(mesh, anchor, matrices);
  }
  return matrices;
}

}  // namespace undula::fem
