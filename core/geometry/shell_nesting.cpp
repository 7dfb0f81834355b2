#include "core/geometry/shell_nesting.hpp"

#include <map>

#include "core/geometry/box_tree.hpp"

namespace undula::geometry {
namespace {

using Corners = std::array<Point, 3>;

/// A ray may meet an edge, leave through a hole or start on another shell, so several vote. They
/// run nearly along the axes, to meet few boxes, but not exactly, to miss a lattice's edges.
constexpr std::array<Point, 5> directions{{{0.9973, 0.0589, 0.0423},
                                           {-0.0371, -0.9947, 0.0611},
                                           {-0.0559, 0.0317, -0.9921},
                                           {-0.9959, -0.0467, 0.0293},
                                           {0.0431, 0.9967, -0.0677}}};

/// 1 if the ray leaves through the triangle's front, -1 if it enters there, and 0 if it misses.
int crossing(const Corners& corners, const Point& from, const Point& direction) {
  const Point a = corners[0] - from;
  const Point b = corners[1] - from;
  const Point c = corners[2] - from;
  const int sign = dot(a, cross(b, c)) > 0 ? 1 : -1;
  const auto passes = [&](const Point& first, const Point& second) {
    return sign * dot(direction, cross(first, second)) > 0;
  };
  return passes(a, b) && passes(b, c) && passes(c, a) ? sign : 0;
}

bool holds(const Box& outer, const Box& inner) {
  return outer.distance_squared(inner.low) == 0 && outer.distance_squared(inner.high) == 0 &&
         (outer.low != inner.low || outer.high != inner.high);
}

double size_of(const Box& box) {
  return length_squared(box.high - box.low);
}

class Shells {
 public:
  Shells(const SurfaceMesh& mesh, std::span<const std::int32_t> shell_of, std::int32_t count)
      : mesh_(mesh), shell_of_(shell_of), members_(count), bounds_(count) {
    std::vector<Box> boxes;
    boxes.reserve(shell_of.size());
    for (std::size_t triangle = 0; triangle < shell_of.size(); ++triangle) {
      const auto [a, b, c] = corners(triangle);
      const Box box = boxes.emplace_back(Box{a, a}.with({b, b}).with({c, c}));
      const std::int32_t shell = shell_of[triangle];
      bounds_[shell] = members_[shell].empty() ? box : bounds_[shell].with(box);
      members_[shell].push_back(triangle);
    }
    tree_.build(boxes);
  }

  Nesting place(std::int32_t shell) const {
    std::map<std::int32_t, int> votes;
    for (std::size_t ray = 0; ray < directions.size(); ++ray) {
      for (const auto& [other, winding] : windings(shell, ray)) {
        votes[other] += std::clamp(winding, -1, 1);
      }
    }
    Nesting nesting{.outermost = shell};
    for (const auto& [other, count] : votes) {
      if (2 * std::abs(count) > std::ssize(directions)) {
        ++nesting.depth;
        nesting.winding += count > 0 ? 1 : -1;
        const bool larger = size_of(bounds_[other]) > size_of(bounds_[nesting.outermost]);
        nesting.outermost = larger ? other : nesting.outermost;
      }
    }
    return nesting;
  }

 private:
  Corners corners(std::size_t triangle) const {
    Corners points{};
    for (int corner = 0; corner < 3; ++corner) {
      const auto [x, y, z] = mesh_.vertices[mesh_.triangles[triangle][corner]];
      points[corner] = {x, y, z};
    }
    return points;
  }

  /// How often each shell that is large enough to hold this one winds around a point on it.
  std::map<std::int32_t, int> windings(std::int32_t shell, std::size_t ray) const {
    const std::vector<std::size_t>& members = members_[shell];
    const auto [a, b, c] = corners(members[members.size() * ray / directions.size()]);
    const Point from = (1.0 / 3) * (a + b + c);
    std::map<std::int32_t, int> counts;
    tree_.search([&](const Box& box) { return ray_meets(box, from, directions[ray]); },
                 [&](std::size_t triangle) {
                   const std::int32_t other = shell_of_[triangle];
                   if (holds(bounds_[other], bounds_[shell])) {
                     counts[other] += crossing(corners(triangle), from, directions[ray]);
                   }
                 });
    return counts;
  }

  const SurfaceMesh& mesh_;
  std::span<const std::int32_t> shell_of_;
  std::vector<std::vector<std::size_t>> members_;
  std::vector<Box> bounds_;
  BoxTree tree_;
};

}  // namespace

std::vector<Nesting> find_nesting(const SurfaceMesh& mesh, std::span<const std::int32_t> shell_of,
                                  std::int32_t shell_count) {
  std::vector<Nesting> nesting(shell_count);
  if (shell_count > 1) {
    const Shells shells(mesh, shell_of, shell_count);
    for (std::int32_t shell = 0; shell < shell_count; ++shell) {
      nesting[shell] = shells.place(shell);
    }
  }
  return nesting;
}

}  // namespace undula::geometry
