#include "core/collision/checks.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/collision/device.hpp"

namespace undula::collision {
namespace {

/// It keeps the index of every tree node within 32 bits.
constexpr std::size_t most_items = (std::size_t{1} << 30) - 1;

/// The top bit is set if `value` is NaN or too large for a float. Integer arithmetic lets the
/// compiler vectorise a loop over it.
std::uint64_t excess(double value) {
  return std::bit_cast<std::uint64_t>(double{largest<float>}) -
         std::bit_cast<std::uint64_t>(magnitude(value));
}

}  // namespace

void require_few_enough(std::size_t count, std::string_view what) {
  if (count > most_items) {
    throw InputError(
        fmt::format("a collider takes at most {} {}, not {}", most_items, what, count));
  }
}

bool in_range(std::span<const Vector3> vertices) {
  std::uint64_t bits = 0;
  for (const Vector3& vertex : vertices) {
    bits |= excess(vertex[0]) | excess(vertex[1]) | excess(vertex[2]);
  }
  return bits >> 63 == 0;
}

bool in_range(std::span<const float> coordinates) {
  int bad = 0;
  for (const float value : coordinates) {
    bad |= static_cast<int>(!is_finite(value));
  }
  return bad == 0;
}

void check_vertices(std::span<const Vector3> vertices, std::span<const std::int32_t> first_vertex) {
  if (in_range(vertices)) {
    return;
  }
  const auto bad =
      std::ranges::find_if(vertices, [](const Vector3& vertex) { return !in_range({&vertex, 1}); });
  const std::int64_t index = bad - vertices.begin();
  const auto start = std::ranges::upper_bound(first_vertex, index) - 1;
  throw InputError(fmt::format(
      "mesh {}, vertex {} is ({}, {}, {}); coordinates must be finite and within 3.4e38",
      start - first_vertex.begin(), index - *start, (*bad)[0], (*bad)[1], (*bad)[2]));
}

void check_vertices(std::span<const float> coordinates,
                    std::span<const std::int32_t> first_vertex) {
  if (!in_range(coordinates)) {
    std::vector<Vector3> vertices(coordinates.size() / 3);
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
      vertices[i / 3][i % 3] = coordinates[i];
    }
    check_vertices(vertices, first_vertex);
  }
}

void check_pairs(std::span<const MeshPair> pairs, std::int64_t meshes, bool may_be_unused) {
  require_few_enough(pairs.size(), "pairs");
  for (const MeshPair& pair : pairs) {
    if (!is_known(pair, meshes) && !(may_be_unused && is_unused(pair))) {
      throw InputError(fmt::format("pair {} names meshes {} and {}, but the collider has {}",
                                   &pair - pairs.data(), pair.first, pair.second, meshes));
    }
  }
}

}  // namespace undula::collision
