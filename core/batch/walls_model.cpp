#include <array>
#include <map>
#include <numbers>

#include "core/batch/model.hpp"
#include "core/geometry/box_mesh.hpp"
#include "core/math/arrays.hpp"

namespace undula {
namespace {

/// Its faces are the triples of corners that are an edge apart.
SurfaceMesh icosahedron() {
  SurfaceMesh mesh;
  for (const double a : {-1.0, 1.0}) {
    for (const double b : {-std::numbers::phi, std::numbers::phi}) {
      mesh.vertices.insert(mesh.vertices.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
    }
  }
  const auto at = [&](int corner) { return to_vec3(mesh.vertices[corner]); };
  const auto joined = [&](int a, int b) { return length(at(a) - at(b)) < 2.5; };
  for (int a = 0; a < 12; ++a) {
    for (int b = a + 1; b < 12; ++b) {
      for (int c = a + 1; c < 12; ++c) {
        if (joined(a, b) && joined(b, c) && joined(c, a) && b != c &&
            dot(at(a), cross(at(b), at(c))) > 0) {
          mesh.triangles.push_back({a, b, c});
        }
      }
    }
  }
  return mesh;
}

/// An icosahedron whose faces are quartered until at least `resolution` edges run from pole to
/// pole. Its vertices lie on the sphere.
SurfaceMesh sphere_mesh(double radius, int resolution) {
  constexpr int default_resolution = 24;  // 1,280 triangles, within 0.5% of the radius.
  const auto on_sphere = [&](const Vec3<double>& direction) {
    const Vec3<double> point = radius * normalised(direction);
    return Vector3{point.x, point.y, point.z};
  };
  SurfaceMesh mesh = icosahedron();
  for (Vector3& vertex : mesh.vertices) {
    vertex = on_sphere(to_vec3(vertex));
  }
  for (int edges = 3; edges < (resolution > 0 ? resolution : default_resolution); edges *= 2) {
    std::map<std::pair<int, int>, int> middles;
    const auto middle = [&](int a, int b) {
      const auto [entry, added] =
          middles.try_emplace({min(a, b), max(a, b)}, static_cast<int>(mesh.vertices.size()));
      if (added) {
        mesh.vertices.push_back(on_sphere(to_vec3(mesh.vertices[a]) + to_vec3(mesh.vertices[b])));
      }
      return entry->second;
    };
    std::vector<std::array<std::int32_t, 3>> finer;
    for (const auto& [a, b, c] : mesh.triangles) {
      const int ab = middle(a, b);
      const int bc = middle(b, c);
      const int ca = middle(c, a);
      finer.insert(finer.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
    }
    mesh.triangles = std::move(finer);
  }
  return mesh;
}

/// Its one triangle is as large as the tree's coordinates allow.
void add_plane(const Fixture& plane, int index, WallsModel& model) {
  constexpr float far = 1e18F;
  const Vec3<double> position = to_vec3(plane.position);
  const Vec3<double> normal =
      rotation_matrix(to_quat(plane.orientation)) * normalised(to_vec3(plane.geometry.normal));
  model.triangle_walls.push_back(static_cast<int>(model.walls.size()));
  model.triangle_boxes.push_back({{-far, -far, -far}, {far, far, far}});
  model.walls.push_back({normal, dot(normal, position), index});
  model.frames.push_back(frame_around(normal));
  model.interiors.push_back({position, {}, {}, 0, convert<float>(normal)});
}

void add_container(const Container& container, int index, WallsModel& model) {
  const SurfaceMesh mesh = container_mesh(container.geometry);
  const Vec3<double> position = to_vec3(container.position);
  const Mat3<double> rotation = rotation_matrix(to_quat(container.orientation));
  double inradius = largest<double>;
  Vec3<double> last_normal{};
  for (const auto& triangle : mesh.triangles) {
    std::array<Vec3<double>, 3> corners{};
    Aabb box = empty_box();
    for (int i = 0; i < 3; ++i) {
      corners[i] = rotation * (container.scale * to_vec3(mesh.vertices[triangle[i]]));
      const Vec3<float> corner = convert<float>(position - model.origin + corners[i]);
      box = merged(box, {corner, corner});
      model.rounding = max(model.rounding, 4 * epsilon<float> * length(corner));
    }
    const Vec3<double> normal = normalised(cross(corners[2] - corners[0], corners[1] - corners[0]));
    constexpr double same_plane = 1e-9;
    if (length(normal - last_normal) > same_plane) {
      const Vec3<double> tangent = normalised(corners[1] - corners[0]);
      model.walls.push_back({normal, dot(normal, position + corners[0]), index});
      model.frames.push_back({normal, tangent, cross(normal, tangent)});
      last_normal = normal;
    }
    inradius = min(inradius, -dot(normal, corners[0]));
    model.triangle_walls.push_back(static_cast<int>(model.walls.size()) - 1);
    model.triangle_boxes.push_back(box);
  }
  const bool box = container.geometry.shape == Shape::box;
  model.interiors.push_back(
      {position,
       convert<float>(rotation),
       box ? convert<float>(0.5 * container.scale * to_vec3(container.geometry.size))
           : Vec3<float>{},
       static_cast<float>(inradius),
       {}});
}

}  // namespace

SurfaceMesh container_mesh(const Geometry& geometry) {
  return geometry.shape == Shape::box ? geometry::box_mesh(geometry.size)
                                      : sphere_mesh(geometry.radius, geometry.resolution);
}

void add_walls(const Fixture& fixture, int index, WallsModel& model) {
  if (model.interiors.empty()) {
    model.origin = to_vec3(fixture.position);
  }
  if (fixture.geometry.shape == Shape::plane) {
    add_plane(fixture, index, model);
  } else {
    add_container(fixture, index, model);
  }
}

}  // namespace undula
