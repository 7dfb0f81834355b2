#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <undula/types.hpp>

namespace undula::geometry {

/// [point] The first of the points that equal it.
std::vector<std::int32_t> first_at_same_place(std::span<const Vector3> points);

/// [point] An earlier point within `tolerance` along each axis, or else the point itself. A point
/// that is chosen for another always keeps itself, so none moves further than that.
std::vector<std::int32_t> first_nearby(std::span<const Vector3> points, double tolerance);

}  // namespace undula::geometry
