#include "core/embedding/choose_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include <undula/error.hpp>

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

double total_area(const SurfaceMesh& surface) {
  double area = 0;
  for (const auto& corners : surface.triangles) {
    area += norm(area_of(triangle_of(surface, corners)));
  }
  return area;
}

double thickness_along(const Occupancy& occupancy, const Vector3& from, const Vector3& direction) {
  // Nearer to the surface than one step, a sample may belong to either side.
  constexpr double stride = 0.5;
  double depth = 1;
  while (depth <= Thicknesses::ample &&
         occupancy.at(Simplex::around(sum(from, scaled(direction, depth)))) != empty_sample) {
    depth += stride;
  }
  return std::min(depth - stride / 2, Thicknesses::ample);
}

[[noreturn]] void refuse_empty(bool open) {
  throw InputError(fmt::format(
      "the surface encloses no volume: {}; a body must be a solid, so give a sheet its thickness",
      open ? "it is an open sheet" : "it is flat, or its faces cancel in opposite pairs"));
}

}  // namespace

Thicknesses::Thicknesses(const SurfaceMesh& surface, const SampledSolid& solid) {
  constexpr int place_count = 2000;
  const double spacing = total_area(surface) / place_count;
  double area = 0;
  for (const auto& corners : surface.triangles) {
    const Triangle own = triangle_of(surface, corners);
    area += norm(area_of(own));
    while ((static_cast<double>(steps_.size()) + 0.5) * spacing < area) {
      // Multiples of the inverse plastic number and its square fill a square evenly.
      const auto number = static_cast<double>(steps_.size());
      const double u = std::fmod(0.3 + 0.7548776662466927 * number, 1.0);
      const double v = std::fmod(0.3 + 0.5698402909980532 * number, 1.0);
      const Triangle triangle = to_steps(solid.grid, own);
      const Vector3 place = u + v < 1 ? point_on(triangle, u, v) : point_on(triangle, 1 - u, 1 - v);
      const Vector3 normal = normalised(area_of(triangle));
      steps_.push_back(std::max(thickness_along(solid.occupancy, place, normal),
                                thickness_along(solid.occupancy, place, scaled(normal, -1))));
    }
  }
}

double Thicknesses::share_below(double steps) const {
  const auto count = std::ranges::count_if(steps_, [&](double each) { return each < steps; });
  return static_cast<double>(count) / static_cast<double>(steps_.size());
}

double Thicknesses::shortfall() const {
  return 1 - std::accumulate(steps_.begin(), steps_.end(), 0.0) /
                 (ample * static_cast<double>(steps_.size()));
}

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
