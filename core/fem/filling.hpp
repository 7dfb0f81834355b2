#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/geometry/tet_element.hpp"

namespace undula::fem {

/// One weight for each point of geometry::lattice_rule(). Together they integrate any polynomial
/// of degree 4 exactly over the material in a straight tet.
using CutWeights = std::array<double, geometry::lattice_point_count>;

/// A stiff spring that holds one place of the material where it is.
struct Anchor {
  std::int64_t tet = 0;
  std::array<double, 10> values{};  ///< Of the tet's shape functions at that place.
  double stiffness = 0;             ///< In Young's moduli times the cube root of the Jacobian.
};

/// How a body fills a mesh that does not follow its surface. Empty for a mesh that does.
struct Filling {
  std::vector<CutWeights> weights;  ///< [tet]

  /// They stand for a fixed region, because the nodes of such a mesh need not lie in the body.
  std::vector<Anchor> anchors;
};

}  // namespace undula::fem
