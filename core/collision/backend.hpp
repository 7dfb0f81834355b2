#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <undula/collision.hpp>

#include "core/geometry/lbvh.hpp"

// What a backend implements for Collider, which has checked every argument.
//
// Trees hold float boxes around double vertices, rounded to nearest. Rounding never reverses the
// order of two numbers, so boxes that touch before it still touch after it, and no pair is lost.
namespace undula {

/// A triangle's vertices, counted through all meshes.
struct Corners {
  std::int32_t a;
  std::int32_t b;
  std::int32_t c;
};

/// Meshes laid end to end.
struct MeshSet {
  std::vector<Vector3> vertices;
  std::vector<Corners> triangles;
  std::vector<std::int32_t> first_vertex{0};    ///< [mesh + 1]
  std::vector<std::int32_t> first_triangle{0};  ///< [mesh + 1]
};

/// Throws InputError for meshes that a Collider refuses.
MeshSet join_meshes(std::span<const SurfaceMesh> meshes);

class DeviceCollider;  // See core/collision/device.hpp.

class BackendCollider {
 public:
  virtual ~BackendCollider() = default;

  virtual void refit(std::span<const Vector3> vertices) = 0;
  virtual void refit(std::span<const float> coordinates) = 0;

  /// Allocates nothing for an LBVH and, on a GPU, does not wait.
  virtual void rebuild() = 0;
  virtual void wait() = 0;

  virtual std::vector<Intersection> query(std::span<const MeshPair> pairs) = 0;

  /// The LBVHs, one mesh after another; empty for another kind of tree.
  virtual std::vector<TreeNode> read_nodes() = 0;

  /// Null if the device is the host.
  virtual DeviceCollider* on_device() { return nullptr; }
};

}  // namespace undula
