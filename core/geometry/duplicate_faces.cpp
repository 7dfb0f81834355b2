#include "core/geometry/duplicate_faces.hpp"

#include <algorithm>

#include "core/geometry/surface_edges.hpp"
#include "core/geometry/weld.hpp"

namespace undula::geometry {
namespace {

constexpr std::int32_t no_back = -1;

/// The first triangle on three vertices, and the first there that is wound the other way.
struct Face {
  std::int32_t front = 0;
  std::int32_t back = no_back;
};

std::vector<Face> distinct_faces(const SurfaceMesh& mesh) {
  std::vector<Vector3> corners;  // In ascending order, and as points so that they can be matched.
  std::vector<bool> ascends;
  for (auto triangle : mesh.triangles) {
    std::ranges::rotate(triangle, std::ranges::min_element(triangle));
    ascends.push_back(triangle[1] < triangle[2]);
    const auto [middle, last] = std::minmax(triangle[1], triangle[2]);
    corners.push_back(
        {static_cast<double>(triangle[0]), static_cast<double>(middle), static_cast<double>(last)});
  }
  const std::vector<std::int32_t> first = first_at_same_place(corners);
  std::vector<Face> faces;
  std::vector<std::int32_t> face_of(first.size());
  for (std::int32_t triangle = 0; triangle < std::ssize(first); ++triangle) {
    if (first[triangle] == triangle) {
      face_of[triangle] = static_cast<std::int32_t>(faces.size());
      faces.push_back({triangle});
    }
    Face& face = faces[face_of[first[triangle]]];
    if (face.back == no_back && ascends[triangle] != ascends[face.front]) {
      face.back = triangle;
    }
  }
  return faces;
}

/// Marks the backs in fins and in walls between solids. Those are open patches that the one-sided
/// faces do not need. Any other back is a stray copy, or was added so that both sides are drawn.
void keep_backs_of_sheets(const SurfaceMesh& mesh, const std::vector<Face>& faces,
                          std::vector<bool>& kept) {
  const auto one_sided = [](const Face& face) { return face.back == no_back; };
  if (std::ranges::all_of(faces, one_sided) || std::ranges::none_of(faces, one_sided)) {
    return;
  }
  SurfaceMesh fronts;
  for (const Face& face : faces) {
    fronts.triangles.push_back(mesh.triangles[face.front]);
  }
  const SurfaceEdges edges(fronts);
  DisjointSets patches = find_patches(fronts, edges);
  std::vector<bool> open(faces.size());
  std::vector<bool> needed(faces.size());
  for (const auto edge : edges.all()) {
    const auto singles = std::ranges::count_if(
        edge, [&](const EdgeUse& use) { return one_sided(faces[use.triangle]); });
    for (const EdgeUse& use : edge) {
      const std::int32_t patch = patches.find(use.triangle);
      open[patch] = open[patch] || edge.size() % 2 == 1;
      needed[patch] = needed[patch] || singles % 2 == 1;
    }
  }
  for (std::int32_t face = 0; face < std::ssize(faces); ++face) {
    const std::int32_t patch = patches.find(face);
    if (!one_sided(faces[face]) && open[patch] && !needed[patch]) {
      kept[faces[face].back] = true;
    }
  }
}

}  // namespace

std::int64_t remove_duplicate_faces(SurfaceMesh& mesh) {
  const std::vector<Face> faces = distinct_faces(mesh);
  std::vector<bool> kept(mesh.triangles.size());
  for (const Face& face : faces) {
    kept[face.front] = true;
  }
  keep_backs_of_sheets(mesh, faces, kept);
  std::size_t count = 0;
  for (std::size_t triangle = 0; triangle < kept.size(); ++triangle) {
    if (kept[triangle]) {
      mesh.triangles[count++] = mesh.triangles[triangle];
    }
  }
  mesh.triangles.resize(count);
  return static_cast<std::int64_t>(kept.size() - count);
}

}  // namespace undula::geometry
