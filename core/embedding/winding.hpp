#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/embedding/triangle.hpp"

namespace undula::embedding {

/// The generalised winding number of some triangles: their solid angle over 4 pi. Distant groups
/// count as dipoles, which is good to a few hundredths.
class WindingTree {
 public:
  explicit WindingTree(std::vector<Triangle> triangles);

  double at(const Vector3& point) const;

  /// Whether a triangle may come within `distance` of the point.
  bool is_near(const Vector3& point, double distance) const;

  /// Whether a ray along a unit vector meets a triangle.
  bool blocks(const Vector3& from, const Vector3& direction) const;

 private:
  /// A node is followed by all that lie below it.
  struct Node {
    Vector3 centre;
    Vector3 area;
    double radius;
    std::size_t first;  ///< Triangle.
    std::size_t count;
  };

  void add_node(std::span<Triangle> group);

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

}  // namespace undula::embedding
