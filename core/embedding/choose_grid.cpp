#include "core/embedding/choose_grid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include <undula/error.hpp>

#include "core/embedding/thickness.hpp"

namespace undula::embedding {
namespace {

/// A compact solid's volume, in cells. It gives about 25,000 unknowns.
constexpr double usual_cells = 600;

/// Limits on the cells that hold material: of a grid that is chosen here, and of any.
constexpr double most_chosen_cells = 4000;
constexpr double most_cells = 50000;

/// Along the longest side.
constexpr int most_resolution = 1000;

/// A plane meets 1.5 cells for each square cell of its area, and a thin wall has two sides.
constexpr double cells_per_area = 0.75;

/// The area in square cells at the first look, which is only to estimate the volume.
constexpr double first_look_area = 100;

/// Refinement goes on while Thicknesses::shortfall exceeds this, and is kept if it gains that much.
constexpr double accepted_shortfall = 0.04;
constexpr double least_gain = 0.02;
constexpr double refinement = 0.7;

[[noreturn]] void refuse_empty(bool open) {
  throw InputError(fmt::format(
      "the surface encloses no volume: {}; a body must be a solid, so give a sheet its thickness",
      open ? "it is an open sheet" : "it is flat, or its faces cancel in opposite pairs"));
}

}  // namespace

double longest_side(const SurfaceMesh& surface) {
  Vector3 low = surface.vertices[surface.triangles[0][0]];
  Vector3 high = low;
  for (const auto& corners : surface.triangles) {
    for (const Vector3& corner : triangle_of(surface, corners)) {
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], corner[axis]);
        high[axis] = std::max(high[axis], corner[axis]);
      }
    }
  }
  return std::ranges::max(difference(high, low));
}

SampledSolid sample_on_fitting_grid(const SurfaceMesh& surface, std::span<const Triangle> caps,
                                    int resolution) {
  const double area = total_area(surface);
  const double longest = longest_side(surface);
  if (!(area > 0)) {
    refuse_empty(false);
  }
  const auto sample = [&](double cell_size) {
    SampledSolid solid =
        sample_solid(surface, caps, std::max(cell_size, longest / most_resolution));
    constexpr double least_volume = 10;  // In cubic steps: less is a few stray samples.
    if (solid.moments.volume < least_volume || solid.occupancy.cells.empty()) {
      refuse_empty(!caps.empty());
    }
    return solid;
  };
  const double volume = sample(std::sqrt(area / first_look_area)).volume();
  const auto smallest_size = [&](double cells) {
    return std::max({std::cbrt(volume / cells), std::sqrt(cells_per_area * area / cells),
                     longest / most_resolution});
  };
  if (resolution > 0) {
    if (longest / resolution < smallest_size(most_cells)) {
      throw InputError(fmt::format(
          "a resolution of {} is too high: for this surface the limit is {}, which gives about {} "
          "cells at most",
          resolution, static_cast<int>(longest / smallest_size(most_cells)), most_cells));
    }
    return sample(longest / resolution);
  }

  const double smallest = smallest_size(most_chosen_cells);
  double size = std::max(std::cbrt(volume / usual_cells), smallest);
  SampledSolid best = sample(size);
  double shortfall = Thicknesses(surface, best).shortfall();
  while (shortfall > accepted_shortfall && size > smallest) {
    size = std::max(refinement * size, smallest);
    SampledSolid finer = sample(size);
    if (const double less = Thicknesses(surface, finer).shortfall();
        less < shortfall - least_gain) {
      best = std::move(finer);
      shortfall = less;
    }
  }
  return best;
}

}  // namespace undula::embedding
