#pragma once

#include <array>

#include "core/batch/backends.hpp"
#include "core/collision/device.hpp"
#include "core/host/arrays.hpp"

namespace undula {

struct Collider::Parts {
  Parts(MeshSet&& meshes, const ColliderOptions& options, const ChosenBackend& chosen);

  Device device;
  std::string reason;
  std::vector<std::int32_t> first_vertex;
  std::unique_ptr<BackendCollider> collider;
  DeviceCollider* on_device;            ///< Null on the CPU.
  std::unique_ptr<Memory> host_memory;  ///< Null on a GPU.
  Memory& memory;

  bool refused = false;  ///< On the CPU: see DeviceCollider::queue_refit().

  /// From then on, a graph may refit at any time, and only the GPU knows of a refusal.
  bool refitted_on_device = false;

  /// For a query's pairs, intersections and count.
  std::array<Staging, 3> staging{Staging(memory), Staging(memory), Staging(memory)};
};

}  // namespace undula
