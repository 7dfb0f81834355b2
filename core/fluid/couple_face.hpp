#pragma once

#include <cstdint>

#include "core/math/vec3.hpp"

namespace undula::tank {

/// The solid part of a grid face that a wet cell shares with a figure. Faces are listed by shape,
/// then by cell, then by side.
struct CoupleFace {
  Vec3<double> centre;
  double area;
  std::int32_t cell;
  std::int16_t shape;
  std::int16_t side;  ///< Its normal, which points into the cell: +x, -x, +y, -y, +z, -z.
};

UNDULA_HOST_DEVICE Vec3<double> normal_of(int side) {
  const double sign = side % 2 == 0 ? 1 : -1;
  return {side / 2 == 0 ? sign : 0, side / 2 == 1 ? sign : 0, side / 2 == 2 ? sign : 0};
}

}  // namespace undula::tank
