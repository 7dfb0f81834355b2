#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <undula/mesh.hpp>

#include "core/geometry/box_tree.hpp"

namespace undula::placement {

using geometry::Box;
using geometry::BoxTree;
using geometry::Point;

/// A point in a solid's material.
struct Probe {
  Point point;
  double depth = 0;  ///< Below the surface.
};

/// What a surface encloses, whichever way its triangles face: the points from which a ray crosses
/// it an odd number of times.
class Solid {
 public:
  explicit Solid(const SurfaceMesh& mesh);

  /// Edges that belong to an odd number of triangles. With any, the surface encloses nothing.
  std::int64_t open_edges() const { return open_edges_; }

  /// The diameter of the largest ball that was found to fit inside.
  double thickness() const { return thickness_; }

  /// Spread over the whole solid, a quarter and half of the way through it.
  const std::vector<Probe>& probes() const { return probes_; }

  bool contains(const Point& point) const;

  /// From the surface; `limit` if it is further.
  double distance(const Point& point, double limit = largest<double>) const;

 private:
  struct Crossings {
    int count = 0;
    double nearest = largest<double>;
  };

  Crossings cast(const Point& from, const Point& direction) const;
  std::vector<Probe> find_deep_points() const;

  std::vector<std::array<Point, 3>> triangles_;
  BoxTree tree_;
  std::int64_t open_edges_ = 0;
  double thickness_ = 0;
  std::vector<Probe> probes_;
};

}  // namespace undula::placement
