#include "core/embedding/thickness.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace undula::embedding {
namespace {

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

bool has_half_full_element(const Cell& cell) {
  std::array<int, cube_tets> counts{};
  for (int slot = 0; slot < cell_samples; ++slot) {
    counts[element_order(slot)] += cell.samples[slot] != empty_sample ? 1 : 0;
  }
  return 2 * std::ranges::max(counts) >= cell_samples / cube_tets;
}

}  // namespace

double total_area(const SurfaceMesh& surface) {
  double area = 0;
  for (const auto& corners : surface.triangles) {
    area += norm(area_of(triangle_of(surface, corners)));
  }
  return area;
}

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

std::optional<Vector3> find_slender_place(const SurfaceMesh& surface, const SampledSolid& solid) {
  constexpr int reach = 2;
  constexpr int side = 2 * reach + 1;
  std::set<Index3> near_bulk;
  for (const auto& [index, cell] : solid.occupancy.cells) {
    if (has_half_full_element(cell)) {
      for (int count = 0; count < side * side * side; ++count) {
        near_bulk.insert({index[0] - reach + count % side, index[1] - reach + count / side % side,
                          index[2] - reach + count / (side * side)});
      }
    }
  }
  for (const auto& corners : surface.triangles) {
    for (const Vector3& vertex : triangle_of(surface, corners)) {
      if (!near_bulk.contains(cell_of(Simplex::around(solid.grid.to_steps(vertex)).cube))) {
        return vertex;
      }
    }
  }
  return std::nullopt;
}

}  // namespace undula::embedding
