#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <undula/mesh.hpp>

namespace undula::geometry {

/// Where a shell, a set of triangles that is wound one way, lies among the others.
struct Nesting {
  std::int32_t depth = 0;      ///< How many shells surround it.
  std::int32_t outermost = 0;  ///< The largest of those, or the shell itself.
  std::int32_t winding = 0;    ///< Those that face outwards, less those that face inwards.
};

/// [shell] `shell_of` numbers each triangle's shell, from 0 to `shell_count`, and none is empty.
std::vector<Nesting> find_nesting(const SurfaceMesh& mesh, std::span<const std::int32_t> shell_of,
                                  std::int32_t shell_count);

}  // namespace undula::geometry
