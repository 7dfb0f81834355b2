#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <undula/collision.hpp>

// What a Collider accepts. The functions that return nothing throw InputError.
namespace undula::collision {

/// Of vertices, triangles, meshes, pairs and intersections.
void require_few_enough(std::size_t count, std::string_view what);

bool in_range(std::span<const Vector3> vertices);
bool in_range(std::span<const float> coordinates);

void check_vertices(std::span<const Vector3> vertices, std::span<const std::int32_t> first_vertex);
void check_vertices(std::span<const float> coordinates, std::span<const std::int32_t> first_vertex);

void check_pairs(std::span<const MeshPair> pairs, std::int64_t meshes, bool may_be_unused);

}  // namespace undula::collision
