#include "core/geometry/surface_cleaning.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/geometry/duplicate_faces.hpp"
#include "core/geometry/points.hpp"
#include "core/geometry/surface_edges.hpp"
#include "core/geometry/weld.hpp"

namespace undula::geometry {
namespace {

using Triangle = std::array<std::int32_t, 3>;

/// Of the largest coordinate: twice the step of the seven digits that text STL usually has.
constexpr double round_off = 2e-6;

/// Of the median triangle's length, so that a small mesh far from the origin keeps its detail.
constexpr double widest_seam = 1e-2;

/// Of a triangle's length. One that is thinner has no normal in single precision.
constexpr double least_height = std::numeric_limits<float>::epsilon();

/// Each pass mends a degenerate face's neighbour once, and several may lie along one edge.
constexpr int mending_passes = 16;

/// Turned so that its longest side runs from the first corner to the second.
Triangle longest_side_first(const SurfaceMesh& mesh, Triangle triangle) {
  const auto side = [&](int from) {
    const Vector3 step =
        difference(mesh.vertices[triangle[(from + 1) % 3]], mesh.vertices[triangle[from]]);
    return dot(step, step);
  };
  const std::array sides{side(0), side(1), side(2)};
  std::ranges::rotate(triangle,
                      triangle.begin() + (std::ranges::max_element(sides) - sides.begin()));
  return triangle;
}

bool is_flat(const SurfaceMesh& mesh, const Triangle& triangle) {
  const auto [a, b, c] = longest_side_first(mesh, triangle);
  const Vector3 base = difference(mesh.vertices[b], mesh.vertices[a]);
  return norm(cross(base, difference(mesh.vertices[c], mesh.vertices[a]))) <=
         least_height * dot(base, base);
}

std::vector<bool> used_vertices(const SurfaceMesh& mesh) {
  std::vector<bool> used(mesh.vertices.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    used[a] = used[b] = used[c] = true;
  }
  return used;
}

void renumber(SurfaceMesh& mesh, const std::vector<std::int32_t>& number) {
  for (Triangle& triangle : mesh.triangles) {
    triangle = {number[triangle[0]], number[triangle[1]], number[triangle[2]]};
  }
}

/// Returns how many were removed.
std::int64_t remove_unused_vertices(SurfaceMesh& mesh) {
  const std::vector<bool> used = used_vertices(mesh);
  std::vector<std::int32_t> number(used.size());
  std::int32_t kept = 0;
  for (std::size_t vertex = 0; vertex < used.size(); ++vertex) {
    if (used[vertex]) {
      mesh.vertices[kept] = mesh.vertices[vertex];
      number[vertex] = kept++;
    }
  }
  mesh.vertices.resize(kept);
  renumber(mesh, number);
  return std::ssize(used) - kept;
}

double seam_tolerance(const SurfaceMesh& mesh) {
  double largest = 0;
  for (const auto& [x, y, z] : mesh.vertices) {
    largest = std::max({largest, std::abs(x), std::abs(y), std::abs(z)});
  }
  std::vector<double> lengths;
  lengths.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    const Triangle turned = longest_side_first(mesh, triangle);
    lengths.push_back(norm(difference(mesh.vertices[turned[1]], mesh.vertices[turned[0]])));
  }
  const auto median = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, median);
  return std::min(round_off * largest, widest_seam * *median);
}

/// Only on open edges and flat triangles: elsewhere, vertices that are close are meant to be.
void merge_close_vertices(SurfaceMesh& mesh) {
  std::vector<bool> suspect(mesh.vertices.size());
  const SurfaceEdges edges(mesh);
  for (const auto edge : edges.all()) {
    if (edge.size() % 2 == 1) {
      suspect[edge[0].low] = suspect[edge[0].high] = true;
    }
  }
  for (const Triangle& triangle : mesh.triangles) {
    if (is_flat(mesh, triangle)) {
      suspect[triangle[0]] = suspect[triangle[1]] = suspect[triangle[2]] = true;
    }
  }
  std::vector<std::int32_t> number(mesh.vertices.size());
  std::vector<std::int32_t> suspects;
  std::vector<Vector3> places;
  for (std::int32_t vertex = 0; vertex < std::ssize(number); ++vertex) {
    number[vertex] = vertex;
    if (suspect[vertex]) {
      suspects.push_back(vertex);
      places.push_back(mesh.vertices[vertex]);
    }
  }
  if (suspects.empty()) {
    return;
  }
  const std::vector<std::int32_t> first = first_nearby(places, seam_tolerance(mesh));
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    number[suspects[i]] = suspects[first[i]];
  }
  renumber(mesh, number);
}

/// A flat triangle of three vertices fills the crack where one lies on another triangle's side.
/// Splitting that triangle at the vertex takes its place. Returns whether any was mended.
bool mend_cracks(SurfaceMesh& mesh, std::vector<std::int32_t>& flat) {
  const SurfaceEdges edges(mesh);
  std::vector<bool> changed(mesh.triangles.size());
  const auto mend = [&](std::int32_t triangle) {
    const auto [a, b, middle] = longest_side_first(mesh, mesh.triangles[triangle]);
    const auto edge = edges.between(a, b);
    const std::int32_t other =
        edge[0].triangle == triangle ? edge.back().triangle : edge[0].triangle;
    Triangle first = mesh.triangles[other];
    Triangle second = first;
    std::ranges::replace(first, a, middle);
    std::ranges::replace(second, b, middle);
    if (edge.size() != 2 || changed[other] || is_flat(mesh, first) || is_flat(mesh, second)) {
      return false;
    }
    mesh.triangles[other] = first;
    mesh.triangles[triangle] = second;
    changed[other] = changed[triangle] = true;
    return true;
  };
  return std::erase_if(
             flat, [&](std::int32_t triangle) { return changed[triangle] || mend(triangle); }) > 0;
}

/// Returns how many there were.
std::int64_t remove_flat_triangles(SurfaceMesh& mesh) {
  std::vector<std::int32_t> flat;
  for (std::int32_t triangle = 0; triangle < std::ssize(mesh.triangles); ++triangle) {
    if (is_flat(mesh, mesh.triangles[triangle])) {
      flat.push_back(triangle);
    }
  }
  const std::int64_t count = std::ssize(flat);
  for (int pass = 0; pass < mending_passes && !flat.empty() && mend_cracks(mesh, flat); ++pass) {
  }
  for (const std::int32_t triangle : flat) {
    mesh.triangles[triangle] = {};
  }
  std::erase(mesh.triangles, Triangle{});
  return count;
}

}  // namespace

Cleaning clean_surface(SurfaceMesh& mesh, DuplicateFaces duplicates) {
  Cleaning cleaning;
  cleaning.unused_vertices = remove_unused_vertices(mesh);
  renumber(mesh, first_at_same_place(mesh.vertices));
  cleaning.equal_vertices = remove_unused_vertices(mesh);
  merge_close_vertices(mesh);
  cleaning.close_vertices = remove_unused_vertices(mesh);

  cleaning.degenerate_faces =
      static_cast<std::int64_t>(std::erase_if(mesh.triangles, [](const Triangle& triangle) {
        const auto [a, b, c] = triangle;
        return a == b || b == c || c == a;
      }));
  if (duplicates == DuplicateFaces::remove) {
    cleaning.duplicate_faces = remove_duplicate_faces(mesh);
  }
  cleaning.degenerate_faces += remove_flat_triangles(mesh);
  remove_unused_vertices(mesh);  // Those of the faces that went.
  return cleaning;
}

}  // namespace undula::geometry
