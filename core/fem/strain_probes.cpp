#include "core/fem/strain_probes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/fem/mixing.hpp"
#include "core/fem/parallel.hpp"
#include "core/fem/probe_cover.hpp"
#include "core/geometry/points.hpp"
#include "core/geometry/tet_element.hpp"

namespace undula::fem {
namespace {

using namespace geometry;

// The choice costs candidates x loads x modes.
constexpr std::int64_t most_candidates = 6000;
constexpr std::int64_t point_load_count = 2000;
constexpr std::int64_t mixture_count = 600;

/// Of the fullest tet's material. Strain in less is held by too little energy to be trusted.
constexpr double least_filling = 0.1;

double volume_of(const CutWeights& weights) {
  return std::accumulate(weights.begin(), weights.end(), 0.0);
}

/// The shape functions' derivatives are linear, so their means are their values at the centroid.
QuadraturePoint material_centroid(int nodes_per_tet, const CutWeights& weights) {
  const double volume = volume_of(weights);
  QuadraturePoint centroid;
  for (int index = 0; index < lattice_point_count; ++index) {
    const QuadraturePoint& point = lattice_rule(nodes_per_tet)[index];
    for (int node = 0; node < nodes_per_tet; ++node) {
      centroid.derivative[node] =
          sum(centroid.derivative[node], scaled(point.derivative[node], weights[index] / volume));
    }
  }
  return centroid;
}

std::vector<std::int32_t> tets_without_slivers(const Discretisation& body) {
  std::vector<std::int32_t> tets(body.mesh.tet_count());
  std::iota(tets.begin(), tets.end(), 0);
  if (const std::vector<CutWeights>& weights = body.filling.weights; !weights.empty()) {
    const double least = least_filling * volume_of(std::ranges::max(weights, {}, volume_of));
    std::erase_if(tets, [&](std::int32_t tet) { return volume_of(weights[tet]) < least; });
  }
  return tets;
}

/// All the tets of a small mesh. Of a large one, half are those that a given elastic energy can
/// strain the most, where concentrations are; the rest sample the smooth remainder evenly.
std::vector<std::int32_t> candidate_tets(const Resources& resources, const Discretisation& body,
                                         const EigenPairs& modes) {
  std::vector<std::int32_t> tets = tets_without_slivers(body);
  if (std::ssize(tets) <= most_candidates) {
    return tets;
  }
  std::vector<double> reach(body.mesh.tet_count());
  for (const std::int32_t& tet : tets) {
    const Matrix strains =
        centroid_strains(resources, body.mesh, {&tet, 1}, modes.vectors, body.filling);
    for (std::int64_t mode = 0; mode < strains.columns; ++mode) {
      for (int row = 0; row < 6; ++row) {
        reach[tet] += (row < 3 ? 1 : 2) * std::pow(strains(row, mode), 2) / modes.values[mode];
      }
    }
  }
  std::ranges::sort(tets, {}, [&](std::int32_t tet) { return std::pair(-reach[tet], tet); });
  constexpr std::int64_t half = most_candidates / 2;
  for (std::int64_t index = 0; index < half; ++index) {
    tets[half + index] = tets[half + index * (std::ssize(tets) - half) / half];
  }
  tets.resize(most_candidates);
  return tets;
}

std::vector<Vector3> vertex_normals(const SurfaceMesh& surface) {
  std::vector<Vector3> normals(surface.vertices.size());
  for (const auto& [a, b, c] : surface.triangles) {
    const Vector3 area = cross(difference(surface.vertices[b], surface.vertices[a]),
                               difference(surface.vertices[c], surface.vertices[a]));
    for (const std::int32_t vertex : {a, b, c}) {
      normals[vertex] = sum(normals[vertex], area);
    }
  }
  std::ranges::transform(normals, normals.begin(), normalised);
  return normals;
}

/// Columns of modal amplitudes: static responses to forces at surface vertices, then each mode
/// alone, then mixtures with about equal energy in every mode.
Matrix training_loads(const SurfaceMesh& surface, const Matrix& surface_modes,
                      const EigenPairs& modes) {
  const std::int64_t mode_count = modes.vectors.columns;
  const std::int64_t vertex_count = std::ssize(surface.vertices);
  const std::vector<Vector3> normals = vertex_normals(surface);
  Matrix loads(mode_count, point_load_count + mode_count + mixture_count);
  Noise noise;
  for (std::int64_t load = 0; load < point_load_count; ++load) {
    const std::int64_t vertex = load * vertex_count / point_load_count;
    // One in three is along the normal; the others lean as friction would make them, and further.
    const Vector3 lean = scaled({noise(), noise(), noise()}, 0.6 * static_cast<double>(load % 3));
    const Vector3 force = sum(normals[vertex], lean);
    for (std::int64_t mode = 0; mode < mode_count; ++mode) {
      for (int axis = 0; axis < 3; ++axis) {
        loads(mode, load) +=
            force[axis] * surface_modes(3 * vertex + axis, mode) / modes.values[mode];
      }
    }
  }
  for (std::int64_t mode = 0; mode < mode_count; ++mode) {
    loads(mode, point_load_count + mode) = 1;
    for (std::int64_t load = point_load_count + mode_count; load < loads.columns; ++load) {
      loads(mode, load) = noise() / std::sqrt(modes.values[mode]);
    }
  }
  return loads;
}

}  // namespace

Matrix centroid_strains(const Resources& resources, const TetMesh& mesh,
                        std::span<const std::int32_t> tets, const Matrix& displacements,
                        const Filling& filling) {
  Matrix strains(6 * std::ssize(tets), displacements.columns);
  parallel_ranges(resources.threads, std::ssize(tets), [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t index = first; index < last; ++index) {
      const auto nodes = tet_nodes(mesh, tets[index]);
      const QuadraturePoint centroid =
          filling.weights.empty()
              ? centroid_point(mesh.nodes_per_tet)
              : material_centroid(mesh.nodes_per_tet, filling.weights[tets[index]]);
      const auto gradients = TetElement(mesh, tets[index]).gradients(centroid);
      for (std::int64_t column = 0; column < displacements.columns; ++column) {
        double* strain = &strains(6 * index, column);
        for (int local = 0; local < mesh.nodes_per_tet; ++local) {
          const double* u = &displacements.column(column)[3 * nodes[local]];
          const Vector3& g = gradients[local];
          strain[0] += u[0] * g[0];
          strain[1] += u[1] * g[1];
          strain[2] += u[2] * g[2];
          strain[3] += (u[1] * g[2] + u[2] * g[1]) / 2;
          strain[4] += (u[0] * g[2] + u[2] * g[0]) / 2;
          strain[5] += (u[0] * g[1] + u[1] * g[0]) / 2;
        }
      }
    }
  });
  return strains;
}

Matrix probe_strains(const Resources& resources, const Discretisation& body,
                     const EigenPairs& modes, const Matrix& surface_modes) {
  const std::vector<std::int32_t> candidates = candidate_tets(resources, body, modes);
  const Matrix strains =
      centroid_strains(resources, body.mesh, candidates, modes.vectors, body.filling);
  std::vector<std::int32_t> probes =
      cover_peaks(resources, strains, training_loads(body.surface, surface_modes, modes));
  for (std::int32_t& probe : probes) {
    probe = candidates[probe];
  }
  return centroid_strains(resources, body.mesh, probes, modes.vectors, body.filling);
}

}  // namespace undula::fem
