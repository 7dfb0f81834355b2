#pragma once

#include <cstdint>
#include <vector>

#include <undula/mesh.hpp>

#include "core/batch/solid_view.hpp"

namespace undula::placement {

/// What a surface encloses, whichever way its triangles face: the points from which a ray crosses
/// it an odd number of times.
class Solid {
 public:
  explicit Solid(const SurfaceMesh& mesh);

  /// Edges that belong to an odd number of triangles. With any, the surface encloses nothing.
  std::int64_t open_edges() const { return open_edges_; }

  /// Its thickness is the diameter of the largest ball that was found to fit inside. Its probes are
  /// spread over the whole solid, a quarter and half of the way through it.
  SolidView view() const {
    return {triangles_.data(),    tree_.nodes().data(), probes_.data(),
            tree_.nodes().size(), probes_.size(),       thickness_};
  }

 private:
  std::vector<Probe> find_deep_points() const;

  std::vector<Triangle> triangles_;
  BoxTree tree_;
  std::int64_t open_edges_ = 0;
  double thickness_ = 0;
  std::vector<Probe> probes_;
};

}  // namespace undula::placement
