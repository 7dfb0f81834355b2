#include "core/batch/solid.hpp"

#include <cmath>
#include <utility>

#include "core/math/arrays.hpp"

namespace undula::placement {
namespace {

using Corners = std::array<std::int32_t, 3>;

constexpr int chord_count = 256;
constexpr std::size_t probe_count = 64;

/// `triangles` have their corners in ascending order.
std::int64_t count_open_edges(const std::vector<Corners>& triangles) {
  std::vector<std::pair<std::int32_t, std::int32_t>> edges;
  edges.reserve(3 * triangles.size());
  for (const auto& [a, b, c] : triangles) {
    edges.insert(edges.end(), {{a, b}, {b, c}, {a, c}});
  }
  std::ranges::sort(edges);
  std::int64_t open = 0;
  for (auto first = edges.begin(); first != edges.end();) {
    const auto last = std::find_if(first, edges.end(), [&](auto edge) { return edge != *first; });
    open += (last - first) % 2;
    first = last;
  }
  return open;
}

/// Point `number` of a sequence that fills a triangle evenly: multiples of the inverse plastic
/// number and its square, folded over the diagonal.
Point point_on(const Triangle& triangle, int number) {
  double u = std::fmod(0.5 + 0.7548776662466927 * number, 1.0);
  double v = std::fmod(0.5 + 0.5698402909980532 * number, 1.0);
  if (u + v > 1) {
    u = 1 - u;
    v = 1 - v;
  }
  return triangle[0] + u * (triangle[1] - triangle[0]) + v * (triangle[2] - triangle[0]);
}

/// The deepest point, then again and again the one that is furthest from those taken.
std::vector<Probe> spread_out(const std::vector<Probe>& points) {
  std::vector<Probe> taken;
  std::vector<double> gaps(points.size(), largest<double>);
  auto next = std::ranges::max_element(points, {}, &Probe::depth) - points.begin();
  while (taken.size() < min(probe_count, points.size())) {
    taken.push_back(points[next]);
    for (std::size_t i = 0; i < points.size(); ++i) {
      gaps[i] = min(gaps[i], length_squared(points[i].point - taken.back().point));
    }
    next = std::ranges::max_element(gaps) - gaps.begin();
  }
  return taken;
}

}  // namespace

Solid::Solid(const SurfaceMesh& mesh) {
  std::vector<Corners> all;
  for (Corners corners : mesh.triangles) {
    std::ranges::sort(corners);
    if (corners[0] != corners[1] && corners[1] != corners[2]) {
      all.push_back(corners);
    }
  }
  // Some files hold each face once for each side, and there a repeated face counts once. Others
  // hold solids that share a face, and there it counts twice.
  std::ranges::sort(all);
  std::vector<Corners> distinct;
  std::ranges::unique_copy(all, std::back_inserter(distinct));
  open_edges_ = count_open_edges(distinct);
  const bool shared_faces =
      open_edges_ > 0 && all.size() < 2 * distinct.size() && count_open_edges(all) == 0;
  if (shared_faces) {
    open_edges_ = 0;
  }
  if (open_edges_ > 0) {
    return;
  }

  std::vector<Box> boxes;
  for (const auto& [first, second, third] : shared_faces ? all : distinct) {
    const Point a = to_vec3(mesh.vertices[first]);
    const Point b = to_vec3(mesh.vertices[second]);
    const Point c = to_vec3(mesh.vertices[third]);
    triangles_.push_back({a, b, c});
    boxes.push_back(Box{a, a}.with({b, b}).with({c, c}));
  }
  tree_.build(boxes);
  probes_ = spread_out(find_deep_points());
  thickness_ = probes_.empty() ? 0 : 2 * probes_.front().depth;
}

/// Points on chords that enter the solid at right angles, from places spread evenly by area.
std::vector<Probe> Solid::find_deep_points() const {
  double total_area = 0;
  for (const Triangle& triangle : triangles_) {
    total_area += length(area_vector(triangle));
  }
  const double clearance = 1e-7 * root(total_area);  // Keeps a chord from meeting its own face.
  const SolidView solid = view();
  std::vector<Probe> points;
  double area = 0;
  int chord = 0;
  for (const Triangle& triangle : triangles_) {
    area += length(area_vector(triangle));
    for (; (chord + 0.5) * total_area < area * chord_count; ++chord) {
      const Point start = point_on(triangle, chord + 1);
      Point inwards = normalised(area_vector(triangle));
      if (!contains(solid, start + clearance * inwards)) {
        inwards = -1.0 * inwards;
      }
      const Crossings crossings = cast(solid, start + clearance * inwards, inwards);
      if (crossings.count % 2 == 1) {
        for (const double way : {crossings.nearest / 4, crossings.nearest / 2}) {
          const Point point = start + way * inwards;
          points.push_back({point, distance(solid, point, way)});
        }
      }
    }
  }
  return points;
}

}  // namespace undula::placement
