// The winding number of a surface is that of the surface with its caps, less that of the caps. The
// first is a whole number, which the crossings along a row of samples give for the whole row at
// once. Only the second needs solid angles, and a closed surface has no caps.

#include "core/embedding/sample_solid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "core/embedding/winding.hpp"

namespace undula::embedding {
namespace {

constexpr double sample_volume = 1.0 / cube_tets;

/// Where a row of samples along x passes through a triangle.
struct Crossing {
  int z;
  int y;
  int order;
  int next;    ///< The x of the first cube whose sample lies beyond it.
  int change;  ///< In the winding number.

  auto operator<=>(const Crossing&) const = default;
};

/// Twice the signed area between an edge and a row, seen along x. Both triangles on an edge get the
/// same bits with opposite signs, zero included, so no row slips between them.
double side_of(const Vector3& from, const Vector3& to, double y, double z) {
  if (to < from) {
    return -side_of(to, from, y, z);
  }
  return (from[1] - y) * (to[2] - z) - (from[2] - z) * (to[1] - y);
}

/// Holds the z of the triangle's points at that y, which must be within its range.
std::pair<double, double> section_of(const Triangle& triangle, double y) {
  std::pair<double, double> section{HUGE_VAL, -HUGE_VAL};
  for (int corner = 0; corner < 3; ++corner) {
    const Vector3& a = triangle[corner];
    const Vector3& b = triangle[(corner + 1) % 3];
    if ((a[1] - y) * (b[1] - y) <= 0) {
      const double z = a[1] == b[1] ? a[2] : std::lerp(a[2], b[2], (y - a[1]) / (b[1] - a[1]));
      section = {std::min(section.first, z), std::max(section.second, z)};
    }
  }
  constexpr double rounding = 1e-3;
  return {section.first - rounding, section.second + rounding};
}

int round_up(double value) {
  return static_cast<int>(std::ceil(value));
}

void add_crossings(const Triangle& triangle, std::vector<Crossing>& crossings) {
  const auto& [a, b, c] = triangle;
  const auto [least_y, most_y] = std::minmax({a[1], b[1], c[1]});
  for (int order = 0; order < cube_tets; ++order) {
    const Vector3 offset = Simplex{{}, order}.centroid();
    for (int y = round_up(least_y - offset[1]); y + offset[1] <= most_y; ++y) {
      const auto [least_z, most_z] = section_of(triangle, y + offset[1]);
      if (least_z > most_z) {
        continue;
      }
      for (int z = round_up(least_z - offset[2]); z + offset[2] <= most_z; ++z) {
        const Vector3 weights{side_of(b, c, y + offset[1], z + offset[2]),
                              side_of(c, a, y + offset[1], z + offset[2]),
                              side_of(a, b, y + offset[1], z + offset[2])};
        const bool entering = std::signbit(weights[0]);
        const double total = weights[0] + weights[1] + weights[2];
        if (total != 0 && std::signbit(weights[1]) == entering &&
            std::signbit(weights[2]) == entering) {
          const double x = dot(weights, {a[0], b[0], c[0]}) / total;
          crossings.push_back({z, y, order, round_up(x - offset[0]), entering ? 1 : -1});
        }
      }
    }
  }
}

/// Adds `amount` to the samples of one row, from `first` up to but not including the x of `end`.
void add_to_row(Simplex first, int end, int amount, Occupancy& occupancy) {
  while (first.cube[0] < end) {
    const Index3 index = cell_of(first.cube);
    Cell& cell = occupancy.cells[index];
    for (; first.cube[0] < std::min(end, (index[0] + 1) * cell_steps); ++first.cube[0]) {
      std::int16_t& winding = cell.samples[slot_of(first)];
      winding = static_cast<std::int16_t>(winding + amount);
    }
  }
}

void fill_rows(std::vector<Crossing> crossings, Occupancy& occupancy) {
  std::ranges::sort(crossings);
  int winding = 0;
  for (std::size_t index = 0; index + 1 < crossings.size(); ++index) {
    const Crossing& from = crossings[index];
    const Crossing& to = crossings[index + 1];
    const bool same_row = from.z == to.z && from.y == to.y && from.order == to.order;
    winding = same_row ? winding + from.change : 0;
    if (winding != 0) {
      add_to_row({{from.next, from.y, from.z}, from.order}, to.next, winding, occupancy);
    }
  }
}

/// Takes the caps' winding number, rounded, from a block of `size` cubed cubes. Blocks are halved
/// until no cap passes through them and the number is clear of a half.
void remove_caps(const WindingTree& caps, const Index3& corner, int size, Occupancy& occupancy) {
  const double half = size / 2.0;
  const Vector3 centre{corner[0] + half, corner[1] + half, corner[2] + half};
  if (size <= cell_steps || !caps.is_near(centre, 2 * size)) {
    // How far the number may stray from its value at the centre, for each step of the block.
    constexpr double variation = 0.04;
    constexpr double most_variation = 0.4;
    if (!caps.is_near(centre, std::numbers::sqrt3 * half)) {
      const double winding = caps.at(centre);
      const auto whole = static_cast<int>(std::lround(winding));
      if (std::abs(winding - whole) <= 0.5 - std::min(variation * (size - 1), most_variation)) {
        for (int row = 0; whole != 0 && row < cube_tets * size * size; ++row) {
          add_to_row({{corner[0], corner[1] + row % size, corner[2] + row / size % size},
                      row / (size * size)},
                     corner[0] + size, -whole, occupancy);
        }
        return;
      }
    }
  }
  if (size == 1) {
    for (int order = 0; order < cube_tets; ++order) {
      const Simplex sample{corner, order};
      if (const auto whole = static_cast<int>(std::lround(caps.at(sample.centroid())));
          whole != 0) {
        add_to_row(sample, corner[0] + 1, -whole, occupancy);
      }
    }
    return;
  }
  const int next = size / 2;
  for (int child = 0; child < 8; ++child) {
    remove_caps(caps,
                {corner[0] + next * (child % 2), corner[1] + next * (child / 2 % 2),
                 corner[2] + next * (child / 4)},
                next, occupancy);
  }
}

/// Adds each sample to the moments with the weight that `weigh` gives its winding number.
template <class Weigh>
void add_samples(const Occupancy& occupancy, Weigh weigh, Moments& moments) {
  for (const auto& [index, cell] : occupancy.cells) {
    for (int slot = 0; slot < cell_samples; ++slot) {
      if (const double weight = weigh(cell.samples[slot]); weight != 0) {
        moments.add_point(sample_at(index, slot).centroid(), weight * sample_volume);
      }
    }
  }
}

}  // namespace

SampledSolid sample_solid(const SurfaceMesh& surface, std::span<const Triangle> caps,
                          double cell_size) {
  SampledSolid solid{Grid(surface, cell_size)};
  Occupancy& occupancy = solid.occupancy;
  std::vector<Triangle> closed;
  closed.reserve(surface.triangles.size() + caps.size());
  for (const auto& corners : surface.triangles) {
    closed.push_back(to_steps(solid.grid, triangle_of(surface, corners)));
  }
  for (const Triangle& cap : caps) {
    closed.push_back(to_steps(solid.grid, cap));
  }

  std::vector<Crossing> crossings;
  const Vector3 centre = closed[0][0];
  double signed_volume = 0;
  for (const Triangle& triangle : closed) {
    add_crossings(triangle, crossings);
    signed_volume += dot(difference(triangle[0], centre), area_of(triangle));
  }
  fill_rows(std::move(crossings), occupancy);

  // The capped surface's winding number has an exact integral, so the samples need only supply the
  // difference between it and the solid: overlaps, reversed parts and the caps' share.
  const double facing = solid.facing = signed_volume < 0 ? -1 : 1;
  solid.moments.centre = centre;
  for (const Triangle& triangle : closed) {
    solid.moments.add_cone(triangle, facing);
  }
  if (caps.empty()) {
    add_samples(
        occupancy, [&](int winding) { return (winding != 0 ? 1 : 0) - facing * winding; },
        solid.moments);
  } else {
    add_samples(occupancy, [&](int winding) { return -facing * winding; }, solid.moments);
    const auto cubes = static_cast<unsigned>(solid.grid.cell_count() * cell_steps);
    remove_caps(WindingTree({closed.end() - std::ssize(caps), closed.end()}), {},
                static_cast<int>(std::bit_ceil(cubes)), occupancy);
    add_samples(occupancy, [](int winding) { return winding != 0 ? 1 : 0; }, solid.moments);
  }

  for (auto& [index, cell] : occupancy.cells) {
    for (std::int16_t& sample : cell.samples) {
      sample = sample != 0 ? free_sample : empty_sample;
    }
  }
  std::erase_if(occupancy.cells, [](const auto& entry) {
    return std::ranges::count(entry.second.samples, free_sample) == 0;
  });
  return solid;
}

}  // namespace undula::embedding
