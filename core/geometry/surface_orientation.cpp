#include "core/geometry/surface_orientation.hpp"

#include <cmath>
#include <map>
#include <utility>

#include "core/geometry/points.hpp"
#include "core/geometry/shell_nesting.hpp"
#include "core/geometry/surface_edges.hpp"

namespace undula::geometry {
namespace {

/// [triangle] 1 to keep its winding, -1 to reverse it.
using Signs = std::vector<int>;

/// Of the area to the power 3/2, where a sphere has 0.09. An open sheet with less has no inside.
constexpr double least_open_volume = 1e-3;

/// Likewise. A closed shell with less is the two sides of a sheet.
constexpr double least_closed_volume = 1e-9;

Vector3 area_vector(const SurfaceMesh& mesh, std::size_t triangle) {
  const auto [a, b, c] = mesh.triangles[triangle];
  return scaled(cross(difference(mesh.vertices[b], mesh.vertices[a]),
                      difference(mesh.vertices[c], mesh.vertices[a])),
                0.5);
}

/// Makes neighbours agree. A patch where they cannot, such as a Moebius strip, is left alone.
Signs agree_within_patches(const SurfaceMesh& mesh, const SurfaceEdges& edges,
                           DisjointSets& patches) {
  // Each triangle has a front, 2t, and a back, 2t + 1. Joining them gives the patch's two sides.
  const auto count = static_cast<std::int32_t>(mesh.triangles.size());
  DisjointSets sides(2 * mesh.triangles.size());
  for (const auto edge : edges.all()) {
    if (edge.size() == 2) {
      const int differ = edge[0].direction == edge[1].direction ? 1 : 0;
      sides.join(2 * edge[0].triangle, 2 * edge[1].triangle + differ);
      sides.join(2 * edge[0].triangle + 1, 2 * edge[1].triangle + 1 - differ);
    }
  }
  Signs signs(count);
  std::vector<double> votes(count);
  for (std::int32_t triangle = 0; triangle < count; ++triangle) {
    const std::int32_t patch = patches.find(triangle);
    signs[triangle] = sides.find(2 * triangle) == sides.find(2 * patch) ? 1 : -1;
    votes[patch] += signs[triangle] * norm(area_vector(mesh, triangle));
  }
  for (std::int32_t triangle = 0; triangle < count; ++triangle) {
    signs[triangle] *= votes[patches.find(triangle)] < 0 ? -1 : 1;
  }
  return signs;
}

/// [triangle] Whether its set has an edge that the set's triangles run along more often one way.
std::vector<bool> in_open_sets(const SurfaceEdges& edges, const Signs& signs, DisjointSets& sets) {
  std::vector<bool> open(signs.size());
  std::vector<int> balance(signs.size());
  for (const auto edge : edges.all()) {
    for (const EdgeUse& use : edge) {
      balance[sets.find(use.triangle)] += signs[use.triangle] * use.direction;
    }
    for (const EdgeUse& use : edge) {
      const std::int32_t set = sets.find(use.triangle);
      open[set] = std::exchange(balance[set], 0) != 0 || open[set];
    }
  }
  for (std::int32_t triangle = 0; triangle < std::ssize(signs); ++triangle) {
    open[triangle] = open[sets.find(triangle)];
  }
  return open;
}

struct Shell {
  bool open = false;
  double area = 0;
  Vector3 moment{};  ///< Of the area.
  double volume = 0;

  bool has_inside() const {
    return std::abs(volume) >
           (open ? least_open_volume : least_closed_volume) * area * std::sqrt(area);
  }

  bool faces_inwards() const { return has_inside() && volume < 0; }
};

/// A shell is a closed patch, or patches that close each other. All other triangles form one open
/// shell, since one of them alone, such as the inner wall of a cup, may rightly face inwards.
std::vector<std::int32_t> find_shells(const SurfaceEdges& edges, const Signs& signs,
                                      DisjointSets sets, std::vector<Shell>& shells) {
  std::vector<bool> open = in_open_sets(edges, signs, sets);
  for (const auto edge : edges.all()) {
    const auto first =
        std::ranges::find_if(edge, [&](const EdgeUse& use) -> bool { return open[use.triangle]; });
    for (const EdgeUse& use : edge) {
      if (open[use.triangle]) {
        sets.join(first->triangle, use.triangle);
      }
    }
  }
  open = in_open_sets(edges, signs, sets);
  std::map<std::int32_t, std::int32_t> number;
  std::vector<std::int32_t> shell_of(signs.size());
  for (std::int32_t triangle = 0; triangle < std::ssize(signs); ++triangle) {
    const auto [entry, is_new] =
        number.try_emplace(open[triangle] ? -1 : sets.find(triangle), shells.size());
    if (is_new) {
      shells.push_back({.open = open[triangle]});
    }
    shell_of[triangle] = entry->second;
  }
  return shell_of;
}

void measure_shells(const SurfaceMesh& mesh, const std::vector<std::int32_t>& shell_of,
                    std::vector<Shell>& shells) {
  for (std::size_t triangle = 0; triangle < shell_of.size(); ++triangle) {
    Shell& shell = shells[shell_of[triangle]];
    const double area = norm(area_vector(mesh, triangle));
    shell.area += area;
    for (const std::int32_t vertex : mesh.triangles[triangle]) {
      shell.moment = sum(shell.moment, scaled(mesh.vertices[vertex], area / 3));
    }
  }
  for (std::size_t triangle = 0; triangle < shell_of.size(); ++triangle) {
    Shell& shell = shells[shell_of[triangle]];
    const Vector3 arm = difference(mesh.vertices[mesh.triangles[triangle][0]],
                                   scaled(shell.moment, 1 / shell.area));
    shell.volume += dot(arm, area_vector(mesh, triangle)) / 3;
  }
}

void reverse(std::array<std::int32_t, 3>& triangle) {
  std::swap(triangle[1], triangle[2]);
}

/// [shell] Whether to reverse it. Inside one that is reversed, the file's winding says nothing, so
/// cavities and islands take turns.
std::vector<bool> choose_reversals(const std::vector<Shell>& shells,
                                   const std::vector<Nesting>& nesting, Orientation& result) {
  std::vector<bool> reversed(shells.size());
  for (std::size_t shell = 0; shell < shells.size(); ++shell) {
    const auto [depth, outermost, winding] = nesting[shell];
    const bool inwards = shells[shell].faces_inwards();
    const bool all_turned = shells[outermost].faces_inwards();
    const bool in_material = all_turned ? depth % 2 == 1 : winding > 0;
    const bool cavity = in_material && (all_turned || inwards);
    reversed[shell] = shells[shell].has_inside() ? inwards != cavity : all_turned;
    if (!shells[shell].open && shells[shell].has_inside()) {
      result.cavities += cavity ? 1 : 0;
      result.buried_parts += in_material && !cavity ? 1 : 0;
    }
  }
  return reversed;
}

void describe_edges(const SurfaceEdges& edges, const Signs& signs, Orientation& result) {
  for (const auto edge : edges.all()) {
    int balance = 0;
    for (const EdgeUse& use : edge) {
      balance += signs[use.triangle] * use.direction;
    }
    result.open_edges += edge.size() % 2 == 1 ? 1 : 0;
    result.twisted_edges += edge.size() % 2 == 0 && balance != 0 ? 1 : 0;
    result.non_manifold_edges += edge.size() > 2 ? 1 : 0;
  }
}

std::int64_t count_parts(const SurfaceMesh& mesh) {
  DisjointSets parts(mesh.vertices.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    parts.join(a, b);
    parts.join(a, c);
  }
  std::int64_t count = 0;
  for (std::int32_t vertex = 0; vertex < std::ssize(mesh.vertices); ++vertex) {
    count += parts.find(vertex) == vertex ? 1 : 0;
  }
  return count;
}

}  // namespace

Orientation orient_surface(SurfaceMesh& mesh) {
  const SurfaceEdges edges(mesh);  // Its directions stay those of the file.
  DisjointSets patches = find_patches(mesh, edges);
  Signs signs = agree_within_patches(mesh, edges, patches);
  for (std::size_t triangle = 0; triangle < signs.size(); ++triangle) {
    if (signs[triangle] < 0) {
      reverse(mesh.triangles[triangle]);
    }
  }

  Orientation result;
  std::vector<Shell> shells;
  const std::vector<std::int32_t> shell_of = find_shells(edges, signs, std::move(patches), shells);
  measure_shells(mesh, shell_of, shells);
  const std::vector<bool> reversed = choose_reversals(
      shells, find_nesting(mesh, shell_of, static_cast<std::int32_t>(shells.size())), result);
  for (std::size_t triangle = 0; triangle < signs.size(); ++triangle) {
    if (reversed[shell_of[triangle]]) {
      reverse(mesh.triangles[triangle]);
      signs[triangle] *= -1;
    }
    result.flipped_faces += signs[triangle] < 0 ? 1 : 0;
  }
  describe_edges(edges, signs, result);
  result.parts = count_parts(mesh);
  return result;
}

}  // namespace undula::geometry
