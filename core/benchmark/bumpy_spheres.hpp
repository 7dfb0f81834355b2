#pragma once

#include <array>
#include <vector>

#include <undula/mesh.hpp>

// The meshes of the collision benchmarks.
namespace undula::bench {

/// The unit sphere as an icosahedron with each edge cut into `cuts`: 20 cuts^2 triangles.
SurfaceMesh geodesic_sphere(int cuts);

/// Two such spheres, 1.2 apart, over which bumps of up to 0.15 travel.
class BumpySpheres {
 public:
  explicit BumpySpheres(int cuts) : sphere_(geodesic_sphere(cuts)) {}

  /// [sphere][vertex][3]
  std::vector<float> coordinates(int frame) const;
  std::array<SurfaceMesh, 2> meshes(int frame) const;

 private:
  SurfaceMesh sphere_;
};

}  // namespace undula::bench
