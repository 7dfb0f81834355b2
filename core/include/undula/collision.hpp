#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <undula/array.hpp>
#include <undula/devices.hpp>
#include <undula/mesh.hpp>

namespace undula {

/// Both trees give the same results. `aabb4`, the top-down four-way tree, runs only on the CPU.
enum class TreeKind { lbvh, aabb4 };

struct ColliderOptions {
  BackendKind backend = BackendKind::automatic;
  TreeKind tree = TreeKind::lbvh;
  int threads = 0;  ///< CPU threads, which share out meshes and pairs; 0 uses every core.
  int device = 0;   ///< Which GPU.
};

/// Two meshes, by their place in the collider's list.
struct MeshPair {
  std::int32_t first;
  std::int32_t second;
};

/// Two triangles that have a point in common.
struct Intersection {
  std::int32_t pair;    ///< Its place in the list of mesh pairs.
  std::int32_t first;   ///< A triangle of that pair's first mesh.
  std::int32_t second;  ///< A triangle of its second mesh.

  auto operator<=>(const Intersection&) const = default;
};

/// What Collider::query_array() gives as the count, if an array on the device held bad input.
inline constexpr std::int32_t count_for_bad_vertex = -1;
inline constexpr std::int32_t count_for_bad_pair = -2;

/// Finds the intersecting triangles of many meshes, exactly: no coordinate is rounded and there is
/// no tolerance. Triangles are closed sets, so touching counts, and may be segments or points.
/// Meshes need not be closed and may be empty. Use a collider from one thread at a time.
class Collider {
 public:
  /// Copies the meshes and builds their trees. Throws InputError for a missing backend or vertex,
  /// and for a coordinate that is not finite or is beyond the range of float, about 3.4e38.
  explicit Collider(std::span<const SurfaceMesh> meshes, const ColliderOptions& options = {});
  Collider(Collider&&) noexcept;
  Collider& operator=(Collider&&) noexcept;
  ~Collider();

  /// Moves the vertices of all meshes, given one mesh after another, and refits the trees' boxes.
  /// After an InputError nothing has changed.
  void refit(std::span<const Vector3> vertices);
  void refit(std::span<const float> coordinates);  ///< [vertex][3], as Batch::read() gives them.

  /// Builds the trees anew from the current vertices. That never changes a result, but it restores
  /// the speed of queries once triangles that were neighbours have moved apart.
  void rebuild();

  /// Every intersection of every pair, sorted. A mesh may be in any number of pairs; paired with
  /// itself, each triangle meets itself and its neighbours too.
  std::vector<Intersection> query(std::span<const MeshPair> pairs);

  /// The same refit from [vertex, 3] float32 or float64. With an array on a GPU it only queues
  /// work, and can be captured in a graph. A bad coordinate on the device cannot throw: the
  /// vertices stay as they were, and every query fails until the next refit.
  void refit_array(const ConstArray& vertices);

  /// The same query, with arrays of int32. `pairs` is [P, 2], where a row of two -1 is not in use.
  /// `count`, [1], gets the number of intersections, and `intersections`, [capacity, 3], gets them,
  /// followed by rows of -1. If they do not fit, every row is -1. A pair out of range throws
  /// InputError if it is on the host.
  ///
  /// With arrays on a GPU it only queues work, unless P or the capacity is the largest so far: then
  /// it waits and allocates, and graphs that hold earlier queries must be captured again.
  void query_array(const ConstArray& pairs, const Array& intersections, const Array& count);

  // As those of a Batch.
  void wait();
  void set_stream(StreamHandle stream);
  StreamHandle stream() const;
  void follow(StreamHandle other);
  void precede(StreamHandle other);

  std::int64_t mesh_count() const;
  std::int64_t vertex_count() const;  ///< Of all meshes.

  const Device& device() const;
  const std::string& device_reason() const;  ///< Why this device was chosen.

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace undula
