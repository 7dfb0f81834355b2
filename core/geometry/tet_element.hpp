#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <undula/mesh.hpp>

namespace undula::geometry {

/// The corners at the ends of the edges that carry nodes 4 to 9.
inline constexpr std::array<std::array<int, 2>, 6> tet_edges{
    {{0, 1}, {1, 2}, {0, 2}, {0, 3}, {1, 3}, {2, 3}}};

inline std::span<const std::int32_t> tet_nodes(const TetMesh& mesh, std::int64_t tet) {
  return std::span(mesh.tets).subspan(tet * mesh.nodes_per_tet, mesh.nodes_per_tet);
}

/// The shape functions at one point of the reference tet, whose volume is 1/6.
struct QuadraturePoint {
  double weight = 0;
  std::array<double, 10> value{};
  std::array<Vector3, 10> derivative{};  ///< By the reference coordinates.
};

using Barycentric = std::array<double, 4>;

/// The place may lie outside the tet.
QuadraturePoint make_point(int nodes_per_tet, const Barycentric& at, double weight = 0);

const QuadraturePoint& centroid_point(int nodes_per_tet);

/// Positive weights; exact for a straight tet's stiffness, of degree 5 for a curved one's.
const std::vector<QuadraturePoint>& stiffness_rule(int nodes_per_tet);

/// Exact for the product of two shape functions and the Jacobian, curved tets included.
const std::vector<QuadraturePoint>& mass_rule(int nodes_per_tet);

inline constexpr int lattice_point_count = 35;

/// The points at which each barycentric coordinate is a multiple of 1/4, with the weights that are
/// exact for degree 4. Other weights make it exact over any part of the tet.
const std::vector<QuadraturePoint>& lattice_rule(int nodes_per_tet);

/// Those weights for the tet with the given corners and volume, in the reference tet.
std::array<double, lattice_point_count> lattice_weights(const std::array<Barycentric, 4>& corners,
                                                        double volume);

/// The map from the reference tet to one tet of a mesh.
class TetElement {
 public:
  TetElement(const TetMesh& mesh, std::int64_t tet);

  /// Measured from `origin`, so that a distant mesh loses no digits.
  Vector3 position(const QuadraturePoint& point, const Vector3& origin) const;

  double jacobian(const QuadraturePoint& point) const;

  /// Of the shape functions, by the mesh's coordinates.
  std::array<Vector3, 10> gradients(const QuadraturePoint& point) const;

  /// Six times the signed volume between the corners, over the cube of the longest edge.
  double fullness() const;

 private:
  std::array<Vector3, 3> tangents(const QuadraturePoint& point) const;

  int node_count_;
  Vector3 first_corner_;
  std::array<Vector3, 10> offsets_{};  ///< Of the nodes from the first corner.
};

/// Renumbers a linear or quadratic tet's nodes so that its volume changes sign.
void flip_tet(std::span<std::int32_t> nodes);

}  // namespace undula::geometry
