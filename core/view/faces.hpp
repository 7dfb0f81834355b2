#pragma once

#include <array>
#include <vector>

#include "core/view/stage.hpp"

namespace undula::view {

/// A couple face: the solid part of one side of a wet cell.
struct Face {
  std::array<int, 3> cell;
  int side;  ///< The cell's low x, high x, low y, high y, low z or high z.
  double area;
  bool sampled;
};

/// Of one world, counted from the batch's first.
std::vector<Face> faces_of(Batch& batch, const FluidGrid& grid, std::int64_t world);

}  // namespace undula::view
