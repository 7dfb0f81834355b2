#include "core/benchmark/bumpy_spheres.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/math/vec3.hpp"

namespace undula::bench {
namespace {

using Point = Vec3<double>;
using Face = std::array<int, 3>;

std::vector<Point> icosahedron_corners() {
  std::vector<Point> corners;
  for (const double a : {-1.0, 1.0}) {
    for (const double b : {-std::numbers::phi, std::numbers::phi}) {
      corners.insert(corners.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
    }
  }
  return corners;
}

/// Edges have length 2, and the next distance between corners is 3.2.
std::vector<Face> icosahedron_faces(const std::vector<Point>& corners) {
  const auto joined = [&](int a, int b) { return length(corners[a] - corners[b]) < 3; };
  std::vector<Face> faces;
  for (int a = 0; a < 12; ++a) {
    for (int b = a + 1; b < 12; ++b) {
      for (int c = a + 1; c < 12; ++c) {
        if (b != c && joined(a, b) && joined(b, c) && joined(c, a) &&
            dot(corners[a], cross(corners[b], corners[c])) > 0) {
          faces.push_back({a, b, c});
        }
      }
    }
  }
  return faces;
}

}  // namespace

SurfaceMesh geodesic_sphere(int cuts) {
  const std::vector<Point> corners = icosahedron_corners();
  SurfaceMesh mesh;
  std::map<std::array<int, 3>, std::int32_t> on_edges;  // By corners and their weights.
  for (const Face& face : icosahedron_faces(corners)) {
    std::vector<std::int32_t> numbers(square<std::size_t>(cuts + 1), -1);
    const auto vertex = [&](int i, int j) {
      std::int32_t& number = numbers[i * (cuts + 1) + j];
      if (number >= 0) {
        return number;
      }
      const std::array<int, 3> weights{cuts - i - j, i, j};
      std::array<int, 3> key{};
      Point point{};
      for (int k = 0; k < 3; ++k) {
        key[k] = weights[k] == 0 ? 0 : 12 * weights[k] + face[k];
        point += static_cast<double>(weights[k]) * corners[face[k]];
      }
      std::ranges::sort(key);
      const auto next = static_cast<std::int32_t>(mesh.vertices.size());
      number = key[0] == 0 ? on_edges.try_emplace(key, next).first->second : next;
      if (number == next) {
        point = normalised(point);
        mesh.vertices.push_back({point.x, point.y, point.z});
      }
      return number;
    };
    for (int i = 0; i < cuts; ++i) {
      for (int j = 0; i + j < cuts; ++j) {
        mesh.triangles.push_back({vertex(i, j), vertex(i + 1, j), vertex(i, j + 1)});
        if (i + j + 1 < cuts) {
          mesh.triangles.push_back({vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j + 1)});
        }
      }
    }
  }
  return mesh;
}

std::vector<float> BumpySpheres::coordinates(int frame) const {
  std::vector<float> out;
  for (const int sphere : {0, 1}) {
    const double phase = 0.1 * frame + 2 * sphere;
    for (const auto& [x, y, z] : sphere_.vertices) {
      const double radius =
          1 + 0.15 * std::sin(7 * x + phase) * std::sin(6 * y - phase) * std::sin(5 * z + sphere);
      for (const double value :
           {radius * x + 1.1 * sphere, radius * y + 0.4 * sphere, radius * z + 0.25 * sphere}) {
        out.push_back(static_cast<float>(value));
      }
    }
  }
  return out;
}

std::array<SurfaceMesh, 2> BumpySpheres::meshes(int frame) const {
  std::array both{sphere_, sphere_};
  const std::vector<float> values = coordinates(frame);
  auto value = values.begin();
  for (SurfaceMesh& mesh : both) {
    for (Vector3& vertex : mesh.vertices) {
      std::copy_n(value, 3, vertex.begin());
      value += 3;
    }
  }
  return both;
}

}  // namespace undula::bench
