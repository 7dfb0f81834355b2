#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <undula/mesh.hpp>
#include <undula/modes.hpp>

#include "core/fem/dense.hpp"
#include "core/fem/filling.hpp"
#include "core/geometry/mass_properties.hpp"
#include "core/geometry/tet_topology.hpp"

namespace undula::fem {

/// Gives each vertex of a surface as a weighted sum of nodes.
struct Interpolation {
  int width = 1;
  std::vector<std::int32_t> nodes;  ///< [vertex][width]
  std::vector<double> weights;      ///< [vertex][width]

  /// From three rows for each node to three for each vertex.
  Matrix apply(const Matrix& displacements) const;
};

/// A checked body at the order that was asked for: its own tets, or a grid that it is embedded in.
struct Discretisation {
  TetMesh mesh;
  Filling filling;
  geometry::Parts parts;
  geometry::MassProperties mass;
  SurfaceMesh surface;
  Interpolation vertices;
  std::vector<std::string> warnings;
  std::vector<std::int32_t> fixed_nodes;  ///< Ascending.
};

/// Throws InputError for a bad mesh.
Discretisation discretise(const TetMesh& mesh, int order);

/// Throws InputError for an option that is out of range.
void check_options(const ModalOptions& options);

/// Solves for the basis of either kind of body, or reads it from the cache. An embedded body
/// (`filling.weights` is not empty) has already turned `extras.fix` into `filling.anchors`.
ModalBasis analyse(const Discretisation& body, const ModalOptions& options,
                   const ModalExtras& extras);

}  // namespace undula::fem
