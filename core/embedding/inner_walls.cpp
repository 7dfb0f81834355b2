#include "core/embedding/inner_walls.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "core/embedding/winding.hpp"
#include "core/fem/mixing.hpp"
#include "core/geometry/caps.hpp"
#include "core/geometry/surface_edges.hpp"
#include "core/geometry/weld.hpp"

namespace undula::embedding {
namespace {

/// From each patch. About half of them leave an outer one for good.
constexpr std::size_t ray_count = 32;

using Edge = std::span<const EdgeUse>;

bool is_unbalanced_junction(Edge edge) {
  int balance = 0;
  for (const EdgeUse& use : edge) {
    balance += use.direction;
  }
  return edge.size() > 2 && balance != 0;
}

/// The triangles of each patch that has a border, where it meets at least two others. A cavity has
/// none, and a piece of an open surface has a border that meets nothing.
std::vector<std::vector<std::int32_t>> spanning_patches(const SurfaceMesh& surface,
                                                        const SurfaceEdges& edges) {
  DisjointSets patches = find_patches(surface, edges);
  std::vector<bool> bordered(surface.triangles.size());
  std::vector<bool> loose(surface.triangles.size());
  std::vector<int> balance(surface.triangles.size());
  for (const Edge edge : edges.all()) {
    for (const EdgeUse& use : edge) {
      balance[patches.find(use.triangle)] += use.direction;
    }
    for (const EdgeUse& use : edge) {
      const std::int32_t patch = patches.find(use.triangle);
      if (std::exchange(balance[patch], 0) != 0) {
        (edge.size() > 2 ? bordered : loose)[patch] = true;
      }
    }
  }
  std::map<std::int32_t, std::size_t> numbers;
  std::vector<std::vector<std::int32_t>> result;
  for (std::int32_t triangle = 0; triangle < std::ssize(surface.triangles); ++triangle) {
    if (const std::int32_t patch = patches.find(triangle); bordered[patch] && !loose[patch]) {
      const std::size_t number = numbers.try_emplace(patch, numbers.size()).first->second;
      result.resize(numbers.size());
      result[number].push_back(triangle);
    }
  }
  return result;
}

bool is_hidden(const std::vector<std::int32_t>& patch, const std::vector<Triangle>& triangles,
               const WindingTree& tree) {
  constexpr double clearance = 1e-6;  // In sizes of a triangle: keeps a ray from meeting its own.
  fem::Noise noise;
  for (std::size_t ray = 0; ray < ray_count; ++ray) {
    const Triangle& triangle = triangles[patch[ray * patch.size() / ray_count]];
    const Vector3 direction = normalised({noise(), noise(), noise()});
    const double start = clearance * norm(difference(triangle[1], triangle[0]));
    if (!tree.blocks(sum(centre_of(triangle), scaled(direction, start)), direction)) {
      return false;
    }
  }
  return true;
}

std::size_t count_open_edges(const SurfaceMesh& surface) {
  return capped(surface).triangles.size() - surface.triangles.size();
}

}  // namespace

SurfaceMesh without_inner_walls(const SurfaceMesh& surface) {
  const SurfaceMesh welded = with_shared_corners(surface);
  const SurfaceEdges edges(welded);
  if (std::ranges::none_of(edges.all(), is_unbalanced_junction)) {
    return surface;
  }
  std::vector<Triangle> triangles;
  triangles.reserve(surface.triangles.size());
  for (const auto& corners : surface.triangles) {
    triangles.push_back(triangle_of(surface, corners));
  }
  const WindingTree tree(triangles);
  std::vector<bool> inner(triangles.size());
  for (const std::vector<std::int32_t>& patch : spanning_patches(welded, edges)) {
    const bool hidden = is_hidden(patch, triangles, tree);
    for (const std::int32_t triangle : patch) {
      inner[triangle] = hidden;
    }
  }
  SurfaceMesh outer{surface.vertices, {}};
  for (std::size_t triangle = 0; triangle < inner.size(); ++triangle) {
    if (!inner[triangle]) {
      outer.triangles.push_back(surface.triangles[triangle]);
    }
  }
  const bool better =
      !outer.triangles.empty() && count_open_edges(outer) < count_open_edges(surface);
  return better ? outer : surface;
}

}  // namespace undula::embedding
