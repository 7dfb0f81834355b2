#pragma once

#include <cstdint>

#include <undula/collision.hpp>

#include "core/batch/memory.hpp"
#include "core/math/either_real.hpp"

// What a collider on a GPU adds, for arrays that are there already. Their contents are unchecked.
namespace undula {

/// See Collider::query_array().
struct ArrayQuery {
  const MeshPair* pairs;
  std::int32_t pair_count;
  Intersection* intersections;
  std::int32_t capacity;
  std::int32_t* count;
};

UNDULA_HOST_DEVICE bool is_unused(const MeshPair& pair) {
  return pair.first == -1 && pair.second == -1;
}

UNDULA_HOST_DEVICE bool is_known(const MeshPair& pair, std::int64_t meshes) {
  return min(pair.first, pair.second) >= 0 && max(pair.first, pair.second) < meshes;
}

class DeviceCollider {
 public:
  virtual ~DeviceCollider() = default;

  virtual Memory& memory() = 0;

  /// Moves no vertex if a coordinate is out of range. That is a refusal, which lasts until the next
  /// refit of any kind.
  virtual void queue_refit(const RealSource& coordinates) = 0;
  virtual bool was_refused() = 0;  ///< Waits.

  virtual void queue_query(const ArrayQuery& query) = 0;
};

}  // namespace undula
