#include <undula/collision.hpp>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/backends.hpp"
#include "core/collision/checks.hpp"
#include "core/collision/parts.hpp"

namespace undula {
namespace {

using collision::check_vertices;
using collision::require_few_enough;

ChosenBackend choose(const ColliderOptions& options) {
  if (options.threads < 0) {
    throw InputError(fmt::format("threads must be 0 or more, not {}", options.threads));
  }
  if (options.tree == TreeKind::aabb4 && options.backend == BackendKind::cuda) {
    throw InputError("the aabb4 tree runs only on the cpu backend; use lbvh with cuda");
  }
  if (options.tree == TreeKind::aabb4 && options.backend == BackendKind::automatic) {
    return {open_cpu_backend(), "the aabb4 tree runs only there"};
  }
  return choose_backend(options.backend, options.device);
}

}  // namespace

MeshSet join_meshes(std::span<const SurfaceMesh> meshes) {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for (const SurfaceMesh& mesh : meshes) {
    vertices += mesh.vertices.size();
    triangles += mesh.triangles.size();
  }
  require_few_enough(meshes.size(), "meshes");
  require_few_enough(vertices, "vertices");
  require_few_enough(triangles, "triangles");
  MeshSet set;
  set.vertices.reserve(vertices);
  set.triangles.reserve(triangles);
  for (const SurfaceMesh& mesh : meshes) {
    const std::int32_t offset = set.first_vertex.back();
    for (const auto& triangle : mesh.triangles) {
      for (const std::int32_t vertex : triangle) {
        if (vertex < 0 || vertex >= std::ssize(mesh.vertices)) {
          throw InputError(fmt::format("mesh {}, triangle {} names vertex {}, but the mesh has {}",
                                       &mesh - meshes.data(), &triangle - mesh.triangles.data(),
                                       vertex, mesh.vertices.size()));
        }
      }
      set.triangles.push_back({offset + triangle[0], offset + triangle[1], offset + triangle[2]});
    }
    set.vertices.insert(set.vertices.end(), mesh.vertices.begin(), mesh.vertices.end());
    set.first_vertex.push_back(static_cast<std::int32_t>(set.vertices.size()));
    set.first_triangle.push_back(static_cast<std::int32_t>(set.triangles.size()));
  }
  check_vertices(set.vertices, set.first_vertex);
  return set;
}

Collider::Parts::Parts(MeshSet&& meshes, const ColliderOptions& options,
                       const ChosenBackend& chosen)
    : device(chosen.backend->device()),
      reason(chosen.reason),
      first_vertex(meshes.first_vertex),
      collider(chosen.backend->create_collider(std::move(meshes), options)),
      on_device(collider->on_device()),
      host_memory(on_device != nullptr ? nullptr : chosen.backend->create_memory()),
      memory(on_device != nullptr ? on_device->memory() : *host_memory) {}

Collider::Collider(std::span<const SurfaceMesh> meshes, const ColliderOptions& options) {
  MeshSet set = join_meshes(meshes);
  parts_ = std::make_unique<Parts>(std::move(set), options, choose(options));
}

Collider::Collider(Collider&&) noexcept = default;
Collider& Collider::operator=(Collider&&) noexcept = default;
Collider::~Collider() = default;

void Collider::refit(std::span<const Vector3> vertices) {
  if (std::ssize(vertices) != parts_->first_vertex.back()) {
    throw InputError(fmt::format("a refit takes the {} vertices of all meshes, not {}",
                                 parts_->first_vertex.back(), vertices.size()));
  }
  check_vertices(vertices, parts_->first_vertex);
  parts_->collider->refit(vertices);
  parts_->refused = false;
}

void Collider::refit(std::span<const float> coordinates) {
  const std::size_t count = parts_->first_vertex.back();
  if (coordinates.size() != 3 * count) {
    throw InputError(fmt::format("a refit takes the {} coordinates of all meshes, not {}",
                                 3 * count, coordinates.size()));
  }
  check_vertices(coordinates, parts_->first_vertex);
  parts_->collider->refit(coordinates);
  parts_->refused = false;
}

void Collider::rebuild() {
  parts_->collider->rebuild();
}

std::vector<Intersection> Collider::query(std::span<const MeshPair> pairs) {
  collision::check_pairs(pairs, mesh_count(), false);
  if (parts_->refused || (parts_->refitted_on_device && parts_->on_device->was_refused())) {
    throw InputError(
        "the last refit was refused, since a coordinate on the device was not finite or was beyond "
        "3.4e38; refit again");
  }
  return parts_->collider->query(pairs);
}

std::int64_t Collider::mesh_count() const {
  return std::ssize(parts_->first_vertex) - 1;
}

std::int64_t Collider::vertex_count() const {
  return parts_->first_vertex.back();
}

const Device& Collider::device() const {
  return parts_->device;
}

const std::string& Collider::device_reason() const {
  return parts_->reason;
}

}  // namespace undula
